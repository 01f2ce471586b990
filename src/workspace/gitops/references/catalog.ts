import { SpellingIndex } from '../../../analysis';
import { ensure, groupBy } from '../../../base';
import { APP_PROJECT, ARTIFACT_GENERATOR, listAt, objectKey, type ObjectRef, sourceKind, textAt } from '../../../kube';
import type { Location } from '../../findings/diagnostic';
import type { TargetCluster } from '../cluster';
import { fileOf, type SentObject } from '../deployer';
import { type FullRef, HOLDER_KINDS, type Reference, referencesOf } from './fields';

/** What a reference can name. */
export interface Referent {
  readonly ref: FullRef;
  /** The object itself, or the ArtifactGenerator that makes it. */
  readonly object: SentObject;
  /** Where its name is written. */
  readonly locate: () => Location;
}

/** The alphabet of encode() in api/hasher/hasher.go of Kustomize. */
const HASH_SUFFIX = /-[2456789bcdfghkmt]{10}$/;

export function hasHash({ ref }: Referent): boolean {
  return HASH_SUFFIX.test(ref.name);
}

/** The objects of one kind in a cluster, indexed for each way in which a name can miss them. */
class Referents {
  readonly #byKey: ReadonlyMap<string, Referent>;
  readonly #byStem: ReadonlyMap<string, readonly Referent[]>;
  readonly #byNamespace: ReadonlyMap<string, readonly Referent[]>;
  #byFile: ReadonlyMap<string, readonly Referent[]> | undefined;
  #spellings: SpellingIndex | undefined;

  constructor(private readonly all: readonly Referent[]) {
    this.#byKey = new Map(all.map((referent) => [objectKey(referent.ref), referent]));
    this.#byStem = groupBy(all, ({ ref }) => ref.name.replace(HASH_SUFFIX, ''));
    this.#byNamespace = groupBy(all, ({ ref }) => ref.namespace);
  }

  get(ref: ObjectRef): Referent | undefined {
    return this.#byKey.get(objectKey(ref));
  }

  /** In any namespace, with or without a hash. */
  named(name: string): readonly Referent[] {
    return this.#byStem.get(name) ?? [];
  }

  in(namespace: string): readonly Referent[] {
    return this.#byNamespace.get(namespace) ?? [];
  }

  writtenIn(file: string): readonly Referent[] {
    return (this.#byFile ??= groupBy(this.all, ({ object }) => fileOf(object))).get(file) ?? [];
  }

  /** Those of whose names this one looks like a typo. */
  meantBy(name: string): Referent[] {
    this.#spellings ??= new SpellingIndex(this.#byStem.keys());
    return this.#spellings.meantBy(name).flatMap((each) => this.named(each));
  }
}

/** The references among the objects of one cluster, and what they can name. */
export class ReferenceCatalog {
  readonly references: readonly Reference[];
  readonly #bySet: ReadonlyMap<string, readonly Reference[]>;
  readonly #referents = new Map<string, Referents>();
  #byReferent: ReadonlyMap<Referent | undefined, readonly Reference[]> | undefined;

  /** `siblings` are all clusters under the same entry point. One Argo CD serves them, so they share its projects. */
  constructor(
    readonly cluster: TargetCluster,
    private readonly siblings: readonly TargetCluster[],
  ) {
    this.references = HOLDER_KINDS.flatMap((kind) => [...cluster.objectsOf(kind).values()]).flatMap(referencesOf);
    this.#bySet = groupBy(this.references, ({ holder }) => holder.set.id);
  }

  sentBy(setId: string): readonly Reference[] {
    return this.#bySet.get(setId) ?? [];
  }

  referents(kind: string): Referents {
    return ensure(this.#referents, kind, () => new Referents(this.#list(kind)));
  }

  resolve({ holder, ref }: Reference): Referent | undefined {
    const referents = this.referents(ref.kind);
    const mayBeIt = (other: Referent): boolean =>
      other.ref.name === ref.name && (hasGuessedNamespace(other.object) || hasGuessedNamespace(holder));
    return referents.get(ref) ?? referents.named(ref.name).find(mayBeIt);
  }

  referencesTo(referent: Referent): readonly Reference[] {
    this.#byReferent ??= groupBy(this.references, (reference) => this.resolve(reference));
    return this.#byReferent.get(referent) ?? [];
  }

  #list(kind: string): Referent[] {
    const clusters = kind === APP_PROJECT ? this.siblings : [this.cluster];
    const written = clusters
      .flatMap((cluster) => [...cluster.objectsOf(kind).values()])
      .map((object) => ({
        ref: { ...object.ref, namespace: kind === APP_PROJECT ? '' : object.ref.namespace },
        object,
        locate: () => object.locate([]),
      }));
    if (kind !== sourceKind('ExternalArtifact')) return written;
    const generated = [...this.cluster.objectsOf(ARTIFACT_GENERATOR).values()].flatMap((object) =>
      listAt(object.body, 'spec', 'artifacts').map((artifact, index) => ({
        ref: { kind, namespace: object.ref.namespace, name: textAt(artifact, 'name') },
        object,
        locate: () => object.locate(['spec', 'artifacts', index, 'name']),
      })),
    );
    return [...written, ...generated];
  }
}

/** Whoever applies an entry point by hand may give it a namespace. */
function hasGuessedNamespace({ body, set }: SentObject): boolean {
  return !set.deployer && !set.declared && textAt(body, 'metadata', 'namespace') === '';
}

export function catalogsOf(clusters: readonly TargetCluster[]): Map<string, ReferenceCatalog> {
  const byEntry = groupBy(clusters, ({ entry }) => entry);
  return new Map(
    clusters.map((cluster) => [cluster.id, new ReferenceCatalog(cluster, byEntry.get(cluster.entry) ?? [])]),
  );
}
