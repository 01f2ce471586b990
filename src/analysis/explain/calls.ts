import { code, count, firstOfEach, groupBy, groupsOf, list, memoize, named } from '../../base';
import { isKind, type KubeObject } from '../../kube';
import { backendsOf, dnsGateOf, formatPort, type Leg, type PolicyGate, usesClusterDns } from '../../network';
import type { Call } from '../connections/calls';
import {
  callsIn,
  connectionKey,
  connectionsFrom,
  connectionsIn,
  connectionsThrough,
  connectionsTo,
  isBlocked,
  isToItself,
  type MeantConnection,
} from '../connections/connections';
import { missingHostOf } from '../connections/missing-hosts';
import { addressOf, targetOf } from '../connections/places';
import { type Scene, sceneOf } from '../connections/worlds';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { bullets, type FieldHover, type LinkedField, objectHovers, paragraphs } from './text';
import { waysInto } from './ways';

const distinct = (connections: readonly MeantConnection[]): MeantConnection[] =>
  firstOfEach(
    connections.filter((each) => !isToItself(each)),
    (each) => `${connectionKey(each)} ${each.servicePort?.port ?? ''}`,
  );

function callsOf(trial: Trial, object: KubeObject): { made: MeantConnection[]; taken: MeantConnection[] } {
  const [scene, pods] = [sceneOf(trial), trial.sources.of(object)];
  if (isKind(object, 'Service')) return { made: [], taken: distinct(connectionsThrough(scene, object)) };
  return {
    made: distinct(pods ? connectionsFrom(scene, pods) : []),
    taken: distinct(pods ? connectionsTo(scene, pods) : []),
  };
}

/** Whom a workload calls, and who calls it. */
export function* callHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  const { made, taken } = callsOf(trial, object);
  const callers = [...taken.map((each) => named(each.call.from.object) + remarkOn(each)), ...waysInto(trial, object)];
  const markdown = paragraphs(
    made.length > 0 && `**Calls**\n\n${bullets(made, (each) => targetOf(each) + remarkOn(each))}`,
    callers.length > 0 && `**Is called by**\n\n${bullets(callers, String)}`,
  );
  yield* objectHovers(markdown);
}

/** Phrases for a workload's lens. */
export function callSummaryOf(trial: Trial, object: KubeObject): string[] {
  const { made, taken } = callsOf(trial, object);
  const phrase = (words: string, connections: readonly MeantConnection[]): string[] => {
    const blocked = connections.filter(isBlocked).length;
    return connections.length === 0 ? [] : [`${words}${blocked > 0 ? ` (${blocked} blocked)` : ''}`];
  };
  const callers = new Set(taken.map(({ call }) => call.from.object)).size;
  return [
    ...phrase(`calls ${count(new Set(made.map(({ service }) => service)).size, 'Service')}`, made),
    ...phrase(count(callers, 'caller'), taken),
  ];
}

function remarkOn({ answer, legs }: MeantConnection): string {
  if (answer === 'yes' || (answer === 'unknown' && legs.length === 0)) return '';
  if (legs.length === 0) return ' · **no such port**';
  const gates = legs.flatMap((leg) => leg.gates).filter((gate) => gate.answer === answer);
  return answer === 'no'
    ? ` · **blocked** by ${names(gates.flatMap(({ policies }) => policies))}`
    : ' · may be blocked';
}

const callsByHolder = memoize((scene: Scene) => groupBy(callsIn(scene), ({ setting }) => setting.holder));
const connectionsByCall = memoize((scene: Scene) => new Map(connectionsIn(scene).map((each) => [each.call, each])));

const HOSTS_SHOWN = 4;

/** For each field of the object that holds host names, its calls. */
function callsByField(scene: Scene, object: KubeObject): (readonly [Call, ...Call[]])[] {
  return groupsOf(callsByHolder(scene).get(object) ?? [], ({ setting }) => setting.path.join());
}

/** A host name's way to the pods, or where that ends. */
export function* hostHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  for (const calls of callsByField(sceneOf(trial), object)) {
    const ways = calls.slice(0, 4 * HOSTS_SHOWN).flatMap((call) => wayOf(trial, call) ?? []);
    if (ways.length > 0)
      yield { path: calls[0].setting.path, markdown: paragraphs(...[...new Set(ways)].slice(0, HOSTS_SHOWN)) };
  }
}

export function* hostLinks(trial: Trial, object: KubeObject): Iterable<LinkedField> {
  const scene = sceneOf(trial);
  for (const calls of callsByField(scene, object)) {
    const services = new Set(calls.flatMap((call) => connectionsByCall(scene).get(call)?.service ?? []));
    yield [calls[0].setting.path, [...services].map((service) => trial.at(service, 'metadata', 'name'))];
  }
}

function wayOf(trial: Trial, call: Call): string | undefined {
  const scene = sceneOf(trial);
  const connection = connectionsByCall(scene).get(call);
  const heading = `**${addressOf(call)}**${call.setting.holder === call.from.object ? '' : ` from ${named(call.from.object)}`}`;
  if (!connection) {
    const missing = missingHostOf(trial, call);
    if (missing) return `${heading} does not resolve. ${missing.text}`;
    const isInCluster = call.isCertain && (!call.host.includes('.') || call.host.includes('.svc'));
    return isInCluster ? `${heading} is no Service of this apply. Drydock assumes that the cluster has it.` : undefined;
  }
  const { service, legs, answer } = connection;
  const dns = usesClusterDns(call.from) ? dnsGateOf(scene, call.from) : undefined;
  const hasDns = dns !== undefined && dns.answer !== 'no';
  const verdict =
    !hasDns || answer === 'no'
      ? 'does not get through'
      : answer === 'yes'
        ? 'gets through'
        : legs.length > 0
          ? 'may get through'
          : 'resolves';
  const hops = [
    ...(dns ? hopThrough(dns, 'DNS') : ["DNS · the pod does not ask the cluster's"]),
    `${targetOf(connection)} in namespace ${code(service.metadata.namespace ?? '')}`,
    ...(legs.length > 0 ? legs.flatMap(hopsOf) : [endOf(scene, connection)]),
  ];
  return paragraphs(`${heading} ${verdict}`, bullets([...new Set(hops)], String));
}

function hopsOf({ to, port, gates, answer }: Leg): string[] {
  const hops = gates.flatMap((gate) => hopThrough(gate, gate.direction === 'egress' ? 'Egress' : 'Ingress'));
  return answer === 'no' ? hops : [...hops, `The pods of ${named(to.object)} on port ${formatPort(port)}`];
}

function hopThrough({ answer, policies, rule, doubt }: PolicyGate, hop: string): string[] {
  if (answer === 'no') return [`${hop} · **blocked** by ${names(policies)}`];
  if (answer === 'unknown') return [`${hop} · unknown, as ${doubt ?? ''}`];
  return rule ? [`${hop} · allowed by ${named(rule.policy)}`] : [];
}

function endOf(scene: Scene, { service, answer }: MeantConnection): string {
  const { externalName, ports = [] } = service.spec;
  if (externalName !== undefined) return `It stands for ${code(externalName)}`;
  if (answer === 'no')
    return `**No such port**: it has ${list(
      ports.map(({ port }) => String(port)),
      'and',
      6,
    )}`;
  return backendsOf(scene, service).length > 0
    ? 'Its pods do not declare its target port'
    : 'Its pods are not part of this apply';
}
