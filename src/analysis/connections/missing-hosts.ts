// A host name that resolves to no Service may lie outside the cluster. These are the signs that it was meant to be inside.

import { code, groupBy, memoize, named, onlyOf } from '../../base';
import { isFallbackNamespace } from '../../delivery';
import { isKind, type Service } from '../../kube';
import { backendsOf, isLocalName, namespaceOf, resolve, type ServiceName, serviceNamesOf } from '../../network';
import { spellingsOf } from '../near-miss/by-name';
import { isTypoOf, stemOf } from '../near-miss/typos';
import { makingsIn, makingsOf, operatedNamesakesOf } from '../relations/made';
import { removalOf } from '../relations/removals';
import type { Trial } from '../trial';
import type { Call } from './calls';
import { connectionsThrough } from './connections';
import { sceneOf } from './worlds';

export interface MissingHost {
  /** A sentence. */
  readonly text: string;
  readonly service?: Service;
  /** The host that was meant. */
  readonly meant?: string;
}

export function missingHostOf(trial: Trial, call: Call): MissingHost | undefined {
  const { from, host, isCertain } = call;
  if (isLocalName(from, host) || resolve(sceneOf(trial), from, host)) return undefined;
  const names = serviceNamesOf(host, namespaceOf(from), from.spec.dnsConfig?.searches);
  const [removed] =
    isCertain || call.port !== undefined ? names.flatMap((name) => removal(trial, call, name) ?? []) : [];
  if (removed) return removed;
  if (!isCertain || names.some((name) => mayExist(trial, name))) return undefined;
  const malformed = malformation(trial, call);
  if (malformed) return malformed;
  // `db.example.com` could be read as a pod `db` of a Service `example`, but nobody means that.
  const isInCluster = ({ namespace, hostname }: ServiceName): boolean =>
    host.includes('.svc') ||
    (hostname === undefined && trial.store.count('Service', namespace) > 0) ||
    host.split('.').length === 1;
  const sought = host.includes('.svc') ? names.slice(-1) : names.filter(isInCluster);
  for (const name of sought) {
    const miss =
      misspelt(trial, call, name) ??
      prefixed(trial, call, name) ??
      inAnotherNamespace(trial, call, name) ??
      suffixed(trial, call, name) ??
      ofOtherMaker(trial, call, name);
    if (miss) return miss;
  }
  const [name] = host.includes('.svc') ? sought : [];
  return name && trial.knowsAll('Service', name.namespace)
    ? { text: `There is no ${named(name)} in namespace ${code(name.namespace)}.` }
    : undefined;
}

function removal(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const removed = removalOf(trial, name);
  if (!removed) return undefined;
  const { successor: ref, from, maker } = removed;
  const text = maker
    ? `After this change, ${named(name)} is no longer made for ${named(maker)}.`
    : `This change takes ${named(name)} out of ${from === undefined ? 'the files' : code(from)}.`;
  const successor = ref && trial.find({ ...ref, namespace: ref.namespace || name.namespace })?.object;
  if (!isKind(successor, 'Service') || !hasPortOf(successor, call)) return { text };
  return { text: `${text} ${named(successor)} is new.`, service: successor, meant: hostFor(successor, call, name) };
}

/** It is elsewhere in the workspace, or an operator or a chart that was not rendered may make it. */
function mayExist(trial: Trial, name: ServiceName): boolean {
  return (
    isAtHand(trial, name) || (!trial.knowsAll('Service', name.namespace) && operatedNamesakesOf(trial, name).length > 0)
  );
}

export function isAtHand(trial: Trial, name: ServiceName): boolean {
  return (
    !!trial.find(name) ||
    trial.wasRefused(name) ||
    trial.cluster.knowledge.isDeclared(name) ||
    makingsOf(trial, name).length > 0
  );
}

const servicesByName = memoize((services: readonly Service[]) => groupBy(services, ({ metadata }) => metadata.name));

/** A name in the cluster's zone that lacks a part, or whose domain is misspelt. */
function malformation(trial: Trial, call: Call): MissingHost | undefined {
  const [, name = '', namespace, domain = ''] =
    /^([^.]+)(?:\.(?!svc\b|cluster\.local)([^.]+))?\.((?:svc|cluster)\b.*?)\.?$/.exec(call.host) ?? [];
  const namesakes = servicesByName(trial.store.list('Service')).get(name) ?? [];
  const service =
    namesakes.find(({ metadata }) => metadata.namespace === (namespace ?? namespaceOf(call.from))) ??
    (namespace ? undefined : namesakes[0]);
  const isZone = domain === 'svc' || domain === 'svc.cluster.local';
  const isSlip =
    domain === 'cluster.local' ||
    domain === 'svc.cluster' ||
    domain === 'svc.local' ||
    isTypoOf(domain, 'svc.cluster.local');
  if (!service || !(isSlip || (isZone && !namespace))) return undefined;
  const meant = `${name}.${service.metadata.namespace ?? ''}.${domain === 'svc' ? domain : 'svc.cluster.local'}`;
  const fault = isZone ? 'It lacks the namespace.' : `${code(domain)} is not the domain of Services.`;
  return { text: `${fault} ${named(service)} is ${code(meant)}.`, service, meant };
}

function misspelt(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const [meant = ''] = spellingsOf(trial.store.list('Service', name.namespace)).meantBy(name.name);
  const service = trial.store.get('Service', name.namespace, meant);
  return service && hasPortOf(service, call) ? didYouMean(service, call, name) : undefined;
}

const byLastWord = memoize((services: readonly Service[]) =>
  groupBy(services, ({ metadata }) => lastWordOf(stemOf(metadata.name))),
);
const lastWordOf = (name: string): string => name.slice(name.lastIndexOf('-') + 1);

/** Kustomize and Helm put a prefix on a Service's name, but not on the texts that hold it. */
function prefixed(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const stem = stemOf(name.name);
  const [service, another] = (
    byLastWord(trial.store.list('Service', name.namespace)).get(lastWordOf(stem)) ?? []
  ).filter(
    (each) =>
      `-${stemOf(each.metadata.name)}`.endsWith(`-${stem}`) &&
      !each.metadata.name.endsWith('-headless') &&
      isUnused(trial, each, call),
  );
  return service && !another && !name.name.endsWith('-headless') ? didYouMean(service, call, name) : undefined;
}

/** The host has a word too many, as `db-2` or `redis-master` have. Only a port that fits makes that likely. */
function suffixed(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const service = trial.store.get('Service', name.namespace, name.name.replace(/-[^-]*$/, ''));
  const isMeant = service && (call.port ?? call.impliedPort) !== undefined && !name.name.endsWith('-headless');
  return isMeant && isUnused(trial, service, call) ? didYouMean(service, call, name) : undefined;
}

/** An operator ends its Services' names in a word of its own, such as `-rw`. The set has one object for which it does. */
function ofOtherMaker(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const made = onlyOf(
    makingsIn(trial).filter(
      ({ ref, maker }) =>
        ref.kind === 'Service' &&
        ref.namespace === name.namespace &&
        ref.name === `${maker.name}-${lastWordOf(name.name)}`,
    ),
  );
  if (!made || name.hostname !== undefined) return undefined;
  const meant = call.host.replace(name.name, made.ref.name);
  return { text: `${named(made.maker)} makes ${code(made.ref.name)}.`, meant };
}

function inAnotherNamespace(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const { delivery } = trial.input;
  const [service, another] = (servicesByName(trial.store.list('Service')).get(name.name) ?? []).filter((each) =>
    hasPortOf(each, call),
  );
  const namespace = service?.metadata.namespace ?? '';
  if (!service || another || name.hostname !== undefined || namespace === name.namespace) return undefined;
  const isGuessed = (each: string): boolean => isFallbackNamespace(delivery, each);
  const isSlip = isTypoOf(name.namespace, namespace);
  // An object that names no namespace is only taken to land in `default`.
  if (!isSlip && (isGuessed(namespace) || (!call.host.includes('.') && isGuessed(name.namespace)))) return undefined;
  if (!isSlip && call.host.includes('.') && !isUnused(trial, service, call)) return undefined;
  const meant = hostFor(service, call, name);
  return { text: `${named(service)} is in namespace ${code(namespace)}, so it is ${code(meant)}.`, service, meant };
}

/** It is the set's own, it has the port, and nothing else dials it. */
function isUnused(trial: Trial, service: Service, call: Call): boolean {
  const isCallers = backendsOf(sceneOf(trial), service).some(({ object }) => object === call.from.object);
  return (
    !!trial.outcomeOf(service) &&
    hasPortOf(service, call) &&
    !isCallers &&
    connectionsThrough(sceneOf(trial), service).length === 0
  );
}

function hasPortOf({ spec }: Service, { port, impliedPort }: Call): boolean {
  const dialled = port ?? impliedPort;
  return dialled === undefined || spec.clusterIP === 'None' || (spec.ports ?? []).some((each) => each.port === dialled);
}

function didYouMean(service: Service, call: Call, name: ServiceName): MissingHost {
  const meant = hostFor(service, call, name);
  return { text: `Did you mean ${code(meant)}?`, service, meant };
}

/** In the form in which the host is written, but with a namespace if it needs one. */
function hostFor({ metadata: { name, namespace = '' } }: Service, { host, from }: Call, sought: ServiceName): string {
  const labels = host.split('.');
  const [before, after] = sought.hostname === undefined ? [[], labels.slice(1)] : [labels.slice(0, 1), labels.slice(2)];
  const needsNamespace = after.length > 0 || namespace !== namespaceOf(from);
  return [...before, name, ...(needsNamespace ? [namespace] : []), ...after.slice(1)].join('.');
}
