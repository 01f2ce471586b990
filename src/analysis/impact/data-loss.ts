import { groupBy, groupsOf } from '../../base';
import type { Change } from '../../cluster';
import {
  controllerOf,
  isDeleting,
  isKind,
  type KubeObject,
  objectKey,
  type ObjectRef,
  type Origin,
  refOf,
  textAt,
} from '../../kube';
import type { Run } from '../../kubectl';
import { inventoryOf } from './inventory';

/** A Namespace or some claims that were there before the run, and that it deletes. */
export interface DataLoss {
  /** What takes the data with it: a Namespace, the object that the claims stem from, or a claim itself. */
  readonly ref: ObjectRef;
  /** If the object is created anew, where the new one is written. */
  readonly origin: Origin | undefined;
  /** `deleted` is by a command, and `garbage-collected` is with an owner. */
  readonly cause: 'pruned' | 'deleted' | 'garbage-collected' | 'scaled-down';
  readonly claims: readonly string[];
  /** Whether there are claims, and each leaves its data in a released volume. */
  readonly isRetained: boolean;
}

export function dataLossesIn(run: Run): DataLoss[] {
  if (!run.steps.some(({ changes }) => changes.some(deletesData))) return [];
  const { store } = run.final;
  const isDeleted = (object: KubeObject): boolean => {
    const now = store.byUid(object.metadata.uid);
    return !isDeleting(object) && (!now || isDeleting(now));
  };
  const namespaces = run.start.filter((object) => isKind(object, 'Namespace') && isDeleted(object));
  const claims = run.start.filter((object) => isKind(object, 'PersistentVolumeClaim') && isDeleted(object));
  if (namespaces.length + claims.length === 0) return [];

  const lossOf = (object: KubeObject, lost: readonly KubeObject[]): DataLoss => ({
    ref: refOf(object),
    origin: run.final.originOf(store.get(object.kind, object.metadata.namespace, object.metadata.name) ?? object),
    cause: isDeleted(object) ? causeOfDeletion(object, run) : 'scaled-down',
    claims: lost.map(({ metadata }) => metadata.name),
    isRetained: lost.length > 0 && lost.every((claim) => isRetained(claim, run)),
  });
  const byUid = new Map(run.start.map((object) => [object.metadata.uid, object]));
  const lasting = claims.filter((claim) => !isEphemeral(claim, byUid.get(controllerOf(claim)?.uid ?? '')));
  const byNamespace = groupBy(lasting, ({ metadata }) => metadata.namespace);
  const deletedNamespaces = new Set<string | undefined>(namespaces.map(({ metadata }) => metadata.name));
  const setUids = statefulSetsByClaim(run);
  const ownerOf = (claim: KubeObject): KubeObject => {
    const { uid } = claim.metadata;
    return byUid.get(setUids.get(uid) ?? run.final.origins.rootOf(uid)) ?? claim;
  };
  const others = lasting.filter(({ metadata }) => !deletedNamespaces.has(metadata.namespace));
  return [
    ...namespaces.map((namespace) => lossOf(namespace, byNamespace.get(namespace.metadata.name) ?? [])),
    ...groupsOf(others, ownerOf).map((group) => lossOf(ownerOf(group[0]), group)),
  ];
}

function deletesData({ type, object }: Change): boolean {
  return (
    (isKind(object, 'Namespace') || isKind(object, 'PersistentVolumeClaim')) &&
    (type === 'DELETED' || isDeleting(object))
  );
}

/** By uid, for the claims that a retention policy deletes. A snapshot's claims have no origin that leads to their set. */
function statefulSetsByClaim({ steps }: Run): Map<string | undefined, string> {
  const setUids = new Map<string | undefined, string>();
  for (const { notes } of steps) {
    for (const note of notes) {
      if (note.type === 'incident' && note.incident.reason === 'claim-condemned')
        setUids.set(note.incident.ref.uid, note.subject.metadata.uid);
    }
  }
  return setUids;
}

/** The claim of an `ephemeral` volume is meant to go with its pod. */
function isEphemeral({ metadata }: KubeObject, owner: KubeObject | undefined): boolean {
  if (!isKind(owner, 'Pod')) return false;
  const { volumes = [] } = owner.spec;
  return volumes.some(({ name, ephemeral }) => ephemeral && metadata.name === `${owner.metadata.name}-${name}`);
}

function isRetained(claim: KubeObject, { final }: Run): boolean {
  const volume = final.store.get('PersistentVolume', undefined, textAt(claim, 'spec', 'volumeName'));
  return volume?.spec.persistentVolumeReclaimPolicy === 'Retain';
}

function causeOfDeletion(object: KubeObject, run: Run): DataLoss['cause'] {
  const outcomes = inventoryOf(run).byKey.get(objectKey(refOf(object)))?.outcomes ?? [];
  if (outcomes.some(({ result }) => result === 'pruned')) return 'pruned';
  return outcomes.some(({ result }) => result === 'deleted') ? 'deleted' : 'garbage-collected';
}
