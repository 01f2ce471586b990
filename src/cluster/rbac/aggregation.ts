import { firstOfEach } from '../../base';
import { type AnyRole, byName, type ClusterRole, isKind, matches, type PolicyRule } from '../../kube';

/** A rule, and the role in which it is written. */
export interface SourcedRule {
  readonly rule: PolicyRule;
  readonly source: AnyRole;
}

const identityOf = ({ rule: { verbs, apiGroups, resources, resourceNames, nonResourceURLs } }: SourcedRule): string =>
  JSON.stringify([verbs, apiGroups, resources, resourceNames, nonResourceURLs]);

const ownRulesOf = (source: AnyRole): SourcedRule[] => (source.rules ?? []).map((rule) => ({ rule, source }));

/** The rules that a role has once aggregation is at rest. Its own give way to any that it gathers. */
export function effectiveRulesOf(role: AnyRole, clusterRoles: () => readonly ClusterRole[]): SourcedRule[] {
  const gathered = isKind(role, 'ClusterRole') && role.aggregationRule ? gatheredRulesOf(role, clusterRoles()) : [];
  return gathered.length > 0 ? gathered : ownRulesOf(role);
}

/** Models syncClusterRole() in pkg/controller/clusterroleaggregation/clusterroleaggregation_controller.go. */
export function gatheredRulesOf(role: ClusterRole, clusterRoles: readonly ClusterRole[]): SourcedRule[] {
  const candidates = clusterRoles.toSorted(byName);
  const seen = new Set<string>();
  const gathered: SourcedRule[][] = [];
  for (let part: ClusterRole | undefined, pending = [role]; (part = pending.pop());) {
    if (seen.has(part.metadata.name)) continue;
    seen.add(part.metadata.name);
    if (!part.aggregationRule) gathered.push(ownRulesOf(part));
    for (const selector of part.aggregationRule?.clusterRoleSelectors?.toReversed() ?? [])
      pending.push(...candidates.filter(({ metadata }) => matches(selector, metadata.labels)).reverse());
  }
  return firstOfEach(gathered.flat(), identityOf);
}
