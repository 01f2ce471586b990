import { expect, test } from 'vitest';
import { chartYaml, checkValues } from '../helm/values-support';

const A = '{{ .Values.a.b }}';
const dependingOn = (entry: string) => ({
  'Chart.yaml': chartYaml('shop', `dependencies: [{ version: 1.0.0, ${entry} }]`),
});
const db = { 'charts/db/Chart.yaml': chartYaml('db'), 'charts/db/templates/a.yaml': '{{ .Values.size }}' };

test.each([
  ['a key', 'a: { b: 1 }\nworkers: 4', ['values.yaml:2 warning']],
  ['a map, once', 'workers:\n  min: 1\n  max: 2', ['values.yaml:1 warning']],
  ['an inner key', '\uFEFFa:\r\n  b: 1\r\n  workers: 4\r\n', ['values.yaml:3 warning']],
  ['a key in a later document', 'a: { b: 1 }\n---\nworkers: 4', ['values.yaml:3 warning']],
  [
    'a blank key, as information',
    'tolerations: []\ndebug: false',
    ['values.yaml:1 information', 'values.yaml:2 information'],
  ],
  ['a key that only takes from an anchor', 'a: { b: &n 1 }\nworkers: *n', ['values.yaml:2 warning']],
])('marks %s', (_, values, expected) =>
  expect(checkValues(A, values).found).toEqual(expected.map((each) => `${each} unused-value`)),
);

test('marks a key in the items of a list', () =>
  expect(checkValues('{{ range .Values.hosts }}{{ .name }}{{ end }}', 'hosts:\n- name: a\n  weight: 2').found).toEqual([
    'values.yaml:3 warning unused-value',
  ]));

test('marks a default once for all environments, and each of their own keys, without showing a value', () => {
  const { found, diagnostics } = checkValues(A, 'password: hunter2', {
    'values-dev.yaml': 'a: { b: 1 }',
    'values-prod.yaml': 'debug: false',
  });
  expect(found).toEqual(['values-prod.yaml:1 warning unused-value', 'values.yaml:1 warning unused-value']);
  expect(diagnostics[0]?.message).toBe('No template reads `password`, so it does nothing.');
});

test("marks what a subchart does not read, also in its own defaults if it is the user's", () => {
  const files = { ...db, 'charts/db/values.yaml': 'size: 1\nzone: a' };
  expect(checkValues(A, 'db: { size: 2, workers: 4 }', files).found).toEqual([
    'charts/db/values.yaml:2 warning unused-value',
    'values.yaml:1 warning unused-value',
  ]);
  expect(checkValues(A, '', { ...files, ...dependingOn('name: db, repository: "oci://example.test"') }).found).toEqual(
    [],
  );
});

test.each([
  ['a map that is printed whole', '{{ toYaml .Values.a }}', 'a: { b: { c: 1 } }', {}],
  ['a map that is only tested', '{{ if .Values.a }}{{ end }}', 'a: { b: 1 }', {}],
  ['a name that is worked out', '{{ index .Values.a .Release.Name }}', 'a: { b: 1 }', {}],
  ['what a value reads', '{{ tpl .Values.a . }}', 'a: "{{ .Values.b }}"\nb: 1', {}],
  [
    "what one environment's value reads",
    '{{ tpl .Values.a . }}',
    'b: 1',
    { 'values-x.yaml': 'a: x', 'values-y.yaml': 'a: "{{ .Values.b }}"' },
  ],
  ['what a file reads', '{{ tpl (.Files.Glob "conf/*").AsConfig . }}', 'b: 1', { 'conf/a': '{{ .Values.b }}' }],
  ['what the notes read', A, 'b: 1', { 'templates/NOTES.txt': '{{ .Values.b }}' }],
  ['a helper that nothing includes', A, 'b: 1', { 'templates/_h.tpl': '{{ define "h" }}{{ .Values.b }}{{ end }}' }],
  ['what other charts may read', A, 'global: { zone: a }\nenabled: true\nexports: { b: 1 }', {}],
  [
    "an environment's keys for a feature that is off",
    '{{ .Values.tls.enabled }}{{ .Values.useCache }}',
    'tls: { enabled: false }\nuseCache: false',
    { 'values-prod.yaml': 'tls: { port: 1 }\ncacheSize: 1' },
  ],
  ['an anchor', A, 'shared: &shared { b: 1, c: 2 }\nports: { web: &web 80 }\na: { <<: *shared }', {}],
  [
    'an alias and its condition',
    A,
    'main: { size: 1 }\nwithDb: true',
    { ...db, ...dependingOn('name: db, alias: main, condition: withDb') },
  ],
  [
    'a subchart that is off',
    A,
    'db: { workers: 1 }\nwithDb: false',
    { ...db, ...dependingOn('name: db, condition: withDb') },
  ],
  [
    'a dependency that is not at hand',
    A,
    'db: { workers: 1 }',
    dependingOn('name: db, repository: "oci://example.test"'),
  ],
  ['a half-typed template', '{{ .Values.', 'workers: 4', {}],
  ['an ignore comment', A, 'workers: 4 # drydock-ignore unused-value', {}],
  ['a rule that is off', A, 'workers: 4', { '.drydockrc': 'rules: { unused-value: "off" }' }],
])('silent on %s', (_, template, values, more) => expect(checkValues(template, values, more).found).toEqual([]));

test('notes the default of a feature that is off', () =>
  expect(checkValues('{{ .Values.tls.enabled }}', 'tls:\n  enabled: false\n  port: 1').found).toEqual([
    'values.yaml:3 information unused-value',
  ]));

test.each([
  ['{{ .Values.tls | default true }}', ['templates/a.yaml:1 warning unused-value']],
  ['{{ if default true .Values.tls }}{{ end }}', ['templates/a.yaml:1 warning unused-value']],
  ['{{ .Values.tls | default false }}', []],
  ['{{ toString .Values.tls | default "true" }}', []],
])('marks a switch that cannot be turned off: %s', (template, expected) =>
  expect(checkValues(template, 'tls: true').found).toEqual(expected),
);

test('silent on a file that another chart is given too', () => {
  const sets = 'sets: [{ path: ., values: [shared.yaml] }, { path: other, values: [shared.yaml] }]';
  const other = { 'other/Chart.yaml': chartYaml('other'), 'other/templates/a.yaml': '{{ .Values.zone }}' };
  expect(checkValues(A, '', { ...other, '.drydockrc': sets, 'shared.yaml': 'a: { b: 1 }\nzone: a' }).found).toEqual([]);
});

test('a template that `.helmignore` lists reads nothing', () => {
  const more = { 'templates/old.yaml': '{{ .Values.old }}', '.helmignore': 'templates/old.yaml\r\n' };
  expect(checkValues('{{ .Values.a }}', 'a: 1\nold: 1', more).found).toEqual(['values.yaml:2 warning unused-value']);
});

test.each([
  ['', 'unused-value'],
  ['size: 1', 'mismatched-value'],
])("a key is taken for a subchart's only if that offers it: %j", (defaults, rule) => {
  const more = {
    'charts/db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
    'charts/db/templates/a.yaml': '{{ .Values.size }}',
    'charts/db/values.yaml': defaults,
  };
  expect(checkValues('{{ .Values.a }}', 'a: 1\nsize: 2', more).found).toEqual([`values.yaml:2 warning ${rule}`]);
});

test('a template that ignores what its alternative reads', () => {
  const workload = (kind: string, fields: string[]) =>
    `{{- if eq .Values.kind "${kind}" }}\nkind: ${kind}\n${fields.map((name) => `# {{ .Values.${name} }}\n`).join('')}{{- end }}`;
  const shared = ['tolerations', 'nodeSelector'];
  const more = { 'templates/b.yaml': workload('Deployment', [...shared, 'schedulerName']) };
  expect(checkValues(workload('DaemonSet', shared), 'kind: 1', more).found).toEqual([
    expect.stringMatching(/^templates\/.*:2 warning unused-value$/),
  ]);
});
