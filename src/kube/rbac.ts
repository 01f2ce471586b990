// The vocabulary of RBAC: who a subject is, and what a rule allows.

import type { FieldPath } from '../base';
import { isKind, type ObjectRef } from './object';
import type { ClusterRole, ClusterRoleBinding, KubeObject, rbac, Role, RoleBinding } from './types';

export type AnyRole = Role | ClusterRole;
export type AnyRoleBinding = RoleBinding | ClusterRoleBinding;
export type PolicyRule = rbac.IPolicyRule;
export type RbacSubject = rbac.ISubject;

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
export const ROLE_KINDS: readonly string[] = ['Role', 'ClusterRole'];
export const ROLE_BINDING_KINDS: readonly string[] = ['RoleBinding', 'ClusterRoleBinding'];
export const RBAC_KINDS: readonly string[] = [...ROLE_KINDS, ...ROLE_BINDING_KINDS];

export function isRole(object: KubeObject | undefined): object is AnyRole {
  return isKind(object, 'Role') || isKind(object, 'ClusterRole');
}

export function isRoleBinding(object: KubeObject | undefined): object is AnyRoleBinding {
  return isKind(object, 'RoleBinding') || isKind(object, 'ClusterRoleBinding');
}

export function roleRefOf({ roleRef: { kind, name }, metadata }: AnyRoleBinding): ObjectRef {
  return { kind, name, namespace: kind === 'Role' ? metadata.namespace : undefined };
}

export interface AccountRef extends ObjectRef {
  readonly kind: 'ServiceAccount';
  readonly namespace: string;
}

export function accountRef(namespace: string | undefined, name: string): AccountRef {
  return { kind: 'ServiceAccount', namespace: namespace ?? '', name };
}

const ACCOUNT_USER = /^system:serviceaccount:([a-z0-9-]+):([a-z0-9.-]+)$/;

/** The account that a subject names, as such or by its user name. Without a namespace it is in that of its binding. */
export function accountNamedBy({ kind, name, namespace }: RbacSubject, home?: string): AccountRef | undefined {
  if (kind === 'ServiceAccount') return accountRef(namespace === '' ? home : (namespace ?? home), name);
  const [, itsNamespace, itsName] = (kind === 'User' ? ACCOUNT_USER.exec(name) : null) ?? [];
  return itsName === undefined ? undefined : accountRef(itsNamespace, itsName);
}

/** The fields of a binding that name its role and its accounts. */
export function bindingReferencesOf(binding: AnyRoleBinding): { path: FieldPath; ref: ObjectRef }[] {
  const accounts = (binding.subjects ?? []).flatMap((subject, i) => {
    const ref = accountNamedBy(subject, binding.metadata.namespace);
    return ref ? { path: ['subjects', i, 'name'], ref } : [];
  });
  return [{ path: ['roleRef', 'name'], ref: roleRefOf(binding) }, ...accounts];
}

export interface UserInfo {
  readonly name: string;
  readonly groups: readonly string[];
}

export const AUTHENTICATED = 'system:authenticated';
export const ACCOUNTS_GROUP = 'system:serviceaccounts';
const UNAUTHENTICATED = 'system:unauthenticated';

export function userOfAccount({ namespace, name }: AccountRef): UserInfo {
  const groups = [ACCOUNTS_GROUP, `${ACCOUNTS_GROUP}:${namespace}`, AUTHENTICATED];
  return { name: `system:serviceaccount:${namespace}:${name}`, groups };
}

/** Models WithImpersonation() in k8s.io/apiserver/pkg/endpoints/filters/impersonation.go. */
export function impersonated(name: string, groups: readonly string[]): UserInfo {
  const account = accountNamedBy({ kind: 'User', name });
  if (account && groups.length === 0) return userOfAccount(account);
  const implied = name === 'system:anonymous' || groups.includes(UNAUTHENTICATED) ? UNAUTHENTICATED : AUTHENTICATED;
  return { name, groups: [...new Set([...groups, implied])] };
}

/** One verb on one thing: what a request asks for, or a smallest part of what a rule allows. */
export type Action =
  | {
      readonly verb: string;
      readonly group: string;
      /** With its subresource, as a rule writes it: `pods/log`. */
      readonly resource: string;
      readonly name?: string;
      readonly url?: undefined;
    }
  | { readonly verb: string; readonly url: string };

/** An action in one namespace or, without one, across the cluster. */
export type Permission = Action & { readonly namespace?: string };

const lists = (listed: readonly string[] | undefined, wanted: string): boolean =>
  listed !== undefined && (listed.includes(wanted) || listed.includes('*'));

/** Models RuleAllows() in plugin/pkg/auth/authorizer/rbac/rbac.go. */
export function ruleAllows(rule: PolicyRule, action: Action): boolean {
  const { verbs, apiGroups, resources = [], resourceNames = [], nonResourceURLs = [] } = rule;
  if (!lists(verbs, action.verb)) return false;
  if (action.url !== undefined) {
    const { url } = action;
    return nonResourceURLs.some((each) => (each.endsWith('*') ? url.startsWith(withoutStars(each)) : each === url));
  }
  const slash = action.resource.indexOf('/');
  return (
    lists(apiGroups, action.group) &&
    (lists(resources, action.resource) || (slash >= 0 && resources.includes(`*${action.resource.slice(slash)}`))) &&
    (resourceNames.length === 0 || resourceNames.includes(action.name ?? ''))
  );
}

function withoutStars(pattern: string): string {
  let end = pattern.length;
  while (pattern[end - 1] === '*') end--;
  return pattern.slice(0, end);
}

/** A rule is a product of four lists, so a short text can stand for very many actions. */
const ACTIONS_PER_RULE_MAX = 10_000;

/** Models BreakdownRule() in k8s.io/component-helpers/auth/rbac/validation/policy_comparator.go. */
export function actionsOf(rule: PolicyRule): Action[] {
  const { verbs, apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [] } = rule;
  const actions: Action[] = [];
  for (const group of apiGroups)
    for (const resource of resources)
      for (const verb of verbs)
        for (const name of resourceNames.length > 0 ? resourceNames : [undefined])
          if (actions.push({ verb, group, resource, name }) === ACTIONS_PER_RULE_MAX) return actions;
  for (const url of nonResourceURLs)
    for (const verb of verbs) if (actions.push({ verb, url }) === ACTIONS_PER_RULE_MAX) return actions;
  return actions;
}

/** As kubectl writes it: `deployments.apps/scale`. */
export function qualifiedResource(group: string, resource: string): string {
  const [base, ...subresource] = resource.split('/');
  return group === '' ? resource : [`${base}.${group}`, ...subresource].join('/');
}
