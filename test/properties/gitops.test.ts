// A tree that Flux or Argo CD deploys is edited at random. Its plan is the same on a snapshot as on the commit that runs.
import { describe, expect, test } from 'vitest';
import { hash32 } from '../../src/kube';
import { printYaml, Source } from '../../src/manifest';
import { nodeHost, parseBaseline, planTargets } from '../../src/workspace';
import { folderWith } from '../support/folder';
import { claim, configMap, rollout, secret, service, workload } from '../support/manifests';
import { apply, play } from '../support/play';
import { NO_LATEST } from '../support/policies';
import { application, FINALIZED } from '../workspace/gitops/argocd/support';
import { kustomization } from '../workspace/gitops/flux/support';

const SEED = process.env.DRYDOCK_SEED ?? '1';
const KINDS = 'ns,nodes,sc,pv,pvc,deploy,rs,pods,svc,secrets,cm,sa,rollouts';
const POLICY_KINDS = 'validatingadmissionpolicies,validatingadmissionpolicybindings';

const groupOf = ({ apiVersion }) => /^(.*)\//.exec(apiVersion)?.[1] ?? '';

/** How each tool is told to deploy a folder, and how it writes and marks an object. */
const TOOLS = {
  Flux: {
    deployer: (name: string) => kustomization(name, name === 'root' ? {} : { targetNamespace: 'shop' }),
    kind: 'kustomizations',
    flags: '--server-side --field-manager=kustomize-controller',
    marks: (name: string) => ({
      labels: { 'kustomize.toolkit.fluxcd.io/name': name, 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' },
    }),
  },
  'Argo CD': {
    deployer: (name: string) => application(name, { path: name }, {}, FINALIZED),
    kind: 'applications',
    flags: '--field-manager=argocd-controller',
    marks: (name: string, body) => ({
      annotations: {
        'argocd.argoproj.io/tracking-id': `${name}:${groupOf(body)}/${body.kind}:${body.metadata.namespace ?? 'shop'}/${body.metadata.name}`,
      },
    }),
  },
  'Argo CD 2': {
    deployer: (name: string) => application(name, { path: name }, {}, FINALIZED),
    kind: 'applications',
    flags: '--field-manager=argocd-controller',
    marks: (name: string) => ({ labels: { 'app.kubernetes.io/instance': name } }),
  },
};

type Tool = (typeof TOOLS)[keyof typeof TOOLS];

function treeOf({ deployer }: Tool): Record<string, string> {
  const teams = ['cart', 'mail'].flatMap((name) => [
    [`root/${name}.yaml`, deployer(name)],
    [`${name}/app.yaml`, name === 'cart' ? workload(name) : rollout(name)],
    [`${name}/service.yaml`, service(name, `app: ${name}`)],
    [`${name}/disk.yaml`, claim(name)],
    [`${name}/secret.yaml`, secret(name, 'password: hunter2')],
    [`${name}/settings.yaml`, configMap(name, 'url: "db://shop:hunter2@db", mode: fast')],
  ]);
  return {
    'entry/root.yaml': deployer('root'),
    'root/policy.yaml': deployer('policy'),
    'policy/pinned.yaml': NO_LATEST,
    ...Object.fromEntries(teams),
  };
}

/** What `kubectl get` prints once the tool has deployed the tree. */
function snapshotOf(tree: Record<string, string>, { kind, flags, marks }: Tool): string {
  const sent = Object.entries(tree).flatMap(([path, text]) =>
    new Source(path, text).manifests.map(({ body }) => {
      const [folder] = path.split('/');
      const metadata = { namespace: 'shop', ...body.metadata, ...(folder !== 'entry' && marks(folder, body)) };
      return printYaml({ ...body, metadata });
    }),
  );
  const namespaces = ['shop', 'argocd', 'flux-system'].map((name) => `kubectl create namespace ${name}\n`).join('');
  const get = `kubectl get ${KINDS},${POLICY_KINDS},${kind} -A -o yaml --show-managed-fields`;
  return play(namespaces + apply(sent.join('---\n'), flags) + get, {}, { exact: false }).steps.at(-1).stdout;
}

/** Each kind of edit once, paired by the seed. */
function editsOf(tree: Record<string, string>, seed: string): Record<string, string | null>[] {
  const edited = (path: string, from: string, to: string) => ({ [path]: tree[path].replace(from, to) });
  const edits = [
    (name) => ({ [`${name}/disk.yaml`]: null }),
    (name) => ({ [`${name}/service.yaml`]: null }),
    (name) => ({ [`root/${name}.yaml`]: null, [name]: null }),
    (name) => edited(`${name}/app.yaml`, ':1', ':2'),
    (name) => edited(`${name}/app.yaml`, ':1', ':latest'),
    (name) => edited(`${name}/settings.yaml`, '@db', '@replica'),
  ];
  const order = [...edits.keys()].sort((a, b) => hash32(`${a} ${seed}.`) - hash32(`${b} ${seed}.`));
  return [0, 2, 4].map((i) => ({ ...edits[order[i]]('cart'), ...edits[order[i + 1]]('mail') }));
}

describe.each(Object.entries(TOOLS))('%s', (label, tool) => {
  const tree = treeOf(tool);

  test('a snapshot gives the plan of the commit, with no Secret value', () => {
    const { root, write, commit } = folderWith(tree);
    commit();
    const snapshot = `${folderWith({ 'cluster.yaml': snapshotOf(tree, tool) }).root}/cluster.yaml`;
    const planned = (baseline: string) => {
      const { sets } = planTargets({
        host: nodeHost,
        folder: root,
        targets: [root],
        baseline: parseBaseline(baseline, root),
      });
      expect(JSON.stringify(sets)).not.toContain('hunter2');
      const told = sets.flatMap(({ changes, consequences }) => [
        ...changes.map(
          ({ action, kind, name, fields }) => `${action} ${kind} ${name} ${fields.map(({ path }) => path)}`,
        ),
        ...consequences.map(({ type }) => type),
      ]);
      return [...new Set(told)].sort();
    };
    expect(planned(snapshot)).toEqual([]);
    const seen = editsOf(tree, `${label} ${SEED}`).flatMap((edits) => {
      for (const files of [tree, edits]) write(files);
      const onCommit = planned('git:HEAD');
      expect(planned(snapshot), Object.keys(edits).join()).toEqual(onCommit);
      return onCommit;
    });
    expect(seen).toEqual(
      expect.arrayContaining(['data-lost', 'stuck', expect.stringMatching(/^delete (Kustomization|Application)/)]),
    );
  });
});
