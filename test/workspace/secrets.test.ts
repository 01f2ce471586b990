import { describe, expect, test } from 'vitest';
import { Source } from '../../src/manifest';
import { parseScenario } from '../../src/scenario/parse';
import { relative } from '../../src/workspace';
import { excerptOf } from '../../src/workspace/findings/excerpt';
import { block } from '../support/manifests';
import { memoryWorkspace } from '../support/memory-host';

const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n';
const RELEASE = 'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: db }\nspec:\n';

function said(files: Record<string, string>, run = {}) {
  const { workspace } = memoryWorkspace(files, { run });
  return workspace
    .check(workspace.sets()[0])
    .diagnostics.map(({ file, range, message }) => `${relative('/repo', file)}:${range.start.line + 1} ${message}`)
    .join('\n');
}

const failing = (stderr: string) => () => ({ ending: 'failed', stderr: `Error: ${stderr}` });

test('a value that has slipped into a key is refused under its name alone', () =>
  expect(said({ 'db.yaml': `${SECRET}stringData:\n  password=hunter: ''` })).toMatch(
    /^db.yaml:5 Refused: `password=\(REDACTED\)` is not valid as a data key/,
  ));

describe('a generator', () => {
  const files = {
    'kustomization.yaml':
      'secretGenerator:\n  - name: db\n    envs: [.env]\n    literals:\n      - a=b\n      - hunter',
    '.env': 'A=b\npassword: hunter\nB=hunter\uFFFD\n',
  };

  test.each([
    [
      () => ({ stdout: `${SECRET}data:\n  A: Yg==\n  'password: hunter': ''\n` }),
      /^\.env:2 Refused: `line 2 of \.env` is not valid as a data key/,
    ],
    [failing('line [66 61] has invalid utf8 bytes : B=hunter'), /^\.env:3 .* takes only UTF-8/],
    [
      failing('literal sources [a=b hunter]: invalid literal source hunter, expected key=value'),
      /^kustomization.yaml:6 .* only as `key=value`/,
    ],
    [failing('json: unknown field "a=hunter"'), /unknown field "a=REDACTED"$/],
    [failing('configmap db illegally repeats the key `A`'), /db illegally repeats the key `A`$/],
  ])('has its mistake named without the value, case %#', (kustomize, message) => {
    expect(said(files, { kustomize })).toMatch(message);
    expect(said(files, { kustomize })).not.toContain('hunter');
  });
});

test.each([
  ["at <.Values.db.conn>: range can't iterate over other", "at <.Values.db.conn>: range can't iterate over REDACTED"],
  ['bad hunter: a password is required if standalone', 'bad REDACTED: a password is required if standalone'],
  ['templates/postgres.yaml:1: got postgres', 'templates/postgres.yaml:1: got REDACTED'],
  [`got ${btoa('{"conn":"hunter"}')}`, 'got REDACTED'],
  ["yaml: unknown anchor 'other' referenced", "yaml: unknown anchor 'REDACTED' referenced"],
  ["at '/a': 'other' does not match pattern '^a$'", "at '/a': 'REDACTED' does not match pattern '^a$'"],
  ['invalid map key: map[interface {}]interface {}{"other":nil}', 'invalid map key: …'],
  ['expected string; got map[string]interface {}', 'expected string; got map[string]interface {}'],
  ['execution error at (a.yaml:1): got string', 'execution error at (a.yaml:1): got string'],
  ['port 8080 is taken, and the pin is 4711', 'port 8080 is taken, and the pin is REDACTED'],
  ['function "b64encode" not defined', 'function "b64encode" not defined'],
])("Helm's error %j keeps its cause", (stderr, shown) => {
  const files = {
    'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0',
    'values.yaml': `db: { conn: hunter, mode: standalone, secretKey: password, rootPassword: postgres }
app: { log: error, type: string, port: 8080, pin: 4711 }`,
    'templates/postgres.yaml': `${SECRET}# postgres needs a password if standalone on 8080\ndata: {{ .Values.db | b64encode }}\n# {{ toJson .Values }}`,
  };
  expect(said(files, { helm: failing(stderr) }).split('`helm` failed: ')[1]).toBe(shown);
});

test.each([
  ['no match for patch Deployment.v1.apps/oauth2proxy', 'no match for patch Deployment.v1.apps/oauth2proxy'],
  ['doc is missing path: /spec/sidecar01', 'doc is missing path: /spec/sidecar01'],
  ['Service postgres is there already', 'Service postgres is there already'],
  ['got hunter1 and hunter2', 'got REDACTED and REDACTED'],
])("Kustomize's error %j keeps its names", (stderr, shown) => {
  const files = {
    'kustomization.yaml': `resources: [db.yaml]
secretGenerator:
  - { name: db, literals: [user=postgres, mode=patch, group=apps, name=hunter1] }
patches:
  - target: { name: oauth2proxy }
    patch: '[{ op: add, path: /spec/sidecar01, value: hunter2 }]'`,
    'db.yaml': block.service('postgres'),
  };
  expect(said(files, { kustomize: failing(stderr) }).split('`kustomize` failed: ')[1]).toBe(shown);
});

test("a scenario's syntax error names a flag, but no stray value", () => {
  const { problems } = parseScenario('kubectl get secret db --sha256sum\nhunter2');
  expect(problems.map(({ message }) => /`(.*?)`/.exec(message)?.[1])).toEqual(['--sha256sum', 'REDACTED']);
});

test('a template that picks a Secret out of a custom object is withheld', () => {
  const { workspace } = memoryWorkspace({
    'a.drydock': `kubectl apply -f - <<EOF
{ apiVersion: example.com/v1, kind: Bundle, metadata: { name: a }, spec: { stringData: { a: hunter } } }
EOF
kubectl get bundles.example.com a -o jsonpath={.spec}`,
  });
  expect(workspace.playScenario('/repo/a.drydock').run?.steps[1].stdout).toMatch(/^The output may hold/);
});

test.each([
  ['a.yaml', `${SECRET}stringData: hunter`, false],
  ['a.yaml', 'apiVersion: v1\nkind: Secert\ndata:\n  a: hunter', false],
  ['a.yaml', `${SECRET}data:\n---\n  a: hunter`, false],
  ['values.yaml', 'db:\n  conn: hunter', false],
  ['a.yaml', `${RELEASE}  values:\n    db:\n      conn: hunter`, false],
  ['a.yaml', `${RELEASE}  values: { conn: hunter }`, false],
  ['a.yaml', `${RELEASE}  values: { conn: hunter }\n  interval: 1m`, true],
  ['.env', 'A=hunter', false],
  ['kustomization.yaml', 'resources:\n  - https://me:hunter@example.com/base', false],
  ['kustomization.yaml', 'resources:\n  - web.yaml', true],
  ['a.yaml', `${SECRET}---\n${block.service('web')}`, true],
  ['a.yaml', `${block.configMap('web')}data:\n  a: [`, true],
])('the last line of %s, %j, is shown: %j', (name, text, isShown) => {
  const lines = text.trimEnd().split('\n');
  expect(excerptOf(new Source(`/repo/${name}`, text), lines.length - 1)).toBe(isShown ? lines.at(-1) : undefined);
});
