import { deepEqual, own, withoutKeys } from '../../../../kube/json';
import { controllerReferenceTo, isDeleting } from '../../../../kube/object';
import { REVISION_ANNOTATION, revisionOf } from '../../../../kube/rollout';
import { LAST_APPLIED } from '../../../../kube/secret';
import type { Deployment, ReplicaSet, Unsaved } from '../../../../kube/types';
import { count, named } from '../../../../kube/wording';
import type { Creation } from '../creation';
import { TEMPLATE_HASH_LABEL, templateHash } from '../template';
import { DESIRED_ANNOTATION, MAX_ANNOTATION, sizeOf, type Rollout } from './rollout';

const HISTORY_ANNOTATION = 'deployment.kubernetes.io/revision-history';
const HISTORY_LENGTH_MAX = 2000;
const NAME_LENGTH_MAX = 253;
const NOT_INHERITED = [
  LAST_APPLIED,
  'deprecated.deployment.rollback.to',
  ...[REVISION_ANNOTATION, HISTORY_ANNOTATION, DESIRED_ANNOTATION, MAX_ANNOTATION],
];
const TEMPLATE = ['spec', 'template'];

const nextRevision = ({ old }: Rollout): number => 1 + old.reduce((max, set) => Math.max(max, revisionOf(set)), 0);
const inherited = ({ metadata }: Deployment): Record<string, string> =>
  withoutKeys(metadata.annotations, ...NOT_INHERITED);

/** Makes the set with the Deployment's template the newest revision, which is all that a rollback is. */
export function promoteCurrent(rollout: Rollout): void {
  const { api, deployment, current } = rollout;
  if (!current) return;
  const annotations = { ...current.metadata.annotations, ...inherited(deployment) };
  const was = revisionOf(current);
  const revision = nextRevision(rollout);
  if (was < revision) {
    annotations[REVISION_ANNOTATION] = String(revision);
    const history = [...(own(annotations, HISTORY_ANNOTATION)?.split(',') ?? []), was];
    while (history.join().length > HISTORY_LENGTH_MAX) history.shift();
    if (was > 0) annotations[HISTORY_ANNOTATION] = history.join();
  }
  const { minReadySeconds } = deployment.spec;
  if (deepEqual(annotations, current.metadata.annotations) && minReadySeconds === current.spec.minReadySeconds) return;
  const text =
    was < revision
      ? `${named(current)} already has the template of ${named(deployment)}, and becomes revision ${revision}.`
      : `${named(current)} takes over the annotations and \`minReadySeconds\` of ${named(deployment)}.`;
  rollout.current = api.update(
    { ...current, metadata: { ...current.metadata, annotations }, spec: { ...current.spec, minReadySeconds } },
    { reason: 'revision', text, field: TEMPLATE },
  );
}

/** Creates the set for a template that none has. Returns the collision count that gave it a free name. */
export function createCurrent(rollout: Rollout, creation: Creation, replicas: number): number {
  const { api, deployment } = rollout;
  const revision = nextRevision(rollout);
  let collisions = deployment.status?.collisionCount ?? 0;
  let set = setFor(rollout, revision, replicas, collisions);
  while (api.store.get('ReplicaSet', set.metadata.namespace, set.metadata.name ?? ''))
    set = setFor(rollout, revision, replicas, ++collisions);
  const news = rollout.old.length > 0 ? 'has a new template' : 'has no ReplicaSet yet';
  const text = `${named(deployment)} ${news}: revision ${revision} starts with ${count(replicas, 'replica')}.`;
  rollout.current = creation.create<ReplicaSet>(set, { reason: 'new-template', text, field: TEMPLATE }, []);
  if (rollout.current) rollout.announce(rollout.current, 0);
  return collisions;
}

function setFor(rollout: Rollout, revision: number, replicas: number, collisions: number): Unsaved<ReplicaSet> {
  const { deployment } = rollout;
  const { template, selector, minReadySeconds } = deployment.spec;
  const hash = templateHash(template, collisions);
  const labels = { ...template.metadata?.labels, [TEMPLATE_HASH_LABEL]: hash };
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: {
      name: `${deployment.metadata.name.slice(0, NAME_LENGTH_MAX - hash.length - 1)}-${hash}`,
      namespace: deployment.metadata.namespace,
      labels,
      annotations: { ...inherited(deployment), ...rollout.sizeAnnotations, [REVISION_ANNOTATION]: String(revision) },
      ownerReferences: [controllerReferenceTo(deployment)],
    },
    spec: {
      replicas,
      minReadySeconds,
      selector: { ...selector, matchLabels: { ...selector.matchLabels, [TEMPLATE_HASH_LABEL]: hash } },
      template: { metadata: { ...template.metadata, labels }, spec: template.spec },
    },
    status: { replicas: 0 },
  };
}

/** Deletes the oldest revisions beyond `revisionHistoryLimit`, once they are empty. */
export function trimHistory({ api, deployment, old }: Rollout): void {
  const limit = deployment.spec.revisionHistoryLimit ?? Infinity;
  if (old.length <= limit) return;
  const kept = old.filter((set) => !isDeleting(set)).sort((a, b) => revisionOf(a) - revisionOf(b));
  for (const set of kept.slice(0, Math.max(0, kept.length - limit))) {
    if (sizeOf(set) > 0 || set.status?.replicas) continue;
    const text = `${named(deployment)} keeps ${count(limit, 'old revision')}, so revision ${revisionOf(set)} goes.`;
    api.delete(set, { reason: 'history-limit', text, field: ['spec', 'revisionHistoryLimit'] });
  }
}
