// The part of a snapshot that a saved scenario needs in order to play the same.
import { ensure, type JsonObject, mapDefined, valueAt } from '../../../base';
import {
  isCustom,
  isFinished,
  isKind,
  kindOf,
  kindServedBy,
  type KubeObject,
  type LabelSelector,
  listAt,
  objectAt,
  objectKey,
  type ObjectRef,
  type Pod,
  podSelectorOf,
  podShapeOf,
  type PodSpec,
  refOf,
  textAt,
} from '../../../kube';
import type { Run } from '../../../kubectl';
import { isClusterManaged } from '../../impact/inventory';
import type { Snapshot } from '../../input';
import { referencesOf } from '../../relations/references';
import { TouchedObjects } from './touched-objects';
import { othersNamespace, roomLeftBy, Anonymizer, placeholderPod } from './anonymize';

type Contents = Pick<Snapshot, 'objects' | 'closed'>;

/**
 * What the run sends is whole. What it changes or depends on is there without its free text, and each other pod is
 * only the room that it takes.
 */
export function excerptOf({ objects, closed }: Contents, run: Run): Contents {
  const touched = new TouchedObjects(run);
  // The sets that come first are sent before the run, and leave an origin.
  const isSent = (object: KubeObject): boolean => touched.isSent(object) || !!run.final.originOf(object);
  for (const object of run.start.filter(isSent)) touched.add(object);
  const { namespaces, kinds, keys } = addDependencies(touched, run);
  const started = new Map(run.start.map((object) => [objectKey(refOf(object)), object]));
  const leftOut = run.start.filter(
    (object) => !touched.has(object) && !takesRoom(object) && !isClusterManaged(refOf(object)),
  );
  const anonymizer = new Anonymizer();
  let others = 0;
  const kept = mapDefined(objects, (body) => {
    const id = objectKey(storedRefOf(body));
    const object = started.get(id);
    if (!object) return undefined;
    if (isSent(object)) return body;
    if (isKind(object, 'ResourceQuota') && touched.has(object))
      return { ...anonymizer.object(body), spec: { ...objectAt(body, 'spec'), hard: roomLeftBy(leftOut, object) } };
    if (object.kind === 'Node' || touched.has(object)) return anonymizer.object(body, keys.get(id));
    return takesRoom(object) ? placeholderPod(object, ++others, namespaces) : undefined;
  });
  return {
    objects: [othersNamespace(run.startMs), ...kept],
    closed: closed.filter(
      ({ kind, namespace }) => (!namespace || namespaces.has(namespace)) && (!kind.includes('.') || kinds.has(kind)),
    ),
  };
}

function takesRoom(object: KubeObject): object is Pod {
  return isKind(object, 'Pod') && object.spec.nodeName !== undefined && !isFinished(object);
}

function storedRefOf(body: JsonObject): ObjectRef {
  const kind = kindOf({ apiVersion: textAt(body, 'apiVersion'), kind: textAt(body, 'kind') });
  return { kind, name: textAt(body, 'metadata', 'name'), namespace: textAt(body, 'metadata', 'namespace') };
}

interface Dependencies {
  readonly namespaces: ReadonlySet<string | undefined>;
  /** The custom kinds in use, among others. */
  readonly kinds: ReadonlySet<string>;
  /** By the `objectKey` of a ConfigMap or Secret: the keys that are asked for by name. */
  readonly keys: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Adds to the touched objects whatever they name, select or are governed by, until that brings nothing new. */
function addDependencies(touched: TouchedObjects, { start, steps }: Run): Dependencies {
  const outcomes = steps.flatMap((step) => step.outcomes);
  const namespaces = new Set(outcomes.map(({ ref }) => ref.namespace));
  const kinds = new Set(outcomes.map(({ ref }) => ref.kind));
  const claimed = new Set(outcomes.flatMap(({ written }) => (written?.kind === 'Service' ? addressesOf(written) : [])));
  const keys = new Map<string, Set<string>>();
  const addNamed = (ref: ObjectRef | undefined): void => {
    const object = ref && touched.find(ref);
    if (object) touched.add(object);
  };
  const selectedBy = (object: KubeObject): KubeObject[] =>
    selectorsOf(object).flatMap((selector) => touched.selectedBy(selector, object));
  const governs = (object: KubeObject): boolean => {
    const { name, namespace } = object.metadata;
    if (isKind(object, 'Namespace')) return namespaces.has(name);
    if (isKind(object, 'LimitRange') || isKind(object, 'ResourceQuota')) return namespaces.has(namespace);
    if (isKind(object, 'CustomResourceDefinition')) return kinds.has(kindServedBy(object));
    if (isKind(object, 'Service')) return addressesOf(object).some((address) => claimed.has(address));
    const targets = isKind(object, 'HorizontalPodAutoscaler')
      ? referencesOf(object).flatMap(({ ref }) => touched.find(ref) ?? [])
      : selectedBy(object);
    return targets.some((target) => touched.has(target));
  };

  for (const { refusal } of outcomes) addNamed(refusal?.party);
  const unread = new Set([...start, ...steps.flatMap(({ changes }) => changes.map(({ object }) => object))]);
  for (let left = Infinity; unread.size < left;) {
    left = unread.size;
    for (const object of unread) {
      if (!touched.has(object) && !governs(object)) continue;
      unread.delete(object);
      touched.add(object);
      namespaces.add(object.metadata.namespace);
      if (isCustom(object)) kinds.add(kindOf(object));
      for (const { ref, keys: asked } of referencesOf(object)) {
        addNamed(ref);
        for (const { key } of asked) ensure(keys, objectKey(ref), () => new Set()).add(key);
      }
      if (isKind(object, 'PersistentVolumeClaim'))
        addNamed({ kind: 'PersistentVolume', name: object.spec.volumeName ?? '' });
      for (const selected of selectedBy(object)) touched.add(selected);
    }
  }
  return { namespaces, kinds, keys };
}

/** Those that decide an object's backends, its budget, or where its pods must and must not go. */
function selectorsOf(object: KubeObject): (LabelSelector | undefined)[] {
  if (isKind(object, 'Service')) return [podSelectorOf(object)];
  if (isKind(object, 'PodDisruptionBudget')) return [object.spec.selector];
  const spec: PodSpec | undefined = podShapeOf(object)?.spec;
  const { podAffinity, podAntiAffinity } = spec?.affinity ?? {};
  return [
    ...(podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(spec?.topologySpreadConstraints ?? []),
  ].map(({ labelSelector }) => labelSelector);
}

/** The node ports and the address, which only one Service can hold. */
function addressesOf(service: unknown): unknown[] {
  const nodePorts = listAt(service, 'spec', 'ports').map((port) => valueAt(port, ['nodePort']));
  return [...nodePorts, textAt(service, 'spec', 'clusterIP')].filter((address) => address && address !== 'None');
}
