import { describe, expect, test } from 'vitest';
import { nodeHost, Workspace } from '../../../../src/workspace';
import { Pending } from '../../../../src/workspace/io/pending';
import { brief, folderWith, isInstalled } from '../../../support/folder';
import { block } from '../../../support/manifests';
import { chartYaml } from '../values-support';

const guarded = (guard: string, text: string) => `{{- if ${guard} }}\n${text}\n{{- end }}\n`;
const budget = (spec: string) =>
  `apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: web\nspec:\n  ${spec}`;
const BROKEN = guarded('.Values.pdb.enabled', budget('minAvailable: -1'));
const chart = (template: string, values = 'pdb: { enabled: false }', folder = 'shop') => ({
  [`${folder}/Chart.yaml`]: chartYaml(folder),
  [`${folder}/values.yaml`]: values,
  [`${folder}/templates/config.yaml`]: block.configMap(folder),
  [`${folder}/templates/off.yaml`]: template,
});

/** A workspace that counts Helm's renders, and stops those after the first `finishing`. */
function opened(root: string, targets: string[] = [], finishing = Infinity) {
  const runs: string[] = [];
  const start: typeof nodeHost.start = (command) => {
    if (command.args.includes('template') || command.args.includes('upgrade')) runs.push(command.program);
    const stopped = { ending: 'timed-out', stdout: new Uint8Array(), stderr: '' } as const;
    return runs.length > finishing ? Pending.of(stopped) : nodeHost.start(command);
  };
  const workspace = new Workspace({ host: { ...nodeHost, start }, roots: [root], targets, trusted: true });
  const results = () => workspace.sets().map((set) => workspace.check(set));
  const diagnostics = () => results().flatMap((each) => each.diagnostics);
  return { workspace, runs, results, diagnostics, found: () => brief(diagnostics(), root) };
}

describe.runIf(isInstalled('helm'))('a template that no set renders', { timeout: 60_000 }, () => {
  test('is tried with its guards on, and the finding names only those that it needs', () => {
    const template = guarded('and .Values.pdb.enabled (not .Values.legacy)', budget('minAvailable: -1'));
    const other = { 'shop/templates/other.yaml': guarded('.Values.other', block.configMap('other')) };
    const { root } = folderWith({
      ...chart(template, 'pdb: { enabled: false }\nlegacy: true\nother: false'),
      ...other,
    });
    const { found, diagnostics } = opened(root);
    expect(found()).toEqual(['shop/templates/off.yaml:7 warning invalid-field']);
    expect(diagnostics()[0]?.message).toMatch(/This happens with `pdb.enabled=true` and `legacy=false`\.$/);
  });

  test.each([
    ['a helper that is not defined', 'minAvailable: {{ include "nowhere" . }}', 'render-failed'],
    ['a path that the values lack', 'minAvailable: {{ .Values.budget.limits.low }}', 'render-failed'],
    ['such a path behind a blank', 'minAvailable: {{ .Values.pdb.low | default .Values.budget.low }}', 'render-failed'],
    ['a lost context, once', 'minAvailable: {{ with .Values.pdb }}{{ .Values.low }}{{ end }}', 'wrong-dot'],
    ['a misspelt field', 'minAvailible: 1', 'suspect-value|unknown-field'],
    ['a value of the wrong type', 'selector: web', 'wrong-type'],
  ])('is marked for %s', (_, spec, rule) => {
    const { root } = folderWith(chart(guarded('.Values.pdb.enabled', budget(spec))));
    expect(opened(root).found()).toEqual([expect.stringMatching(`^shop/templates/off.yaml:7 warning (${rule})$`)]);
  });

  test('is tried with the API that it asks for', () => {
    const { root } = folderWith(
      chart(guarded('.Capabilities.APIVersions.Has "example.test/v1"', budget('minAvailable: -1')), ''),
    );
    expect(opened(root).diagnostics()[0]?.message).toMatch(
      /This happens on a cluster that serves `example.test\/v1`\.$/,
    );
  });

  const service = (ports: string) => `apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n${ports}`;
  test.each([
    ['`required`', budget('minAvailable: {{ required "Give it" .Values.given }}'), 'null'],
    ['a null that a function refuses', budget('minAvailable: {{ b64enc .Values.given }}'), 'null'],
    ['a null that has keys', budget('minAvailable: {{ .Values.given.low }}'), 'null'],
    ['a blank field', service('    - port: {{ .Values.given }}'), '""'],
    ['a blank part of a name', block.configMap('{{ .Values.given }}-x').replaceAll('"', ''), '""'],
    ['an empty list that is level with its key', service('{{- toYaml .Values.given | nindent 2 }}'), '[]'],
    ['an empty list', service('    {{- range .Values.given }}\n    - port: {{ . }}\n    {{- end }}'), '[]'],
  ])('has no fault if it needs a value as well: %s', (_, text, given) => {
    const { root } = folderWith(chart(guarded('.Values.use', text), `use: false\ngiven: ${given}`));
    const { found, runs } = opened(root);
    expect([found(), runs.length]).toEqual([[], 2]);
  });

  test('is still tried if another one needs a value', () => {
    const needy = { 'shop/templates/z.yaml': guarded('.Values.z', block.configMap('z') + '# {{ fail "Give more" }}') };
    const { root } = folderWith({ ...chart(BROKEN, 'pdb: { enabled: false }\nz: false'), ...needy });
    expect(opened(root).found()).toEqual(['shop/templates/off.yaml:7 warning invalid-field']);
  });

  test.each([
    [4318, []],
    [4319, [expect.stringMatching(/off.yaml:\d+ warning backend-missing/)]],
  ])('is marked for port %d only if no other switch would open it', (port, expected) => {
    const backend = `{ service: { name: web, port: { number: ${port} } } }`;
    const ingress = `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: { name: web }\nspec:\n  defaultBackend: ${backend}`;
    const ports = `    - { name: a, port: 80 }\n${guarded('.Values.more', '    - name: b\n      port: 4318')}`;
    const files = {
      ...chart(guarded('.Values.use', ingress), 'use: false\nmore: false'),
      'shop/templates/web.yaml': service(ports),
    };
    expect(opened(folderWith(files).root).found()).toEqual(expected);
  });

  const pod = (rest: string) =>
    `apiVersion: v1\nkind: Pod\nmetadata: { name: client, labels: { app: client } }\nspec:\n  containers:\n    - name: a\n      image: a:1\n${rest}\n`;
  const rulesIn = (off: string, on: string, values: string) => {
    const files = { ...chart(guarded('.Values.use', off), `use: false\n${values}`), 'shop/templates/on.yaml': on };
    const { diagnostics } = opened(folderWith(files).root);
    return diagnostics().flatMap(({ rule, message }) => (message.includes('`use=true`') ? rule : []));
  };
  const PORTS = '      ports:\n        - { name: web, containerPort: 80 }\n';

  test.each([
    [
      'inside a block that is off',
      guarded('.Values.token', guarded('.Values.use', '        - name: admin\n          containerPort: 81')),
      'token: ""',
    ],
    [
      'that has a switch of its own',
      `{{- range $name, $port := .Values.ports }}\n${guarded('$port.enabled', '        - name: {{ $name }}\n          containerPort: {{ $port.number }}')}{{- end }}`,
      'ports: { admin: { enabled: false, number: 81 } }',
    ],
  ])('is not marked for a port %s', (_, ports, values) => {
    const rulesFor = (name: string) =>
      rulesIn(
        service(`    - { port: 81, targetPort: ${name} }\n  selector: { app: client }`),
        pod(PORTS + ports),
        values,
      );
    expect([rulesFor('admin'), rulesFor('other')]).toEqual([[], ['target-port-missing']]);
  });

  test('is not marked for a call to a port that another switch would open', () => {
    const ports = `    - { name: a, port: 80 }\n${guarded('.Values.more', '    - name: b\n      port: 4318')}`;
    const server = `${service(ports)}  selector: { app: server }\n---\n${pod('').replaceAll('client', 'server')}`;
    const rulesFor = (port: number) =>
      rulesIn(pod(`      env: [{ name: URL, value: "http://web:${port}" }]`), server, 'more: false');
    expect([rulesFor(4318), rulesFor(4319)]).toEqual([[], ['host-port-missing']]);
  });

  test('is marked outside an inner block, for what that block brings about', () => {
    const inner = guarded('.Values.both', '  # Either this,\n  # or the other.\n  maxUnavailable: 1');
    const template = guarded('.Values.use', budget(`minAvailable: 1\n${inner}`));
    const { diagnostics } = opened(folderWith(chart(template, 'use: false\nboth: false')).root);
    expect(diagnostics().map(({ message }) => message)).toEqual([
      expect.stringMatching(/`use=true` and `both=true`\.$/),
    ]);
  });

  test('is tried with each text that a value is compared with', () => {
    const port = (number: number) => guarded('eq .Values.type "NodePort"', `      nodePort: ${number}`);
    const template = `${service(`    - port: 80\n${port(30080)}${port(30443)}`)}\n  type: {{ .Values.type }}\n  selector: { a: b }`;
    const { diagnostics } = opened(folderWith(chart(template, 'type: ClusterIP')).root);
    expect(diagnostics().map(({ rule, message }) => `${rule} ${message}`)).toEqual([
      expect.stringMatching(/^duplicate-key `nodePort` .* with `type=NodePort`\.$/),
    ]);
  });

  test.each([
    ['annotations', []],
    ['anotations', [expect.stringMatching(/no field `anotations`.* with `annotations` set\.$/)]],
  ])('is marked for entries in a blank map of annotations, printed under `%s`', (key, expected) => {
    const block = guarded('.Values.annotations', `  ${key}:\n{{ toYaml .Values.annotations | indent 4 }}`);
    const template = `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n${block}`;
    const { diagnostics } = opened(folderWith(chart(template, 'annotations: {}')).root);
    expect(diagnostics().map(({ message }) => message)).toEqual(expected);
  });

  test('is not blamed on such entries for what another switch brings about', () => {
    const labels = guarded('.Values.labels', '  labels: {{ toJson .Values.labels }}');
    const template = guarded(
      '.Values.use',
      budget('minAvailable: {{ .Values.least }}').replace('spec:', `${labels}spec:`),
    );
    const files = {
      ...chart(template, 'use: false\nleast: -1\nlabels: {}'),
      'shop/ci/a-values.yaml': 'use: true\nleast: 0',
    };
    expect(opened(folderWith(files).root).found()).toEqual([]);
  });

  test("may let the user's values override a field", () => {
    const template = guarded('.Values.use', budget('minAvailable: 1\n  {{- toYaml .Values.more | nindent 2 }}'));
    expect(opened(folderWith(chart(template, 'use: false\nmore: { minAvailable: 0 }')).root).found()).toEqual([]);
  });

  test('may hold a PodSecurityPolicy, for old clusters', () => {
    const policy = 'apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: { name: web }';
    expect(opened(folderWith(chart(guarded('.Values.pdb.enabled', policy))).root).found()).toEqual([]);
  });

  test('is marked on the default that is wrong, in every environment alike', () => {
    const template = guarded('.Values.use', budget('minAvailable: {{ .Values.least }}'));
    const files = {
      ...chart(template, 'use: false\nleast: -1'),
      'shop/values-a.yaml': '{}',
      'shop/values-b.yaml': '{}',
    };
    expect(folderWith(files).check()).toEqual(['shop/values.yaml:2 warning invalid-field']);
  });

  test('is not tried if an environment renders it', () => {
    const { root } = folderWith({
      ...chart(BROKEN),
      'shop/values-dev.yaml': '{}',
      'shop/values-prod.yaml': 'pdb: { enabled: true }',
    });
    const { found, runs } = opened(root);
    expect([found(), runs.length]).toEqual([[expect.stringMatching(/off.yaml:7 \w+ invalid-field/)], 2]);
  });

  test('among several charts costs no render, until it is named, opened or changed', () => {
    const { root, commit, write } = folderWith({ ...chart(BROKEN), ...chart('', '', 'till') });
    const [file, finding] = [`${root}/shop/templates/off.yaml`, ['shop/templates/off.yaml:7 warning invalid-field']];
    commit();
    const { workspace, found, runs } = opened(root, [root]);
    expect([found(), runs.length]).toEqual([[], 2]);
    workspace.setBuffer(file, BROKEN);
    expect(found()).toEqual(finding);
    expect(opened(root, [`${root}/shop`]).found()).toEqual(finding);
    write({ 'shop/templates/off.yaml': `${BROKEN}\n` });
    expect(opened(root).found()).toEqual(finding);
  });

  const many = (text: (i: number) => string) => {
    const numbers = [...Array(15).keys()];
    const templates = numbers.map((i) => [`shop/templates/t${i}.yaml`, guarded(`.Values.t${i}`, text(i))]);
    return { ...chart('', numbers.map((i) => `t${i}: false`).join('\n')), ...Object.fromEntries(templates) };
  };

  test('shares one render with the others', () => {
    const { found, runs } = opened(folderWith(many((i) => block.configMap(`c${i}`))).root);
    expect([found(), runs.length]).toEqual([[], 2]);
  });

  test('costs few renders if the notes refuse one switch', () => {
    const notes = { 'shop/templates/NOTES.txt': '{{ if .Values.t7 }}{{ fail "Give more" }}{{ end }}' };
    const { found, runs } = opened(folderWith({ ...many((i) => block.configMap(`c${i}`)), ...notes }).root);
    expect([found(), runs.length]).toEqual([[], 4]);
  });

  test('is named as not played if its render is stopped', () => {
    const [result] = opened(folderWith(chart(BROKEN)).root, [], 1).results();
    expect(result?.notSimulated).toMatchObject([{ name: 'off.yaml', reason: expect.stringContaining('was stopped') }]);
  });

  test('is named as not played once the renders are used up', () => {
    const { results, runs } = opened(folderWith(many((i) => budget('minAvailable: -1').replace('web', `b${i}`))).root);
    const [result] = results();
    expect([runs.length, result?.diagnostics.length, result?.notSimulated.length]).toEqual([13, 11, 4]);
  });
});
