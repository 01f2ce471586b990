import { count, memoize, named, own, withoutKeys } from '../../../../base';
import {
  controllerReferenceTo,
  extended,
  hasLabels,
  isDeleting,
  LAST_APPLIED,
  type ReplicaSet,
  revisionOf,
  TEMPLATE_PATH,
  type Unsaved,
  withEntry,
} from '../../../../kube';
import type { Creation } from '../creation';
import { templateHash, withHash } from '../template';
import { type OwnedSets, type SetMarks, type SetOwner, sizeOf } from './owned-sets';

const HISTORY_LENGTH_MAX = 2000;
const NAME_LENGTH_MAX = 253;

const nextRevision = ({ oldSets }: OwnedSets): number =>
  1 + oldSets.reduce((max, set) => Math.max(max, revisionOf(set)), 0);
const annotationsToCopy = ({ owner, marks }: OwnedSets): Record<string, string> =>
  withoutKeys(
    owner.metadata.annotations,
    LAST_APPLIED,
    marks.revision,
    marks.history,
    marks.desired,
    ...marks.uncopied,
  );

/**
 * Makes the ReplicaSet that has the owner's template the newest revision. A rollback is no more than this.
 * Models SetNewReplicaSetAnnotations() in pkg/controller/deployment/util/deployment_util.go.
 */
export function syncNewSetRevision(owned: OwnedSets): void {
  const { owner, marks, newSet } = owned;
  if (!newSet) return;
  const was = revisionOf(newSet);
  const revision = nextRevision(owned);
  const { minReadySeconds } = owner.spec;
  const copied = annotationsToCopy(owned);
  const isUpToDate =
    was >= revision &&
    minReadySeconds === newSet.spec.minReadySeconds &&
    hasLabels(copied, newSet.metadata.annotations);
  if (isUpToDate) return;
  const annotations = { ...newSet.metadata.annotations, ...copied };
  if (was < revision) {
    annotations[marks.revision] = String(revision);
    const history = [...(own(annotations, marks.history)?.split(',') ?? []), was];
    while (history.join().length > HISTORY_LENGTH_MAX) history.shift();
    if (was > 0) annotations[marks.history] = history.join();
  }
  const text =
    was < revision
      ? `${named(newSet)} already has the template of ${named(owner)}, and becomes revision ${revision}.`
      : `${named(newSet)} takes over the annotations and \`minReadySeconds\` of ${named(owner)}.`;
  owned.write(
    { ...newSet, metadata: { ...newSet.metadata, annotations }, spec: { ...newSet.spec, minReadySeconds } },
    { reason: 'revision', text, field: TEMPLATE_PATH },
  );
}

/**
 * Creates the ReplicaSet for a new template. Returns the collision count that gave it a free name.
 * Models getNewReplicaSet() in pkg/controller/deployment/sync.go.
 */
export function createNewSet(owned: OwnedSets, creation: Creation, replicas: number): number {
  const { api, owner } = owned;
  const revision = nextRevision(owned);
  let collisions = owner.status?.collisionCount ?? 0;
  let set = setFor(owned, revision, replicas, collisions);
  while (api.store.get('ReplicaSet', set.metadata.namespace, set.metadata.name ?? ''))
    set = setFor(owned, revision, replicas, ++collisions);
  const situation = owned.oldSets.length > 0 ? 'has a new template' : 'has no ReplicaSet yet';
  const text = `${named(owner)} ${situation}: revision ${revision} starts with ${count(replicas, 'replica')}.`;
  owned.newSet = creation.create<ReplicaSet>(set, { reason: 'new-template', text, field: TEMPLATE_PATH }, []);
  if (owned.newSet) owned.recordScalingEvent(owned.newSet, 0);
  return collisions;
}

function setFor(owned: OwnedSets, revision: number, replicas: number, collisions: number): Unsaved<ReplicaSet> {
  const { owner, marks } = owned;
  const { spec } = owner;
  const { hash, selector, template } =
    collisions === 0 ? firstHashedSpecOf(marks)(spec) : hashedSpecOf(spec, marks, collisions);
  const annotations = owned.withReplicasAnnotations(annotationsToCopy(owned));
  annotations[marks.revision] = String(revision);
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: {
      name: `${owner.metadata.name.slice(0, NAME_LENGTH_MAX - hash.length - 1)}-${hash}`,
      namespace: owner.metadata.namespace,
      labels: template.metadata?.labels,
      annotations,
      ownerReferences: [controllerReferenceTo(owner)],
    },
    spec: { replicas, minReadySeconds: spec.minReadySeconds, selector, template },
    status: { replicas: 0 },
  };
}

/** An owner's selector and template, marked with the template's hash. */
interface HashedSpec extends Pick<SetOwner['spec'], 'selector' | 'template'> {
  readonly hash: string;
}

function hashedSpecOf(
  { selector, template }: SetOwner['spec'],
  { hashLabel }: SetMarks,
  collisions: number,
): HashedSpec {
  const hash = templateHash(template, collisions);
  const matchLabels = withEntry(selector.matchLabels, hashLabel, hash);
  return { hash, selector: extended(selector, { matchLabels }), template: withHash(template, hashLabel, hash) };
}

/**
 * An unchanged owner yields the same template object in every run, so the caches keyed by that object stay warm.
 */
const firstHashedSpecOf = memoize((marks: SetMarks) =>
  memoize((spec: SetOwner['spec']) => hashedSpecOf(spec, marks, 0)),
);

/**
 * Deletes the oldest revisions beyond `revisionHistoryLimit`, once they are empty.
 * Models cleanupDeployment() in pkg/controller/deployment/sync.go.
 */
export function cleanUpOldSets({ api, owner }: OwnedSets, oldSets: readonly ReplicaSet[]): void {
  const limit = owner.spec.revisionHistoryLimit ?? Infinity;
  if (oldSets.length <= limit) return;
  const kept = oldSets.filter((set) => !isDeleting(set)).sort((a, b) => revisionOf(a) - revisionOf(b));
  for (const set of kept.slice(0, Math.max(0, kept.length - limit))) {
    if (sizeOf(set) > 0 || set.status?.replicas) continue;
    const text = `${named(owner)} keeps ${count(limit, 'old revision')}, so revision ${revisionOf(set)} goes.`;
    api.delete(set, { reason: 'history-limit', text, field: ['spec', 'revisionHistoryLimit'] });
  }
}
