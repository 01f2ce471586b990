import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeHost, Workspace } from '../../src/workspace';
import { folderWith } from '../support/folder';
import { configMap, service, workload } from '../support/manifests';
import { memoryWorkspace } from '../support/memory-host';
import { runs } from '../support/runs';
import { application, kustomization, object } from '../workspace/gitops/objects';

const options = runs(1);

const web = (app = 'web') => workload('web', { spec: 'replicas: ${COPIES}' }) + service('web', `app: ${app}`);
const variables = (name: string, copies: number) => object('v1', 'ConfigMap', name, `data: { COPIES: "${copies}" }\n`);
const substituting = (name: string) => `postBuild: { substituteFrom: [{ kind: ConfigMap, name: ${name} }] }`;
const deployers = (from: string, ...more: string[]) =>
  ['base', 'tools', ...more].map((name) => kustomization(name)).join('') + kustomization('web', substituting(from));
const token = (name: string) => object('v1', 'Secret', name, 'stringData: { token: abc }\n');
const decrypting = kustomization('more', 'decryption: { provider: sops, secretRef: { name: keys } }');

/** The texts that each file takes. The first is committed, and null deletes the file. */
const VERSIONS: Record<string, (string | null)[]> = {
  'live/all.yaml': [
    deployers('vars'),
    deployers('other'),
    `# Moved\n${deployers('vars', 'more')}`,
    deployers('vars') + decrypting,
  ],
  'argo/shop.yaml': [application('shop'), null],
  'base/vars.yaml': [
    variables('vars', 2),
    variables('vars', -1),
    variables('other', -2),
    `# Moved\n${variables('vars', 2)}`,
  ],
  'tools/keys.yaml': [
    token('keys'),
    `# Moved\n${token('keys')}`,
    token('kees'),
    `# Moved\n${token('kees')}`,
    token('keys') + kustomization('more'),
  ],
  'web/web.yaml': [
    web() + configMap('web'),
    web('wbe') + configMap('web', 'MODE: test'),
    web(),
    'kind: [',
    'notes: none\n',
  ],
  'web/extra.yaml': [null, configMap('extra'), 'notes: none\n'],
  'web/.sourceignore': [null, 'extra.yaml\n', '*.yaml\n'],
  'shop/shop.yaml': [
    workload('shop'),
    workload('shop', { spec: 'replicas: -1' }),
    `# +argocd:skip-file-rendering\n${workload('shop')}`,
  ],
  'more/more.yaml': [service('more', 'app: web'), service('more', 'app: wbe')],
  'loose/a.yaml': [configMap('a'), configMap('b'), configMap('a', 'MODE: test')],
  'loose/b.yaml': [configMap('b'), '{{ if }}\nkind: ConfigMap\n'],
  '.drydockrc': [null, 'namespace: shop\n', 'ignore: [tools]\n', 'sets: [{ path: web }]\n'],
  '.gitignore': [null, 'extra.yaml\n'],
};

const FIRST = Object.fromEntries(Object.entries(VERSIONS).flatMap(([file, [text]]) => (text ? [[file, text]] : [])));
const EDITS = Object.entries(VERSIONS).flatMap(([file, texts]) => texts.map((text) => [file, text] as const));

function inMemory() {
  const { host, workspace } = memoryWorkspace(FIRST);
  const write = (file: string, text: string | null) =>
    text === null ? host.files.delete(`/repo/${file}`) : host.files.set(`/repo/${file}`, text);
  return { root: '/repo', host, workspace, write };
}

function committed() {
  const folder = folderWith(FIRST);
  folder.commit();
  const write = (file: string, text: string | null) => ['', text].forEach((each) => folder.write({ [file]: each }));
  const workspace = new Workspace({ host: nodeHost, roots: [folder.root], trusted: true });
  return { root: folder.root, host: nodeHost, workspace, write };
}

function expectAsIfJustOpened({ root, host, workspace, write }, file: string, text: string | null) {
  write(file, text);
  workspace.invalidate([`${root}/${file}`]);
  expect(seen(workspace)).toEqual(seen(new Workspace({ host, roots: [root], trusted: true })));
}

/** All that a user can see of each set. */
function seen(workspace: Workspace): string[] {
  const ofSets = workspace.sets().map((set) => {
    const { diagnostics, notSimulated, links, simulation } = workspace.check(set);
    const { manifests, baseline } = simulation?.input ?? {};
    return [set.id, set.files, diagnostics, notSimulated, links?.(), manifests, baseline];
  });
  return [workspace.diagnostics(), ...ofSets].map((part) => JSON.stringify(part));
}

test.each([
  ['outside git', inMemory, EDITS.length],
  ['against its commit', committed, 8],
])('a GitOps tree that has been edited is checked as one that was just opened, %s', (_, open, length) => {
  const property = fc.property(fc.shuffledSubarray(EDITS, { minLength: length, maxLength: length }), (edits) => {
    const tree = open();
    seen(tree.workspace);
    for (const [file, text] of edits) expectAsIfJustOpened(tree, file, text);
  });
  fc.assert(property, { ...options, endOnFailure: true });
});

test.each([
  ['web/web.yaml', 1, true],
  ['tools/keys.yaml', 1, true],
  ['shop/shop.yaml', 1, true],
  ['base/vars.yaml', 1, false],
  ['tools/keys.yaml', 2, false],
  ['live/all.yaml', 1, false],
])('the deployers are followed anew only if they can tell: %s, version %i', (file, version, isKept) => {
  const tree = inMemory();
  const deployed = () => tree.workspace.editor.activeSet('/repo/web/web.yaml');
  seen(tree.workspace);
  const before = deployed();
  expect(before?.deployer?.ref.name).toBe('web');
  expectAsIfJustOpened(tree, file, VERSIONS[file][version]);
  expect(deployed() === before).toBe(isKept);
});
