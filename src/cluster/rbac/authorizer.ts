// Models plugin/pkg/auth/authorizer/rbac/rbac.go, and VisitRulesFor() in pkg/registry/rbac/validation/rule.go.

import { firstOfEach, memoize } from '../../base';
import {
  type AnyRole,
  type AnyRoleBinding,
  isRole,
  objectKey,
  type ObjectRef,
  type Permission,
  type RbacSubject,
  refOf,
  roleRefOf,
  ruleAllows,
  type UserInfo,
} from '../../kube';
import type { Knowledge } from '../knowledge';
import { effectiveRulesOf, type SourcedRule } from './aggregation';
import { type RbacObjects, subjectKey } from './objects';

/** What one binding gives to those it names. */
export interface Grant {
  readonly binding: AnyRoleBinding;
  /** Where it holds. Undefined for the whole cluster. */
  readonly namespace: string | undefined;
  readonly roleRef: ObjectRef;
  readonly role: AnyRole | undefined;
  /** Undefined if the role is unknown, and empty if it is absent. */
  readonly rules: readonly SourcedRule[] | undefined;
}

export interface UserGrant extends Grant {
  /** The binding's entry that names the user, or one of its groups. */
  readonly subject: RbacSubject;
}

export type Decision =
  /** A member of `system:masters` needs no grant. */
  | { readonly answer: 'yes'; readonly by?: SourcedRule & { readonly grant: UserGrant } }
  /** `unresolved` holds the grants whose role is absent or unknown. */
  | { readonly answer: 'no' | 'unknown'; readonly unresolved: readonly UserGrant[] };

export const MASTERS = 'system:masters';

function grantApplies({ namespace }: Grant, permission: Permission): boolean {
  return namespace === undefined || (namespace === permission.namespace && permission.url === undefined);
}

/** The rule of a grant that allows something. */
export function ruleAllowing(grant: Grant, permission: Permission): SourcedRule | undefined {
  return grantApplies(grant, permission) ? grant.rules?.find(({ rule }) => ruleAllows(rule, permission)) : undefined;
}

/** Who may do what, among objects that do not change. */
export class Authorizer {
  constructor(
    readonly objects: RbacObjects,
    private readonly knowledge: Pick<Knowledge, 'knows' | 'knowsAll'>,
  ) {}

  authorize(user: UserInfo, permission: Permission): Decision {
    if (user.groups.includes(MASTERS)) return { answer: 'yes' };
    const grants = this.grantsTo(user).filter((grant) => grantApplies(grant, permission));
    for (const grant of grants) {
      const allowing = ruleAllowing(grant, permission);
      if (allowing) return { answer: 'yes', by: { ...allowing, grant } };
    }
    const isKnown = this.knowsBindings(permission.namespace) && grants.every(({ rules }) => rules);
    return { answer: isKnown ? 'no' : 'unknown', unresolved: grants.filter(({ role }) => !role) };
  }

  /** Whether the cluster has no other bindings that hold in a namespace. */
  knowsBindings(namespace: string | undefined): boolean {
    const { knowledge } = this;
    return (
      knowledge.knowsAll('ClusterRoleBinding') &&
      (namespace === undefined || knowledge.knowsAll('RoleBinding', namespace))
    );
  }

  /** In every namespace. Those that name the user itself come first. */
  grantsTo({ name, groups }: UserInfo): UserGrant[] {
    const keys = [{ kind: 'User', name }, ...groups.map((group) => ({ kind: 'Group', name: group }))].map((subject) =>
      subjectKey(subject),
    );
    const grants = keys.flatMap((key) =>
      this.objects.bindingsNaming(key).flatMap((binding) => {
        const subject = binding.subjects?.find((each) => subjectKey(each, binding.metadata.namespace) === key);
        return subject ? { ...this.grantOf(binding), subject } : [];
      }),
    );
    return firstOfEach(grants, ({ binding }) => objectKey(refOf(binding)));
  }

  grantOf(binding: AnyRoleBinding): Grant {
    const roleRef = roleRefOf(binding);
    const found = this.objects.find(roleRef);
    const role = isRole(found) ? found : undefined;
    const rules = role ? this.#rulesOf(role) : this.knowledge.knows(roleRef) ? [] : undefined;
    return { binding, namespace: binding.metadata.namespace, roleRef, role, rules };
  }

  readonly #rulesOf = memoize((role: AnyRole) => effectiveRulesOf(role, () => this.objects.clusterRoles()));
}
