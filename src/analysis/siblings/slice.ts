// The objects of a cluster's other sets that can meet one set. Playing it onto only these keeps the work linear.
import { deepEqual, groupBy, type JsonObject } from '../../base';
import {
  asJson,
  bindingReferencesOf,
  type Draft,
  isCustom,
  isKind,
  isRoleBinding,
  kindServedBy,
  type KubeObject,
  type Manifest,
  NO_PROVISIONER,
  objectAt,
  objectKey,
  type ObjectRef,
  type PersistentVolumeClaim,
  podSelectorOf,
  podShapeOf,
  SCALABLE_KINDS,
  textAt,
  textsIn,
} from '../../kube';
import { stemOf } from '../near-miss/typos';
import { serviceNameIn } from '../workloads/environments';
import { partiesToAccess } from './access';
import {
  bindingSelectorsOf,
  type Catalog,
  decodedFormOf,
  entriesOf,
  type Entry,
  exclusiveTopicsOf,
  MATCHES_MAX,
  referencedBy,
  type SentSet,
  TOPICS,
} from './catalog';
import { partiesToConnections } from './connections';
import { rivalsForQuota } from './quota-rivals';
import type { Standpoint } from './standpoint';
import { partiesToWays } from './ways';

export interface Slice {
  readonly earlier: readonly Entry[];
  /** The Services whose variables it reads, but which it does not see. */
  readonly unseenServices: readonly Entry[];
}

/** Bounds the work where a Namespace or a definition is deleted with all that it holds. */
const OCCUPANTS_MAX = 200;
const MADE_KINDS = ['Secret', 'ConfigMap', 'Service'];
const VARIABLE = /\$\((\w+)\)/g;

export function sliceOf(catalog: Catalog, standpoint: Standpoint): Slice {
  return new Slicer(catalog, standpoint).slice();
}

class Slicer {
  readonly #own: readonly Entry[];
  /** The others' versions of these are left out. */
  readonly #ownKeys: ReadonlySet<string>;
  readonly #ownTopics: ReadonlySet<string>;
  /** By key. It grows while it is walked. */
  readonly #taken = new Map<string, Entry>();
  readonly #sought = new Set<string>();
  readonly #unseenServices: Entry[] = [];

  constructor(
    private readonly catalog: Catalog,
    private readonly standpoint: Standpoint,
  ) {
    const { own, before, yields, overrides } = standpoint;
    this.#own = [...entriesOf(own), ...(before ? entriesOf(before) : [])];
    this.#ownKeys = new Set(
      this.#own.flatMap(({ key, manifest }) => (overrides || yields?.(manifest.body) ? [] : key)),
    );
    this.#ownTopics = new Set(this.#own.flatMap(({ topics }) => topics));
  }

  slice(): Slice {
    const { catalog, standpoint } = this;
    for (const entry of this.#own) {
      this.#takeNeedsOf(entry);
      this.#takePartiesTo(entry);
    }
    this.#takeAll(partiesToConnections(catalog, this.#own));
    this.#takeAll(partiesToWays(catalog, this.#own));
    this.#takeOccupants();
    this.#takeAll(partiesToAccess(catalog, standpoint));
    if (!standpoint.isUsageKnown) this.#takeAll(rivalsForQuota(catalog, standpoint));
    // What is taken must run as it does in its own set. Who else meets it does not matter here.
    for (const entry of this.#taken.values()) this.#takeNeedsOf(entry);
    const earlier = [...this.#taken.values()].map((entry) => ({ ...entry, manifest: this.#withAllKeys(entry) }));
    return { earlier, unseenServices: this.#unseenServices };
  }

  #takeNeedsOf(entry: Entry): void {
    const { kind, namespace } = entry.ref;
    if (kind.includes('.')) this.#seek(TOPICS.definitionOf(kind));
    if (namespace !== '') {
      this.#seek(objectKey({ kind: 'Namespace', name: namespace }));
      this.#seek(TOPICS.limitsOn(namespace));
    }
    const object = decodedFormOf(entry);
    if (!object) return;
    // No operator is run, so another set's custom object needs nothing but its definition.
    const isInert = isCustom(object) && !podShapeOf(object) && entry.sender.id !== this.standpoint.own.id;
    for (const ref of isInert ? [] : referencedBy(entry)) this.#seekObject(ref);
    for (const { namespace: scope, selector } of bindingSelectorsOf(object))
      this.#takeSome(this.catalog.selectedBy(scope, selector), this.standpoint.sees);
    for (const claim of claimsOf(object)) this.#takeStorageFor(claim, namespace);
    if (isRoleBinding(object)) for (const { ref } of bindingReferencesOf(object)) this.#seek(objectKey(ref));
    if (isKind(object, 'Ingress')) this.#seek(TOPICS.defaultOf('IngressClass'));
    if (!podShapeOf(object)) return;
    this.#seek(TOPICS.defaultOf('PriorityClass'));
    this.#seek(objectKey({ kind: 'ServiceAccount', namespace, name: 'default' }));
  }

  /** What acts on one of the set's own objects, competes with it, or shows it to be mistaken. */
  #takePartiesTo(entry: Entry): void {
    const { catalog, standpoint } = this;
    const { ref, key, manifest } = entry;
    if (!this.#ownKeys.has(key)) this.#seek(key);
    for (const topic of exclusiveTopicsOf(manifest.body)) this.#takeSome(catalog.under(topic), standpoint.follows);
    const namespace = { kind: 'Namespace', name: ref.namespace };
    const isMissing = ref.namespace !== '' && catalog.under(objectKey(namespace)).length === 0;
    if (isMissing && !standpoint.isCreated?.(ref.namespace)) this.#takeAll(catalog.meantBy(namespace));
    const object = decodedFormOf(entry);
    if (object && entry.labels) this.#takePartiesToPods(entry, object);
    else if (object) this.#takePartiesToSelectors(entry, object);
  }

  #takePartiesToSelectors(entry: Entry, object: KubeObject): void {
    const { catalog, standpoint } = this;
    const isThere = ({ sender }: Entry): boolean => sender.id === standpoint.own.id || standpoint.sees(sender);
    for (const { namespace, selector } of bindingSelectorsOf(object)) {
      const selected = catalog.selectedBy(namespace, selector).filter(isThere).slice(0, MATCHES_MAX);
      // Two budgets for one pod are a clash.
      for (const { ref } of isBudget(entry) ? selected : [])
        this.#takeSome(catalog.watchersOf(ref).filter(isBudget), standpoint.follows);
      if (selected.length > 0) continue;
      // It may be meant for the workload of the same name, or for pods in another namespace.
      for (const kind of SCALABLE_KINDS) this.#seek(objectKey({ kind, namespace, name: stemOf(entry.ref.name) }));
      this.#takeAll(catalog.selectedAnywhereBy(selector));
    }
  }

  #takePartiesToPods({ ref }: Entry, object: KubeObject): void {
    const { catalog, standpoint } = this;
    const selector = podSelectorOf(object);
    if (selector) this.#takeSome(catalog.selectedBy(ref.namespace, selector), standpoint.follows);
    const watchers = groupBy(catalog.watchersOf(ref), isBudget);
    this.#takeSome(watchers.get(true) ?? [], standpoint.follows);
    this.#takeSome(watchers.get(false) ?? [], standpoint.sees);
    for (const name of servicesReadBy(object)) {
      const services = catalog.under(objectKey({ kind: 'Service', namespace: ref.namespace, name }));
      this.#takeAll(services);
      this.#unseenServices.push(...services.filter(({ sender }) => !standpoint.sees(sender)));
    }
  }

  /** A Namespace or a definition takes what it holds with it, and a Namespace's new labels judge the pods that run. */
  #takeOccupants(): void {
    const { own, before } = this.standpoint;
    const current = new Map(entriesOf(own).map(({ key, manifest }) => [key, manifest.body]));
    const labelsOf = (body: JsonObject): JsonObject => objectAt(body, 'metadata', 'labels');
    const take = (topic: string): void => this.#takeAll(this.catalog.under(topic).slice(0, OCCUPANTS_MAX));
    for (const { key, ref, manifest } of before ? entriesOf(before) : []) {
      const now = current.get(key);
      if (ref.kind === 'CustomResourceDefinition' && !now) take(TOPICS.ofKind(kindServedBy(manifest.body)));
      if (ref.kind === 'Namespace' && !(now && deepEqual(labelsOf(now), labelsOf(manifest.body))))
        take(TOPICS.inNamespace(ref.name));
    }
  }

  /** A free volume of another set is likely meant for another claim, so it counts only where nothing else can serve. */
  #takeStorageFor({ metadata, spec }: Draft<PersistentVolumeClaim>, namespace: string): void {
    const { catalog } = this;
    const { storageClassName, volumeName = '' } = spec ?? {};
    const topic =
      storageClassName === undefined
        ? TOPICS.defaultOf('StorageClass')
        : objectKey({ kind: 'StorageClass', name: storageClassName });
    this.#seek(topic);
    this.#seek(objectKey({ kind: 'PersistentVolume', name: volumeName }));
    this.#seek(TOPICS.volumeFor({ namespace, name: metadata?.name ?? '' }));
    for (const { ref, manifest } of volumeName === '' ? catalog.under(topic) : []) {
      const volumes = TOPICS.volumesOfClass(ref.name);
      if (textAt(manifest.body, 'provisioner') === NO_PROVISIONER && !this.#ownTopics.has(volumes))
        this.#takeSome(catalog.under(volumes), this.standpoint.sees);
    }
  }

  #seekObject(ref: ObjectRef): void {
    this.#seek(objectKey(ref));
    if (MADE_KINDS.includes(ref.kind)) this.#takeSome(this.catalog.makersOf(ref), this.standpoint.sees);
  }

  #seek(topic: string): void {
    if (this.#sought.has(topic)) return;
    this.#sought.add(topic);
    this.#takeAll(this.catalog.under(topic));
  }

  #takeSome(entries: readonly Entry[], counts: (sender: SentSet) => boolean): void {
    const others = entries.filter(({ key, sender }) => !this.#ownKeys.has(key) && counts(sender));
    this.#takeAll(others.slice(0, MATCHES_MAX));
  }

  /** Of several sets that send one object, the last one wins that does not yield. */
  #takeAll(entries: readonly Entry[]): void {
    const { own, sees, yields } = this.standpoint;
    for (const entry of entries) {
      const { key, sender, manifest } = entry;
      if (this.#ownKeys.has(key) || sender.id === own.id || !sees(sender)) continue;
      if (!this.#taken.has(key) || !yields?.(manifest.body)) this.#taken.set(key, entry);
    }
  }

  /** Several sets may each add keys to one ConfigMap or Secret. */
  #withAllKeys({ key, ref, manifest }: Entry): Manifest {
    const copies = ref.kind === 'ConfigMap' || ref.kind === 'Secret' ? this.catalog.under(key) : [];
    if (copies.length < 2) return manifest;
    const seen = [...copies.flatMap((copy) => (this.standpoint.sees(copy.sender) ? copy.manifest : [])), manifest];
    const merged = ['data', 'stringData', 'binaryData'].flatMap((field) => {
      const pairs = seen.flatMap(({ body }) => Object.entries(objectAt(body, field)));
      return pairs.length > 0 ? [[field, Object.fromEntries(pairs)] as const] : [];
    });
    return { ...manifest, body: { ...manifest.body, ...Object.fromEntries(merged) } };
  }
}

const isBudget = ({ ref }: Entry): boolean => ref.kind === 'PodDisruptionBudget';

function claimsOf(object: KubeObject): readonly Draft<PersistentVolumeClaim>[] {
  if (isKind(object, 'PersistentVolumeClaim')) return [object];
  return isKind(object, 'StatefulSet') ? (object.spec.volumeClaimTemplates ?? []) : [];
}

function servicesReadBy(object: KubeObject): string[] {
  const texts = textsIn(asJson(object).spec);
  return texts.flatMap((text) => [...text.matchAll(VARIABLE)].flatMap(([, name = '']) => serviceNameIn(name) ?? []));
}
