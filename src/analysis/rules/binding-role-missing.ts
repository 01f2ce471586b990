import { code, list, named } from '../../base';
import { type AnyRoleBinding, type ObjectRef, within } from '../../kube';
import { missingRoleOf, type MissingRole } from '../access/missing-roles';
import { LACKS } from '../access/phrases';
import { changeTo } from '../fixes/proposals';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

export const bindingRoleMissing = rule('binding-role-missing', 'install', function* (trial) {
  for (const binding of [...trial.all('RoleBinding'), ...trial.all('ClusterRoleBinding')]) {
    const missing = missingRoleOf(trial, binding);
    if (missing) yield reportOf(trial, binding, missing);
  }
});

function reportOf(trial: Trial, binding: AnyRoleBinding, { ref, lack, meant }: MissingRole): Report {
  const [first, second] = meant;
  const field = first?.name === ref.name && first.kind !== ref.kind ? 'kind' : 'name';
  const at = trial.at(binding, 'roleRef', field);
  const isNameable = first && (first.kind === 'ClusterRole' || first.namespace === binding.metadata.namespace);
  const lingers = lack === 'left-files' && !trial.input.delivery.prune;
  const consequence = lingers ? 'The binding works only while the old role lingers' : 'The binding grants nothing';
  const hint = isNameable ? ` Did you mean ${list(meant.map(named), 'or', 3)}?` : first && whyNot(binding, first);
  return {
    at,
    effect: 'harms',
    message: `${consequence}: ${named(ref)} ${LACKS[lack]}.${hint ?? ''}`,
    related: meant.map((role) => {
      const origin = trial.find(role)?.at;
      const differing = role.namespace === ref.namespace ? 'name' : 'namespace';
      return { at: origin && within(origin, 'metadata', differing), message: named(role) };
    }),
    proposals: isNameable && !second ? changeTo(first[field], at) : [],
  };
}

function whyNot({ kind, metadata }: AnyRoleBinding, role: ObjectRef): string {
  const there = ` There is a Role of that name in namespace ${code(role.namespace ?? '')}`;
  return kind === 'RoleBinding'
    ? `${there}, but a RoleBinding finds only those of its own, ${code(metadata.namespace ?? '')}.`
    : `${there}, but only a RoleBinding can grant a Role.`;
}
