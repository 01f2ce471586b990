import { type KubeObject, objectKey, type ObjectRef, type Origin } from '../kube';
import { Expected } from './expected';

export interface Sighting {
  readonly object: KubeObject;
  readonly origin: Origin;
}

/** The rest of the workspace, where what the applied files lack is sought. */
export interface Elsewhere {
  find(ref: ObjectRef): Sighting | undefined;
  /** The CustomResourceDefinition that serves a kind id. */
  definitionOf(kind: string): Sighting | undefined;
}

/** Every object of this kind is known, in one namespace or, without one, in all. */
export interface Scope {
  readonly kind: string;
  readonly namespace?: string;
}

export interface KnowledgeOptions {
  /** Nothing is assumed: what the store lacks is absent. */
  readonly exact?: boolean;
  readonly closed?: readonly Scope[];
  readonly elsewhere?: Elsewhere;
  /** What the user says exists, though its content is unknown. */
  readonly existing?: readonly ObjectRef[];
}

export type Lookup<T> =
  | { readonly state: 'present'; readonly object: T }
  | { readonly state: 'absent' | 'unknown'; readonly object?: undefined };

const scopeKey = (kind: string, namespace = ''): string => `${kind} ${namespace}`;

/** Tells absent from unknown, for what the store does not hold. */
export class Knowledge {
  readonly exact: boolean;
  readonly elsewhere: Elsewhere | undefined;
  expected = new Expected();
  #closedScopes: Set<string>;
  #existing: Set<string>;
  #closedObjects = new Set<string>();

  constructor({ exact = false, closed = [], elsewhere, existing = [] }: KnowledgeOptions) {
    this.exact = exact;
    this.elsewhere = elsewhere;
    this.#existing = new Set(existing.map(objectKey));
    this.#closedScopes = new Set(closed.map(({ kind, namespace }) => scopeKey(kind, namespace)));
  }

  knowsAll(kind: string, namespace?: string): boolean {
    return this.exact || this.#closedScopes.has(scopeKey(kind)) || this.#closedScopes.has(scopeKey(kind, namespace));
  }

  /** Whether the store's lack of this object means that the cluster lacks it. */
  knows(ref: ObjectRef): boolean {
    const isClosed = this.knowsAll(ref.kind, ref.namespace) && this.expected.about(ref) === undefined;
    return !this.isDeclared(ref) && (isClosed || this.#closedObjects.has(objectKey(ref)));
  }

  isDeclared(ref: ObjectRef): boolean {
    return (
      this.#existing.size > 0 &&
      [ref, { ...ref, namespace: undefined }].some((key) => this.#existing.has(objectKey(key)))
    );
  }

  /** From now on the store alone says whether this object exists: the run will create it, or has deleted it. */
  close(ref: ObjectRef): void {
    if (!this.exact) this.#closedObjects.add(objectKey(ref));
  }

  fork(elsewhere = this.elsewhere): Knowledge {
    const copy = new Knowledge({ exact: this.exact, elsewhere });
    copy.expected = this.expected.fork();
    copy.#closedScopes = this.#closedScopes;
    copy.#existing = this.#existing;
    copy.#closedObjects = new Set(this.#closedObjects);
    return copy;
  }
}
