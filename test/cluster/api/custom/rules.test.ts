// What the API server answers is in test/conformance/cases/cel. This is what users see of it.
import { describe, expect, test } from 'vitest';
import { unplayedIn } from '../../../../src/analysis';
import { checkFindings, load, mark, snapshotAfter, summariesOf, upgrade } from '../../../analysis/fixture';
import { ORDERED, RANGE, ruledDefinition, TEXT, widget } from '../../../support/definitions';
import { apply } from '../../../support/play';

/** With the definition elsewhere in the workspace. */
const under = (definition: string, text: string) => `${text}#- other/definition.yaml\n${definition}`;

const INVALID = 'error: invalid-field';
const reasonsOf = (text: string, settings = {}) =>
  unplayedIn(load(text, settings).simulation).map(({ reason }) => reason);

describe('a finding', () => {
  test('is on the field, and leads to the rule', () => {
    const definition = ruledDefinition(RANGE, 'true', ORDERED);
    const breach = mark(widget('min: 5, max: 3'), '3', INVALID);
    const [{ message, related }] = checkFindings(under(definition, breach));
    expect(message).toBe('Refused: `spec` breaks a rule of its definition: “max must not be below min”.');
    expect(related.map(({ at }) => at.path.slice(-3))).toEqual([['x-kubernetes-validations', 1, 'rule']]);
  });

  test('is not given where the rule holds, and nothing is left out', () => {
    const text = under(ruledDefinition(RANGE, ORDERED), widget('min: 3, max: 5'));
    expect([summariesOf(text), reasonsOf(text)]).toEqual([[], []]);
  });

  const PORTS = `ports: { type: array, maxItems: 9, items: { type: object, properties: { name: ${TEXT} } } }`;
  test.each([
    ["self.ports.all(p, p.name != 'b')", 'spec.ports[1].name'],
    ['self.ports.all(p, self.ports.exists_one(q, p.name == q.name))', 'spec.ports[2].name'],
    ["self.ports.exists(p, p.name == 'z')", 'spec.ports'],
    [{ rule: 'size(self.ports) < 2', fieldPath: '.note' }, 'spec.note'],
  ])('of %j is at %s', (rule, path) => {
    const ports = 'ports: [{ name: a }, { name: b }, { name: a }, { name: c }]';
    const [summary] = summariesOf(under(ruledDefinition(`note: ${TEXT}, ${PORTS}`, rule), widget(`note: x, ${ports}`)));
    expect(summary).toContain(`invalid-field at ${path}: `);
  });

  test('names the field that a rule trips on', () =>
    expect(summariesOf(under(ruledDefinition(RANGE, ORDERED), widget('min: 1')))).toEqual([
      'error invalid-field at spec: Refused: `spec` makes a rule of its definition fail, since `max` is not set.',
    ]));

  test('of a transition rule is about the upgrade', () => {
    const definition = ruledDefinition(RANGE, 'self == oldSelf');
    const text = under(definition, upgrade(widget('min: 1, max: 2'), widget('min: 0, max: 2')));
    expect(summariesOf(text)).toEqual([
      'warning immutable-field at spec.min: The upgrade of Widget `w` is refused: `spec` breaks a rule of its definition: `self == oldSelf` is false.',
    ]);
  });

  test('is not given for a value that a running object keeps', () => {
    const running = snapshotAfter(apply(ruledDefinition(RANGE)) + apply(widget('min: 5, max: 3')));
    const stricter = ruledDefinition(RANGE, ORDERED);
    const labelled = widget('min: 5, max: 3').replace('name: w', 'name: w, labels: { a: b }');
    expect(summariesOf(stricter + labelled, running)).toEqual([]);
    expect(summariesOf(stricter + widget('min: 6, max: 3'), running)).toHaveLength(1);
  });

  test('on a definition is one, on the rule', () => {
    expect(summariesOf(ruledDefinition(RANGE, 'self.mn < 1'))).toEqual([
      expect.stringMatching(/\[0\]\.rule: Refused: the rule does not compile: .* \(did you mean `min`\?\)\.$/),
    ]);
    const unbounded = 'l: { type: array, items: { type: string } }';
    expect(summariesOf(ruledDefinition(unbounded, 'self.l.all(a, a in self.l)'))).toEqual([
      expect.stringMatching(/\[0\]\.rule: Refused: the rule may cost over 100 times what Kubernetes allows\. Set /),
    ]);
  });
});

describe('a computed message', () => {
  const messageFor = (field: string) => {
    const rule = { rule: 'false', message: 'plain', messageExpression: `'it is ' + self.${field}` };
    return summariesOf(under(ruledDefinition(`${field}: ${TEXT}`, rule), widget(`${field}: hunter2`)))[0];
  };
  test('is shown', () => expect(messageFor('colour')).toContain('“it is hunter2”'));
  test('gives way if it would show a secret', () => expect(messageFor('password')).toMatch(/: “plain”\.$/));
});

describe('what cannot be told refuses nothing, and is named', () => {
  test('a rule that reads a placeholder', () => {
    const definition = ruledDefinition(`host: ${TEXT}, ${RANGE}`, "self.host.endsWith('.org')", ORDERED);
    const text = under(definition, widget('host: "${HOST}", min: 1, max: 2'));
    expect(summariesOf(text)).toEqual([]);
    expect(reasonsOf(text)).toEqual([
      'A CEL rule on `spec` was not evaluated: it reads `spec.host`, whose real value is not at hand.',
    ]);
    checkFindings(under(definition, mark(widget('host: "${HOST}", min: 9, max: 8'), '8', INVALID)));
  });

  test('a placeholder where the schema wants a number', () => {
    const text = under(ruledDefinition(RANGE, ORDERED), widget('min: 1, max: "${MAX}"'));
    expect([summariesOf(text), reasonsOf(text).length]).toEqual([[], 1]);
  });

  test('a rule that takes too much work', () => {
    const list = 'l: { type: array, maxItems: 900, items: { type: integer } }';
    const text = under(
      ruledDefinition(list, '!self.l.all(a, self.l.all(b, a == b))'),
      widget(`l: [${Array(900).fill(1)}]`),
    );
    expect(summariesOf(text)).toEqual([]);
    expect(reasonsOf(text)).toEqual([expect.stringContaining('more work than Drydock allows')]);
  });

  test('a rule that is nested too deeply', () => {
    const text = under(ruledDefinition(RANGE, Array(600).fill('false').join('||')), widget('min: 1'));
    expect([summariesOf(text), reasonsOf(text)]).toEqual([[], [expect.stringContaining('too deeply')]]);
  });
});
