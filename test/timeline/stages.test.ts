import { expect, test } from 'vitest';
import type { Summary } from '../../src/timeline';
import { previewOf } from './preview';
import { deployment, service, together } from './support';

const annotated = (text: string, annotation: string) =>
  text.replace(/metadata: \{ name: (\w+) \}/, `metadata: { name: $1, annotations: { ${annotation} } }`);
const wave = (text: string, number: number) => annotated(text, `argocd.argoproj.io/sync-wave: '${number}'`);
const job = (name: string, hook: string, more = '') => `apiVersion: batch/v1
kind: Job
metadata: { name: ${name}, annotations: { helm.sh/hook: ${hook} } }
spec: { template: { spec: { restartPolicy: Never, containers: [{ name: main, image: job${more} }] } } }
`;
const summaryOf = (text: string, settings = '', committed?: string) =>
  previewOf({ 'shop.yaml': text, '.drydockrc': settings }, 'shop.yaml', undefined, committed).ready().summary;
const told = ({ stages }: Summary) => stages.map(({ state, title, objects }) => `${state} ${title}: ${objects}`);

test('a plain apply has no stages', () => expect(summaryOf(deployment('web')).stages).toEqual([]));

test('sync waves follow one another on the axis', () => {
  const summary = summaryOf(together(wave(deployment('web'), 1), wave(deployment('db'), -1), service('db')));
  expect(told(summary)).toEqual([
    'done Sync wave -1: Deployment `db`',
    'done Sync wave 0: Service `db`',
    'done Sync wave 1: Deployment `web`',
  ]);
  const [first, second] = summary.stages;
  expect(first.to).toBeGreaterThan(first.from);
  expect(second.from).toBe(first.to);
  expect(first.lane).toBe('Deployment/default/db');
});

test('a hook that hangs lasts to the end, and what follows is never sent', () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n';
  const hung = job('migrate', 'pre-install', ', envFrom: [{ secretRef: { name: db } }]');
  const summary = summaryOf(together(hung, secret, job('warm', 'post-install')), 'apply: helm');
  expect(told(summary)).toEqual([
    'failed Pre-install hook: Job `migrate`',
    "unsent Release's objects: Secret `db`",
    'unsent Post-install hook: Job `warm`',
  ]);
  expect(summary.stages[0].to).toBe(1);
});

test('a wave that fails leads to the object that makes it fail', () => {
  const stuck = wave(deployment('api', { container: 'envFrom: [{ secretRef: { name: db } }]' }), 0);
  const secret = wave('apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n', 1);
  expect(summaryOf(together(stuck, deployment('zed'), secret)).stages[0]).toMatchObject({
    state: 'failed',
    objects: 'Deployment `api`',
    lane: 'Deployment/default/api',
  });
});

test('a hook that runs again counts as replaced, and not as deleted too', () => {
  const release = (image: string) =>
    together(job('migrate', "'pre-install,pre-upgrade'"), deployment('web', { image }));
  expect(
    summaryOf(release('web:2'), 'apply: helm', release('web:1'))
      .verdict.fates.map(({ fate }) => fate)
      .sort(),
  ).toEqual(['changed', 'replaced']);
});

test("Flux's dependencies come before the set, and an entry point shows their order", () => {
  const kustomization = (name: string, ...after: string[]) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec:
  { interval: 1m, prune: true, path: ./${name}, sourceRef: { kind: GitRepository, name: flux-system },
    dependsOn: [${after.map((each) => `{ name: ${each} }`).join()}] }
`;
  const files = {
    '.drydockrc': '',
    'clusters/prod/all.yaml': together(kustomization('apps', 'db'), kustomization('db', 'base'), kustomization('base')),
    'clusters/prod/other.yaml': service('other'),
    ...Object.fromEntries(
      ['apps', 'db', 'base'].map((name) => [`${name}/all.yaml`, service(name).replace(' }', ', namespace: default }')]),
    ),
  };
  const stagesFor = (file: string) =>
    told(previewOf(files, file).ready().summary).filter((each) => each.startsWith('apart'));
  expect(stagesFor('apps/all.yaml')).toEqual(
    ['base', 'db'].map((name) => `apart Depends on: Kustomization \`${name}\``),
  );
  expect(stagesFor('clusters/prod/other.yaml')).toEqual(
    ['base', 'db', 'apps'].map((name) => `apart Then deploys: Kustomization \`${name}\``),
  );
});
