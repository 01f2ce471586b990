import { readyEndpointsOf } from '../../cluster/controllers/services/slices';
import { serviceVariables } from '../../cluster/kubelet/service-variables';
import { byOwner } from '../../cluster/store/indexes';
import type { Objects } from '../../cluster/store/store';
import { valueAt } from '../../kube/json';
import { byName, controllerOf, isKind } from '../../kube/object';
import { revisionOf } from '../../kube/rollout';
import type { KubeObject, Namespace, Pod, Service } from '../../kube/types';
import { code, count, list, named } from '../../kube/wording';
import { isWorkload, podSelectorOf } from '../../kube/workload';
import { startsOf } from '../facts/environments';
import type { Trial } from '../facts/trial';
import { bullets, paragraphs, stateOf, type Note } from './text';

/** On an object's kind and name: what became of it. */
export function* identityNotes(trial: Trial, object: KubeObject): Iterable<Note> {
  const markdown = describe(trial, object);
  if (markdown) for (const path of [['kind'], ['metadata', 'name']]) yield { path, markdown };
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
  if (isKind(object, 'DaemonSet'))
    return `${named(object)} · ${object.status?.numberReady ?? 0} of ${object.status?.desiredNumberScheduled ?? 0} ready`;
  const [wanted, ready] = [valueAt(object, ['spec', 'replicas']), valueAt(object, ['status', 'readyReplicas'])];
  const revision = isKind(object, 'ReplicaSet') && revisionOf(object) ? ` · revision ${revisionOf(object)}` : '';
  return `${named(object)}${revision}${typeof wanted === 'number' ? ` · ${typeof ready === 'number' ? ready : 0} of ${wanted} ready` : ''}`;
}

function treeUnder(store: Objects, owner: KubeObject, indent: string): string {
  const children = byOwner
    .get(store, owner.metadata.uid)
    .filter(({ kind }) => kind !== 'ControllerRevision')
    .sort((a, b) => revisionOf(b) - revisionOf(a) || byName(a, b));
  // Two levels hold every real tree, and end one whose owners form a ring.
  const below = (child: KubeObject): string => (indent ? '' : treeUnder(store, child, '  '));
  return bullets(children, (child) => [headline(child), below(child)].filter(Boolean).join('\n'), { indent });
}

function waitsIn({ blocked }: Trial, object: KubeObject): string {
  return paragraphs(
    ...[...new Set(blocked.filter(({ root }) => root === object).map(({ wait }) => wait.text))].slice(0, 2),
  );
}

function describePod(trial: Trial, pod: Pod): string {
  const owner = controllerOf(pod);
  return paragraphs(
    `**${headline(pod)}**`,
    owner ? `${named(owner)} has adopted it.` : 'It has no controller, so nothing replaces it if it is evicted.',
    waitsIn(trial, pod),
  );
}

function describeNamespace({ objects }: Trial, namespace: Namespace): string {
  const inside = objects.filter(({ metadata }) => metadata.namespace === namespace.metadata.name).length;
  return `**${named(namespace)}** holds ${count(inside, 'object')} of this apply. It must come before them: nothing can be created in a namespace that does not exist yet.`;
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

function describeVariables(trial: Trial, service: Service): string | undefined {
  const [[first] = [], ...rest] = serviceVariables(service);
  if (!first) return undefined;
  const starts = startsOf(trial).filter(
    ({ launch: { pod } }) =>
      pod.metadata.namespace === service.metadata.namespace && pod.spec.enableServiceLinks !== false,
  );
  const lists = new Map(
    [...new Set(starts.map(({ launch }) => launch.services))].map((each) => [
      each,
      each.some(({ metadata }) => metadata.uid === service.metadata.uid),
    ]),
  );
  const early = [...new Set(starts.filter(({ launch }) => !lists.get(launch.services)).map(({ root }) => named(root)))];
  const outcome =
    early.length > 0
      ? `${list(early, 'and', 3)} started too early.`
      : starts.length > 0
        ? 'In this apply it exists before any container starts.'
        : '';
  return `A container gets ${code(first)} and ${rest.length} more variables only if the Service exists when it starts; otherwise they are missing until it restarts. ${outcome}`;
}
