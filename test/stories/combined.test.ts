// Features that each have tests of their own, used together in one Flux tree.
import { describe, expect, test, vi } from 'vitest';
import { Previews } from '../../src/server/preview';
import { Converter } from '../../src/server/worker/convert';
import { nodeHost, planTargets, Workspace } from '../../src/workspace';
import { isInstalled } from '../support/folder';
import { claim, namespace, rollout, secret, workload } from '../support/manifests';
import { apply, play } from '../support/play';
import { NO_LATEST } from '../support/policies';
import { CHART, kustomization, release, repository, web } from '../workspace/gitops/flux/support';

const hook = (event: string) =>
  workload('migrate', { kind: 'Job', image: 'migrate:latest', metadata: `annotations: { helm.sh/hook: ${event} }` });

const TREE = {
  'clusters/live/sync.yaml': kustomization('policy') + kustomization('app', { dependsOn: [{ name: 'policy' }] }),
  'policy/pinned.yaml': NO_LATEST,
  'app/web.yaml': rollout('web', undefined, { metadata: 'namespace: shop' }),
};
const WITH_CHART = { ...TREE, ...CHART, 'app/release.yaml': release('store') };

/** A claim that the Kustomization `app` once sent. */
function snapshot(folder = './clusters/live'): string {
  const labels = 'kustomize.toolkit.fluxcd.io/name: app, kustomize.toolkit.fluxcd.io/namespace: flux-system';
  const disk = claim('books', { metadata: `namespace: shop, labels: { ${labels} }` });
  const objects = namespace('shop') + namespace('flux-system') + disk + kustomization('flux-system', { path: folder });
  const get = 'kubectl get ns,pv,pvc,kustomizations -A -o yaml';
  return play(apply(objects) + get, {}, { exact: false }).steps.at(-1).stdout;
}

const rulesOf = ({ marks }: ReturnType<typeof repository>) => marks().map((mark) => mark.split(' ')[0]);

describe.runIf(isInstalled('helm'))('a policy of another set', () => {
  test.each([
    ['pre-upgrade', ['admission-denied']],
    ['test', []],
  ])('on the pods of a %s hook, which a first install does not send', (event, rules) =>
    expect(rulesOf(repository({ ...WITH_CHART, 'chart/templates/hook.yaml': hook(event) }))).toEqual(rules),
  );
});

describe.runIf(isInstalled('helm'))('the plan of a HelmRelease', () => {
  const chart = {
    ...CHART,
    'chart/templates/db.yaml': secret('db', 'url: "db://shop:{{ .Values.login }}@db"'),
  };
  const planned = (before: object, after: object) => {
    const { root, write, commit } = repository({ ...TREE, ...chart, 'app/release.yaml': release('store', before) });
    commit();
    write({ 'app/release.yaml': release('store', after) });
    return planTargets({ host: nodeHost, folder: root, targets: [root] });
  };

  test('hides a value that ends in a Secret, whatever its key', () => {
    const { sets } = planned(
      { values: { login: 'sesame', replicas: 1 } },
      { values: { login: 'swordfish', replicas: 2 } },
    );
    const { fields } = sets.flatMap(({ changes }) => changes).find(({ kind }) => kind === 'HelmRelease');
    expect(fields.map(({ after, secret }) => secret ?? after)).toEqual([true, 2]);
    expect(JSON.stringify(sets)).not.toMatch(/sesame|swordfish/);
  });

  test('calls nothing mended in a release that can no longer be played', () => {
    const values = { login: 'sesame', replicas: -1 };
    const remote = { spec: { chart: 'shop', sourceRef: { kind: 'HelmRepository', name: 'charts' } } };
    expect(planned({ values }, { values, chart: remote }).mended).toEqual([]);
    expect(planned({ values }, { values: { ...values, replicas: 1 } }).mended).toHaveLength(1);
  });
});

describe('a snapshot that is named at the entry point', () => {
  const files = { ...TREE, 'live.yaml': snapshot(), 'clusters/live/.drydockrc': 'baseline: ../../live.yaml' };
  const deletes = (more = {}) => rulesOf(repository({ ...files, ...more })).includes('data-deleted');

  test('shows what a deployed set prunes', () => expect(deletes()).toBe(true));

  test.each([
    ['a document that cannot be read', 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {'],
    ['a name that is not known', web('${NAME}')],
  ])('prunes nothing beside %s', (_, text) => expect(deletes({ 'app/more.yaml': text })).toBe(false));

  test('prunes nothing if it is of another cluster', () =>
    expect(deletes({ 'live.yaml': snapshot('./clusters/test') })).toBe(false));

  test('is saved with a what-if as a scenario that plays the same', () => {
    const { root, open } = repository(files);
    const previews = new Previews({ workspace: open(), convert: new Converter([]) }, { script: '', style: '' });
    const workload = { kind: 'Rollout.argoproj.io', namespace: 'shop', name: 'web' };
    const whatIf = { images: [], moves: [{ type: 'restart', workload }] };
    const saved = previews.handle({ type: 'scenario', name: 'a', uri: `file://${root}/app/web.yaml`, whatIf });
    expect(saved.playsTheSame).toBe(true);
    expect(saved.files[0].text).toMatch(/tracked=Kustomization\/flux-system\/app\nkubectl patch rollout/);
  });

  test('runs no program in an untrusted workspace, and names the release as not played', () => {
    const { root } = repository({ ...files, ...WITH_CHART });
    const [run, start] = [vi.fn(), vi.fn()];
    const workspace = new Workspace({ host: { ...nodeHost, run, start }, roots: [root], trusted: false });
    const results = workspace.sets().map((set) => workspace.check(set));
    expect([run.mock.calls, start.mock.calls]).toEqual([[], []]);
    expect(results.flatMap(({ notSimulated }) => notSimulated.map(({ name }) => name))).toEqual([
      'live: HelmRelease flux-system/store',
    ]);
  });
});

test.each([
  ['kind: Kustomization', 'kind: Kustomization.', 'unknown-kind'],
  ['kind: Kustomization', 'kind: Ｋustomization', 'unknown-kind'],
  ['  name: app\n', '', 'object-refused'],
])('a lone deployer is not passed over for a slip in %j', (right, wrong, rule) =>
  expect(
    rulesOf(repository({ 'sync/app.yaml': kustomization('app').replace(right, wrong), 'app/web.yaml': web() })),
  ).toEqual([rule]),
);

test('a `Chart.yaml` that cannot be read makes no value of a dependency unused', () => {
  const chart = { ...CHART, 'chart/values.yaml': 'replicas: 1\ndb: { size: 1 }\n' };
  const broken = `${CHART['chart/Chart.yaml']}dependencies:\n\t- name: db\n`;
  expect(rulesOf(repository({ ...chart, 'chart/Chart.yaml': broken }))).not.toContain('unused-value');
});
