// What a manifest puts into a cluster: its own object, and those that an operator makes for it.
import { type FieldPath, groupBy, type JsonObject, memoize } from '../../base';
import {
  asJson,
  asNamed,
  isNamedClusterWide,
  type KubeObject,
  type Manifest,
  objectAt,
  objectKey,
  type ObjectRef,
  type Origin,
  traitsOf,
  within,
  writtenRefOf,
} from '../../kube';
import type { Trial } from '../trial';

export interface Provided {
  /** Without a namespace, it may be in any. */
  readonly ref: ObjectRef;
  /** The object itself, or its maker. */
  readonly body: JsonObject;
  readonly origin: Origin | undefined;
  /** The field of `body` that gives the name. */
  readonly path: FieldPath;
  readonly maker?: ObjectRef;
  /** Those of a ConfigMap or a Secret, if they are known. */
  readonly keys?: readonly string[];
}

/** Of the kinds whose operator Drydock does not know, these exist to write a Secret. */
const WRITES_SECRETS = /^\w*(Secret|Password|Credential|KafkaUser)/;
const NAME_PATH = ['metadata', 'name'];

/** `namespace` is for an object that names none. */
export function providedBy(body: JsonObject, origin: Origin | undefined, namespace = ''): Provided[] {
  const written = writtenRefOf(body, namespace);
  const ref = isNamedClusterWide(written.kind) ? { ...written, namespace: undefined } : written;
  const own = { ref, body, origin, path: NAME_PATH, keys: keysIn(body, ref.kind) };
  const traits = traitsOf(ref.kind);
  const made = traits.makes?.(asNamed(body, namespace)).filter(({ isMerged }) => !isMerged) ?? [];
  const guessed = WRITES_SECRETS.test(ref.kind) ? (traits.mayMake?.(asNamed(body, namespace)) ?? []) : [];
  return [
    own,
    ...made.map((each) => ({ ...own, ...each, maker: ref, keys: each.keys?.map(({ key }) => key) })),
    ...guessed.map((each) => ({ ...own, ref: each, maker: ref })),
  ];
}

function keysIn(body: JsonObject, kind: string): string[] | undefined {
  if (kind !== 'ConfigMap' && kind !== 'Secret') return undefined;
  return ['data', 'stringData', 'binaryData'].flatMap((field) => Object.keys(objectAt(body, field)));
}

export function placeOfName({ origin, path }: Provided): Origin | undefined {
  return origin && within(origin, ...path);
}

/** Finds things by the object that they are about. One without a namespace is found in any. */
export class RefIndex<T extends { readonly ref: ObjectRef }> {
  readonly #byName: ReadonlyMap<string, T[]>;
  readonly #byKey: ReadonlyMap<string, T[]>;

  constructor(readonly all: readonly T[]) {
    this.#byName = groupBy(all, ({ ref }) => `${ref.kind} ${ref.name}`);
    this.#byKey = groupBy(all, ({ ref }) => objectKey(ref));
  }

  /** Those of that kind and name, in whatever namespace. */
  namesakesOf({ kind, name }: ObjectRef): readonly T[] {
    return this.#byName.get(`${kind} ${name}`) ?? [];
  }

  under(ref: ObjectRef): readonly T[] {
    if (!ref.namespace) return this.namesakesOf(ref);
    return [ref, { ...ref, namespace: '' }].flatMap((each) => this.#byKey.get(objectKey(each)) ?? []);
  }

  has(ref: ObjectRef): boolean {
    return this.under(ref).length > 0;
  }
}

export function mayShareNamespace(a: ObjectRef, b: ObjectRef): boolean {
  return !a.namespace || !b.namespace || a.namespace === b.namespace;
}

const providedFor = (trial: Trial, objects: readonly KubeObject[]): Provided[] =>
  objects.flatMap((object) => providedBy(asJson(object), trial.at(object)));

/** What the set itself provides. */
export const providedBySet: (trial: Trial) => RefIndex<Provided> = memoize(
  (trial) => new RefIndex(providedFor(trial, trial.objects)),
);

/** What the set provides, and those before it. */
export const providedIn: (trial: Trial) => RefIndex<Provided> = memoize(
  (trial) => new RefIndex([...providedBySet(trial).all, ...providedFor(trial, trial.earlier)]),
);

const providedByManifest = memoize(({ body, origin }: Manifest) => providedBy(body, origin));

export const providedAmong: (manifests: readonly Manifest[]) => RefIndex<Provided> = memoize(
  (manifests) => new RefIndex(manifests.flatMap(providedByManifest)),
);
