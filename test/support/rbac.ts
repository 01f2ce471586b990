// Accounts, roles and bindings, as the builders of manifests.ts write them.
import { object, workload } from './manifests';

const RBAC = 'rbac.authorization.k8s.io/v1';

export const READ_PODS = `{ apiGroups: [""], resources: [pods], verbs: [get, list] }`;
export const LEASES = '{ apiGroups: [coordination.k8s.io], resources: [leases], verbs: [update] }';

export const account = (name: string, metadata?: string) => object('v1', 'ServiceAccount', name, undefined, metadata);

export const role = (name: string, rules = READ_PODS, metadata?: string) =>
  object(RBAC, 'Role', name, `rules: [${rules}]`, metadata);

export const clusterRole = (name: string, rules = READ_PODS, metadata?: string) =>
  object(RBAC, 'ClusterRole', name, `rules: [${rules}]`, metadata);

/** `roleRef` is `KIND/NAME`. A subject is `NAME` or `NAMESPACE/NAME` for an account, or else the inside of its map. */
export function binding(name: string, roleRef: string, subjects: string | string[], metadata?: string) {
  const [kind, roleName] = roleRef.split('/');
  const entries = [subjects].flat().map((subject) => {
    const [accountName, namespace] = subject.split('/').reverse();
    const fields = `kind: ServiceAccount, name: ${accountName}${namespace ? `, namespace: ${namespace}` : ''}`;
    return `{ ${subject.includes('kind:') ? subject : fields} }`;
  });
  const body = `roleRef: { kind: ${kind}, name: ${roleName} }\nsubjects: [${entries.join(', ')}]`;
  return object(RBAC, 'RoleBinding', name, body, metadata);
}

export const clusterBinding = (name: string, roleName: string, subjects: string | string[]) =>
  binding(name, `ClusterRole/${roleName}`, subjects).replace('RoleBinding', 'ClusterRoleBinding');

/** The Deployment `web`, and the account that it runs as. */
export const runningAs = (name: string, metadata?: string, options: object = {}) =>
  account(name, metadata) + workload('web', { metadata, pod: `serviceAccountName: ${name}`, ...options });
