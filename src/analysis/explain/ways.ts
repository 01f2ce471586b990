// Hovers, lenses and links for the ways in: from a route to its listeners and pods, and from a listener to its routes.

import { code, count, deepEqual, type FieldPath, firstOfEach, groupsOf, list, named } from '../../base';
import { isKind, kindOf, type KubeObject, objectKey } from '../../kube';
import {
  type Attachment,
  type Backend,
  backendsOf,
  formatPort,
  gatewayListenersOf,
  hostnamesMeet,
  ISTIO_GATEWAY,
  type Leg,
  type Listener,
  PARENT_KINDS,
  serversOf,
  subsetPathOf,
  type Way,
  wayOf,
} from '../../network';
import { type Scene, sceneOf } from '../connections/worlds';
import { callerOf, destinationOf } from '../inbound/blocks';
import { describeParent, detachmentOf, hostnamesPathOf } from '../inbound/detachments';
import { arrivalsAt, arrivalsThrough, type Attaching, isDetached, placeOf, routesNaming } from '../inbound/ways';
import { lowerFirst, names, some } from '../reports/phrases';
import type { Trial } from '../trial';
import { bullets, type FieldHover, type LinkedField, objectHovers, paragraphs } from './text';

/** A Service has hovers of its own, and a monitor's selector lists what it selects. */
function explainedWayOf(trial: Trial, holder: KubeObject): Way | undefined {
  const way = wayOf(sceneOf(trial), holder);
  return way?.type === 'load-balancer' ? undefined : way;
}

export function* wayHovers(trial: Trial, holder: KubeObject): Iterable<FieldHover> {
  const way = explainedWayOf(trial, holder);
  if (!way) return;
  const { attachments, backends } = way;
  const section = (title: string, lines: readonly string[]): string =>
    lines.length > 0 ? `**${title}**\n\n${bullets([...new Set(lines)], String)}` : '';
  const parents = (some: readonly Attachment[]): string =>
    section(
      'Comes in by',
      some.flatMap((attachment) => describeAttachment(way, attachment)),
    );
  const ends = (some: readonly Backend[]): string =>
    section(
      way.type === 'monitor' ? 'Scrapes' : 'Leads to',
      some.map((backend) => describeBackend(trial, way, backend)),
    );

  yield* objectHovers(paragraphs(parents(attachments), ends(backends)));
  for (const attachment of attachments) {
    const { path } = attachment.reference;
    const beside = way.type === 'mesh' ? [] : ['sectionName', 'port'].map((field) => [...path.slice(0, -1), field]);
    for (const each of [path, ...beside]) if (attachment.parent) yield { path: each, markdown: parents([attachment]) };
  }
  for (const group of groupsOf(backends, ({ path, port }) => (port?.path ?? path).join())) {
    const [{ path, port, service }] = group;
    const fields = way.type === 'monitor' ? [port?.path] : service ? [path, port?.path] : [];
    for (const field of fields) if (field) yield { path: field, markdown: ends(group) };
  }
  yield* hostnameHovers(way);
}

/** A route that attaches may still have names that no listener serves. */
function* hostnameHovers(way: Way): Iterable<FieldHover> {
  const { type, attachments, hostnames } = way;
  if (type !== 'route' || attachments.length === 0 || attachments.some(({ answer }) => answer !== 'yes')) return;
  const listeners = attachments.flatMap((each) => each.listeners);
  for (const [i, hostname] of hostnames.entries()) {
    const serving = listeners.filter((each) => hostnamesMeet(each.hostnames, [hostname]) !== 'no');
    const verdict =
      serving.length > 0 ? `is served by ${some(serving.map(nameOfListener))}` : 'is ignored: no listener serves it';
    yield { path: [...hostnamesPathOf(way), i], markdown: `**${code(hostname)}** ${verdict}.` };
  }
}

function nameOfListener({ object, name, port }: Listener): string {
  return `${object.kind === 'Service' ? 'port' : 'listener'} ${name === '' ? (port ?? '') : code(name)} of ${named(object)}`;
}

function describeListener({ name, port, protocol, hostnames }: Listener): string {
  const parts = [name && code(name), `${/^[\w/.-]+$/.test(protocol) ? protocol : code(protocol)} ${port ?? ''}`.trim()];
  return [...parts, hostnames.length > 0 && some(hostnames.map(code))].filter(Boolean).join(' · ');
}

function describeAttachment(way: Way, attachment: Attachment): string[] {
  const { parent, listeners, answer, doubt } = attachment;
  const subject = describeParent(attachment);
  if (!parent) return [`${subject} · not part of this apply, so its listeners are unknown`];
  if (answer === 'no')
    return [`${subject} · **does not attach**: ${lowerFirst(detachmentOf(way, attachment)?.text ?? '')}`];
  const remark = doubt ? ` · may attach: ${doubt}` : '';
  return listeners.length > 0
    ? listeners.map((each) => `${subject} → ${describeListener(each)}${remark}`)
    : [subject + remark];
}

function describeBackend(trial: Trial, way: Way, backend: Backend): string {
  const { ref, lack, legs, via, port, service } = backend;
  const isAway = ref.namespace !== way.holder.metadata.namespace && way.type !== 'api';
  const start = destinationOf({ way, backend }) + (isAway ? ` in ${code(ref.namespace ?? '')}` : '');
  if (lack === 'port') return `${start} · **no port** ${code(port?.value ?? '')}`;
  if (lack) return `${start} · **${lack === 'grant' ? 'no known ReferenceGrant allows it' : 'no such subset'}**`;
  const through = via ? `${start}, by ${named(via.object)}` : start;
  if (legs.length === 0) return `${through} · ${endOf(sceneOf(trial), backend)}`;
  const ends = legs.map(
    (leg) => (service ? `${named(leg.to.object)} on ${formatPort(leg.port)}` : '') + remarkOn(way, leg),
  );
  return `${through}${service ? ' → ' : ''}${list([...new Set(ends)], 'and', 3)}`;
}

function remarkOn({ caller }: Way, { answer, gates }: Leg): string {
  const gate = gates.find((each) => each.answer === answer && each.policies.length > 0);
  if (!gate) return '';
  if (answer === 'no') return ` · **blocked** by ${names(gate.policies)}`;
  if (answer === 'yes') return gate.rule ? ` · allowed by ${named(gate.rule.policy)}` : '';
  const isByPeer = !caller && gate.rule && gate.policies.includes(gate.rule.policy);
  return isByPeer ? ` · if ${named(gate.rule.policy)} admits the caller's pods` : ` · unknown, as ${gate.doubt ?? ''}`;
}

/** The callers from outside of a workload or a Service, a line for each. */
export function waysInto(trial: Trial, object: KubeObject): string[] {
  const [scene, pods] = [sceneOf(trial), trial.sources.of(object)];
  const arrivals = pods ? arrivalsAt(scene, pods) : isKind(object, 'Service') ? arrivalsThrough(scene, object) : [];
  const lines = arrivals.flatMap((arrival) => {
    const { way, backend } = arrival;
    const leg = backend.legs.find(({ to, answer }) => (pods ? to === pods : answer === backend.answer));
    if (way.holder === object) return [];
    return callerOf(arrival) + (isDetached(way) ? ' · **attaches to nothing**' : leg ? remarkOn(way, leg) : '');
  });
  return [...new Set(lines)];
}

function endOf(scene: Scene, { service, via }: Backend): string {
  if (!service) return 'not part of this apply';
  if (service.spec.externalName !== undefined) return `stands for ${code(service.spec.externalName)}`;
  if (backendsOf(scene, service).length === 0) return 'its pods are not part of this apply';
  return via?.path[1] === 'subsets'
    ? '**none of its pods is in the subset**'
    : 'its pods do not declare the target port';
}

function listenersOf(parent: KubeObject): readonly Listener[] {
  if (!PARENT_KINDS.includes(kindOf(parent))) return [];
  return kindOf(parent) === ISTIO_GATEWAY ? serversOf(parent) : gatewayListenersOf(parent);
}

function routesAt(trial: Trial, listener: Listener): Attaching[] {
  const routes = routesNaming(sceneOf(trial), listener.object).filter(({ attachment }) =>
    attachment.listeners.some(({ path }) => deepEqual(path, listener.path)),
  );
  return firstOfEach(routes, ({ way }) => way.holder);
}

const isTaken = ({ attachment }: Attaching): boolean => attachment.answer !== 'no';

function describeRoutes(parent: KubeObject, routes: readonly Attaching[]): string {
  const describe = ({ way, attachment }: Attaching): string => {
    const { holder, hostnames, backends } = way;
    const { namespace = '' } = holder.metadata;
    const route = named(holder) + (namespace === parent.metadata.namespace ? '' : ` in ${code(namespace)}`);
    if (attachment.answer === 'no') return `${route}: ${lowerFirst(detachmentOf(way, attachment)?.text ?? '')}`;
    const hosts = hostnames.length > 0 ? ` · ${some(hostnames.map(code))}` : '';
    const ends = backends.length > 0 ? ` → ${names(backends.map(({ ref }) => ref))}` : '';
    return route + hosts + ends + (attachment.answer === 'unknown' ? ' · may attach' : '');
  };
  const [taken, refused] = [routes.filter(isTaken), routes.filter((each) => !isTaken(each))];
  return paragraphs(
    taken.length > 0
      ? `**Takes ${count(taken.length, 'route')}**\n\n${bullets(taken, describe)}`
      : '**Takes no route that is known**',
    refused.length > 0 && `**Turns away**\n\n${bullets(refused, describe)}`,
  );
}

/** One for each route, which is taken if any of its references is. */
function routesOf(trial: Trial, parent: KubeObject): Attaching[] {
  const groups = groupsOf(routesNaming(sceneOf(trial), parent), ({ way }) => way.holder);
  return groups.map((group) => group.find(isTaken) ?? group[0]);
}

const namePathOf = ({ object, path }: Listener): FieldPath => [
  ...path,
  kindOf(object) === ISTIO_GATEWAY ? 'port' : 'name',
];

export function* listenerHovers(trial: Trial, parent: KubeObject): Iterable<FieldHover> {
  const listeners = listenersOf(parent);
  if (listeners.length === 0) return;
  yield* objectHovers(describeRoutes(parent, routesOf(trial, parent)));
  for (const listener of listeners) {
    // A route that asks for another section or port is no concern of this listener.
    const routes = routesAt(trial, listener).filter(
      ({ attachment: { obstacle } }) => obstacle !== 'section' && obstacle !== 'port',
    );
    const markdown = describeRoutes(parent, routes);
    for (const path of [
      namePathOf(listener),
      ...['hostname', 'hosts', 'allowedRoutes'].map((field) => [...listener.path, field]),
    ])
      yield { path, markdown };
  }
}

/** The lens of a Gateway, or of a way in. */
export function waySummaryOf(trial: Trial, object: KubeObject): string | undefined {
  if (listenersOf(object).length > 0) {
    const routes = routesOf(trial, object);
    const taken = routes.filter(isTaken).length;
    const takes = taken > 0 ? `takes ${count(taken, 'route')}` : 'takes no known route';
    return taken < routes.length ? `${takes} · turns ${routes.length - taken} away` : takes;
  }
  const way = explainedWayOf(trial, object);
  if (!way) return undefined;
  if (isDetached(way)) return 'attaches to nothing';
  const listeners = way.attachments.flatMap((each) => (each.answer === 'yes' ? each.listeners : [])).length;
  const known = way.backends.filter(({ service, legs, lack }) => service ?? lack ?? legs.length > 0);
  const targets = (some: readonly Backend[]): number => new Set(some.map(({ ref }) => objectKey(ref))).size;
  const failing = targets(known.filter(({ answer }) => answer === 'no'));
  const noun = known.some(({ service }) => service) ? 'Service' : 'workload';
  const phrases = [
    listeners > 0 && `on ${count(listeners, 'listener')}`,
    known.length > 0 && `→ ${count(targets(known), noun)}${failing > 0 ? ` (${failing} not reached)` : ''}`,
  ];
  return phrases.filter(Boolean).join(' ') || undefined;
}

export function* wayLinks(trial: Trial, object: KubeObject): Iterable<LinkedField> {
  for (const listener of listenersOf(object)) {
    const routes = routesAt(trial, listener).filter(isTaken);
    yield [
      namePathOf(listener),
      routes.map(({ way, attachment }) => trial.at(way.holder, ...attachment.reference.path)),
    ];
  }
  const way = explainedWayOf(trial, object);
  for (const { reference, listeners, obstacle } of way?.type === 'route' ? way.attachments : []) {
    if (obstacle === 'section' || obstacle === 'port') continue;
    for (const [field, inListener] of [
      ['sectionName', 'name'],
      ['port', 'port'],
    ] as const)
      yield [
        [...reference.path.slice(0, -1), field],
        listeners.map((each) => placeOf(trial, each.object, ...each.path, inListener)),
      ];
  }
  for (const backend of way?.backends ?? []) {
    const { via, path } = backend;
    if (via?.path[1] === 'subsets') yield [subsetPathOf(backend), [placeOf(trial, via.object, ...via.path, 'name')]];
    else if (via) yield [[...path.slice(0, -1), 'namespace'], [placeOf(trial, via.object, 'metadata', 'name')]];
  }
}
