import { type FieldPath, groupsOf, mapDefined, memoize, named } from '../../base';
import { NAMESPACE_NAME_LABEL, type NetworkPolicy } from '../../kube';
import {
  dnsGateOf,
  isLocalName,
  opensDnsPort,
  type Pods,
  type PolicyRule,
  rulesOf,
  usesClusterDns,
} from '../../network';
import type { Call } from '../connections/calls';
import { pathOfRules } from '../connections/causes';
import { callsFrom, connectionsFrom, isToItself } from '../connections/connections';
import { addressOf, placeOfCall } from '../connections/places';
import { type Scene, sceneOf } from '../connections/worlds';
import type { Fix } from '../finding';
import { setting } from '../fixes/proposals';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { rule } from './rule';

interface CutOff {
  readonly pods: Pods;
  readonly policy: NetworkPolicy;
  /** A rule that is meant for DNS, and does not reach it. */
  readonly attempt: PolicyRule | undefined;
  /** One of the names that the pods must look up. */
  readonly call: Call | undefined;
}

export const policyBlocksDns = rule('policy-blocks-dns', 'install', function* (trial) {
  for (const group of groupsOf(cutOffFromDnsIn(trial).values(), ({ policy }) => policy)) {
    const [{ policy, attempt }] = group;
    const call = group.find((each) => each.call)?.call;
    // Another set's policy is told of by that set.
    if (!trial.outcomeOf(policy) && (trial.at(policy) || !call || !trial.outcomeOf(call.setting.holder))) continue;
    const atPolicy = trial.at(policy, ...pathOf(policy, attempt));
    const who = `The pods of ${names(group.map(({ pods }) => pods.object))}`;
    yield {
      at: atPolicy ?? (call && placeOfCall(trial, call)),
      effect: 'harms',
      message: `${who} cannot look up ${call ? `${addressOf({ ...call, port: undefined })} or any other name` : 'any name'}: ${reasonOf(policy, attempt)}`,
      related: call &&
        atPolicy && [{ at: placeOfCall(trial, call), message: `${named(call.from.object)} needs it here` }],
      proposals: attempt ? [] : allowDns(trial, policy),
    };
  }
});

/** In the set's namespaces, since a policy holds only for the pods of its own. */
export const cutOffFromDnsIn: (trial: Trial) => ReadonlyMap<Pods, CutOff> = memoize((trial) => {
  const near = trial.store.count('NetworkPolicy') === 0 ? [] : trial.sources.near.filter(usesClusterDns);
  return new Map(mapDefined(near, (pods) => cutOffOf(trial, pods)).map((cutOff) => [cutOff.pods, cutOff]));
});

/** Pods that dial nothing need no DNS, so it takes a host name, or a rule that leads to other pods. */
function cutOffOf(trial: Trial, pods: Pods): CutOff | undefined {
  const scene = sceneOf(trial);
  const { answer, policies } = dnsGateOf(scene, pods);
  if (answer !== 'no') return undefined;
  const rules = policies.flatMap((policy) => rulesOf(policy, 'egress'));
  const attempt = rules.find(
    (each) => each.ports.length > 0 && (opensDnsPort(each, 'TCP') || opensDnsPort(each, 'UDP')),
  );
  const call = lookUpBy(scene, pods);
  const toPods = rules.find(({ peers }) =>
    peers.some(({ podSelector, namespaceSelector }) => podSelector ?? namespaceSelector),
  );
  const policy =
    (attempt ?? toPods ?? rules[0])?.policy ?? policies.find((each) => trial.outcomeOf(each)) ?? policies[0];
  return policy && (call ?? attempt ?? toPods) ? { pods, policy, attempt, call } : undefined;
}

function lookUpBy(scene: Scene, pods: Pods): Call | undefined {
  const inCluster = connectionsFrom(scene, pods).find((each) => !isToItself(each) && !each.call.setting.isInBulk);
  const isOwn = (call: Call): boolean =>
    connectionsFrom(scene, pods).some((each) => each.call === call && isToItself(each));
  const isNeeded = (call: Call): boolean =>
    call.isCertain &&
    !isLocalName(pods, call.host) &&
    !isOwn(call) &&
    (!call.setting.isInBulk || connectionsFrom(scene, pods).some((each) => each.call === call));
  return inCluster?.call ?? callsFrom(scene, pods).find(isNeeded);
}

function pathOf(policy: NetworkPolicy, attempt: PolicyRule | undefined): FieldPath {
  if (!attempt) return pathOfRules(policy, 'egress');
  return opensDnsPort(attempt, 'UDP') ? attempt.peersPath : [...attempt.path, 'ports'];
}

function reasonOf(policy: NetworkPolicy, attempt: PolicyRule | undefined): string {
  if (!attempt) return `${named(policy)} limits their egress, and no policy lets DNS out.`;
  return opensDnsPort(attempt, 'UDP')
    ? `${named(policy)} opens port 53 only to pods that are not the cluster's DNS, which is \`k8s-app: kube-dns\` in namespace \`kube-system\`.`
    : `${named(policy)} opens port 53 for TCP only, and look-ups use UDP.`;
}

function allowDns(trial: Trial, policy: NetworkPolicy): Fix[] {
  const dns = {
    to: [{ namespaceSelector: { matchLabels: { [NAMESPACE_NAME_LABEL]: 'kube-system' } } }],
    ports: ['UDP', 'TCP'].map((protocol) => ({ port: 53, protocol })),
  };
  const count = policy.spec.egress?.length ?? 0;
  return count === 0
    ? setting('Allow DNS', trial.at(policy, 'spec', 'egress'), [dns])
    : setting('Allow DNS', trial.at(policy, 'spec', 'egress', count), dns);
}
