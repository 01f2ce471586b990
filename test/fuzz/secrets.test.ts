// Plants made-up values, breaks the files as people do, and searches every output for them.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { completionsAt } from '../../src/analysis/explain/completions';
import { hoversOf } from '../../src/analysis/explain/hovers';
import { lensesOf } from '../../src/analysis/explain/lenses';
import { timelineOf } from '../../src/analysis/timeline';
import { FORMATS } from '../../src/cli/report';
import { reportOf } from '../../src/cli/report/report';
import { format as runText } from '../../src/cli/run-text';
import { parseScenario } from '../../src/scenario/parse';
import { playScenario } from '../../src/scenario/play';
import { redactScenario } from '../../src/scenario/redaction';
import { playTarget } from '../../src/server/preview/play';
import { annotateScenario, checkScenario, expectationsOf, failuresOf } from '../../src/server/worker/scenario';
import { AS_WRITTEN, writeArchive } from '../../src/timeline';
import {
  checkSource,
  checkTargets,
  type Host,
  nodeHost,
  scenarioFiles,
  Snapshots,
  Workspace,
} from '../../src/workspace';
import { MemoryHost } from '../support/memory-host';
import { folderWith, isInstalled } from '../support/folder';
import { runs } from '../support/runs';
import { objectsIn } from './mutation';

type Files = Record<string, string>;

const MARK = 'Zq9hunter';
const [A, B, C] = [`${MARK}1`, `${MARK}2+/x`, `${MARK}3 and more`];

/** As text, as Go prints bytes, and in base64 at each of its three alignments. */
const SPELLINGS = [
  MARK,
  [...Buffer.from(MARK)].join(' '),
  ...['', 'a', 'aa'].map((lead) => btoa(lead + MARK).slice(lead ? 4 : 0, 12)),
];

function expectNoValue(outputs: unknown[]) {
  const text = outputs.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n');
  const leaks = SPELLINGS.filter((spelling) => text.includes(spelling)).map((spelling) => text.indexOf(spelling));
  expect(leaks.map((at) => text.slice(Math.max(0, at - 200), at + 60))).toEqual([]);
}

const secret = (name: string) => `apiVersion: v1
kind: Secret
metadata:
  name: ${name}
  annotations:
    example.com/copy: ${A}
data:
  token: ${btoa(A)}
stringData:
  password: ${A}
  login: "${C}"
  pem: |
    ${B}
    ${A}==
`;

const POD = `apiVersion: v1
kind: Pod
metadata: { name: app }
spec:
  containers:
    - name: app
      image: app
      envFrom: [{ secretRef: { name: db } }]
      env:
        - { name: A, valueFrom: { secretKeyRef: { name: db, key: password } } }
        - { name: URL, value: 'db://$(A)' }
`;

const INLINE = `{ apiVersion: v1, kind: Secret, metadata: { name: inline }, stringData: { a: ${A}, b: '${B}' } }\n`;

/** Slips of the hand, each to one line. */
const SLIPS: ((line: string) => string)[] = [
  () => '',
  (line) => `${line}\n${line}`,
  (line) => `  ${line}`,
  (line) => line.replace(/^ {1,2}/, ''),
  (line) => line.trimStart(),
  (line) => `\t${line}`,
  (line) => `---\n${line}`,
  (line) => line.replace(/^ */, '$&- '),
  (line) => line.toLowerCase().replaceAll(MARK.toLowerCase(), MARK),
  (line) => line.replace(/(\w)(\w)(?=:)/, '$2$1'),
  (line) => line.replace(/Secret\b/, 'Secert'),
  ...['=', ':', ' ', ': *', ': !!int ', ': {{', ': [', ': "', ': - ', ':\n'].map(
    (sign) => (line: string) => line.replace(/(?<=\w)(?:: |=)(?!.*\w(?:: |=)\S)/, sign),
  ),
  (line) => line.replace(/=(?=\w)/, ': '),
  (line) => line.replace(/["']/, ''),
  (line) => `${line}: x`,
  (line) => `${line.replace(/\w+: (\S+)$/, 'a: {{$1}}')}`,
];

/** The files, with up to two slips in those that are named. */
function slipped(files: Files, ...names: string[]) {
  const choice = fc.noBias(fc.nat());
  return fc.array(fc.tuple(choice, choice, choice), { minLength: 1, maxLength: 2 }).map((slips) => {
    const changed = { ...files };
    for (const [which, where, how] of slips) {
      const name = names[which % names.length];
      const lines = changed[name].trimEnd().split('\n');
      const at = where % lines.length;
      changed[name] = `${lines.with(at, SLIPS[how % SLIPS.length](lines[at])).join('\n')}\n`;
    }
    return changed;
  });
}

function inMemory(files: Files) {
  return new MemoryHost(Object.fromEntries(Object.entries(files).map(([path, text]) => [`/repo/${path}`, text])));
}

/** The panel and the export read the same archive. */
function previewOf(workspace: Workspace, file: string): unknown[] {
  const stage = playTarget(workspace, file, AS_WRITTEN);
  if ('status' in stage) return [stage];
  const { timeline, lookups } = timelineOf(stage.run, stage);
  return [writeArchive(timeline, lookups), stage.save('saved')];
}

function outputsOfCheck(host: Host, root: string, file: string): unknown[] {
  const report = reportOf(checkTargets({ host, folder: root, targets: [root] }), root);
  const workspace = new Workspace({ host, roots: [root], trusted: true });
  const path = `${root}/${file}`;
  const inEditor = workspace.sets().flatMap((set) => {
    const { diagnostics, simulation } = workspace.check(set);
    const typed = checkSource(workspace.sourceOf(path), workspace.editor.contextOf(path));
    const said = [...diagnostics, ...typed].map(({ message, related, fix }) => [message, related, fix?.title]);
    const explained = (simulation?.input.manifests ?? []).flatMap(({ body, origin }) => [
      hoversOf(simulation, origin.source).map(({ markdown }) => markdown),
      lensesOf(simulation, origin.source).map(({ text }) => text),
      completionsAt(simulation, body, ['spec', 'containers', 0, 'env', 0, 'valueFrom', 'secretKeyRef', 'key']),
    ]);
    return [said, explained];
  });
  return [
    ...[...FORMATS.values()].map((format) => [...format.write(report)].join('')),
    ...inEditor,
    ...previewOf(workspace, path),
  ];
}

function onDisk(files: Files, names: string[], count: number) {
  const { root, write } = folderWith(files);
  fc.assert(
    fc.property(slipped(files, ...names), (changed) => {
      write(changed);
      expectNoValue(outputsOfCheck(nodeHost, root, names[0]));
    }),
    { ...runs(count), endOnFailure: true },
  );
}

describe('no output holds a planted value', () => {
  test('the search finds one in each spelling', () => {
    for (const text of [A, btoa(A), btoa(`a${B}`), btoa(`{"${C}`), [...Buffer.from(A)].join(' ')])
      expect(() => expectNoValue([{ text }])).toThrow();
  });

  test('of manifests', () => {
    const files = { 'db.yaml': secret('db'), 'inline.yaml': INLINE, 'pod.yaml': POD };
    fc.assert(
      fc.property(slipped(files, 'db.yaml', 'db.yaml', 'inline.yaml'), (changed) =>
        expectNoValue(outputsOfCheck(inMemory(changed), '/repo', 'db.yaml')),
      ),
      runs(150),
    );
  });

  test('of a scenario', () => {
    const files = {
      'db.yaml': secret('db'),
      'pod.yaml': POD,
      'db.env': `A=${A}\nKEY="-----BEGIN KEY-----\n${MARK}4\n${MARK}5==\n`,
      'a.drydock': `kubectl apply -f db.yaml -f pod.yaml -o yaml
kubectl apply view-last-applied secret/db
kubectl create secret generic typed --from-literal=a=${A} --from-literal 'b=${C}' -o json
kubectl create secret generic dry --from-literal=a=${MARK}6 --dry-run=client -o jsonpath={.data.a}
kubectl create secret generic env --from-env-file=db.env
kubectl patch secret typed -p '{"stringData":{"a":"${MARK}7"}}' --record
kubectl annotate secret typed copy=${MARK}7
kubectl describe secrets
kubectl wait secret/typed --for=jsonpath={.data.a}=${btoa(B)} --timeout=1s
expect secret/typed .data.a = ${btoa(A)}
kubectl apply -f - <<EOF
${secret('other')}EOF
`,
      'asks.drydock': `kubectl apply -f db.yaml -f pod.yaml
kubectl get secrets -o yaml
kubectl get secret db -o jsonpath={.data.password}
kubectl exec app -- env
expect output ${A}
`,
    };
    fc.assert(
      fc.property(slipped(files, 'a.drydock', 'a.drydock', 'db.yaml', 'db.env'), (changed) => {
        const host = inMemory(changed);
        const workspace = new Workspace({ host, roots: ['/repo'], trusted: true });
        const file = '/repo/a.drydock';
        const result = workspace.playScenario(file);
        const said = [...checkScenario(file, result.text), ...failuresOf(file, result)].map(({ message }) => message);
        const scenario = parseScenario(result.text);
        const run = result.run && playScenario(scenario, scenarioFiles(host, '/repo'));
        expectNoValue([
          said,
          annotateScenario(result),
          expectationsOf(result.text, result.run),
          annotateScenario(workspace.playScenario('/repo/asks.drydock')).hovers,
          ...previewOf(workspace, file),
          ...(run ? runText(redactScenario(scenario, run, { printsAsked: true }).run) : []),
        ]);
      }),
      runs(60),
    );
  });

  test('of a snapshot', () => {
    fc.assert(
      fc.property(slipped({ 'db.yaml': secret('db') }, 'db.yaml'), (changed) => {
        const items = objectsIn(changed['db.yaml']);
        const kubectl = ({ args }) => ({ stdout: JSON.stringify({ items: args[1] === 'Secret' ? items : [] }) });
        const snapshots = new Snapshots({ host: new MemoryHost({}, { kubectl }), trusted: true, folder: '/' });
        let shown;
        try {
          shown = snapshots.take({ context: 'prod', namespaces: ['default'] }).text;
        } catch (error) {
          expect(error.message).toContain('Nothing was saved');
          shown = error.message;
        }
        expectNoValue([shown]);
      }),
      runs(40),
    );
  });

  test.runIf(isInstalled('kustomize'))('of a kustomization', () => {
    const files = {
      'kustomization.yaml': `resources: [other.yaml, pod.yaml]
secretGenerator:
  - name: db
    envs: [.env]
  - name: typed
    literals:
      - a=${A}
      - "b=${C}"
patches:
  - target: { name: other }
    patch: |
      - op: add
        path: /stringData/more
        value: ${MARK}6
`,
      '.env': `password=${A}\nKEY="-----BEGIN KEY-----\n${B}\n${MARK}4\n${MARK}5==\n-----END KEY-----"\nB=${C}\n`,
      'other.yaml': secret('other'),
      'pod.yaml': POD,
    };
    onDisk(files, ['kustomization.yaml', '.env', 'other.yaml'], 15);
  });

  test.runIf(isInstalled('helm'))('of a chart', () => {
    const files = {
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'values.yaml': `db:\n  login: ${A}\n  more:\n    a: "${C}"\n  hosts:\n    - ${B}\n`,
      'values.schema.json': '{"properties":{"db":{"properties":{"login":{"pattern":"^\\\\w+$"}}}}}',
      'templates/pod.yaml': POD,
      'templates/db.yaml': `apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  token: {{ .Values.db.login | b64enc }}
stringData:
  password: {{ .Values.db.login }}
  fixed: ${MARK}6
  {{- range $key, $value := .Values.db.more }}
  {{ $key }}: {{ $value }}
  {{- end }}
  {{- if not (kindIs "slice" .Values.db.hosts) }}{{ fail (toJson .Values.db) }}{{ end }}
`,
    };
    onDisk(files, ['values.yaml', 'templates/db.yaml'], 10);
  });
});
