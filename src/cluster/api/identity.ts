import { nameSuffix, uuidOf } from '../../kube/hash';
import { controllerOf, kindOf } from '../../kube/object';
import { timestamp } from '../../kube/time';
import type { ObjectMeta, Unsaved } from '../../kube/types';
import type { State } from '../state';
import { Slot } from '../store/memory';

/** By kind, namespace and name or prefix: how many objects have had it. */
const counters = new Slot<number>();
const PREFIX_LENGTH_MAX = 58;

/** The kinds that have no `metadata.generation`. */
const UNGENERATED = new Set([
  ...['ConfigMap', 'Secret', 'Service', 'ServiceAccount', 'Endpoints', 'Namespace', 'Node', 'Event', 'Lease'],
  ...['PersistentVolume', 'PersistentVolumeClaim', 'StorageClass', 'LimitRange', 'ResourceQuota', 'RuntimeClass'],
  ...['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding', 'ControllerRevision', 'HorizontalPodAutoscaler'],
]);

export interface Identity {
  readonly metadata: ObjectMeta;
  /** Uses the name up. A dry run or a refusal leaves the next name as it was. */
  readonly keep: () => void;
}

/** Name, uid and birth of a new object. They hash only its own lineage, so a new file renames nothing else. */
export function identify(state: State, object: Unsaved): Identity {
  const kind = kindOf(object);
  const { namespace, name: given, generateName } = object.metadata;
  const prefix = given ? undefined : generateName?.slice(0, PREFIX_LENGTH_MAX);
  const lineage = `${kind} ${namespace ?? ''} ${prefix ?? given ?? ''} ${(prefix && controllerOf(object)?.name) ?? ''}`;
  const counts = counters.in(state.memory);
  let ordinal = counts.get(lineage) ?? 0;
  let name: string;
  let uid: string;
  do {
    const seed = `${lineage} ${ordinal++}`;
    name = prefix ? prefix + nameSuffix(seed) : (given ?? '');
    uid = uuidOf(seed);
  } while (state.store.byUid(uid) ?? (prefix && state.store.get(kind, namespace, name)));
  const metadata: ObjectMeta = Object.assign(blankMetadata(), object.metadata);
  metadata.name = name;
  metadata.uid = uid;
  metadata.creationTimestamp = timestamp(state.nowMs);
  if (!UNGENERATED.has(kind)) metadata.generation = 1;
  return { metadata, keep: () => counts.set(lineage, ordinal) };
}

/** With the usual keys from the start, the metadata of all kinds has one hidden class and is quick to copy. */
function blankMetadata(): ObjectMeta {
  return {
    name: '',
    generateName: undefined,
    namespace: undefined,
    uid: '',
    resourceVersion: undefined,
    generation: undefined,
    creationTimestamp: undefined,
    labels: undefined,
    annotations: undefined,
    ownerReferences: undefined,
    finalizers: undefined,
  };
}
