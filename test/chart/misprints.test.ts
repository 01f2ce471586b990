import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { coalesced, formatValuePath, misprintsIn } from '../../src/chart';
import { chartOf } from './support';

const HELPERS = `{{- define "pull" -}}
imagePullSecrets:
  - name: registry
{{- end }}`;
const POD = `apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  containers:
    - name: web
      image: web
`;
const VALUES = `
use: false
other: false
text: ''
port: 80
type: ClusterIP
resources: {}
extraVolumes: []
extraContainers: []
oddList: {}
ports: [{ name: a }]
`;

/** Each as its flaw, the text that is marked, and the values that it takes. The template goes on from a pod's container. */
function misprintsOf(template: string, start = POD) {
  const chart = chartOf({ 'values.yaml': VALUES, 'templates/_a.tpl': HELPERS, 'templates/a.yaml': start + template });
  const values = coalesced(chart, {});
  return misprintsIn(chart, { values, rendered: [values], isWanted: () => true }).map(({ flaw, at, changes }) => [
    flaw.type,
    at.file.text.slice(at.start, at.end),
    ...changes.map(({ path, value }) => `${formatValuePath(path)}=${value}`),
  ]);
}
const guarded = (guard: string, text: string) => `{{- if ${guard} }}\n${text}\n{{- end }}\n`;

describe('a sketch of a template', () => {
  test.each([
    ['ragged', '      resources:\n        ', '{{ toYaml .Values.resources }}'],
    ['ragged', '      resources:\n        ', '{{ toYaml .Values.resources | indent 8 }}'],
    ['joined', '      resources:\n', '{{- toYaml .Values.resources | indent 8 }}'],
    ['joined', '  volumes: ', '{{ toYaml .Values.extraVolumes }}'],
    ['misplaced', '      resources:\n', '{{- toYaml .Values.resources | nindent 6 }}'],
    ['misplaced', '{{- include "pull" . | nindent 2 }}\n', '{{- toYaml .Values.extraVolumes | nindent 4 }}'],
    ['mixed', '', '{{- toYaml .Values.extraContainers | nindent 6 }}'],
    ['mixed', '', '{{- tpl (toYaml .Values.extraContainers | nindent 6) . }}'],
    ['misindented', '', '{{- include "pull" . | nindent 8 }}'],
    ['misindented', '', '{{- include "of.a.library" . | nindent 8 }}'],
    ['misindented', '       ', 'workingDir: /'],
    ['unknown-field', '      ', 'hostNetwork: true'],
    ['unknown-field', '      ', 'example.test/label: a'],
    [
      'ragged',
      '      env:\n{{ toYaml .Values.oddList | indent 8 }}\n    ',
      '{{ toYaml .Values.extraContainers | indent 6 }}',
    ],
    ['duplicate-key', '      ', 'image: other'],
    ['wrong-type', '      workingDir: ', '{{ .Values.port }}'],
    ['wrong-type', '      stdin: ', '{{ .Values.other | quote }}'],
    ['wrong-type', '      resources: ', '{{ .Values.resources }}'],
    ['no-volume', '      volumeMounts:\n        - mountPath: /a\n          ', 'name: data'],
  ])('shows what is %s after %j: %s', (flaw, before, marked) =>
    expect(misprintsOf(guarded('.Values.text', before + marked))).toEqual([[flaw, marked, 'text=true']]),
  );

  test.each([
    '      resources:\n        {{- toYaml .Values.resources | nindent 8 }}',
    '      resources:\n{{ toYaml .Values.resources | indent 8 }}',
    '      resources:\n        {{ toYaml .Values.resources | indent 8 | trim }}',
    '      resources: {{ toJson .Values.resources }}',
    '      workingDir: {{ toYaml .Values.unset }}\n      tty: true',
    '      env:\n{{- toYaml .Values.oddList | nindent 6 }}\n      tty: true',
    '{{- toYaml .Values.extraContainers | nindent 4 }}\n{{- include "pull" . | nindent 2 }}',
    '{{- tpl .Values.text . | nindent 6 }}\n        goesOn: here',
    '      args:\n        - |\n          a: b: c\n            - d\n        - --flag={{ .Values.text }}',
    '      command: ["a",\n      "b: c"]\n      workingDir: a b\n        - c',
    '      volumeMounts:\n        - name: data\n  volumes:\n    - name: {{ .Values.text }}',
    '      volumeMounts:\n        - name: data\n  volumes:\n{{- toYaml .Values.extraVolumes | nindent 4 }}',
    `      workingDir:${guarded('kindIs "string" .Values.port', '        {{ .Values.port }}')}`,
    '      workingDir: host:{{ range .Values.ports }}{{ if eq .name "a" }}1{{ end }}{{ end }}',
    '      env:\n      env: []',
    '---apiVersion: example.test/v1\nkind: Pod\nanything: 1',
  ])('has no flaw in %j', (text) => expect(misprintsOf(guarded('.Values.use', text))).toEqual([]));

  test('is made for an `else`, and for each text that a value is compared with', () => {
    const template =
      '{{- if eq .Values.type "NodePort" }}\n      tyy: true\n{{- else if .Values.port }}\n{{- else }}\n      stdn: true\n{{- end }}';
    expect(misprintsOf(template)).toEqual([
      ['unknown-field', 'tyy: true', 'type=NodePort'],
      ['unknown-field', 'stdn: true', 'port=false'],
    ]);
  });

  test('shows a block whose parent key hangs on another value', () => {
    const template =
      guarded('.Values.use', '  volumes:') + guarded('.Values.other', '    - name: a\n      emptyDir: {}');
    expect(misprintsOf(template)).toEqual([['unknown-field', 'emptyDir: {}', 'other=true']]);
  });

  test('shows what only two blocks together bring about, and names no third', () => {
    const blocks = [
      guarded('.Values.text', '      tty: true'),
      guarded('.Values.use', '  hostname: a'),
      guarded('.Values.other', '    - name: b'),
    ];
    expect(misprintsOf(blocks.join('')).map(([flaw, , ...changes]) => [flaw, changes.sort()])).toEqual([
      ['misindented', ['other=true', 'use=true']],
    ]);
  });

  test('shows the item of a list that is printed without its dash', () => {
    const template = '{{- range .Values.extraContainers }}\n{{- toYaml . | nindent 4 }}\n{{- end }}';
    expect(misprintsOf(template)).toEqual([['mixed', '{{- toYaml . | nindent 4 }}', 'extraContainers=true']]);
  });

  test.each([
    ['      tty: true', [['duplicate-key', 'tty: true', 'extraVolumes=true']]],
    [guarded('.isFirst', '      tty: true'), []],
    ['    - name: {{ .name }}\n      tty: true', []],
  ])('gives a loop over %j a second turn', (body, expected) =>
    expect(misprintsOf(`{{- range .Values.extraVolumes }}\n${body}\n{{- end }}`)).toEqual(expected),
  );

  test('shows objects that a loop does not separate', () => {
    const loop = (start: string) => misprintsOf(`{{- range .Values.extraVolumes }}\n${start}${POD}{{- end }}`, '');
    expect([loop(''), loop('---\n')]).toEqual([[['duplicate-key', 'apiVersion: v1', 'extraVolumes=true']], []]);
  });

  test.each([
    ['{{- if .enabled -}}\n---\n', '', ['joined-separator']],
    ['{{- if .enabled -}}\n---\n', '      workingDir: {{ .folder }}\n', ['joined-separator']],
    ['{{- if .enabled -}}\n---\n', '      resources:\n{{ toYaml .resources | indent 8 }}\n', ['joined-separator']],
    ['{{- if .enabled }}\n', '', ['duplicate-key']],
    ['{{- if .enabled }}\n---\n', '', []],
    ['{{- if .enabled -}}\n---\n', '{{ include "of.a.library" . }}\n', []],
    ['{{- if .enabled -}}\n---\n', '{{ "\\n" }}\n', []],
    ['{{- if eq .name "main" -}}\n---\n', '', []],
  ])('follows a loop whose objects start with %j and end with %j', (start, end, expected) => {
    const template = `{{- range .Values.extraVolumes }}\n${start}${POD}${end}{{- end }}\n{{- end }}`;
    expect(misprintsOf(template, '').map(([flaw]) => flaw)).toEqual(expected);
  });

  test('shows a separator that a switch joins to the object before it', () => {
    const second = (trim: string) => misprintsOf(`{{- if .Values.use ${trim}}}\n---\n${POD}{{- end }}`);
    expect([second('-'), second('')]).toEqual([[['joined-separator', '---', 'use=true']], []]);
  });

  test('takes dashes in a comment or a value for no separator', () =>
    expect(misprintsOf(guarded('.Values.use', `      workingDir: a---\n# ------\n---\n${POD}`))).toEqual([]));

  test('shows stray text after the lines from `toYaml`', () => {
    const resources = (after: string) =>
      misprintsOf(guarded('.Values.use', `      resources:\n{{- toYaml .Values.resources | nindent 8 }}${after}`));
    expect([resources('x'), resources(' # Why.')]).toEqual([[['trailing', 'x', 'use=true']], []]);
  });

  test('reaches the last branch of a template with too many to sketch one by one', () => {
    const many = Array.from({ length: 700 }, (_, i) => guarded(`.Values.flag${i}`, `        - --flag-${i}`));
    const last = guarded('and .Values.use .Values.other', '      tyy: true');
    expect(misprintsOf(`      args:\n${many.join('')}${last}`)).toEqual([
      ['unknown-field', 'tyy: true', 'other=true', 'use=true'],
    ]);
  });

  test('is made for each text of a list that a value is looked for in', () =>
    expect(misprintsOf(guarded('has .Values.type (list "NodePort" "LoadBalancer")', '      tyy: true'))).toEqual([
      ['unknown-field', 'tyy: true', 'type=NodePort'],
    ]));

  test('takes two options for one field as a choice', () =>
    expect(
      misprintsOf(guarded('.Values.use', '      tty: true') + guarded('.Values.other', '      tty: false')),
    ).toEqual([]));

  test('does not rest on how a guard comes out that it cannot follow', () => {
    const template =
      guarded('gt (int .Values.port) 1', '  volumes:') +
      guarded('gt (int .Values.port) 2', '    - name: a\n      emptyDir: {}');
    expect(misprintsOf(template)).toEqual([]);
  });

  test('leaves to the render what the values show by themselves', () =>
    expect(misprintsOf('      tyy: true')).toEqual([]));

  test("marks an add-on's field only if it is plainly misspelt or misplaced", () => {
    const monitor = 'apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nspec:\n';
    expect(misprintsOf(guarded('.Values.use', '  jobLable: a\n  addedLater: b'), monitor)).toEqual([
      ['unknown-field', 'jobLable: a', 'use=true'],
    ]);
  });

  test('checks the metadata of a kind that it does not know', () => {
    const custom = 'apiVersion: example.test/v1\nkind: Widget\nanything: 1\nmetadata:\n';
    expect(misprintsOf(guarded('.Values.use', '  lables: {}\n  more: 1'), custom)).toEqual([
      ['unknown-field', 'lables: {}', 'use=true'],
    ]);
  });

  test('is given up if its text doubles again and again', () => {
    const doubling =
      '{{ define "twice" }}{{ . }}\n{{ . }}{{ end }}{{ $a := "#" }}' + '{{ $a = include "twice" $a }}'.repeat(60);
    expect(misprintsOf(`${doubling}{{ $a }}\n${guarded('.Values.use', '      tyy: true')}`)).toEqual([]);
  });

  test('marks a place in the file, whatever the text', () => {
    const pieces = [
      '\n',
      '\r\n',
      ' ',
      '  ',
      '- ',
      'a:',
      'name: ',
      '|',
      '"',
      "'",
      '[',
      '}',
      '#',
      '---',
      '&a ',
      '{{ .Values.text }}',
      '{{ toYaml .Values.unset }}',
      '{{- toYaml .Values.resources | nindent 2 }}',
      '{{ include "pull" . | indent 2 }}',
      '\uE003',
      '\uE006',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((each) => each.join(''));
    fc.assert(
      fc.property(text, (each) => misprintsOf(guarded('.Values.use', each)).every(([, marked]) => marked !== '')),
      { seed: 1, numRuns: 300 },
    );
  });
});
