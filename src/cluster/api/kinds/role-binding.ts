import { RBAC_GROUP } from '../../../kube';
import type { Field } from '../validation/field';
import { dnsSubdomain, pathSegment } from '../validation/names';
import { oneOf } from '../validation/text';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import type { Strategy } from './strategy';

type Binding = Pick<DraftOf<'RoleBinding'>, 'roleRef' | 'subjects'>;

const rbacGroup = oneOf(RBAC_GROUP);
const coreGroup = oneOf('');
const anyRole = oneOf('Role', 'ClusterRole');
const clusterRole = oneOf('ClusterRole');
const subjectKind = oneOf('ServiceAccount', 'User', 'Group');

/** Models pkg/registry/rbac/rolebinding/strategy.go. */
export const roleBindingStrategy: Strategy<'RoleBinding'> = {
  hasNoGeneration: true,
  nameRule: pathSegment,
  applyDefaults: defaultBinding,
  validate: (at, old) => validateBinding(at, old, 'Namespaced'),
};

export function defaultBinding(binding: Binding): void {
  (binding.roleRef ??= {}).apiGroup ||= RBAC_GROUP;
  for (const subject of binding.subjects ?? [])
    if (subject.kind === 'User' || subject.kind === 'Group') subject.apiGroup ??= RBAC_GROUP;
}

export function validateBinding(at: Field<Binding>, old: Binding | undefined, scope: 'Namespaced' | 'Cluster'): void {
  const isClusterWide = scope === 'Cluster';
  const role = at.to('roleRef');
  rbacGroup(role.to('apiGroup'));
  (isClusterWide ? clusterRole : anyRole)(role.to('kind'));
  role.to('name').require(pathSegment);
  at.to('subjects').each((subject, { kind, namespace }) => {
    subjectKind(subject.to('kind'));
    subject.to('name').require(kind === 'ServiceAccount' ? dnsSubdomain : undefined);
    if (kind === 'User' || kind === 'Group') rbacGroup(subject.to('apiGroup'));
    if (kind !== 'ServiceAccount') return;
    coreGroup(subject.to('apiGroup'));
    if (isClusterWide && !namespace)
      subject.to('namespace').required('In a ClusterRoleBinding, a ServiceAccount needs its `namespace`.');
  });
  if (old) immutable(role, old.roleRef);
}
