import { expect, test } from 'vitest';
import { checkValues } from '../helm/values-support';

const OFF = 'tracing: { enabled: false }\n';
const within = (rest: string, guard = '.Values.tracing.enabled') => `kind: Pod
spec:
  containers:
    - env:
        {{- if ${guard} }}
        - name: TRACE
${rest}
        {{- end }}
`;
const MORE_ENV = '        {{- with .Values.more }}\n        {{- toYaml . | nindent 8 }}\n        {{- end }}';

test.each([
  ['with', MORE_ENV],
  ['toYaml', '        {{- toYaml .Values.more | nindent 8 }}'],
  ['range', '        {{- range .Values.more }}\n        - name: {{ .name }}\n        {{- end }}'],
  [
    'if',
    '        {{- if .Values.more }}\n        - name: MORE\n          value: {{ .Values.more }}\n        {{- end }}',
  ],
  ['a field further out', '      args: {{ toJson .Values.more }}'],
])('marks a value that a late `end` shuts in: %s', (_, rest) => {
  const { found, diagnostics } = checkValues(within(rest), `${OFF}more: [{ name: A }]`);
  expect(found).toEqual(['values.yaml:2 warning trapped-value']);
  expect(diagnostics[0]?.message).toBe('`more` does nothing: it is read only if `tracing.enabled` is true.');
  expect(diagnostics[0]?.related[0]?.range.start.line).toBe(4);
});

test("marks an environment's value, though another environment has the feature on", () => {
  const environments = { 'values-dev.yaml': 'tracing: { enabled: true }', 'values-prod.yaml': 'more: [b]' };
  expect(checkValues(within(MORE_ENV), `${OFF}more: [a]`, environments).found).toEqual([
    'values-prod.yaml:1 warning trapped-value',
  ]);
});

test.each([
  ['its `end` comes too late', '  nodeSelector: {{ toJson .Values.web.nodeSelector }}\n'],
  ['it tests the wrong value', ''],
])('marks a value under the guard of a blank one, if %s', (_, own) => {
  const template = `spec:\n  {{- if .Values.web.nodeSelector }}\n${own}  tolerations:\n    {{- toYaml .Values.web.tolerations | nindent 4 }}\n  {{- end }}`;
  const { found, diagnostics } = checkValues(template, 'web:\n  nodeSelector: {}\n  tolerations: [{ key: a }]');
  expect(found).toEqual(['values.yaml:3 warning trapped-value']);
  expect(diagnostics[0]?.message).toBe('`web.tolerations` does nothing: it is read only if `web.nodeSelector` is set.');
});

test('marks a value beside the feature, in a map of both', () => {
  const template = within(MORE_ENV).replaceAll('.Values', '.Values.web');
  expect(checkValues(template, 'web:\n  tracing: { enabled: false }\n  more: [a]').found).toEqual([
    'values.yaml:3 warning trapped-value',
  ]);
});

test.each([
  ['the feature is on', within(MORE_ENV), 'tracing: { enabled: true }\nmore: [a]'],
  ['it is blank', within(MORE_ENV), `${OFF}more: []`],
  ['it is read elsewhere too', `${within(MORE_ENV)}{{ .Values.more }}`, `${OFF}more: [a]`],
  [
    "it is in the feature's map",
    within(MORE_ENV.replace('more', 'tracing.more')),
    'tracing: { enabled: false, more: [a] }',
  ],
  ['it is named after the feature', within(MORE_ENV.replace('more', 'tracingEnv')), `${OFF}tracingEnv: [a]`],
  ["it is part of the feature's item", within('          value: {{ .Values.rate }}'), `${OFF}rate: high`],
  [
    'it is a further plain item',
    within('        - name: RATE\n          value: {{ .Values.rate }}'),
    `${OFF}rate: high`,
  ],
  ['the block has an `else`', within(`${MORE_ENV}\n{{- else }}`), `${OFF}more: [a]`],
  ['another feature takes its place', within(MORE_ENV, 'not .Values.auto'), 'auto: true\nmore: [a]'],
  [
    'the block is a whole object',
    `{{ if .Values.tracing.enabled }}\n${within(MORE_ENV, 'true')}{{ end }}`,
    `${OFF}more: [a]`,
  ],
])('silent if %s', (_, template, values) => expect(checkValues(template, values).found).toEqual([]));
