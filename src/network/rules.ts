// One rule of a NetworkPolicy, as k8s.io/api/networking/v1/types.go defines it.

import { type FieldPath, memoize } from '../base';
import {
  declaredPortsOf,
  type IpAddress,
  type IpRange,
  type networking,
  type NetworkPolicy,
  parseIpRange,
  rangeHolds,
} from '../kube';
import { selectsNamespace, selectsPods } from './selectors';
import { all, type Answer, any, namespaceOf, type Pods, type Port, type World } from './world';

export type Direction = 'ingress' | 'egress';
export type Peer = networking.INetworkPolicyPeer;

/** One end of a connection. An address is one outside the cluster. */
export type End = Pods | IpAddress;

export const isPods = (end: End): end is Pods => 'object' in end;

export interface PolicyRule {
  readonly policy: NetworkPolicy;
  readonly path: FieldPath;
  /** With none, the rule admits any peer. */
  readonly peers: readonly Peer[];
  readonly peersPath: FieldPath;
  readonly ports: readonly networking.INetworkPolicyPort[];
}

const rulesByDirection = memoize((policy: NetworkPolicy): Record<Direction, PolicyRule[]> => {
  const ruleOf = (path: FieldPath, key: string, peers: Peer[] = [], ports: PolicyRule['ports'] = []): PolicyRule => ({
    policy,
    path,
    peers,
    ports,
    peersPath: [...path, key],
  });
  const { ingress = [], egress = [] } = policy.spec;
  return {
    ingress: ingress.map(({ from, ports }, i) => ruleOf(['spec', 'ingress', i], 'from', from, ports)),
    egress: egress.map(({ to, ports }, i) => ruleOf(['spec', 'egress', i], 'to', to, ports)),
  };
});

/** Rules count only in a direction that `policyTypes` lists. */
export function isolates({ spec }: NetworkPolicy, direction: Direction): boolean {
  return spec.policyTypes?.includes(direction === 'ingress' ? 'Ingress' : 'Egress') ?? direction === 'ingress';
}

export function rulesOf(policy: NetworkPolicy, direction: Direction): readonly PolicyRule[] {
  return isolates(policy, direction) ? rulesByDirection(policy)[direction] : [];
}

/** A port's name is one that the destination declares. */
export function opensPort({ ports }: PolicyRule, { number, protocol }: Port, to: End): boolean {
  const isNamed = (name: string): boolean =>
    isPods(to) &&
    declaredPortsOf(to.spec).some(
      (each) => each.name === name && each.containerPort === number && (each.protocol ?? 'TCP') === protocol,
    );
  return (
    ports.length === 0 ||
    ports.some(({ port, endPort, protocol: opened = 'TCP' }) => {
      if (opened !== protocol) return false;
      if (port === undefined) return true;
      return typeof port === 'string' ? isNamed(port) : port <= number && number <= (endPort ?? port);
    })
  );
}

export function admitsPeer(world: World, { policy, peers }: PolicyRule, end: End): Answer {
  return peers.length === 0 ? 'yes' : any(peers.map((peer) => isPeer(world, policy, peer, end)));
}

function isPeer(world: World, policy: NetworkPolicy, peer: Peer, end: End): Answer {
  const { ipBlock, podSelector = {}, namespaceSelector } = peer;
  if (!isPods(end)) return ipBlock && blockHolds(ipBlock, { ...end, prefixLength: Infinity }) ? 'yes' : 'no';
  // Calico matches a pod by its address, and Cilium never does.
  if (ipBlock) return mayHoldPods(ipBlock) ? 'unknown' : 'no';
  const namespace = namespaceOf(end);
  if (!namespaceSelector) return namespace === policy.metadata.namespace ? selectsPods(podSelector, end) : 'no';
  return all([selectsPods(podSelector, end), selectsNamespace(world, namespaceSelector, namespace)]);
}

const rangesOf = (cidrs: readonly string[]): IpRange[] => cidrs.flatMap((cidr) => parseIpRange(cidr) ?? []);
const covers = (outer: IpRange, inner: IpRange): boolean =>
  outer.prefixLength <= inner.prefixLength && rangeHolds(outer, inner);

function blockHolds({ cidr, except = [] }: networking.IIPBlock, range: IpRange): boolean {
  const isCovered = (cidrs: readonly string[]): boolean => rangesOf(cidrs).some((each) => covers(each, range));
  return isCovered([cidr]) && !isCovered(except);
}

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'];
/** No pod keeps its address, so a block this small is meant for something else. */
const SMALL_BLOCK_BITS = { IPv4: 28, IPv6: 124 };

/** Pods have private addresses. A block that leaves private ranges out is taken to be meant for the internet. */
export const mayHoldPods: (block: networking.IIPBlock) => boolean = memoize(
  ({ cidr, except = [] }: networking.IIPBlock) => {
    const range = parseIpRange(cidr);
    if (!range || range.prefixLength > SMALL_BLOCK_BITS[range.family]) return false;
    const privates = rangesOf(PRIVATE_RANGES);
    const overlapsPrivate = (other: IpRange): boolean =>
      privates.some((each) => covers(each, other) || covers(other, each));
    const isForInternet = range.prefixLength === 0 && rangesOf(except).some(overlapsPrivate);
    return overlapsPrivate(range) && !isForInternet;
  },
);
