import { code, count, groupBy, groupsOf, memoize, named } from '../../base';
import { byOwner, type Objects, readyEndpointsOf, serviceVariables } from '../../cluster';
import {
  byName,
  controllerOf,
  isKind,
  isWorkload,
  type KubeObject,
  type Namespace,
  type Pod,
  podSelectorOf,
  replicasOf,
  revisionOf,
  type Service,
} from '../../kube';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { bullets, objectHovers, paragraphs, stateOf, type FieldHover } from './text';

const WAITS_SHOWN = 2;

/** The hover on an object's kind and name says what became of it. */
export function identityHovers(trial: Trial, object: KubeObject): FieldHover[] {
  return objectHovers(describe(trial, object));
}

function describe(trial: Trial, object: KubeObject): string | undefined {
  if (!trial.store.byUid(object.metadata.uid))
    return `**${named(object)}** is created, and is gone again by the end of the run.`;
  if (isKind(object, 'Service')) return describeService(trial, object);
  if (isKind(object, 'Namespace')) return describeNamespace(trial, object);
  if (isKind(object, 'Pod')) return describePod(trial, object);
  if (!isWorkload(object) && !isKind(object, 'CronJob')) return undefined;
  return paragraphs(
    `**${headline(object)}**`,
    treeUnder(trial.store, object, '') || 'It owns nothing yet.',
    waitsIn(trial, object),
  );
}

function headline(object: KubeObject): string {
  if (isKind(object, 'Pod')) return `${named(object)} · ${stateOf(object)}`;
  if (isKind(object, 'PersistentVolumeClaim')) return `${named(object)} · ${object.status?.phase ?? 'Pending'}`;
  if (isKind(object, 'Job')) return `${named(object)} · ${object.status?.succeeded ?? 0} succeeded`;
  const revision = isKind(object, 'ReplicaSet') && revisionOf(object) ? ` · revision ${revisionOf(object)}` : '';
  const { ready, wanted } = replicasOf(object);
  return isWorkload(object) ? `${named(object)}${revision} · ${ready} of ${wanted} ready` : named(object);
}

function treeUnder(store: Objects, owner: KubeObject, indent: string): string {
  const children = byOwner
    .get(store, owner.metadata.uid)
    .filter(({ kind }) => kind !== 'ControllerRevision')
    .sort((a, b) => revisionOf(b) - revisionOf(a) || byName(a, b));
  // No built-in controller needs more than two levels, and the bound ends a cycle of owners.
  const below = (child: KubeObject): string => (indent ? '' : treeUnder(store, child, '  '));
  return bullets(children, (child) => [headline(child), below(child)].filter(Boolean).join('\n'), { indent });
}

function waitsIn(trial: Trial, object: KubeObject): string {
  const texts = new Set(trial.blockedIn(object).map(({ wait }) => wait.text));
  return paragraphs(...[...texts].slice(0, WAITS_SHOWN));
}

function describePod(trial: Trial, pod: Pod): string {
  const owner = controllerOf(pod);
  return paragraphs(
    `**${headline(pod)}**`,
    owner ? `${named(owner)} has adopted it.` : 'It has no controller, so nothing replaces it if it is evicted.',
    waitsIn(trial, pod),
  );
}

const objectsByNamespace = memoize(({ objects }: Trial) => groupBy(objects, ({ metadata }) => metadata.namespace));

function describeNamespace(trial: Trial, namespace: Namespace): string {
  const inside = objectsByNamespace(trial).get(namespace.metadata.name)?.length ?? 0;
  const order = 'nothing can be created in a namespace that does not exist yet.';
  return inside > 0
    ? `**${named(namespace)}** holds ${count(inside, 'object')} of this apply. It must come before them: ${order}`
    : `**${named(namespace)}** must be applied before what goes into it: ${order}`;
}

function describeService(trial: Trial, service: Service): string {
  const { name, namespace = '' } = service.metadata;
  const { type, externalName } = service.spec;
  if (type === 'ExternalName') return `**${named(service)}** is a DNS alias for ${code(externalName ?? '')}.`;
  const backends = readyEndpointsOf(trial.store, service).length;
  return paragraphs(
    `**${named(service)} · ${count(backends, 'ready backend')}**`,
    podSelectorOf(service)
      ? 'A pod is a backend only while it is ready; until then the Service has none.'
      : 'It has no selector, so it captures no pod.',
    type === 'LoadBalancer' && 'Its load balancer gets an address later, not when the apply returns.',
    `The DNS name ${code(`${name}.${namespace}`)} works whether the Service or its clients come first.`,
    describeVariables(trial, service),
  );
}

/** The containers that started in each namespace, by the Services that they saw. Those that start together share a list. */
const startsByNamespace = memoize((trial: Trial) => {
  const launches = trial
    .incidents('container-started')
    .map(({ incident }) => incident.launch)
    .filter(({ pod }) => pod.spec.enableServiceLinks !== false);
  const starts = groupsOf(launches, ({ services }) => services).map((group) => ({
    namespace: group[0].pod.metadata.namespace,
    saw: new Set(group[0].services.map(({ metadata }) => metadata.uid)),
    roots: group.map(({ pod }) => trial.rootOf(pod)),
  }));
  return groupBy(starts, ({ namespace }) => namespace);
});

function describeVariables(trial: Trial, service: Service): string | undefined {
  const [[first] = [], ...rest] = serviceVariables(service);
  if (!first) return undefined;
  const rule = `A container gets ${code(first)} and ${rest.length} more variables only if the Service exists when it starts; otherwise they are missing until it restarts.`;
  const starts = startsByNamespace(trial).get(service.metadata.namespace);
  if (!starts) return rule;
  const early = starts.find(({ saw }) => !saw.has(service.metadata.uid));
  return `${rule} ${early ? `${names(early.roots)} started too early.` : 'In this apply it exists before any container starts.'}`;
}
