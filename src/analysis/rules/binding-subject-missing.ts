import { code, list, named } from '../../base';
import {
  accountNamedBy,
  type AnyRoleBinding,
  asJson,
  type ManifestEdit,
  type Origin,
  type RbacSubject,
  roleRefOf,
  userOfAccount,
  within,
} from '../../kube';
import { accountPathOf, sourcesRunningAs } from '../access/accounts';
import { lackOf } from '../access/baseline';
import { type MissingSubject, missingSubjectsOf } from '../access/missing-subjects';
import { LACKS } from '../access/phrases';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

export const bindingSubjectMissing = rule('binding-subject-missing', 'install', function* (trial) {
  for (const binding of [...trial.all('RoleBinding'), ...trial.all('ClusterRoleBinding')])
    for (const missing of missingSubjectsOf(trial, binding)) yield reportOf(trial, binding, missing);
});

function reportOf(trial: Trial, binding: AnyRoleBinding, missing: MissingSubject): Report {
  const { index, subject, account, meant } = missing;
  const [first, second] = meant;
  const entry = trial.at(binding, 'subjects', index);
  const sources = second ? [] : sourcesRunningAs(trial, first);
  const role = named(roleRefOf(binding));
  const consequence =
    sources.length > 0
      ? `${names(sources.map(({ object }) => object))} ${sources.length > 1 ? 'do' : 'does'} not get ${role}`
      : `No one gets ${role} by this subject`;
  const isAway = !!account && meant.some(({ namespace }) => namespace !== account.namespace);
  const describe = (each: RbacSubject): string =>
    isAway ? `${named(each)} of namespace ${code(each.namespace ?? '')}` : named(each);
  const cause =
    account && account.name !== 'default'
      ? `${describe(account)} ${LACKS[lackOf(trial, account)]}`
      : `no pod runs as ${describe(account ?? subject)}`;
  // A role that is given to `default` goes to all the pods that name no account.
  const isFixable = entry && !second && (first.name !== 'default' || account?.name === 'default');
  const title = `Bind ${first.kind} ${isAway ? `${first.namespace ?? ''}/` : ''}${first.name}`;
  return {
    at: entry && within(entry, wrongFieldOf(missing)),
    effect: 'harms',
    message: `${consequence}: ${cause}. Did you mean ${list(meant.map(describe), 'or', 3)}?`,
    related: [
      ...meant.map((each) => {
        const origin = trial.find(each)?.at;
        return { at: origin && within(origin, 'metadata', isAway ? 'namespace' : 'name'), message: named(each) };
      }),
      ...sources.map((source) =>
        trial.party(source.object, ...(isAway ? ['metadata', 'namespace'] : accountPathOf(source))),
      ),
    ],
    proposals: isFixable ? [{ title, edits: editsOf(entry, missing) }] : [],
  };
}

function wrongFieldOf({ subject, account, meant: [meant] }: MissingSubject): keyof RbacSubject {
  if (!account && subject.kind !== meant.kind) return 'kind';
  return subject.kind === 'ServiceAccount' && subject.name === meant.name ? 'namespace' : 'name';
}

function editsOf(at: Origin, { subject, account, meant: [meant] }: MissingSubject): ManifestEdit[] {
  const set = (field: string, value: string): ManifestEdit => ({ action: 'set', at: within(at, field), value });
  const target = accountNamedBy(meant);
  if (!target) return [set('kind', meant.kind), set('name', meant.name)];
  if (!account) return [{ action: 'set', at, value: asJson(target) }];
  if (subject.kind === 'User') return [set('name', userOfAccount(target).name)];
  return (['name', 'namespace'] as const).flatMap((field) =>
    account[field] === target[field] ? [] : set(field, target[field]),
  );
}
