// What the NetworkPolicies of one end of a connection make of it.

import { ensure, groupBy, memoize, named } from '../base';
import { isKind, type NetworkPolicy } from '../kube';
import { foreignPolicyOn } from './foreign';
import { admitsPeer, type Direction, type End, isolates, isPods, opensPort, type PolicyRule, rulesOf } from './rules';
import { asksForLaterLabel, selectsPods } from './selectors';
import { all, type Answer, namespaceOf, type Pods, type Port, type World } from './world';

export interface PolicyGate {
  readonly direction: Direction;
  /** The end whose policies these are. */
  readonly pods: Pods;
  readonly answer: Answer;
  /** Those that isolate the pods in this direction. With none, all is let through. */
  readonly policies: readonly NetworkPolicy[];
  /** The rule that lets it through, or that may. */
  readonly rule?: PolicyRule;
  /** Why the answer is unknown, as a clause. */
  readonly doubt?: string;
}

/** Both gates of a connection. An address outside the cluster has none. */
export interface Passage {
  readonly answer: Answer;
  readonly gates: readonly PolicyGate[];
}

export function passageOf(world: World, from: End, to: End, port: Port): Passage {
  // A pod cannot be cut off from itself.
  if (isPods(from) && isPods(to) && from.object === to.object && from.object.kind === 'Pod')
    return { answer: 'yes', gates: [] };
  const gateAt = (end: End, direction: Direction, other: End): PolicyGate[] => {
    if (!isPods(end)) return [];
    const gate = gateOf(world, end, direction, (rule) =>
      opensPort(rule, port, to) ? admitsPeer(world, rule, other) : 'no',
    );
    const isByNode = gate.policies.length > 0 && isPods(other) && other.spec.hostNetwork;
    const isOpenToAll = gate.answer === 'yes' && gate.rule?.peers.length === 0;
    return [isByNode && !isOpenToAll ? { ...gate, answer: 'unknown', doubt: onNodeNetwork(other) } : gate];
  };
  const gates = [...gateAt(from, 'egress', to), ...gateAt(to, 'ingress', from)];
  return { answer: all(gates.map(({ answer }) => answer)), gates };
}

/** For a caller whose pods are unknown, such as an ingress controller or the API server. */
export function gateForAnyone(world: World, to: Pods, port: Port): PolicyGate {
  return gateOf(world, to, 'ingress', (rule) =>
    !opensPort(rule, port, to) ? 'no' : rule.peers.length > 0 ? 'unknown' : 'yes',
  );
}

const onNodeNetwork = ({ object }: Pods): string =>
  `${named(object)} is on its node's network, which network plugins treat in different ways`;

export function gateOf(
  world: World,
  pods: Pods,
  direction: Direction,
  allows: (rule: PolicyRule) => Answer,
): PolicyGate {
  const { sure, possible } = policiesOn(world, pods);
  const policies = sure.filter((policy) => isolates(policy, direction));
  const gate = { direction, pods, policies };
  const unknown = (doubt: string, rule?: PolicyRule): PolicyGate => ({ ...gate, answer: 'unknown', doubt, rule });
  const rulesIn = (some: readonly NetworkPolicy[]): PolicyRule[] =>
    some.flatMap((policy) => rulesOf(policy, direction));
  const judged = rulesIn(policies).map((rule) => ({ rule, answer: allows(rule) }));
  const allowing = judged.find(({ answer }) => answer === 'yes');
  if (allowing) return { ...gate, answer: 'yes', rule: allowing.rule };
  if (policies.length === 0) {
    const partial = possible.find((policy) => isolates(policy, direction));
    return partial
      ? unknown(`${named(partial)} selects by a label that the pods get only when they run`)
      : { ...gate, answer: 'yes' };
  }
  if (pods.spec.hostNetwork) return unknown(onNodeNetwork(pods));
  const unsure = judged.find(({ answer }) => answer === 'unknown')?.rule;
  if (unsure) return unknown(doubtOf(unsure), unsure);
  const presumed = world
    .presumed('NetworkPolicy', namespaceOf(pods))
    .filter((policy) => isKind(policy, 'NetworkPolicy'))
    .filter(({ spec }) => selectsPods(spec.podSelector ?? {}, pods) !== 'no');
  const other = rulesIn([...possible, ...presumed]).find((rule) => allows(rule) !== 'no');
  if (other) return unknown(`${named(other.policy)} allows it, and may apply`, other);
  const foreign = foreignPolicyOn(world, pods);
  return foreign ? unknown(`${named(foreign)}, which Drydock cannot read, may allow it`) : { ...gate, answer: 'no' };
}

function doubtOf({ policy, peers }: PolicyRule): string {
  if (peers.some(({ ipBlock }) => ipBlock))
    return `an \`ipBlock\` of ${named(policy)} may hold the address, which is up to the cluster and its network plugin`;
  return `${named(policy)} allows it only with labels that are not at hand`;
}

interface Selecting {
  readonly sure: readonly NetworkPolicy[];
  /** They select by a label that a template does not show. */
  readonly possible: readonly NetworkPolicy[];
}

const selectingIn = memoize<World, Map<Pods, Selecting>>(() => new Map());

/** The policies that select the pods, found by their labels. */
export function policiesOn(world: World, pods: Pods): Selecting {
  return ensure(selectingIn(world), pods, () => {
    const index = byLabel(world.list('NetworkPolicy', namespaceOf(pods)));
    const keys = index.size === 0 ? [] : ['', ...Object.entries(pods.labels).map(([key, value]) => `${key}=${value}`)];
    const candidates = keys.flatMap((key) => index.get(key) ?? []);
    const byAnswer = groupBy(candidates, ({ spec }) => selectsPods(spec.podSelector ?? {}, pods));
    return { sure: byAnswer.get('yes') ?? [], possible: byAnswer.get('unknown') ?? [] };
  });
}

/** Each policy under the label that the fewest others ask for, or under `''`. */
const byLabel = memoize((policies: readonly NetworkPolicy[]) => {
  const keysOf = ({ spec }: NetworkPolicy): string[] =>
    Object.entries(spec.podSelector?.matchLabels ?? {}).flatMap(([key, value]) =>
      asksForLaterLabel(key) ? [] : `${key}=${value}`,
    );
  const uses = groupBy(policies.flatMap(keysOf), String);
  const usesOf = (key: string): number => uses.get(key)?.length ?? 0;
  return groupBy(policies, (policy) => keysOf(policy).sort((a, b) => usesOf(a) - usesOf(b))[0] ?? '');
});
