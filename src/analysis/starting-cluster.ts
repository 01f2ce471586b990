// The cluster before anything is sent to it: a new one, or a snapshot that has come to rest.
import { Cache, deepEqual, isJsonObject, type JsonObject, mapDefined, memoize } from '../base';
import { Cluster, nodeInfoOf, type Scope } from '../cluster';
import { asJson, containersOf, type KubeObject, objectAt, podShapeOf, textAt } from '../kube';
import { elsewhereIn, findsTheSame, type Searches } from './elsewhere';
import type { SimulationInput, Snapshot } from './input';

type Checkpoint = (() => void) | undefined;

export function newCluster(input: SimulationInput, checkpoint: Checkpoint, searches?: Searches): Cluster {
  return clusterOf([], input, checkpoint, searches);
}

/** The snapshot's objects, with the values that the set fills in. */
export function filledObjectsOf({ objects, filled }: Snapshot): JsonObject[] {
  return objects.map((object, i) => filled?.[i] ?? object);
}

interface Settled {
  readonly closed: readonly Scope[];
  readonly searches: Searches;
  readonly cluster: Cluster;
}

/** By the snapshot's objects, which all the sets on it share. */
const settledSnapshots = new Cache<readonly JsonObject[], Settled>();

/** Other sets may have the very same cluster, so it must be forked before it is played on. */
export function snapshotCluster(
  snapshot: Snapshot,
  input: SimulationInput,
  checkpoint: Checkpoint,
  searches: Searches,
): Cluster {
  const { objects, filled = {} } = snapshot;
  const { closed, ...settings } = settingsOf(input);
  const known = settledSnapshots.in(input.caches.for(settings));
  let settled = known.get(objects);
  if (!settled || !deepEqual(settled.closed, closed) || !findsTheSame(input, settled.searches)) {
    const made: Searches = new Map();
    settled = { closed, cluster: clusterOf(objects, input, checkpoint, made), searches: made };
    known.set(objects, settled);
  }
  const { cluster } = settled;
  const redacted = Object.keys(filled).flatMap((i) => storedFormOf(objects[Number(i)] ?? {}) ?? []);
  if (!redacted.every((object) => isUnused(object, cluster)))
    return clusterOf(filledObjectsOf(snapshot), input, checkpoint, searches);
  for (const [key, sighting] of settled.searches) searches.set(key, sighting);
  return redacted.length === 0 ? cluster : cluster.fork({ restated: mapDefined(Object.values(filled), storedFormOf) });
}

/** Whether the cluster would have come to rest in the same way if the object had other values. */
function isUnused(object: KubeObject, cluster: Cluster): boolean {
  const { uid } = object.metadata;
  return cluster.store.byUid(uid) === object && !podShapeOf(object) && !readAtLaunchIn(cluster).has(uid);
}

/** The uids of the ConfigMaps and Secrets from which a container has taken its environment. */
const readAtLaunchIn = memoize((cluster: Cluster) => {
  const launches = cluster.store
    .list('Pod')
    .flatMap((pod) => mapDefined(containersOf(pod.spec), ({ container }) => cluster.launchOf(pod, container.name)));
  return new Set(launches.flatMap(({ configs }) => configs.map(({ object }) => object?.metadata.uid)));
});

/** `clusterOf` has no other settings than these, so they can be the key of its result. */
function settingsOf({ baseline, nodes = [], release, exact, existing, imageRules }: SimulationInput) {
  return { closed: baseline.type === 'snapshot' ? baseline.closed : [], nodes, release, exact, existing, imageRules };
}

function clusterOf(
  objects: readonly JsonObject[],
  input: SimulationInput,
  checkpoint: Checkpoint,
  searches: Searches | undefined,
): Cluster {
  const { closed, nodes, release, exact, existing, imageRules } = settingsOf(input);
  const declaredNodes = nodes.map((node) => ({
    ...node,
    status: { nodeInfo: asJson(nodeInfoOf(release)), ...objectAt(node, 'status') },
  }));
  const kept = objects.filter(({ kind }) => nodes.length === 0 || kind !== 'Node');
  const cluster = Cluster.create({
    release,
    caches: input.caches,
    exact,
    existing,
    checkpoint,
    elsewhere: elsewhereIn(input, searches),
    closed: [...closed, ...(nodes.length > 0 ? [{ kind: 'Node' }] : [])],
    objects: mapDefined([...kept, ...declaredNodes], storedFormOf),
  });
  for (const rule of imageRules) cluster.assume(rule);
  return cluster;
}

const storedFormOf = memoize((object: JsonObject): KubeObject | undefined => {
  const [apiVersion, kind, name] = [
    textAt(object, 'apiVersion'),
    textAt(object, 'kind'),
    textAt(object, 'metadata', 'name'),
  ];
  if (!apiVersion || !kind || !name || !isJsonObject(object.metadata)) return undefined;
  const uid = textAt(object, 'metadata', 'uid') || `${kind}/${textAt(object, 'metadata', 'namespace')}/${name}`;
  return {
    ...(kind === 'Node' && { spec: {} }),
    ...object,
    apiVersion,
    kind,
    metadata: { ...object.metadata, name, uid },
  };
});
