import { describe, expect, test } from 'vitest';
import { applyEdits, comparePaths, decode, Source, SOURCE_SIZE_MAX } from '../../src/manifest';

// Every verdict here is that of kubectl 1.34.
const map = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const json = (name: string) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
const read = (text: string) => new Source('a.yaml', text);
const withData = (lines: string) => read(`${map('a')}data:\n${lines}\n`);
const sent = (text: string) => read(text).sent.map(({ body }) => body.metadata.name);
const marks = ({ problems, text }: Source) => problems.map(({ rule, start, end }) => [rule, text.slice(start, end)]);
const mended = ({ problems, text }: Source) => applyEdits(text, problems[0].fix.edits);

describe('values', () => {
  test.each([
    ...[
      ['yes', true],
      ['On', true],
      ['n', false],
      ['OFF', false],
      ['yEs', 'yEs'],
      ['~', null],
      ['', null],
    ],
    ...[
      ['0644', 420],
      ['0o644', 420],
      ['0x1A4', 420],
      ['4_20', 420],
      ['08', 8],
      ['-0b11', -3],
      ['+1', 1],
    ],
    ...[
      ['1e3', 1000],
      ['1.10', 1.1],
      ['.5', 0.5],
      ['1e999', '1e999'],
      ['1.2.3', '1.2.3'],
      ['_1', '_1'],
    ],
    ...[
      ['2024-01-15', '2024-01-15'],
      ['12:30:45', '12:30:45'],
      ['!!str 80', '80'],
      ['!!binary aGk=', 'hi'],
    ],
    ...[
      ['"yes"', 'yes'],
      ['"one\ntwo"', 'one two'],
      ['"b"#c', 'b'],
      ['"\\\'"', "'"],
      ['{\nx: y\n}', { x: true }],
    ],
    ...[
      ['[2001:db8::]', ['2001:db8::']],
      ['[2001:db8::, a:, "b", 12:]', ['2001:db8::', 'a:', 'b', '12:']],
      ['[12:]', ['12:']],
      ['{ip: 2001:db8::}', { ip: '2001:db8::' }],
      ['{a: b:, c:}', { a: 'b:', 'c:': null }],
      ['[a: , "b":, c: ]', [{ a: null }, { b: null }, { c: null }]],
    ],
  ])('%j is %j', (written, value) => {
    const source = withData(`  a: ${written}`);
    expect(source.problems).toEqual([]);
    expect(source.manifests[0].body.data).toEqual({ a: value });
  });

  test.each([
    ['[p, # why\n\nq]', ['p', 'q']],
    ['"p \n q\n\nr"', 'p q\nr'],
    ['\n  |\n    p', 'p\n'],
  ])('%j may stand too far left, also beside an anchor', (written, value) => {
    expect(withData(`  b: &b x\n  a: ${written}`).sent[0].body.data.a).toEqual(value);
  });

  test('a merge gives way to later keys, but replaces earlier ones', () => {
    expect(withData('  <<: [{ a: one }, { a: two, b: x }]\n  b: mine').sent[0].body.data).toEqual({
      a: 'one',
      b: 'mine',
    });
    const late = withData('  a: mine\n  <<: { a: theirs }');
    expect(late.sent[0].body.data).toEqual({ a: 'theirs' });
    expect(marks(late)).toEqual([['duplicate-key', 'a']]);
  });

  test.each(['', '  <<: {}\n'])('`__proto__` is an ordinary key', (oddity) => {
    expect(Object.keys(withData(`${oddity}  __proto__: { a: b }`).sent[0].body.data)).toEqual(['__proto__']);
  });

  test('encodings and line endings change nothing', () => {
    const text = `${map('a')}data:\n  a: |\n    é ✓ 😀`;
    const wide = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`), wide, Buffer.from(wide).swap16()]) {
      expect(read(decode(bytes)).sent[0].body.data).toEqual({ a: 'é ✓ 😀\n' });
    }
  });
});

describe('documents', () => {
  const between = (middle: string) => `${map('a')}---\n${middle}\n---\n${map('b')}`;

  test.each([
    ['empty ones', `# head\n---\n---\n${map('a')}--- # two\n${map('b')}---\n# end\n`, 'a b'],
    ['an end marker', `${map('a')}...\n---\n${map('b')}`, 'a b'],
    ['null', between('null'), 'a b'],
    ['a List', between(`apiVersion: v1\nkind: List\nitems: [${json('x')}, ${json('z')}]`), 'a x z b'],
    ['a typed List', between('apiVersion: v1\nkind: ConfigMapList\nitems: [metadata: { name: x }]'), 'a x b'],
    ['a JSON stream', `${json('a')}\n${json('b')}`, 'a b'],
    ['JSON, then YAML', `${json('a')}\n---\n${map('b')}`, 'a b'],
    ['JSON with a trailing comma', json('a').replace(/}$/, ',}'), 'a'],
  ])('%s', (_, text, names) => {
    expect(sent(text).join(' ')).toBe(names);
    expect(read(text).problems).toEqual([]);
  });

  test.each([
    ...['kind: [', 'hello', '- a', 'a: b', '{}', 'apiVersion: v1\nkind: List', 'apiVersion: v1\nkind: 3'],
    ...[
      '~: a',
      'a: .inf',
      'a: {{ b }}',
      'a: *none',
      'a: &x.y b',
      'a: -',
      'a: "\\/"',
      'a: "\u001b"',
      'a: b\n\t\nc: d',
    ].map((line) => `${map('x')}${line}`),
  ])('%j stops the file, but the objects after it can still be read', (middle) => {
    const source = read(between(middle));
    expect(source.problems.map(({ stops }) => stops)).toEqual(['file']);
    expect([source.sent.length, source.manifests.length]).toEqual([1, 2]);
  });

  test('a List within a List costs only its document', () => {
    expect(sent(between(`apiVersion: v1\nkind: List\nitems: [{ apiVersion: v1, kind: List, items: [] }]`))).toEqual([
      'a',
      'b',
    ]);
  });

  test('a long separator also loses the document before it', () => {
    const source = read(`${map('a')}-----\n${map('b')}`);
    expect(source.sent).toEqual([]);
    expect(sent(mended(source))).toEqual(['a', 'b']);
  });

  test('an edit parses only its own document again', () => {
    const before = read(between(map('x')));
    const after = new Source('a.yaml', between(map('longer')), before);
    expect(after.manifests.map((manifest, i) => manifest === before.manifests[i])).toEqual([true, false, true]);
    expect(after.rangeOf({ document: 2, path: ['metadata', 'name'] }).start).toEqual({ line: 14, character: 8 });
  });

  test('a subfolder takes its turn by name', () => {
    expect(['a.yaml', 'B.yaml', 'a/z.yaml', 'a-b.yaml'].sort(comparePaths)).toEqual([
      'B.yaml',
      'a/z.yaml',
      'a-b.yaml',
      'a.yaml',
    ]);
  });
});

describe('what is read otherwise than it was meant', () => {
  test('a forgotten separator', () => {
    const source = read(`${map('a')}\n${map('b')}`.replaceAll('\n', '\r\n'));
    expect(source.sent.map(({ body }) => body.metadata.name)).toEqual(['b']);
    expect(marks(source)).toEqual([['missing-separator', 'apiVersion']]);
    expect(mended(source)).toBe(`${map('a')}\n---\n${map('b')}`.replaceAll('\n', '\r\n'));
  });

  test.each([
    ['  on: a', 'on', '  "on": a', 'as `true`'],
    ['  1.10: a', '1.10', '  "1.10": a', 'as `1.1`'],
    ['  defaultMode: 400', '400', '  defaultMode: 0400', '`0620`'],
    ['  a: “web”', '“web”', '  a: "web"', 'Curly quotes'],
    ['\u00a0\u00a0a: b', '\u00a0\u00a0a', '  a: b', 'no-break space'],
    ['\ta: b', '\t', '  a: b', 'a tab'],
    ['  a: b\n  c:d\n  e: f', ':', '  a: b\n  c: d\n  e: f', 'A space must follow'],
  ])('%j', (lines, mark, fixed, words) => {
    const source = withData(lines);
    expect(marks(source).map(([, text]) => text)).toEqual([mark]);
    expect(source.problems[0].message).toContain(words);
    expect(mended(source)).toBe(withData(fixed).text);
  });

  test.each(['  80: a', '  true: a', '  defaultMode: 420', '  a: say “hi”', '  a: |\n    x\n    \ty'])(
    '%j is innocent',
    (lines) => {
      expect(withData(lines).problems).toEqual([]);
    },
  );

  test.each([
    ['```yaml', 'Markdown'],
    ['// note', '`//`'],
    ['<<<<<<< HEAD', 'merge conflict'],
  ])('%s is named', (line, words) => {
    expect(read(`${line}\n${map('a')}`).problems).toMatchObject([{ message: expect.stringContaining(words) }]);
  });

  test('the last of two keys wins', () => {
    const source = withData('  a: one\n  a: two');
    expect([source.sent[0].body.data, marks(source)]).toEqual([{ a: 'two' }, [['duplicate-key', 'a']]]);
  });

  test.each([`${map('a')}...\ndata: {}`, `  ${json('a').slice(0, -1)},}\ndata: {}`])('text after the end', (text) => {
    expect([sent(text), marks(read(text))]).toEqual([['a'], [['ignored-text', 'data: {}']]]);
  });
});

describe('limits', () => {
  const bomb = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`).join('\n');

  test.each([
    ['size', '#'.repeat(SOURCE_SIZE_MAX + 1), '32 MB'],
    ['nesting', `a: ${'['.repeat(100_000)}`, '200 levels'],
    ['nesting in JSON', `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`, '200 levels'],
    ['aliases of a long text', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(300)}]`, '200000 values'],
    ['a long document with anchors', `a: &a [${'x,'.repeat(150_000)}]`, '150000 lines'],
    ['values', `{"apiVersion":"v1","kind":"Pod","a":[${'0,'.repeat(250_000)}0]}`, '250000 values'],
    ['aliases', `a0: &a0 x\n${bomb}`, '200000 values'],
  ])('%s', (_, text, limit) => {
    expect(read(text).problems).toMatchObject([{ rule: 'input-limit', message: expect.stringContaining(limit) }]);
  });

  test('a flood of broken documents is cut short', () => {
    const { problems } = read('a: [\n---\n'.repeat(5000));
    expect([problems.length, problems.at(-1).rule]).toEqual([202, 'input-limit']);
  });

  test('an anchor cannot hold itself', () => {
    expect(marks(read('a: &a [*a]'))).toEqual([['syntax', '*a']]);
  });
});

describe('positions', () => {
  const source = read(
    `${map('a')}---\n${map('b')}  labels: &l { 😀: x, app: web }\ndata:\n  <<: *l\nlist:\n- a: 1\n`.replaceAll(
      '\n',
      '\r\n',
    ),
  );
  const marked = (path, part?) => {
    const { start, end } = source.rangeOf({ document: 1, path, part });
    return source.text.split('\r\n')[start.line].slice(start.character, end.character);
  };

  test('a field leads to its text', () => {
    expect(marked(['metadata', 'labels', 'app'])).toBe('web');
    expect(marked(['metadata', 'labels', 'app'], 'key')).toBe('app');
    expect(marked(['data', 'app'])).toBe('web');
    expect(marked(['metadata', 'labels', 'absent', 'deeper'])).toBe('labels');
    expect(marked(['list', 0])).toBe('a: 1');
    expect(marked(['spec'])).toBe('kind: ConfigMap');
  });

  test('a position leads to its field', () => {
    for (const path of [['metadata', 'labels', 'app'], ['list', 0, 'a'], ['kind']]) {
      for (const part of ['key', 'value'] as const) {
        const range = source.rangeOf({ document: 1, path, part });
        expect(source.fieldAt(range.start)).toEqual({ origin: { source: 'a.yaml', document: 1, path }, part, range });
      }
    }
  });
});

test.each([
  ['[curl, http://a/?b=1]', '[curl, "http://a/?b=1"]'],
  ['[--listen, :8080]', '[--listen, ":8080"]'],
  ['{ ip: ::1 }', '{ ip: "::1" }'],
  ['{ url: a?b }', '{ url: "a?b" }'],
  ['[\n  a?\n ]', '[\n  "a?"\n ]'],
])('a `?` or a leading `:` within brackets must be quoted: %j', (written, quoted) => {
  const head = 'apiVersion: v1\nkind: Pod\nurl: a?b\nargs: ';
  const [problem] = new Source('a', head + written).problems;
  expect([problem.stops, applyEdits(head + written, problem.fix.edits)]).toEqual(['file', head + quoted]);
  expect(new Source('a', head + quoted).problems).toEqual([]);
});
