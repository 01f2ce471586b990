// What Drydock sends for a Kustomization is held equal to what the `flux` program builds.
import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Source } from '../../../../src/manifest';
import { isInstalled } from '../../../support/folder';
import { block } from '../../../support/manifests';
import { disk, kustomization, repository, settings, web } from './support';

const hasPrograms = isInstalled('kustomize') && !spawnSync('flux', ['--version']).error;

const COMPONENT = {
  'parts/disk/kustomization.yaml':
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [disk.yaml]\n',
  'parts/disk/disk.yaml': disk(),
};
const SCALE = { patch: '- op: replace\n  path: /spec/replicas\n  value: 5\n', target: { kind: 'Deployment' } };
const EXPRESSIONS = [
  ...['${NAME}', 'a-${NAME}-b', '$${NAME}', '$NAME', 'cost: $$5', '${NONE:=x}', '${NONE:-${NAME}}', '${EMPTY=y}'],
  ...[
    '${NAME^}',
    '${NAME^^}',
    '${UP,}',
    '${UP,,}',
    'n${#NAME}',
    '${NAME:1}',
    '${NAME:1:2}',
    '${NAME:9}x',
    '${NAME:+z}',
  ],
  ...[
    '${FILE#*.}',
    '${FILE#*.?}',
    '${FILE%?}',
    '${FILE##*.}',
    '${FILE%.*}',
    '${FILE%%.*}',
    '${FILE/./-}',
    '${FILE//./-}',
    '${FILE/#a/x}',
  ],
  ...['${FILE/%c/x}', '${FILE//./}', 'two\n${PORT}\n', 'a: ${PORT}', '[${PORT}]', '${QUOTE}${PORT}${QUOTE}'],
];
const VARIABLES = {
  NAME: 'shop',
  UP: 'SHOP',
  FILE: 'a.b.c',
  EMPTY: '',
  PORT: '80',
  QUOTE: '"',
  ON: 'yes',
  LIST: '[a, b]',
};

const CASES = {
  'a folder without a kustomization, with its subfolders': [
    {},
    {
      'app/web.yaml': web(),
      'app/deep/disk.yml': disk(),
      'app/notes.json': '{}',
      'app/built/kustomization.yaml': 'namePrefix: b-\nresources: [web.yaml]\n',
      'app/built/web.yaml': web(),
      'app/built/unlisted.yaml': web('unlisted'),
    },
  ],
  'a namespace, a prefix and common metadata': [
    {
      targetNamespace: 'other',
      namePrefix: 'x-',
      nameSuffix: '-y',
      commonMetadata: { labels: { team: 'a' }, annotations: { by: 'b' } },
    },
    { 'app/web.yaml': web(), 'app/ns.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n' },
  ],
  'components, patches and images, after the settings of the file': [
    {
      components: ['../parts/disk'],
      patches: [SCALE],
      images: [{ name: 'nginx', newName: 'mirror/nginx', newTag: '3' }],
    },
    {
      ...COMPONENT,
      'app/web.yaml': web(),
      'app/kustomization.yaml':
        'namespace: own\nresources: [web.yaml]\nimages: [{name: nginx, newTag: "2"}]\nreplicas: [{name: web, count: 7}]\n',
    },
  ],
  'annotations that are not strings': [
    {},
    { 'app/a.yaml': `${block.configMap('a')}  annotations: {port: 9090, scrape: true, version: 1.10, backup: yes}\n` },
  ],
  'a file outside the folder': [
    {},
    { 'app/kustomization.yaml': 'resources: [../shared/web.yaml]\n', 'shared/web.yaml': web() },
  ],
  'a missing component that may be missing': [
    { components: ['../parts/disk', '../parts/none'], ignoreMissingComponents: true },
    { ...COMPONENT, 'app/web.yaml': web() },
  ],
  'every kind of substitution': [
    { postBuild: { substitute: VARIABLES } },
    {
      'app/all.yaml': settings('${NAME}', {
        ...Object.fromEntries(EXPRESSIONS.map((each, i) => [`k${i}`, each])),
        '${NAME}': 'key',
      }),
      'app/web.yaml': web('web', '"${PORT}"'),
      'app/typed.yaml':
        'apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t, namespace: shop}\nspec: {a: "${ON}", b: "${LIST}", c: "${EMPTY}"}\n',
      'app/exempt.yaml': `${block.configMap('exempt')}  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}\ndata: {a: "\${NAME}"}\n`,
    },
  ],
};

const byName = (objects) =>
  objects.toSorted((a, b) => (a.kind + a.metadata.name).localeCompare(b.kind + b.metadata.name));

function withoutOwner({ metadata: { labels, ...metadata }, ...rest }) {
  const own = Object.entries(labels).filter(([key]) => !key.startsWith('kustomize.toolkit.fluxcd.io/'));
  return { ...rest, metadata: { ...metadata, ...(own.length > 0 && { labels: Object.fromEntries(own) }) } };
}

test.runIf(hasPrograms).each(Object.entries(CASES))('%s', (_, [spec, files]) => {
  const { root, sent } = repository({ 'sync/app.yaml': kustomization('app', spec), ...files });
  const ours = sent('app');
  const args = ['build', 'kustomization', 'app', '--path=app', '--kustomization-file=sync/app.yaml', '--dry-run'];
  const env = { ...process.env, KUBECONFIG: `${root}/none` };
  const built = new Source('flux', execFileSync('flux', args, { cwd: root, env, encoding: 'utf8' }));
  expect(built.manifests).not.toEqual([]);
  expect(byName(ours)).toEqual(byName(built.manifests.map(({ body }) => withoutOwner(body))));
});
