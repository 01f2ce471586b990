import { describe, expect, test } from 'vitest';
import { type FieldPath, formatPath } from '../../src/base';
import {
  AUTHORIZER,
  BOOL,
  Budget,
  compile,
  DYN,
  INT,
  lazyFields,
  objectOf,
  RESOURCE_CHECK,
  STRING,
  unknown,
  watched,
} from '../../src/cel';
import { Release } from '../../src/kube/schema/release';
import { environment, evaluate, outcome } from './support';

describe('compiling', () => {
  const variables = {
    object: DYN,
    request: objectOf('Request', { name: STRING, count: INT }),
    authorizer: AUTHORIZER,
    'authorizer.requestResource': RESOURCE_CHECK,
  };
  const compiled = (text: string, more = {}) => compile(text, { ...environment, variables, ...more });

  test.each([
    ['object.a &&', 'it ends too soon'],
    ['object.a = 1', 'its syntax is wrong at `= 1`'],
    ['objct.a', '`objct` is not declared (did you mean `object`?)'],
    ['request.nme', 'the field `nme` is not declared (did you mean `name`?)'],
    ['request.name > 1', '`>` cannot be used with `string` and `int`'],
    ['request.name.startWith("a")', 'there is no function `startWith` (did you mean `startsWith`?)'],
    ['request.count.size()', '`size` on `int` cannot be used with no argument'],
    ['request.name.all(c, true)', 'only a list or a map has items to go through, and this is of type `string`'],
    ['[object.a, "b"]', 'the items of a list must be of one type, not `dyn` and `string`'],
    ['request.name.matches("(")', "`(` is not a regular expression in Go's RE2 syntax"],
    ['duration("1d")', '`1d` cannot be converted to `duration`'],
    ['has(object)', '`has` takes one field, as in `has(a.b)`'],
  ])('refuses %s', (text, message) => expect(compiled(text)).toEqual({ status: 'invalid', message }));

  test.each([
    ['object.a + 1', 'int'],
    ['object.a ? object.b : []', 'dyn'],
    ['object.items.map(i, i.name + "x")', 'list(string)'],
    ['request.?name', 'optional(string)'],
    ['{"a": [?request.?count]}', 'map(string, list(int))'],
    ['"%s %d".format([request.name, 1])', 'string'],
    ['authorizer.requestResource.check("get").allowed()', 'bool'],
  ])('finds that %s is %s', (text, type) => {
    const result = compiled(text);
    expect(result.status === 'compiled' && String(result.program.type)).toBe(type);
  });

  test('holds the result to the types that are asked for', () => {
    expect(compiled('object.a', { resultTypes: [BOOL] })).toMatchObject({
      message: 'it gives `dyn`, and must give `bool`',
    });
    expect(compiled('object.a', { resultTypes: [BOOL, DYN] }).status).toBe('compiled');
  });

  test('a new expression may use a library one release after a stored one may', () => {
    const on = (minor: number, isStored = false) =>
      compiled('isSemver("1.0.0")', { release: new Release(minor), isStored });
    expect(on(33)).toMatchObject({ message: '`isSemver` needs Kubernetes 1.34 or later, and the cluster is 1.33' });
    expect([on(34), on(33, true), on(32, true)].map(({ status }) => status)).toEqual([
      'compiled',
      'compiled',
      'invalid',
    ]);
  });

  test('what is beyond Drydock is unknown, and not invalid', () => {
    for (const text of [Array(2000).fill('true').join('||'), `${'('.repeat(999)}1${')'.repeat(999)}`, '[,] == []'])
      expect(compiled(text).status).toBe('unknown');
  });
});

describe('failures', () => {
  const bindings = { o: { n: 1, hidden: unknown('it is hidden') }, u: unknown('it is not known') };

  test.each([
    ['o.absent == 1', 'error'],
    ['o.absent == 1 || true', true],
    ['o.absent == 1 && false', false],
    ['[0, 1].exists(n, 1 / n == 1)', true],
    ['[0, 1].all(n, 1 / n == 1)', 'error'],
    ['[0, 1].exists_one(n, 1 / n == 1)', 'error'],
    ['false && u.x', false],
    ['u.x || o.n == 1', true],
    ['u.x && true', 'unknown'],
    ['o.absent || u.x', 'unknown'],
    ['u.x == o.absent', 'error'],
    ['has(o.hidden)', 'unknown'],
    ['o.?hidden.orValue(1)', 'unknown'],
    ['o == {"n": 1, "hidden": 2}', 'unknown'],
    ['o == {"n": 2, "hidden": 2}', false],
  ])('%s is %s', (text, expected) => expect(outcome(text, bindings)).toBe(expected));

  test('an error names a key only if the expression spells it out', () => {
    const secret = { o: { password: 'hunter2' } };
    expect(evaluate('o.user', secret)).toMatchObject({ message: '`user` is not set' });
    for (const text of ['o[o.password]', 'int(o.password)', 'url(o.password)'])
      expect(JSON.stringify(evaluate(text, secret))).toMatch(/^(?!.*hunter2).*"error"/);
  });

  test('work is bounded, for one expression and for all that share a budget', () => {
    const items = Array.from({ length: 200 }, (_, i) => i);
    expect(outcome('l.all(a, l.all(b, l.all(c, true || a == c))) || true', { l: items })).toBe('unknown');
    expect(outcome(`["x"]${'.map(s, s + s)'.repeat(60)}`)).toBe('unknown');
    const budget = new Budget(600);
    expect([1, 2].map(() => outcome('l.all(a, a >= 0)', { l: items }, budget))).toEqual([true, 'unknown']);
  });

  test('an expression that has run away three times is not tried again', () => {
    const overruns = new Map<string, number>();
    const judged = (length: number, text = 'l.all(a, a == 0)') =>
      outcome(text, { l: Array(length).fill(0) }, new Budget(100, overruns));
    expect([200, 200, 1].map((length) => judged(length))).toEqual(['unknown', 'unknown', true]);
    expect([judged(200), judged(1), judged(1, 'l.size() == 1')]).toEqual(['unknown', 'unknown', true]);
  });
});

test('a lazy field is computed once, and only if it is read', () => {
  const computed: string[] = [];
  const field = (text: string) => () => (computed.push(text), evaluate(text));
  const v = lazyFields(new Map(Object.entries({ q: field('quantity("1k")'), bad: field('1 / 0'), idle: field('1') })));
  expect(outcome('v.q.asInteger() == 1000 && v.q.isInteger() && (v.bad == 1 || true)', { v })).toBe(true);
  expect(computed).toEqual(['quantity("1k")', '1 / 0']);
});

test('a watcher hears each read, through lazy fields and comprehensions', () => {
  const reads: FieldPath[] = [];
  const o = watched({ pods: [{ a: 1 }, { b: 2 }] }, (path) => void reads.push(path));
  const v = lazyFields(new Map([['pods', () => evaluate('o.?pods.orValue([]).filter(p, true)', { o })]]));
  expect(outcome('v.pods.all(p, has(p.a))', { v })).toBe(false);
  expect(reads.map(formatPath)).toEqual(['pods', 'pods[0]', 'pods[1]', 'pods[0].a', 'pods[1].a']);
});
