import { describe, expect, test } from 'vitest';
import { folderWith, isInstalled } from '../../../support/folder';
import { slipsOf } from '../slips-support';
import { chartYaml } from '../values-support';

const MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n';
const OWNERS = `${MAP}{{- with .Values.owners }}\n  ownerReferences:\n  {{ toYaml . | indent 4 }}\n{{- end }}\n`;
const FINALIZER = `${MAP}{{- if .Values.finalizer }}\n  finalisers: [{{ .Values.finalizer }}]\n{{- end }}\n`;

function messagesOf(template: string, values: string, more: Record<string, string> = {}) {
  const files = { 'Chart.yaml': chartYaml(), 'values.yaml': values, 'templates/a.yaml': template, ...more };
  return folderWith(files)
    .checked()
    .diagnostics.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`);
}

describe.runIf(isInstalled('helm'))("a template's text", { timeout: 60_000 }, () => {
  test('shows YAML that a value would break, as Helm confirms', () => {
    expect(messagesOf(OWNERS, 'owners: []')).toEqual([
      'warning render-failed: Once `owners` takes two lines, the first is indented by 6 and the rest by 4. They land in different places, or the YAML breaks. This happens with `owners` set.',
    ]);
    expect(messagesOf(OWNERS, 'owners: [{ name: a }, { name: b }]')).toEqual([
      expect.stringMatching(/^error render-failed: .*YAML/),
    ]);
  });

  test('shows a separator that a second item would lose, and leaves it to the render that has one', () => {
    const template = `{{- range .Values.names -}}\n---\n${MAP}data:\n  name: {{ . }}\n{{- end }}\n`;
    expect(messagesOf(template, 'names: [a]')).toEqual([
      'warning missing-separator: The line break before this `---` is trimmed away, so two objects run together. This happens once the loop has a second turn.',
    ]);
    expect(messagesOf(template, 'names: [a, b]')).toEqual([
      expect.stringMatching(/^warning missing-separator: The object above is never applied/),
    ]);
  });

  test('adds nothing to what an environment shows', () => {
    const found = (more = {}) =>
      messagesOf(FINALIZER, 'finalizer: ""', more).filter((each) => each.includes('finalisers'));
    expect(found()).toEqual([
      expect.stringMatching(/Did you mean `finalizers`\? This happens with `finalizer` set\.$/),
    ]);
    expect(found({ 'ci/a-values.yaml': 'finalizer: a.test/b' })).toEqual([expect.not.stringContaining('This happens')]);
  });

  test('is read although the chart cannot be rendered', () => {
    const needy = { 'templates/z.yaml': '# {{ required "Give it" .Values.given }}' };
    expect(messagesOf(FINALIZER, 'finalizer: ""', needy)).toContainEqual(
      expect.stringMatching(/^warning unknown-field/),
    );
  });

  test('shows a helper that is not defined, unless a missing dependency may define it', () => {
    const helper = { 'templates/_a.tpl': '{{ define "shop.name" }}a{{ end }}' };
    const lacking = {
      ...helper,
      'Chart.yaml': `${chartYaml()}dependencies: [{ name: db, version: 1.0.0, condition: db.use }]\n`,
    };
    const template = '# {{ include "shop.nam" . }}\n# {{ include "db.name" . }}';
    const lines = (more: Record<string, string>, values = '') =>
      slipsOf(template, values, more).map(([rule, line]) => `${rule} ${line}`);
    expect([lines(helper), lines(lacking, 'db: { use: false }')]).toEqual([
      ['render-failed 1', 'render-failed 2'],
      ['render-failed 1'],
    ]);
  });

  test.each([
    ['{{ .Values.db.host }}', '', [['render-failed', 1, undefined]]],
    ['{{ .Values.db.host }}', '# db:\n#   host: a', []],
    ['{{ (.Values.db).host }}', '', []],
    ['{{ if .Values.db }}{{ .Values.db.host }}{{ end }}', '', []],
    ['{{ and .Values.db .Values.db.host }}', '', []],
  ])('shows whether %s leads through a map that %j lacks', (action, values, expected) =>
    expect(slipsOf(`# ${action}`, values)).toEqual(expected),
  );

  const mismatched = (fix?: string) => [['mismatched-value', 1, fix]];
  test.each([
    ['{{ .Values.replicas }} {{ .Values.replcas }}', 'replicas: 1', mismatched('replicas')],
    ['{{ .Values.replicas }} {{ .Values.replica }}', 'replicas: 1', []],
    ['{{ .Values.subPath | default .Values.subpath }}', 'subPath: a', []],
    ['{{ .Values.subPath }}{{ if .Values.subpath }}{{ fail "Renamed" }}{{ end }}', 'subPath: a', []],
    ['{{ if .Values.a.env }}{{ .Values.b.env }}{{ end }}', 'a: { env: [] }\nb: { env: [] }', mismatched()],
    ['{{ if .Values.a.env }}{{ .Values.a.env }}{{ .Values.b.env }}{{ end }}', 'a: { env: [] }\nb: { env: [] }', []],
    ['{{ if .Values.env }}{{ toYaml .Values.args }}{{ end }}', 'env: []\nargs: []', mismatched()],
    ['{{ if .Values.env }}{{ .Values.home }}{{ end }}', 'env: []\nhome: ""', []],
    ['{{ if .Values.disk }}on{{ end }}{{ .Values.disk.enabled }}', 'disk: { enabled: false }', mismatched()],
    ['{{ if .Values.disk }}{{ if .Values.disk.enabled }}on{{ end }}{{ end }}', 'disk: { enabled: false }', []],
  ])('shows whether %s reads the value that is meant', (actions, values, expected) =>
    expect(slipsOf(`# ${actions}`, values)).toEqual(expected),
  );
});
