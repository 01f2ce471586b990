import { code, groupsOf, list } from '../../base';
import {
  actionsOf,
  type AnyRole,
  asJson,
  isBuiltInGroup,
  isKind,
  type ManifestEdit,
  type Origin,
  type PolicyRule,
  ruleAllows,
  within,
} from '../../kube';
import { type DeadResource, deadResourcesOf, type GroupResource } from '../access/dead-resources';
import { deadVerbsOf } from '../access/dead-verbs';
import { builtInResourcesOf } from '../access/resource-names';
import type { Fix } from '../finding';
import { changeTo } from '../fixes/proposals';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

interface PlacedRule {
  readonly role: AnyRole;
  readonly policy: PolicyRule;
  readonly at: Origin;
}

export const ruleGrantsNothing = rule('rule-grants-nothing', 'install', function* (trial) {
  for (const role of [...trial.all('Role'), ...trial.all('ClusterRole')]) {
    if (isKind(role, 'ClusterRole') && role.aggregationRule) continue;
    for (const [i, policy] of (role.rules ?? []).entries()) {
      const at = trial.at(role, 'rules', i);
      if (at)
        for (const check of [resourceReports, verbReports, nameReports, scopeReports])
          yield* check({ role, policy, at }, trial);
    }
  }
});

/** A dead entry does no harm beside one that grants what it means, as `extensions` often stands beside `apps`. */
function isGranted({ rules = [] }: AnyRole, meant: PolicyRule, test: 'some' | 'every'): boolean {
  return actionsOf(meant)[test]((action) => rules.some((each) => ruleAllows(each, action)));
}

const NAMES_SHOWN = 4;
const VERSION = /(?:^|\/)v\d/;

const areListed = (resources: readonly string[]): string =>
  `${list(resources.map(code), 'and', NAMES_SHOWN)} ${resources.length > 1 ? 'are' : 'is'}`;
const groupName = (group: string): string => (group === '' ? 'the core group, `""`' : `the group ${code(group)}`);

function* resourceReports(placed: PlacedRule, trial: Trial): Iterable<Report> {
  const { role, policy, at } = placed;
  const { apiGroups = [], resources = [] } = policy;
  const isLegacy = apiGroups.includes('extensions');
  const isMet = ({ group, resource }: GroupResource): boolean =>
    isGranted(role, { ...policy, apiGroups: [group], resources: [resource] }, isLegacy ? 'some' : 'every');
  const found = deadResourcesOf(trial, policy);
  const dead = found.filter(({ meant }) => !meant.some(isMet));
  // A rule for `extensions` that has a successor is kept for old clusters, with what is no longer needed.
  if (isLegacy && dead.length < found.length) return;
  const isListed = ({ meant }: DeadResource): boolean => apiGroups.includes('*') || apiGroups.includes(meant[0].group);
  for (const { index, written, meant } of dead.filter(isListed)) {
    const [entry, { resource }] = [within(at, 'resources', index), meant[0]];
    const message = `The rule grants nothing on ${code(written)}: a request names that resource ${code(resource)}.`;
    // Published charts carry such a misspelling for years, where the program does not need the resource.
    const isStray = written === written.toLowerCase() && found.length < resources.length;
    yield { at: entry, effect: isStray ? 'surprises' : 'harms', message, proposals: changeTo(resource, entry) };
  }
  const unlisted = dead.filter((each) => !isListed(each));
  for (const entries of groupsOf(unlisted, ({ meant }) => meant[0].group)) yield groupReport(placed, entries);
}

/** For the resources of one group, which the rule does not list. */
function groupReport(placed: PlacedRule, entries: readonly [DeadResource, ...DeadResource[]]): Report {
  const { apiGroups = [], resources = [] } = placed.policy;
  const [{ index, meant }] = entries;
  const isGroupWrong = entries.length === resources.length && apiGroups.length === 1;
  const written = entries.map((each) => code(each.written));
  const groups = meant.map(({ group }) => groupName(group));
  const targets = entries.map((each) => each.meant[0].resource);
  const cause = apiGroups.some((group) => VERSION.test(group))
    ? '`apiGroups` takes no version. Write'
    : `${areListed(targets)} in`;
  return {
    at: isGroupWrong ? within(placed.at, 'apiGroups', 0) : within(placed.at, 'resources', index),
    effect: 'harms',
    message: `The rule grants nothing on ${list(written, 'or', NAMES_SHOWN)}: ${cause} ${list(groups, 'or', NAMES_SHOWN)}.`,
    proposals: meant.length === 1 ? [regroup(placed, entries, meant[0].group)] : [],
  };
}

/** A rule grants each resource in each group, so those that go get a rule of their own unless none stays. */
function regroup({ role, policy, at }: PlacedRule, entries: readonly DeadResource[], group: string): Fix {
  const resources = entries.map(({ meant }) => meant[0].resource);
  if (entries.length === policy.resources?.length) {
    const respelt = entries.flatMap(({ index, written, meant: [{ resource }] }): ManifestEdit[] =>
      written === resource ? [] : [{ action: 'set', at: within(at, 'resources', index), value: resource }],
    );
    const edits: ManifestEdit[] = [{ action: 'set', at: within(at, 'apiGroups', 0), value: group }, ...respelt];
    return { title: `Change to ${group || '""'}`, edits };
  }
  const removals = entries.map(({ index }): ManifestEdit => ({ action: 'remove', at: within(at, 'resources', index) }));
  const end = { ...at, path: at.path.with(-1, role.rules?.length ?? 0) };
  const value = asJson({ ...policy, apiGroups: [group], resources });
  const title = `Move ${list(resources)} to a rule for ${group || 'the core group'}`;
  return { title, edits: [...removals.reverse(), { action: 'set', at: end, value }] };
}

function* verbReports({ role, policy, at }: PlacedRule): Iterable<Report> {
  for (const { index, written, meant } of deadVerbsOf(policy)) {
    if (isGranted(role, { ...policy, verbs: [meant] }, 'every')) continue;
    const entry = within(at, 'verbs', index);
    const message = `The verb ${code(written)} grants nothing: no request has it. Did you mean ${code(meant)}?`;
    yield { at: entry, effect: 'harms', message, proposals: changeTo(meant, entry) };
  }
}

/** Only a signer's name may end in `*`. */
function* nameReports({ role, policy, at }: PlacedRule): Iterable<Report> {
  const { apiGroups = [], resources = [], resourceNames = [] } = policy;
  const index = resourceNames.findIndex((name) => name.includes('*'));
  const name = resourceNames[index];
  if (name === undefined || resources.includes('signers') || !apiGroups.every(isBuiltInGroup)) return;
  if (isGranted(role, { ...policy, resourceNames: [] }, 'every')) return;
  const edits: ManifestEdit[] = [{ action: 'remove', at: within(at, 'resourceNames') }];
  yield {
    at: within(at, 'resourceNames', index),
    effect: 'harms',
    message: `The name ${code(name)} grants nothing: \`resourceNames\` has no wildcards. Without that field, a rule holds for all names.`,
    proposals: name === '*' ? [{ title: 'Remove resourceNames', edits }] : [],
  };
}

/** A request for a Namespace counts as made in it, as does one to bind a ClusterRole there. Anyone may review themselves. */
const WITHIN_REACH = /^(?:namespaces$|clusterroles$|selfsubject)/;

/** Projects that install in either way often give a Role the rules of their ClusterRole, so only a void Role is harm. */
function* scopeReports({ role, policy, at }: PlacedRule, { cluster }: Trial): Iterable<Report> {
  const isOutOfReach = ({ apiGroups = [], resources = [] }: PolicyRule): boolean =>
    resources.every((written) => {
      const [base = ''] = written.split('/');
      const known = WITHIN_REACH.test(base) ? [] : (builtInResourcesOf(cluster.release).get(base) ?? []);
      return known.some((each) => each.isClusterScoped && each.plural === base && apiGroups.includes(each.group));
    });
  if (role.kind !== 'Role' || !isOutOfReach(policy)) return;
  yield {
    at: within(at, 'resources', 0),
    effect: role.rules?.every(isOutOfReach) ? 'harms' : 'surprises',
    message: `The rule grants nothing: ${areListed(policy.resources ?? [])} in no namespace. It takes a ClusterRole with a ClusterRoleBinding.`,
  };
}
