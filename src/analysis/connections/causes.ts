// Which field of which policy blocks a connection: that of the rule which comes closest to allowing it.

import { code, type FieldPath, list, named } from '../../base';
import { declaredPortsOf, type NetworkPolicy, type Service } from '../../kube';
import {
  admitsPeer,
  formatPort,
  type Leg,
  opensPort,
  type Pods,
  type PolicyGate,
  type PolicyRule,
  rulesOf,
} from '../../network';
import { type PeerMiss, peerMissOf } from './peers';
import type { Scene } from './worlds';

export interface Cause {
  readonly policy: NetworkPolicy;
  readonly path: FieldPath;
  /** A sentence. */
  readonly text: string;
  /** The one value at `path` that would mend it. */
  readonly meant?: string | number;
  /** The rule was surely written for this connection. */
  readonly isNearMiss: boolean;
}

/** `from` is undefined for a caller whose pods are unknown, and `service` for one that dials the pods themselves. */
export function causeOf(
  scene: Scene,
  from: Pods | undefined,
  service: Service | undefined,
  legs: readonly Leg[],
): Cause | undefined {
  const causes = legs.flatMap((leg) => causeOnLeg(scene, from, service, leg) ?? []);
  return causes.find(({ isNearMiss }) => isNearMiss) ?? causes[0];
}

function causeOnLeg(scene: Scene, from: Pods | undefined, service: Service | undefined, leg: Leg): Cause | undefined {
  const causes = leg.gates.flatMap((gate) =>
    gate.answer === 'no' ? (causeAt(scene, gate, from, service, leg) ?? []) : [],
  );
  return causes.find(({ isNearMiss }) => isNearMiss) ?? causes.at(-1);
}

function causeAt(
  scene: Scene,
  gate: PolicyGate,
  from: Pods | undefined,
  service: Service | undefined,
  leg: Leg,
): Cause | undefined {
  const { direction, policies } = gate;
  const other = direction === 'ingress' ? from : leg.to;
  const rules = policies.flatMap((policy) => rulesOf(policy, direction));
  const forPort = rules.filter((rule) => opensPort(rule, leg.port, leg.to));
  const forPeer = rules.filter((rule) => !other || admitsPeer(scene, rule, other) === 'yes');
  const ofPeer = (rule: PolicyRule, { path, text, meant }: PeerMiss): Cause => ({
    policy: rule.policy,
    path,
    text,
    meant,
    isNearMiss: true,
  });
  const causes = [
    ...forPort.flatMap((rule) =>
      rule.peers
        .flatMap((_, i) => (other && peerMissOf(scene, rule, i, other)) ?? [])
        .map((miss) => ofPeer(rule, miss)),
    ),
    ...forPeer.flatMap((rule) => wrongPortIn(rule, service, leg) ?? []),
  ];
  const way = direction === 'ingress' ? 'in' : 'out';
  const [closest] = forPort.filter(({ ports }) => ports.length > 0).concat(forPort);
  const policy = policies.findLast((each) => rulesOf(each, direction).length > 0) ?? policies[0];
  const lets = (each: NetworkPolicy): string =>
    `${named(each)} lets ${rulesOf(each, direction).length > 0 ? `no such traffic ${way}` : `nothing ${way}`}`;
  return (
    causes.find(({ isNearMiss }) => isNearMiss) ??
    (closest && {
      ...{ policy: closest.policy, path: closest.peersPath, isNearMiss: false },
      text: `${named(closest.policy)} opens port ${formatPort(leg.port)} only ${direction === 'ingress' ? 'to other callers' : 'at other destinations'}.`,
    }) ??
    causes[0] ??
    (policy && {
      policy,
      path: pathOfRules(policy, direction),
      text: `${lets(policy)}, and no other policy does.`,
      isNearMiss: false,
    })
  );
}

export function pathOfRules({ spec }: NetworkPolicy, direction: PolicyGate['direction']): FieldPath {
  return spec[direction]?.length ? ['spec', direction] : ['spec', 'policyTypes'];
}

/** The rule is for this peer, but for other ports. It is a near miss if one of them is of no use. */
function wrongPortIn(rule: PolicyRule, service: Service | undefined, { to, port }: Leg): Cause | undefined {
  const { policy, ports, peers } = rule;
  const at = (i: number, field: string): FieldPath => [...rule.path, 'ports', i, field];
  const wanted = formatPort(port);
  const declared = declaredPortsOf(to.spec);
  const isServed = (value: string | number | undefined): boolean =>
    declared.some(({ name, containerPort }) => value === name || value === containerPort) ||
    !!service?.spec.ports?.some(({ targetPort }) => targetPort === value);
  const ofProtocol = ports.findIndex((each) => each.port === port.number);
  if (ofProtocol >= 0) {
    const text = `${named(policy)} opens that port for ${ports[ofProtocol]?.protocol ?? 'TCP'} only.`;
    return { policy, path: at(ofProtocol, 'protocol'), text, meant: port.protocol, isNearMiss: true };
  }
  const ofService = ports.findIndex(
    ({ port: value }) =>
      !isServed(value) && service?.spec.ports?.some((each) => value === each.port || value === each.name),
  );
  if (ofService >= 0) {
    const text = `${named(policy)} opens the Service's port ${code(ports[ofService]?.port ?? '')}, but a policy sees the port of the pods, ${wanted}.`;
    return { policy, path: at(ofService, 'port'), text, meant: port.number, isNearMiss: true };
  }
  // An egress rule for every destination, such as the one for DNS, was not written for these pods.
  const isAimed =
    rule.path[1] === 'ingress' || peers.some(({ podSelector }) => Object.keys(podSelector ?? {}).length > 0);
  if (!isAimed) return undefined;
  const idle = ports.flatMap(({ port: value }, i) => (isServed(value) ? [] : i));
  const [only] =
    idle.length === 1 && declared.length > 0 && Object.keys(policy.spec.podSelector ?? {}).length > 0 ? idle : [];
  const opened = list(
    ports.map((each) => (typeof each.port === 'number' ? String(each.port) : code(each.port ?? each.protocol ?? ''))),
    'and',
    4,
  );
  const text = `${named(policy)} opens ${opened}, and not ${wanted}.`;
  return {
    policy,
    path: at(only ?? 0, 'port'),
    text,
    meant: only === undefined ? undefined : port.number,
    isNearMiss: only !== undefined,
  };
}
