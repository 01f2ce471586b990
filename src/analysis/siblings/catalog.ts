// The objects of all the sets that go to one cluster, indexed by what other objects may know them by.
import { ensure, groupBy, memoize } from '../../base';
import {
  CLAIM_CLASS_ANNOTATION,
  isCustom,
  kindOf,
  kindServedBy,
  type KubeObject,
  type Labels,
  labelsAt,
  type LabelSelector,
  listAt,
  type Manifest,
  objectAt,
  objectKey,
  type ObjectRef,
  podSelectorsOf,
  type Release,
  ROLE_BINDING_KINDS,
  textAt,
  traitsOf,
  writtenPodLabelsOf,
  writtenRefOf,
} from '../../kube';
import { writtenAccountOf, writtenAccountsBoundBy, writtenRoleRefOf } from '../access/written';
import { parametersAmong } from '../admission/parameters';
import { isPolicy } from '../admission/standing';
import { decoderFor } from '../elsewhere';
import { SpellingIndex } from '../near-miss/typos';
import { isAdmission } from '../not-simulated';
import { LabelIndex } from '../relations/label-index';
import { referencesOf } from '../relations/references';

/** What one set sends. An object names its namespace if, and only if, its kind has one. */
export interface SentSet {
  readonly id: string;
  readonly release: Release;
  readonly manifests: readonly Manifest[];
}

export interface Entry {
  readonly sender: SentSet;
  readonly manifest: Manifest;
  readonly ref: ObjectRef & { readonly namespace: string };
  /** The `objectKey` of `ref`. */
  readonly key: string;
  readonly topics: readonly string[];
  /** Those of its pods, if it describes any. */
  readonly labels: Labels | undefined;
}

/** Each gives a text under which objects are filed. An object is also filed under its key. */
export const TOPICS = {
  admission: 'admission',
  ofKind: (kind: string): string => `kind ${kind}`,
  inNamespace: (namespace: string): string => `in ${namespace}`,
  definitionOf: (kind: string): string => `defines ${kind}`,
  limitsOn: (namespace: string): string => `limits ${namespace}`,
  defaultOf: (kind: string): string => `default ${kind}`,
  /** Takes a role or an account. */
  bindingsOf: (ref: ObjectRef): string => `binds ${objectKey(ref)}`,
  runningAs: (account: ObjectRef): string => `runs as ${objectKey(account)}`,
  volumesOfClass: (name: string): string => `class ${name}`,
  volumeFor: (claim: Omit<ObjectRef, 'kind'>): string => `volume ${claim.namespace ?? ''} ${claim.name}`,
};

/** Bounds the work where many selectors each match the pods of every set. */
export const MATCHES_MAX = 20;

const LIMITING_KINDS = ['ResourceQuota', 'LimitRange'];
/** These may be large, and are not decoded. */
const SELF_CONTAINED_KINDS = ['ConfigMap', 'Secret', 'CustomResourceDefinition'];

export const entriesOf: (sender: SentSet) => readonly Entry[] = memoize((sender) =>
  sender.manifests.map((manifest) => {
    const ref = writtenRefOf(manifest.body);
    const topics = [objectKey(ref), ...topicsOf(manifest, ref)];
    return { sender, manifest, ref, key: objectKey(ref), topics, labels: writtenPodLabelsOf(manifest.body) };
  }),
);

/** As the API server would store it. Undefined if it is refused, or if its kind is not decoded. */
export function decodedFormOf({ sender, manifest, ref }: Entry): KubeObject | undefined {
  return SELF_CONTAINED_KINDS.includes(ref.kind) ? undefined : decoderFor(sender.release)(manifest).object;
}

/** Unchecked, for the kinds that `decodedFormOf` passes over. */
export const writtenFormOf: (entry: Entry) => KubeObject = memoize(({ manifest: { body }, ref, key }: Entry) => ({
  ...body,
  ...{ apiVersion: textAt(body, 'apiVersion'), kind: ref.kind },
  metadata: { name: ref.name, namespace: ref.namespace, uid: key },
}));

/** A definition is too large to decode for the one Service that it may name. */
export function referringFormOf(entry: Entry): KubeObject | undefined {
  return entry.ref.kind === 'CustomResourceDefinition' ? writtenFormOf(entry) : decodedFormOf(entry);
}

export function referencedBy(entry: Entry): ObjectRef[] {
  const object = referringFormOf(entry);
  return object ? referencesOf(object).map(({ ref }) => ref) : [];
}

export function isLimit({ kind }: ObjectRef): boolean {
  return LIMITING_KINDS.includes(kind);
}

function* topicsOf(manifest: Manifest, { kind, namespace, name }: Entry['ref']): Iterable<string> {
  const { body } = manifest;
  yield* [TOPICS.ofKind(kind), TOPICS.inNamespace(namespace), ...exclusiveTopicsOf(body)];
  if (isAdmission(body) || isPolicy(manifest)) yield TOPICS.admission;
  if (isLimit({ kind, name })) yield TOPICS.limitsOn(namespace);
  if (kind === 'CustomResourceDefinition') yield TOPICS.definitionOf(kindServedBy(body));
  if (isDefaultClass(body)) yield TOPICS.defaultOf(kind);
  if (ROLE_BINDING_KINDS.includes(kind))
    yield* [writtenRoleRefOf(body), ...writtenAccountsBoundBy(body)].map(TOPICS.bindingsOf);
  const account = writtenAccountOf(body);
  if (account) yield TOPICS.runningAs(account);
  if (kind !== 'PersistentVolume') return;
  const claim = labelsAt(body, 'spec', 'claimRef');
  const className = textAt(body, 'metadata', 'annotations', CLAIM_CLASS_ANNOTATION);
  yield claim.name === undefined
    ? TOPICS.volumesOfClass(className || textAt(body, 'spec', 'storageClassName'))
    : TOPICS.volumeFor({ namespace: claim.namespace, name: claim.name });
}

function isDefaultClass(body: Manifest['body']): boolean {
  const annotations = Object.entries(objectAt(body, 'metadata', 'annotations'));
  const isMarked = annotations.some(([key, value]) => key.endsWith('/is-default-class') && value === 'true');
  return isMarked || body.globalDefault === true;
}

/** What only one object of a cluster can have. */
export function exclusiveTopicsOf(body: Manifest['body']): string[] {
  if (body.kind === 'PriorityClass') return body.globalDefault === true ? ['the default priority'] : [];
  if (body.kind !== 'Service') return [];
  const spec = labelsAt(body, 'spec');
  const ports = [...listAt(body, 'spec', 'ports').map((port) => labelsAt(port).nodePort), spec.healthCheckNodePort];
  return [...ports, spec.clusterIP].flatMap((held) => (held && held !== 'None' && held !== '0' ? `holds ${held}` : []));
}

/** The selectors that decide who gets traffic, who is protected, and which pods must be there before others. */
export function bindingSelectorsOf(object: KubeObject): { namespace: string; selector: LabelSelector }[] {
  return podSelectorsOf(object).flatMap(({ role, selector, namespaces = [] }) => {
    const selectsAll = Object.keys(selector.matchLabels ?? {}).length + (selector.matchExpressions?.length ?? 0) === 0;
    const binds = role === 'policy' ? !selectsAll : role === 'service' || role === 'budget' || role === 'affinity';
    const scope = namespaces.length > 0 ? namespaces : [object.metadata.namespace ?? ''];
    return binds ? scope.map((namespace) => ({ namespace, selector })) : [];
  });
}

type PodIndex = LabelIndex<{ readonly labels: Labels; readonly entry: Entry }>;

function podsAmong(entries: readonly Entry[]): PodIndex {
  return new LabelIndex(entries.flatMap((entry) => (entry.labels ? { entry, labels: entry.labels } : [])));
}

interface NamespaceIndex {
  readonly pods: PodIndex;
  /** By the key of an object: those that select its pods, or scale it. */
  readonly watchers: ReadonlyMap<string, readonly Entry[]>;
  /** By the key of an object: those whose operator creates it. */
  readonly makers: ReadonlyMap<string, readonly Entry[]>;
}

const WATCHING_KINDS = ['Service', 'PodDisruptionBudget', 'NetworkPolicy', 'HorizontalPodAutoscaler', 'Ingress'];

export class Catalog {
  readonly #byTopic = new Map<string, Entry[]>();
  readonly #namespaces = new Map<string, NamespaceIndex>();
  readonly #spellings = new Map<string, SpellingIndex>();
  #pods: PodIndex | undefined;
  #admission: readonly Entry[] | undefined;

  constructor(private readonly sets: readonly SentSet[]) {
    for (const entry of sets.flatMap(entriesOf))
      for (const topic of entry.topics) ensure(this.#byTopic, topic, () => []).push(entry);
  }

  /** In the order of the sets. The same topic gives the same array. */
  under(topic: string): readonly Entry[] {
    return this.#byTopic.get(topic) ?? [];
  }

  /** The webhooks and policies, with their bindings and parameters. */
  get admission(): readonly Entry[] {
    const entries = this.under(TOPICS.admission);
    return (this.#admission ??= [
      ...entries,
      ...parametersAmong(
        entries,
        (kind) => this.under(TOPICS.ofKind(kind)),
        ({ manifest }) => manifest.body,
      ),
    ]);
  }

  /** Those that describe pods which the selector matches. */
  selectedBy(namespace: string, selector: LabelSelector): Entry[] {
    return this.#indexOf(namespace)
      .pods.matching(selector)
      .map(({ entry }) => entry);
  }

  selectedAnywhereBy(selector: LabelSelector): Entry[] {
    this.#pods ??= podsAmong(this.sets.flatMap(entriesOf));
    return this.#pods.matching(selector, MATCHES_MAX).map(({ entry }) => entry);
  }

  /** Those that describe pods. */
  get workloads(): Entry[] {
    return this.sets.flatMap(entriesOf).filter(({ labels }) => labels);
  }

  watchersOf(ref: ObjectRef): readonly Entry[] {
    return this.#indexOf(ref.namespace ?? '').watchers.get(objectKey(ref)) ?? [];
  }

  makersOf(ref: ObjectRef): readonly Entry[] {
    // An object without a namespace makes its own in many.
    return [...new Set([ref.namespace ?? '', ''])].flatMap(
      (namespace) => this.#indexOf(namespace).makers.get(objectKey({ ...ref, namespace })) ?? [],
    );
  }

  /** The objects of the same kind and namespace whose name was likely meant. */
  meantBy(ref: ObjectRef): Entry[] {
    const names = (): Set<string> => new Set(this.under(TOPICS.ofKind(ref.kind)).map((entry) => entry.ref.name));
    const spellings = ensure(this.#spellings, ref.kind, () => new SpellingIndex(names()));
    return spellings.meantBy(ref.name).flatMap((name) => this.under(objectKey({ ...ref, name })));
  }

  #indexOf(namespace: string): NamespaceIndex {
    return ensure(this.#namespaces, namespace, () => {
      const entries = this.under(TOPICS.inNamespace(namespace));
      const pods = podsAmong(entries);
      const related = entries.filter(({ ref }) => WATCHING_KINDS.includes(ref.kind) || ref.kind.includes('.'));
      const byTarget = (targetsOf: (object: KubeObject) => readonly ObjectRef[]): Map<string, Entry[]> => {
        const pairs = related.flatMap((entry) => {
          const object = decodedFormOf(entry);
          return object ? targetsOf(object).map((target) => ({ entry, target })) : [];
        });
        const groups = groupBy(pairs, ({ target }) => objectKey(target));
        return new Map([...groups].map(([key, group]) => [key, group.map(({ entry }) => entry)]));
      };
      const watchedBy = (object: KubeObject): ObjectRef[] => {
        const scaled = traitsOf(kindOf(object)).scaleTarget?.(object);
        const selectors = isCustom(object) ? [] : bindingSelectorsOf(object);
        const selected = selectors.flatMap(({ selector }) => pods.matching(selector, MATCHES_MAX));
        return [...(scaled ? [scaled] : []), ...selected.map(({ entry }) => entry.ref)];
      };
      const madeBy = (object: KubeObject): ObjectRef[] => {
        const traits = traitsOf(kindOf(object));
        return traits.makes?.(object).map(({ ref }) => ref) ?? traits.mayMake?.(object) ?? [];
      };
      return { pods, watchers: byTarget(watchedBy), makers: byTarget(madeBy) };
    });
  }
}
