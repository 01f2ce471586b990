// Who may do what at the start and at the end of a trial: by the store, the built-in objects and the rest of the workspace.

import { ensure, firstOfEach, memoize } from '../../base';
import { Authorizer, bootstrapObjectsOf, layered, rbacAmong, type RbacObjects, subjectKey } from '../../cluster';
import {
  isKind,
  isRoleBinding,
  type KubeObject,
  labelsAt,
  type Manifest,
  objectKey,
  type ObjectRef,
  RBAC_KINDS,
  refOf,
  ROLE_BINDING_KINDS,
  writtenRefOf,
} from '../../kube';
import { decoderFor, isOutside } from '../elsewhere';
import type { Trial } from '../trial';
import { hasLeftFiles } from './baseline';
import { writtenSubjectsOf } from './written';

/** `pruned` is the end as it would be if all that left the files were deleted, as on a new cluster. */
export type TrialPoint = 'start' | 'end' | 'pruned';

const authorizers = memoize<Trial, Map<string, Authorizer>>(() => new Map());

/** A manifest of the workspace that names no namespace is taken to go to `home`. */
export function authorizerAt(trial: Trial, moment: TrialPoint, home = trial.input.delivery.namespace): Authorizer {
  return ensure(authorizers(trial), `${moment} ${home}`, () => {
    const { knowledge, release } = trial.cluster;
    const stored = rbacAmong(STORED[moment](trial));
    const hasLeft = (ref: ObjectRef): boolean => moment !== 'start' && hasLeftFiles(trial, ref);
    // Another set may have taken over what left this one.
    const isOpen = (ref: ObjectRef): boolean => hasLeft(ref) || (!knowledge.knows(ref) && !trial.store.find(ref));
    const objects = layered(stored, rbacAmong(bootstrapObjectsOf(release)), rbacElsewhere(trial, home, isOpen));
    return new Authorizer(objects, {
      knows: (ref) => knowledge.knows(ref) || hasLeft(ref),
      knowsAll: (kind, namespace) => knowledge.knowsAll(kind, namespace),
    });
  });
}

const atEnd = memoize(({ store }: Trial) => RBAC_KINDS.flatMap((kind): readonly KubeObject[] => store.list(kind)));

const STORED: Record<TrialPoint, (trial: Trial) => readonly KubeObject[]> = {
  start: ({ run }) => run.start,
  end: atEnd,
  pruned: memoize((trial) => atEnd(trial).filter((object) => !hasLeftFiles(trial, refOf(object)))),
};

const indexOf = memoize((manifests: readonly Manifest[]) => {
  const bindings = new Map<string, Manifest[]>();
  const labelledRoles: Manifest[] = [];
  for (const manifest of manifests) {
    const { body } = manifest;
    if (body.kind === 'ClusterRole' && Object.keys(labelsAt(body, 'metadata', 'labels')).length > 0)
      labelledRoles.push(manifest);
    if (typeof body.kind !== 'string' || !ROLE_BINDING_KINDS.includes(body.kind)) continue;
    const { namespace } = writtenRefOf(body);
    for (const key of new Set(writtenSubjectsOf(body).map((subject) => subjectKey(subject, namespace))))
      ensure(bindings, key, () => []).push(manifest);
  }
  return { bindings, labelledRoles };
});

function rbacElsewhere({ input, cluster }: Trial, home: string, isOpen: (ref: ObjectRef) => boolean): RbacObjects {
  const placed = ({ body }: Manifest): ObjectRef => {
    const ref = writtenRefOf(body, home);
    return ref.kind.startsWith('Cluster') ? { ...ref, namespace: undefined } : ref;
  };
  const decoded = (manifests: readonly Manifest[]): KubeObject[] =>
    firstOfEach(
      manifests.filter((manifest) => isOutside(input, manifest) && isOpen(placed(manifest))),
      (manifest) => objectKey(placed(manifest)),
    ).flatMap((manifest) => {
      const { object } = decoderFor(input.release)(manifest);
      return object ? { ...object, metadata: { ...object.metadata, namespace: placed(manifest).namespace } } : [];
    });
  return {
    find: (ref) => (isOpen(ref) ? cluster.knowledge.elsewhere?.find(ref)?.object : undefined),
    bindingsNaming(subject) {
      const keys = new Set([subject, subject.replace(`:serviceaccount:${home}:`, ':serviceaccount::')]);
      return decoded([...keys].flatMap((key) => indexOf(input.elsewhere()).bindings.get(key) ?? [])).filter(
        isRoleBinding,
      );
    },
    clusterRoles: () =>
      cluster.knowledge.knowsAll('ClusterRole')
        ? []
        : decoded(indexOf(input.elsewhere()).labelledRoles).filter((role) => isKind(role, 'ClusterRole')),
  };
}
