import type { FieldPath } from '../../base';
import { type Origin, within } from '../../kube';

/** An object that a controller made from a field of another, as a pod is from `spec.template`. */
export interface Derivation {
  readonly parentUid: string;
  readonly path: FieldPath;
  /** The object that has the field, if the parent only borrows it, as a Rollout may a Deployment's template. */
  readonly lenderUid?: string;
}

/** Leads from any object, live or deleted, back to the YAML. */
export class Origins {
  /** Those from before its first fork, which all its forks share. */
  #shared: ReadonlyMap<string, Origin | Derivation> | undefined;
  #byUid = new Map<string, Origin | Derivation>();

  fork(): Origins {
    if (!this.#shared) [this.#shared, this.#byUid] = [this.#byUid, new Map<string, Origin | Derivation>()];
    const copy = new Origins();
    [copy.#shared, copy.#byUid] = [this.#shared, new Map(this.#byUid)];
    return copy;
  }

  set(uid: string, origin: Origin | Derivation): void {
    this.#byUid.set(uid, origin);
  }

  /** Resolved on demand, so that applying a Deployment again moves the origin of its old pods too. */
  of(uid: string): Origin | undefined {
    const entry = this.#entryOf(uid);
    if (!entry || 'source' in entry) return entry;
    const parent = this.of(entry.lenderUid ?? entry.parentUid);
    return parent && within(parent, ...entry.path);
  }

  /** The uid of the object that a user wrote and that this one stems from: itself, or a pod's Deployment. */
  rootOf(uid: string): string {
    const entry = this.#entryOf(uid);
    return entry && 'parentUid' in entry ? this.rootOf(entry.parentUid) : uid;
  }

  #entryOf(uid: string): Origin | Derivation | undefined {
    return this.#byUid.get(uid) ?? this.#shared?.get(uid);
  }
}
