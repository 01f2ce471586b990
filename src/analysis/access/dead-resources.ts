// The resources of a role's rule that no request can match, where something shows what was meant.

import { memoize } from '../../base';
import { groupOf, hasPlaceholder, isBuiltInGroup, type PolicyRule, type Release } from '../../kube';
import { isTypoOf } from '../near-miss/typos';
import type { Trial } from '../trial';
import { builtInResourcesOf, type KnownResource, resourcesCalled } from './resource-names';

export interface DeadResource {
  readonly index: number;
  readonly written: string;
  /** More than one if several groups have such a resource. `resource` holds the subresource too. */
  readonly meant: readonly [GroupResource, ...GroupResource[]];
}

export interface GroupResource {
  readonly group: string;
  readonly resource: string;
}

const POD_SUBRESOURCES = 'attach binding ephemeralcontainers eviction exec log portforward proxy resize status';
const COMMON_SUBRESOURCES = 'approval finalize finalizers metrics proxy scale stats status token';

export function deadResourcesOf(trial: Trial, { apiGroups = [], resources = [] }: PolicyRule): DeadResource[] {
  if (apiGroups.some(hasPlaceholder)) return [];
  return resources.flatMap((written, index) => {
    const [first, ...rest] = hasPlaceholder(written) ? [] : meantByResource(trial, apiGroups, written);
    return first ? { index, written, meant: [first, ...rest] as const } : [];
  });
}

/** Empty if some group of the rule may serve it, or if nothing comes close. */
function meantByResource(trial: Trial, groups: readonly string[], written: string): GroupResource[] {
  const [base = '', subresource] = written.split('/');
  const served = builtInResourcesOf(trial.cluster.release)
    .get(base)
    ?.find(({ group, plural }) => plural === base && (groups.includes(group) || groups.includes('*')));
  const targets = (served ? [targetOf(served)] : meantByBase(trial, groups, base)).map(({ group, resource }) => ({
    group,
    resource: subresource === undefined ? resource : `${resource}/${respelt(resource, subresource)}`,
  }));
  return served && targets[0]?.resource === written ? [] : targets;
}

const targetOf = ({ group, plural }: KnownResource): GroupResource => ({ group, resource: plural });

function meantByBase(trial: Trial, groups: readonly string[], base: string): GroupResource[] {
  const { release } = trial.cluster;
  const corrected = groups.flatMap((group) => meantByGroup(release, group) ?? []);
  if (base === '*')
    return corrected.length < groups.length ? [] : corrected.map((group) => ({ group, resource: base }));
  const [name = '', ...qualifier] = base.toLowerCase().split('.');
  const called = name === '' ? [] : resourcesCalled(trial, name);
  const mayServe = (group: string): boolean => {
    const inGroup = called.filter((each) => group === '*' || each.group === group);
    if (name !== base || inGroup.length > 0) return inGroup.some(({ plural }) => plural === base);
    return group === '*' || (isCustomGroup(release, group) && !called.some((each) => isTypoOf(group, each.group)));
  };
  if (groups.some(mayServe)) return [];
  const listed = [...groups, ...corrected, ...(qualifier.length > 0 ? [qualifier.join('.')] : [])];
  const isListed = ({ group }: KnownResource): boolean =>
    listed.some((each) => each === group || isTypoOf(each, group));
  const builtIn = [...new Set([...builtInResourcesOf(release).values()].flat())];
  const likeliest = [
    called.filter(isListed),
    called.filter(({ group }) => isBuiltInGroup(group)).slice(0, 1),
    called.filter(({ plural }) => plural === name),
    builtIn.filter((each) => isListed(each) && isTypoOf(name, each.plural)),
  ].find(({ length }) => length > 0);
  return (
    likeliest?.map(targetOf) ?? corrected.flatMap((group) => (isBuiltInGroup(group) ? [] : { group, resource: base }))
  );
}

/** A definition's group must have a dot. */
function isCustomGroup(release: Release, group: string): boolean {
  return group.includes('.') && !isBuiltInGroup(group) && meantByGroup(release, group) === undefined;
}

const builtInGroupsOf = memoize((release: Release) => [
  ...new Set(release.kinds().map(({ apiVersion }) => groupOf(apiVersion))),
]);

/** For a group that is written with a version, cut short or misspelt. Undefined if it may be right. */
function meantByGroup(release: Release, written: string): string | undefined {
  if (isBuiltInGroup(written) || written === '*') return undefined;
  if (/^(?:core(?:\/.*)?|v1|api|""|'')$/.test(written)) return '';
  const group = written.replace(/\/.*/, '');
  const builtIn = builtInGroupsOf(release).find(
    (each) => each === group || each.startsWith(`${group}.`) || isTypoOf(group, each),
  );
  return builtIn ?? (group === written ? undefined : group);
}

function respelt(base: string, subresource: string): string {
  const known = (base === 'pods' ? POD_SUBRESOURCES : COMMON_SUBRESOURCES).split(' ');
  return known.includes(subresource) ? subresource : (known.find((each) => isTypoOf(subresource, each)) ?? subresource);
}
