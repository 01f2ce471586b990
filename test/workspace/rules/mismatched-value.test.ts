import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../support/folder';
import { slipsOf } from '../helm/slips-support';
import { checkValues } from '../helm/values-support';

const TEMPLATE =
  '{{ .Values.replicaCount }} {{ .Values.image.tag }} {{ toYaml .Values.resources }} {{ .Values.imagePullSecrets }}';
const DEFAULTS = 'replicaCount: 1\nimage: { tag: a }\nresources: {}\n';

test.each([
  ['replicaCont: 3\n', 'replicaCount: 3\n'],
  ['replica_count: 3\n', 'replicaCount: 3\n'],
  ['replicas: 3\n', 'replicaCount: 3\n'],
  ['imgae:\n  tag: b\n', 'image:\n  tag: b\n'],
  ['image.tag: b\nreplicaCount: 2\n', 'replicaCount: 2\nimage:\n  tag: b\n'],
  ['tag: b\nreplicaCount: 2\n', 'replicaCount: 2\nimage:\n  tag: b\n'],
  ['image:\n  tag: b\n  resources:\n    cpu: 1\n', 'image:\n  tag: b\nresources:\n  cpu: 1\n'],
  ['image:\n  tag: b\n  pullSecrets: a\n', 'image:\n  tag: b\nimagePullSecrets: a\n'],
])("mends an environment's %j", (written, mended) => {
  const { found, fixed } = checkValues(TEMPLATE, DEFAULTS, { 'values-prod.yaml': written });
  expect(found).toEqual([expect.stringMatching(/^values-prod.yaml:\d warning mismatched-value$/)]);
  expect(fixed()).toEqual(['values-prod.yaml', mended]);
});

test('tells a key with a dot from a path', () =>
  expect(checkValues(TEMPLATE, DEFAULTS, { 'values-prod.yaml': 'image.tag: b' }).diagnostics[0]?.message).toBe(
    'No template reads `"image.tag"`, so it does nothing. The chart reads `image.tag`.',
  ));

test('marks the template if that has dropped a letter, and mends each place', () => {
  const { found, diagnostics, fixed } = checkValues(
    '\n{{ with .Values.placment }}{{ $.Values.placment.os }}{{ end }}',
    'placement: { os: linux }',
  );
  expect(found).toEqual(['templates/a.yaml:2 warning mismatched-value']);
  expect(diagnostics[0]?.related.map(({ file }) => file)).toEqual(['/repo/values.yaml']);
  expect(fixed()).toEqual(['templates/a.yaml', '\n{{ with .Values.placement }}{{ $.Values.placement.os }}{{ end }}']);
});

test('marks the default if more files spell it as the template does', () => {
  const { fixed } = checkValues('{{ .Values.port }}', 'portt: 80', { 'README.md': 'Set `port`.' });
  expect(fixed()).toEqual(['values.yaml', 'port: 80']);
});

test('marks a blank default, and a misspelt switch', () =>
  expect(
    checkValues('{{ .Values.tolerations }}{{ .Values.tls.enabled }}', 'toleratons: []\ntls: { enabld: false }').found,
  ).toEqual(['values.yaml:1 warning mismatched-value', 'values.yaml:2 warning mismatched-value']));

test.each([
  ['the twin is set as well', '{{ .Values.port }}', 'port: 1\nports: 2'],
  ['two paths are as near', '{{ .Values.a.port }}{{ .Values.b.port }}', '\nport: 1'],
  ['it is the switch of something else', '{{ .Values.db.backup.enabled }}', 'db:\n  enabled: true'],
  ['it is the opposite', '{{ .Values.maxUnavailable }}', '\nminAvailable: 1'],
])('offers no twin if %s', (_, template, values) =>
  expect(checkValues(template, values).found).toEqual(['values.yaml:2 warning unused-value']),
);

test('silent if both are read', () =>
  expect(checkValues('{{ .Values.port }}{{ .Values.ports }}', 'ports: 1').found).toEqual([]));

describe.runIf(isInstalled('helm'))('a block that tests one value and prints another', () => {
  const BLOCK = '{{ if .Values.service.fixedIP }}{{ .Values.service.address }}{{ end }}';
  test.each([
    ['service: { fixedIP: "" }', [['mismatched-value', 1, 'fixedIP']]],
    ['service: { fixedIP: false }', []],
    ['service: { fixedIP: "" }\n# address: 10.0.0.1', []],
  ])('under %j', (values, expected) => expect(slipsOf(BLOCK, values)).toEqual(expected));
});
