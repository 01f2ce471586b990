import { groupBy, own } from '../../base';
import {
  controllerOf,
  isKind,
  type KubeObject,
  type Labels,
  REVISION_HASH_LABEL,
  revisionOf,
  ROLLOUT_HASH_LABEL,
} from '../../kube';
import type { LaneHeading } from '../../timeline';
import type { ObjectHistory } from './history';

type Revision = NonNullable<LaneHeading['revision']>;

/** Tells old from new, for the ReplicaSets and pods of a workload that has more than one revision, and for a Service that is tied to one. */
export function revisionsIn(histories: Iterable<ObjectHistory>): (object: KubeObject) => Revision | undefined {
  const records = [...histories].flatMap(({ about, versions }) => {
    const object =
      about.kind === 'ReplicaSet' || about.kind === 'ControllerRevision' ? versions.at(-1)?.object : undefined;
    const owner = object && controllerOf(object)?.uid;
    if (!object || !owner) return [];
    if (!isKind(object, 'ControllerRevision'))
      return [
        { owner, number: revisionOf(object), keys: [object.metadata.uid, tieKey(object, object.metadata.labels)] },
      ];
    // A StatefulSet's pods carry the revision's name, and a DaemonSet's its hash.
    const keys = [about.name, own(object.metadata.labels, REVISION_HASH_LABEL)].map((hash) => `${owner} ${hash ?? ''}`);
    return [{ owner, number: object.revision, keys }];
  });
  const revisions = new Map<string, Revision>();
  for (const siblings of groupBy(records, ({ owner }) => owner).values()) {
    const newest = Math.max(...siblings.map(({ number }) => number));
    for (const { number, keys } of siblings.length > 1 ? siblings : [])
      for (const key of keys) revisions.set(key, { number, old: number < newest });
  }
  return (object) => {
    if (revisions.size === 0) return undefined;
    if (isKind(object, 'Service')) return revisions.get(tieKey(object, object.spec.selector));
    if (!isKind(object, 'Pod')) return revisions.get(object.metadata.uid);
    const owner = controllerOf(object)?.uid ?? '';
    return revisions.get(owner) ?? revisions.get(`${owner} ${own(object.metadata.labels, REVISION_HASH_LABEL) ?? '?'}`);
  };
}

/** An Argo Rollout ties a Service to a ReplicaSet by its hash. Without one, the key is that of no other object. */
function tieKey({ metadata }: KubeObject, labels: Labels | undefined): string {
  return `${metadata.namespace ?? ''} ${own(labels, ROLLOUT_HASH_LABEL) ?? metadata.uid}`;
}
