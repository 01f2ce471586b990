// The cluster of a trial as the network model reads it: at the end, and before the change.

import { ensure, groupBy, memoize } from '../../base';
import type { Cluster } from '../../cluster';
import {
  controllerOf,
  isDeleting,
  kindOf,
  type KubeObject,
  type LabelSelector,
  type Manifest,
  objectKey,
  type ObjectOf,
  ofAnyRevision,
  POD_TEMPLATE_KINDS,
  podShapeOf,
  refOf,
  type Service,
  writtenRefOf,
} from '../../kube';
import { DECIDING_KINDS, type InboundWorld, isForeignPolicy, namespaceOf, type Pods, type World } from '../../network';
import { decoderFor, isOutside } from '../elsewhere';
import { LabelIndex } from '../relations/label-index';
import type { Trial } from '../trial';
import type { FindConfigMap } from './calls';

export interface Scene extends InboundWorld {
  /** Each workload and each bare pod. */
  readonly pods: readonly Pods[];
  readonly findConfigMap: FindConfigMap;
}

/** Bounds the work where thousands of Services all select the same thousands of workloads. */
export const BACKENDS_MAX = 20;

export const sceneOf: (trial: Trial) => Scene = memoize((trial) => ({
  get pods() {
    return trial.sources.all;
  },
  list: (kind, namespace) => trial.store.list(kind, namespace),
  podsMatching: (namespace, selector) => trial.sources.capturedBy(namespace, selector, BACKENDS_MAX),
  servicesMatching: (namespace, selector) => servicesAmong(trial.store.list('Service', namespace), selector),
  labelsOfNamespace: (name) => trial.cluster.knownNamespace(name)?.metadata.labels,
  presumed: presumedIn(trial),
  findConfigMap: (namespace, name) => trial.store.get('ConfigMap', namespace, name),
}));

export const sceneBefore: (trial: Trial) => Scene = memoize((trial) => sceneAmong(trial.run.start, sceneOf(trial)));

/** What the objects of a scene do not tell. */
export type Surroundings = Pick<World, 'labelsOfNamespace' | 'presumed'>;

/** For a cluster with no workspace around it. */
export function surroundingsOf(cluster: Cluster): Surroundings {
  return { labelsOfNamespace: (name) => cluster.knownNamespace(name)?.metadata.labels, presumed: () => NONE };
}

/** The scene of a cluster that holds these objects. */
export function sceneAmong(all: readonly KubeObject[], around: Surroundings): Scene {
  const objects = all.filter((object) => !isDeleting(object));
  const [byKind, uids] = [groupBy(objects, kindOf), new Set(objects.map(({ metadata }) => metadata.uid))];
  const byScope = groupBy(objects, (object) => `${kindOf(object)} ${object.metadata.namespace ?? ''}`);
  const pods = POD_TEMPLATE_KINDS.flatMap((kind) => byKind.get(kind) ?? []).flatMap((object): Pods[] => {
    const shape = uids.has(controllerOf(object)?.uid ?? '') ? undefined : podShapeOf(object);
    return shape ? [{ ...shape, object }] : [];
  });
  const indexes = new Map([...groupBy(pods, namespaceOf)].map(([name, group]) => [name, new LabelIndex(group)]));
  const byKey = new Map(objects.map((object) => [objectKey(refOf(object)), object]));
  function list<K extends string>(kind: K, namespace?: string): readonly ObjectOf<K>[];
  function list(kind: string, namespace?: string): readonly KubeObject[] {
    return (namespace === undefined ? byKind.get(kind) : byScope.get(`${kind} ${namespace}`)) ?? NONE;
  }
  return {
    pods,
    list,
    podsMatching: (namespace, selector) =>
      indexes.get(namespace)?.matching(ofAnyRevision(selector), BACKENDS_MAX) ?? [],
    servicesMatching: (namespace, selector) => servicesAmong(list('Service', namespace), selector),
    labelsOfNamespace: (name) =>
      around.labelsOfNamespace(name) &&
      (byKey.get(objectKey({ kind: 'Namespace', name }))?.metadata.labels ?? around.labelsOfNamespace(name)),
    presumed: around.presumed,
    findConfigMap: (namespace, name) => byKey.get(objectKey({ kind: 'ConfigMap', namespace, name })),
  };
}

const NONE: readonly KubeObject[] = [];

const servicesByLabel = memoize(
  (services: readonly Service[]) =>
    new LabelIndex(services.map((service) => ({ service, labels: service.metadata.labels ?? {} }))),
);

function servicesAmong(services: readonly Service[], selector: LabelSelector): Service[] {
  const found = services.length > 0 ? servicesByLabel(services).matching(selector, BACKENDS_MAX) : [];
  return found.map(({ service }) => service);
}

const policiesAmong = memoize((manifests: readonly Manifest[]) => {
  const refs = manifests.flatMap((manifest) => {
    const ref = writtenRefOf(manifest.body);
    const decides = ref.kind === 'NetworkPolicy' || isForeignPolicy(ref.kind) || DECIDING_KINDS.includes(ref.kind);
    return decides ? { manifest, ref } : [];
  });
  return groupBy(refs, ({ ref }) => `${ref.kind} ${ref.namespace}`);
});

/** The rest of the workspace. A policy that names no namespace may be applied to any. */
const presumedIn = memoize((trial: Trial): World['presumed'] => {
  const { input, store } = trial;
  const found = new Map<string, KubeObject[]>();
  return (kind, namespace) =>
    ensure(found, `${kind} ${namespace ?? ''}`, () => {
      if (trial.knowsAll(kind, namespace)) return [];
      const index = policiesAmong(input.elsewhere());
      const written = [...new Set([namespace ?? '', ''])].flatMap((each) => index.get(`${kind} ${each}`) ?? []);
      return written.flatMap(({ manifest, ref }) => {
        const isOther = isOutside(input, manifest) && !store.get(kind, namespace, ref.name);
        const object = isOther ? decoderFor(input.release)(manifest).object : undefined;
        return object ? { ...object, metadata: { ...object.metadata, namespace } } : [];
      });
    });
});
