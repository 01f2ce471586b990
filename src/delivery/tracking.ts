// Flux and Argo CD mark each object with its deployer. On a snapshot, only these marks tell what a set sent before.
import { isJsonObject, type JsonObject, own } from '../base';
import { ANY_KIND, index, type Objects } from '../cluster';
import { asJson, groupOf, type KubeObject, type Labels, listAt, textAt } from '../kube';
import type { Item } from '../kubectl';
import type { DeployerId } from './delivery';
import { deletedWith } from './deployers';
import { releaseOf } from './helm/ownership';

/** Models SetOwnerLabels() in ssa of fluxcd/pkg, and originLabels() in fluxcd/helm-controller. */
const FLUX_GROUPS = { Kustomization: 'kustomize.toolkit.fluxcd.io', HelmRelease: 'helm.toolkit.fluxcd.io' } as const;
const FLUX_LABELS = Object.values(FLUX_GROUPS).flatMap((group) => [`${group}/name`, `${group}/namespace`]);

/** Models util/argo/resource_tracking.go of argoproj/argo-cd. Before version 3, the label was the default. */
const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
const INSTALLATION_ID = 'argocd.argoproj.io/installation-id';
const INSTANCE = 'app.kubernetes.io/instance';

const keyOf = ({ kind, namespace, name }: DeployerId): string => `${kind} ${namespace}/${name}`;

/** Controllers copy labels and annotations to what they make, so a mark alone proves nothing. */
function deployersOf(object: KubeObject): string[] {
  const { namespace = '', labels, ownerReferences: [owner] = [] } = object.metadata;
  if (owner) return owner.kind === 'ApplicationSet' ? [keyOf({ ...owner, namespace })] : [];
  const byFlux = (kind: keyof typeof FLUX_GROUPS): string[] => {
    const [name, home] = ['name', 'namespace'].map((field) => own(labels, `${FLUX_GROUPS[kind]}/${field}`));
    return name && home ? [keyOf({ kind, name, namespace: home })] : [];
  };
  const application = applicationOf(object);
  return [
    ...((isWrittenBy('kustomize-controller', object) ?? object.kind !== 'Endpoints') ? byFlux('Kustomization') : []),
    ...(releaseOf(object) ? byFlux('HelmRelease') : []),
    ...(application ? [`Application ${application}`] : []),
  ];
}

/** Undefined if the snapshot has no field managers. */
function isWrittenBy(manager: string, object: KubeObject): boolean | undefined {
  const entries = listAt(asJson(object), 'metadata', 'managedFields');
  return entries.length > 0 ? entries.some((entry) => textAt(entry, 'manager') === manager) : undefined;
}

/** Its name, with `NAMESPACE_` in front unless it is in Argo CD's own. A tracking id also names the object that has it. */
function applicationOf(object: KubeObject): string | undefined {
  const { name, labels, annotations } = object.metadata;
  const id = own(annotations, TRACKING_ID);
  if (id === undefined) return isWrittenBy('argocd-controller', object) ? own(labels, INSTANCE) : undefined;
  const [, application, type, namespace, tracked] = /^([^:]+):([^:]+):([^/]*)\/(.+)$/.exec(id) ?? [];
  const isItself = type === `${groupOf(object.apiVersion)}/${object.kind}` && tracked === name;
  return isItself && namespace === (object.metadata.namespace ?? namespace) ? application : undefined;
}

const byDeployer = index(
  ANY_KIND,
  ({ metadata }) => metadata,
  (_, object) => deployersOf(object),
);

export function objectsTrackedBy(store: Objects, deployer: DeployerId): KubeObject[] {
  const { kind, namespace, name } = deployer;
  if (kind !== 'Application') return byDeployer.get(store, keyOf(deployer));
  const qualified = byDeployer.get(store, `${kind} ${namespace}_${name}`);
  return qualified.length > 0 ? qualified : byDeployer.get(store, `${kind} ${name}`);
}

/** With all that the deployers among them take along when they are deleted. */
export function withDeployed(store: Objects, deleted: readonly KubeObject[]): KubeObject[] {
  const all = new Set(deleted);
  for (const object of all) {
    const deletes = /fluxcd\.io|argoproj\.io/.test(object.apiVersion) ? deletedWith(asJson(object)) : undefined;
    const { name, namespace = '' } = object.metadata;
    for (const each of deletes ? objectsTrackedBy(store, { kind: object.kind, name, namespace }) : [])
      if (deletes?.(asJson(each))) all.add(each);
  }
  return [...all];
}

/** The tool would write the same marks again, so they are no change. */
export function withMarksOf(live: KubeObject | undefined, item: Item): Item {
  const { metadata } = item.body;
  if (!live || !isJsonObject(metadata)) return item;
  const kept = (field: 'labels' | 'annotations', keys: readonly string[]): JsonObject | undefined => {
    const [written, marks] = [metadata[field] ?? {}, subset(live.metadata[field], keys)];
    return marks && isJsonObject(written) ? { [field]: { ...written, ...marks } } : undefined;
  };
  const isByLabel = own(live.metadata.annotations, TRACKING_ID) === undefined && applicationOf(live) !== undefined;
  const labels = kept('labels', isByLabel ? [INSTANCE] : FLUX_LABELS);
  const annotations = kept('annotations', [TRACKING_ID, INSTALLATION_ID]);
  if (!labels && !annotations) return item;
  return { ...item, body: { ...item.body, metadata: { ...metadata, ...labels, ...annotations } } };
}

function subset(all: Labels = {}, keys: readonly string[]): Labels | undefined {
  const entries = Object.entries(all).filter(([key]) => keys.includes(key));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
