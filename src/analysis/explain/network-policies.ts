import { code, count, firstOfEach, list, named } from '../../base';
import { formatSelector, isEmptySelector, isKind, type KubeObject, type NetworkPolicy } from '../../kube';
import {
  type Direction,
  dnsGateOf,
  isolates,
  type Peer,
  type Pods,
  policiesOn,
  type PolicyRule,
  rulesOf,
  usesClusterDns,
} from '../../network';
import {
  connectionKey,
  connectionsFrom,
  connectionsTo,
  isBlocked,
  type MeantConnection,
} from '../connections/connections';
import { podsOfPeer } from '../connections/peers';
import { targetOf } from '../connections/places';
import { BACKENDS_MAX, type Scene, sceneOf } from '../connections/worlds';
import { callerOf, destinationOf } from '../inbound/blocks';
import { arrivalsAt, isBlockedByPolicy } from '../inbound/ways';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { bullets, type FieldHover, paragraphs } from './text';

const DIRECTIONS = ['ingress', 'egress'] as const;
const WORDS = { ingress: { way: 'in', peer: 'from' }, egress: { way: 'out', peer: 'to' } };

/** Who gets in and out, and who is cut off. */
export function* policyHovers(trial: Trial, policy: KubeObject): Iterable<FieldHover> {
  if (!isKind(policy, 'NetworkPolicy')) return;
  const scene = sceneOf(trial);
  const guarded = guardedBy(scene, policy);
  const parts = DIRECTIONS.map((direction) => describe(scene, policy, guarded, direction));
  const heading = `**${named(policy)}** applies to ${guarded.length > 0 ? `the pods of ${names(guarded.map(({ object }) => object))}` : 'no pod that is known'}.`;
  for (const path of [['kind'], ['metadata', 'name'], ['spec', 'policyTypes']])
    yield { path, markdown: paragraphs(heading, ...parts) };
  for (const [i, direction] of DIRECTIONS.entries()) yield { path: ['spec', direction], markdown: parts[i] ?? '' };
}

export function policySummaryOf(trial: Trial, policy: NetworkPolicy): string {
  const scene = sceneOf(trial);
  const guarded = guardedBy(scene, policy);
  const blocked = DIRECTIONS.flatMap((direction) => blockedBy(scene, policy, guarded, direction)).length;
  const applies =
    guarded.length === 0
      ? 'applies to no known pod'
      : `applies to ${guarded.length < BACKENDS_MAX ? count(guarded.length, 'workload') : 'many workloads'}`;
  return blocked > 0 ? `${applies} · blocks ${count(blocked, 'connection')}` : applies;
}

const guardedBy = (scene: Scene, { metadata, spec }: NetworkPolicy): readonly Pods[] =>
  scene.podsMatching(metadata.namespace ?? '', spec.podSelector ?? {});

/** Each as `caller → callee`. */
function blockedBy(scene: Scene, policy: NetworkPolicy, guarded: readonly Pods[], direction: Direction): string[] {
  const meant = guarded.flatMap((pods) =>
    direction === 'ingress' ? connectionsTo(scene, pods) : connectionsFrom(scene, pods),
  );
  const isAtGate = ({ legs }: Pick<MeantConnection, 'legs'>): boolean =>
    legs.some(({ gates }) =>
      gates.some((gate) => gate.direction === direction && gate.answer === 'no' && gate.policies.includes(policy)),
    );
  const arrivals = guarded.flatMap((pods) => arrivalsAt(scene, pods)).filter(isBlockedByPolicy);
  return [
    ...firstOfEach(meant.filter(isBlocked).filter(isAtGate), connectionKey).map(
      (each) => `${named(each.call.from.object)} → ${targetOf(each)}`,
    ),
    ...new Set(
      arrivals.flatMap((each) => (isAtGate(each.backend) ? `${callerOf(each)} → ${destinationOf(each)}` : [])),
    ),
  ];
}

function describe(scene: Scene, policy: NetworkPolicy, guarded: readonly Pods[], direction: Direction): string {
  const { way } = WORDS[direction];
  if (!isolates(policy, direction))
    return `It does not limit what goes ${way}${policy.spec[direction]?.length ? `: \`policyTypes\` leaves ${code(direction)} out` : ''}.`;
  const rules = rulesOf(policy, direction);
  const others = [...new Set(guarded.flatMap((pods) => policiesOn(scene, pods).sure))].filter(
    (other) => other !== policy && rulesOf(other, direction).length > 0,
  );
  const withoutDns =
    direction === 'egress'
      ? guarded.filter((pods) => usesClusterDns(pods) && dnsGateOf(scene, pods).answer === 'no')
      : [];
  const cutOff = [
    ...blockedBy(scene, policy, guarded, direction),
    ...withoutDns.map(({ object }) => `${named(object)} → DNS`),
  ];
  return paragraphs(
    `**Lets ${rules.length > 0 ? way : `nothing ${way}`}**`,
    bullets(rules, (rule) => describeRule(scene, rule, direction)),
    others.length > 0 && `More is let ${way} by ${names(others)}.`,
    cutOff.length > 0 && `**Cut off**\n\n${bullets(cutOff, String)}`,
  );
}

function describeRule(scene: Scene, { policy, peers, ports }: PolicyRule, direction: Direction): string {
  const opened = ports.map(({ port, endPort, protocol = 'TCP' }) => {
    if (port === undefined) return `any ${protocol} port`;
    return `${typeof port === 'string' ? code(port) : port}${endPort === undefined ? '' : `–${endPort}`}${protocol === 'TCP' ? '' : `/${protocol}`}`;
  });
  const who =
    peers.length > 0
      ? list(
          peers.map((peer) => describePeer(scene, policy, peer)),
          'and',
          6,
        )
      : 'anywhere';
  return `${WORDS[direction].peer} ${who} · ${opened.length > 0 ? list(opened, 'and', 6) : 'any port'}`;
}

function describePeer(scene: Scene, policy: NetworkPolicy, peer: Peer): string {
  const { ipBlock, podSelector = {}, namespaceSelector } = peer;
  if (ipBlock)
    return `${code(ipBlock.cidr)}${ipBlock.except?.length ? ` but for ${list(ipBlock.except.map(code), 'and', 3)}` : ''}`;
  const found = isEmptySelector(podSelector) ? [] : podsOfPeer(scene, policy, peer);
  if (found.length > 0) return names(found.map(({ object }) => object));
  const scope = !namespaceSelector
    ? 'this namespace'
    : isEmptySelector(namespaceSelector)
      ? 'any namespace'
      : `namespaces with ${code(formatSelector(namespaceSelector))}`;
  return isEmptySelector(podSelector)
    ? `every pod in ${scope}`
    : `pods with ${code(formatSelector(podSelector))} in ${scope} (none is known)`;
}
