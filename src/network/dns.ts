// Whether a pod can ask the cluster's DNS. Where that runs differs among clusters, so only a rule that fits none is a no.

import { editsBetween } from '../base';
import { type LabelSelector, NAMESPACE_NAME_LABEL, termsOf } from '../kube';
import { gateOf, type PolicyGate } from './gates';
import { mayHoldPods, type Peer, type PolicyRule } from './rules';
import { type Answer, any, type Pods, type World } from './world';

/** OpenShift's DNS pods listen on the second. */
const DNS_PORTS = [53, 5353];
const DNS_NAMESPACE = 'kube-system';
const DNS_LABEL = { key: 'k8s-app', value: 'kube-dns' };

export function dnsGateOf(world: World, pods: Pods): PolicyGate {
  return gateOf(world, pods, 'egress', (rule) => {
    if (!opensDnsPort(rule, 'UDP')) return 'no';
    const isNamed = rule.ports.length > 0;
    return rule.peers.length === 0 ? 'yes' : any(rule.peers.map((peer) => isDnsServer(peer, rule, isNamed)));
  });
}

export function opensDnsPort({ ports }: PolicyRule, protocol: string): boolean {
  const isDns = ({ port, endPort }: PolicyRule['ports'][number]): boolean =>
    typeof port === 'number'
      ? DNS_PORTS.some((each) => port <= each && each <= (endPort ?? port))
      : (port ?? 'dns').includes('dns');
  return ports.length === 0 || ports.some((each) => (each.protocol ?? 'TCP') === protocol && isDns(each));
}

/** `isNamed`: the rule names the port, so its author means DNS, and likely knows where that runs. */
function isDnsServer(
  { ipBlock, namespaceSelector, podSelector }: Peer,
  { policy }: PolicyRule,
  isNamed: boolean,
): Answer {
  if (ipBlock) return isNamed || mayHoldPods(ipBlock) || /^(?:169\.254|10)\./.test(ipBlock.cidr) ? 'unknown' : 'no';
  const home = { matchLabels: { [NAMESPACE_NAME_LABEL]: policy.metadata.namespace ?? '' } };
  const inNamespace = asks(namespaceSelector ?? home, NAMESPACE_NAME_LABEL, DNS_NAMESPACE);
  const ofPods = asks(podSelector ?? {}, DNS_LABEL.key, DNS_LABEL.value);
  if (inNamespace === 'yes' && ofPods === 'yes') return 'yes';
  if (inNamespace === 'no' || ofPods === 'no') return 'no';
  const valuesOf = (selector: LabelSelector = {}): string[] => termsOf(selector).flatMap(({ values = [] }) => values);
  const isElsewhere = (selector: LabelSelector | undefined, answer: Answer): boolean =>
    answer === 'unknown' &&
    termsOf(selector ?? {}).some(({ operator }) => operator === 'In') &&
    !valuesOf(selector).some((value) => /dns|kube-system/.test(value));
  if (!namespaceSelector && isElsewhere(home, inNamespace)) return 'no';
  return !isNamed && (isElsewhere(namespaceSelector, inNamespace) || isElsewhere(podSelector, ofPods))
    ? 'no'
    : 'unknown';
}

/** Yes if the selector asks for nothing but this label, and no if it misspells it. */
function asks(selector: LabelSelector, key: string, value: string): Answer {
  const terms = termsOf(selector);
  const allowed = terms.map((term) => (term.key === key && term.operator === 'In' ? (term.values ?? []) : []));
  if (allowed.every((values) => values.includes(value))) return 'yes';
  const isMisspelt = (values: readonly string[]): boolean =>
    !values.includes(value) && values.some((each) => editsBetween(each, value) === 1);
  return allowed.some(isMisspelt) ? 'no' : 'unknown';
}
