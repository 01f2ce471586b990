import { count, isJsonObject, named, valueAt } from '../../../base';
import {
  controllerOf,
  controllerReferenceTo,
  type ControllerRevision,
  type DaemonSet,
  type PodTemplateSpec,
  REVISION_HASH_LABEL,
  type StatefulSet,
  TEMPLATE_PATH,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import { index } from '../../store/indexes';
import type { Creation } from './creation';
import { REVISIONS } from './ownership';
import { isSameTemplate, templateHash } from './template';

const PREFIX_LENGTH_MAX = 223;

/** `byOwner` would mix an owner's few ControllerRevisions with its many pods. */
const byController = index('ControllerRevision', controllerOf, (owner) => (owner ? [owner.uid] : []));

type Versioned = DaemonSet | StatefulSet;

/** The ControllerRevisions of a StatefulSet or DaemonSet. */
export interface RevisionHistory {
  /** It holds the owner's template. */
  readonly latest: ControllerRevision;
  /** Oldest first. */
  readonly older: readonly ControllerRevision[];
  readonly collisions: number;
}

/**
 * Makes sure that the owner's template is its newest revision. Returns nothing if admission refuses that revision.
 * Models getStatefulSetRevisions() in pkg/controller/statefulset/stateful_set_control.go and constructHistory() in
 * pkg/controller/daemon/update.go.
 */
export function syncHistory(api: Api, owner: Versioned, creation: Creation): RevisionHistory | undefined {
  REVISIONS.claim(api, owner);
  const all = byController.get(api.store, owner.metadata.uid).sort((a, b) => a.revision - b.revision);
  const match = all.findLast((each) => isSameTemplate(templateIn(each), owner.spec.template));
  const older = all.filter((each) => each !== match);
  const revision = (older.at(-1)?.revision ?? 0) + 1;
  let collisions = owner.status?.collisionCount ?? 0;
  if (match) {
    if (match.revision >= revision) return { latest: match, older, collisions };
    const text = `${named(owner)} returns to the template of revision ${match.revision}, which becomes revision ${revision}.`;
    return {
      latest: api.update({ ...match, revision }, { reason: 'revision', text, field: TEMPLATE_PATH }),
      older,
      collisions,
    };
  }
  const { name, namespace, annotations } = owner.metadata;
  const nameFor = (hash: string): string => `${name.slice(0, PREFIX_LENGTH_MAX)}-${hash}`;
  let hash = observedHash(owner) ?? templateHash(owner.spec.template, collisions);
  while (api.store.get('ControllerRevision', namespace, nameFor(hash)))
    hash = templateHash(owner.spec.template, ++collisions);
  const hashLabel = owner.kind === 'DaemonSet' ? REVISION_HASH_LABEL : 'controller.kubernetes.io/hash';
  const labels = { ...owner.spec.template.metadata?.labels, [hashLabel]: hash };
  const latest = creation.create<ControllerRevision>(
    {
      apiVersion: 'apps/v1',
      kind: 'ControllerRevision',
      metadata: {
        name: nameFor(hash),
        namespace,
        labels,
        annotations,
        ownerReferences: [controllerReferenceTo(owner)],
      },
      data: { spec: { template: { $patch: 'replace', ...owner.spec.template } } },
      revision,
    },
    {
      reason: 'new-template',
      text: `${named(owner)} keeps its template as revision ${revision}.`,
      field: TEMPLATE_PATH,
    },
    TEMPLATE_PATH,
  );
  return latest && { latest, older, collisions };
}

/** A snapshot may lack the revisions. The status still names the one that the pods carry, so they are not replaced. */
function observedHash(owner: Versioned): string | undefined {
  if (owner.kind !== 'StatefulSet' || owner.status?.observedGeneration !== owner.metadata.generation) return undefined;
  return owner.status?.updateRevision?.split('-').at(-1);
}

export function templateIn({ data }: ControllerRevision): PodTemplateSpec | undefined {
  const template = valueAt(data, TEMPLATE_PATH);
  return isTemplate(template) ? template : undefined;
}

function isTemplate(value: unknown): value is PodTemplateSpec {
  return isJsonObject(value) && Array.isArray(valueAt(value, ['spec', 'containers']));
}

/**
 * Deletes the first `excess` of revisions that no pod uses.
 * Models truncateHistory() in pkg/controller/statefulset/stateful_set_control.go.
 */
export function truncateHistory(
  api: Api,
  owner: Versioned,
  unused: readonly ControllerRevision[],
  excess: number,
): void {
  for (const each of unused.slice(0, Math.max(0, excess))) {
    const kept = count(owner.spec.revisionHistoryLimit ?? 0, 'old revision');
    const text = `${named(owner)} keeps ${kept}, so revision ${each.revision} goes.`;
    api.delete(each, { reason: 'history-limit', text, field: ['spec', 'revisionHistoryLimit'] });
  }
}
