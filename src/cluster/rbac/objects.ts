import { ensure, memoize } from '../../base';
import {
  accountNamedBy,
  type AnyRoleBinding,
  type ClusterRole,
  isKind,
  isRole,
  isRoleBinding,
  type KubeObject,
  objectKey,
  type ObjectRef,
  type RbacSubject,
  refOf,
  userOfAccount,
} from '../../kube';

/** Roles and bindings from one place, such as a store or the rest of a workspace. */
export interface RbacObjects {
  find(ref: ObjectRef): KubeObject | undefined;
  /** Takes a `subjectKey`. */
  bindingsNaming(subject: string): readonly AnyRoleBinding[];
  clusterRoles(): readonly ClusterRole[];
}

/** An account has the key of its user. `home` is the namespace of the binding. */
export function subjectKey(subject: RbacSubject, home?: string): string {
  const account = accountNamedBy(subject, home);
  return account ? `User ${userOfAccount(account).name}` : `${subject.kind} ${subject.name}`;
}

/** The roles and bindings among any objects. */
export const rbacAmong: (objects: readonly KubeObject[]) => RbacObjects = memoize((objects) => {
  const byKey = new Map<string, KubeObject>();
  const bySubject = new Map<string, AnyRoleBinding[]>();
  for (const object of objects) {
    if (isRole(object) || isRoleBinding(object)) byKey.set(objectKey(refOf(object)), object);
    if (!isRoleBinding(object)) continue;
    const keys = new Set(object.subjects?.map((subject) => subjectKey(subject, object.metadata.namespace)));
    for (const key of keys) ensure(bySubject, key, () => []).push(object);
  }
  const clusterRoles = objects.filter((object) => isKind(object, 'ClusterRole'));
  return {
    find: (ref) => byKey.get(objectKey(ref)),
    bindingsNaming: (subject) => bySubject.get(subject) ?? [],
    clusterRoles: () => clusterRoles,
  };
});

/** Of objects with the same name, that of the first layer counts. */
export function layered(...layers: readonly RbacObjects[]): RbacObjects {
  const visible = <T extends KubeObject>(pick: (layer: RbacObjects) => readonly T[]): T[] =>
    layers.flatMap((layer, i) =>
      pick(layer).filter((object) => !layers.slice(0, i).some((above) => above.find(refOf(object)))),
    );
  return {
    find: (ref) => layers.reduce<KubeObject | undefined>((found, layer) => found ?? layer.find(ref), undefined),
    bindingsNaming: (subject) => visible((layer) => layer.bindingsNaming(subject)),
    clusterRoles: () => visible((layer) => layer.clusterRoles()),
  };
}
