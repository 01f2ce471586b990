// A host name that resolves to no Service may lie outside the cluster. These are the signs that it was meant to be inside.

import { code, groupBy, memoize, named } from '../../base';
import {
  type Manifest,
  objectKey,
  type ObjectRef,
  possibleKeysOf,
  refOf,
  type Service,
  writtenRefOf,
} from '../../kube';
import { backendsOf, isLocalName, namespaceOf, resolve, type ServiceName, serviceNamesOf } from '../../network';
import { isTypoOf, SpellingIndex, stemOf } from '../near-miss/typos';
import { makingsOf } from '../relations/made';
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
  const removed = names.find((name) => isRemoved(trial, name));
  if (removed && (isCertain || call.port !== undefined)) return removal(trial, call, removed);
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
    const miss = misspelt(trial, call, name) ?? prefixed(trial, call, name) ?? inAnotherNamespace(trial, call, name);
    if (miss) return miss;
  }
  const [name] = host.includes('.svc') ? sought : [];
  return name && trial.knowsAll('Service', name.namespace)
    ? { text: `There is no ${named(name)} in namespace ${code(name.namespace)}.` }
    : undefined;
}

/** The keys of the Services that the baseline has, and that neither the set nor those beside it have now. */
const removedIn = memoize((trial: Trial) => {
  const { baseline, delivery, removed = [] } = trial.input;
  const before = baseline.type === 'manifests' && !trial.input.removed ? baseline.manifests : [];
  const refs = [
    ...before.map(({ body }) => writtenRefOf(body, delivery.namespace)),
    ...removed.map(({ ref }) => ref),
    ...trial.step.outcomes.flatMap(({ ref, result }) => (result === 'pruned' ? ref : [])),
  ];
  const isGone = (ref: ObjectRef): boolean =>
    ref.kind === 'Service' && !trial.find(ref) && !trial.wasRefused(ref) && makingsOf(trial, ref).length === 0;
  return new Set(refs.filter(isGone).map(objectKey));
});

const isRemoved = (trial: Trial, ref: ObjectRef): boolean => removedIn(trial).has(objectKey(ref));

function removal(trial: Trial, call: Call, name: ServiceName): MissingHost {
  const { baseline, delivery } = trial.input;
  const old = possibleKeysOf(baseline.type === 'manifests' ? baseline.manifests : [], delivery.namespace);
  const [successor, another] = trial
    .all('Service')
    .filter((each) => old.size > 0 && !old.has(objectKey(refOf(each))) && hasPortOf(each, call));
  const text = `This change takes ${named(name)} out of the files.`;
  if (!successor || another) return { text };
  return { text: `${text} ${named(successor)} is new.`, service: successor, meant: hostFor(successor, call, name) };
}

/** It is elsewhere in the workspace, or an operator or a chart that was not rendered may make it. */
function mayExist(trial: Trial, name: ServiceName): boolean {
  const isAtHand =
    trial.find(name) ??
    (trial.wasRefused(name) || trial.cluster.knowledge.isDeclared(name) || makingsOf(trial, name).length > 0);
  if (isAtHand) return true;
  const operated = [...operatedAmong(trial.input.manifests), ...operatedAmong(trial.input.elsewhere())];
  return (
    !trial.knowsAll('Service', name.namespace) &&
    operated.some(
      ({ name: stem, namespace }) =>
        (!namespace || namespace === name.namespace) && `-${name.name}-`.includes(`-${stem}-`),
    )
  );
}

/** Routes, monitors, certificates and the like are named after the Service that they are for, and make none. */
const MAKES_NO_SERVICE =
  /Monitor|Rule|Route|Policy|Secret|Certificate|Scaled|Autoscaler|VirtualService|Config\b|Middleware|Dashboard|Rollout|Repository|Image/;

const operatedAmong = memoize((manifests: readonly Manifest[]) =>
  manifests.flatMap(({ body }) => {
    const ref = writtenRefOf(body);
    const isOperated = ref.kind.includes('.') && !MAKES_NO_SERVICE.test(ref.kind.slice(0, ref.kind.indexOf('.')));
    // A deployer often lives in another namespace than what it deploys.
    return isOperated ? { name: ref.name, namespace: /fluxcd|argoproj|helm/.test(ref.kind) ? '' : ref.namespace } : [];
  }),
);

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

const spellingsOf = memoize(
  (services: readonly Service[]) => new SpellingIndex(services.map(({ metadata }) => metadata.name)),
);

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

function inAnotherNamespace(trial: Trial, call: Call, name: ServiceName): MissingHost | undefined {
  const { delivery } = trial.input;
  const [service, another] = (servicesByName(trial.store.list('Service')).get(name.name) ?? []).filter((each) =>
    hasPortOf(each, call),
  );
  const namespace = service?.metadata.namespace ?? '';
  if (!service || another || name.hostname !== undefined || namespace === name.namespace) return undefined;
  const isGuessed = (each: string): boolean => each === 'default' && delivery.namespace === each && !delivery.deployer;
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
