import { type Caches, ensure, type FieldPath, named } from '../base';
import {
  isCustom,
  isKind,
  kindOf,
  type KubeObject,
  type Namespace,
  type ObjectOf,
  type ObjectRef,
  refOf,
  type Release,
} from '../kube';
import { PolicySource } from './api/admission/policy/source';
import type { ImageRule } from './behaviour';
import type { Agenda } from './clock/agenda';
import type { Assumption } from './journal/assumptions';
import { type Change, emptyJournal, type Journal, type NoteBody } from './journal/journal';
import { Origins } from './journal/origins';
import type { Elsewhere, Knowledge, Lookup } from './knowledge';
import type { Limits } from './limits';
import { byOwner } from './store/indexes';
import { Memory } from './store/memory';
import type { Store } from './store/store';
import { isOfKind } from './store/view';

/** Who needs an object that is being looked up, and at which field. */
export interface Need {
  readonly actor: string;
  readonly subject?: KubeObject;
  readonly path?: FieldPath;
}

/** All that a cluster is, as data, and the one place where it is written. */
export class State {
  journal: Journal = emptyJournal();
  revision = 0;
  /** Counts commands, so that a controller can tell what it has done within this one. */
  step = 0;
  /** Whether time is passing only until the cluster is at rest, and not for as long as a user asked. */
  isSettling = false;
  imageRules: readonly ImageRule[] = [];
  policies = new PolicySource();
  /** Set when a limit stopped a write, until the step ends. */
  exceeded: keyof Limits | undefined;
  onChange: ((change: Change) => void) | undefined;
  readonly #assumed = new Map<string | undefined, Set<string>>();
  readonly #lastSteps = new Map<string, number>();

  constructor(
    readonly store: Store,
    readonly agenda: Agenda,
    readonly knowledge: Knowledge,
    readonly limits: Limits,
    readonly release: Release,
    readonly caches: Caches,
    readonly memory = new Memory(),
    readonly origins = new Origins(),
  ) {}

  get nowMs(): number {
    return this.agenda.nowMs;
  }

  /** Stores an object that passed every check. It must be the caller's own copy: it gets the version. */
  commit<T extends KubeObject>(type: Change['type'], object: T, { agent, why }: Pick<Change, 'agent' | 'why'>): T {
    const { uid } = object.metadata;
    object.metadata.resourceVersion = String(++this.revision);
    const before = type === 'DELETED' ? this.store.remove(uid) : this.store.put(object);
    const change: Change = { revision: this.revision, atMs: this.nowMs, type, object, before, agent, why };
    this.journal.changes.push(change);
    this.onChange?.(change);
    if (type === 'DELETED') {
      this.agenda.forget(uid);
      this.memory.forget(uid);
      if (isCustom(object)) this.knowledge.expected.forget(refOf(object));
      if (kindOf(object) !== 'Pod' || byOwner.size(this.store, uid) > 0) this.knowledge.close(refOf(object));
    }
    return object;
  }

  note(actor: string, remark: NoteBody): void {
    this.journal.notes.push(Object.assign({ atMs: this.nowMs, revision: this.revision, actor }, remark));
  }

  /** True only the first time that it is asked for this key in a step. */
  isFirstInStep(key: string): boolean {
    const isFirst = this.#lastSteps.get(key) !== this.step;
    this.#lastSteps.set(key, this.step);
    return isFirst;
  }

  /** Notes an assumption, once for all the objects that stem from one manifest. */
  assume(actor: string, subject: KubeObject | undefined, assumption: Assumption): void {
    const made = ensure(this.#assumed, subject && this.origins.rootOf(subject.metadata.uid), () => new Set());
    const key = `${assumption.text} ${assumption.path?.join() ?? ''}`;
    if (made.has(key)) return;
    made.add(key);
    this.note(actor, { type: 'assumes', subject, assumption });
  }

  /** Seeks an object in the store, then in the rest of the workspace. If it stays unknown, it is assumed to exist. */
  lookUp<K extends string>(ref: ObjectRef & { kind: K }, { actor, subject, path }: Need): Lookup<ObjectOf<K>> {
    const stored = this.store.get(ref.kind, ref.namespace, ref.name);
    if (stored) return { state: 'present', object: stored };
    if (this.knowledge.knows(ref)) return { state: 'absent' };
    const made = this.knowledge.expected.about(ref);
    if (made !== undefined) {
      this.assume(actor, subject, { reason: 'exists', ref, text: made, path });
      return { state: 'unknown' };
    }
    const sighting = this.knowledge.elsewhere?.find(ref);
    if (sighting && isOfKind(sighting.object, ref.kind)) {
      const text = `${named(ref)} is applied from elsewhere in the workspace.`;
      this.assume(actor, subject, { reason: 'found-elsewhere', ref, origin: sighting.origin, text, path });
      return { state: 'present', object: sighting.object };
    }
    this.assume(actor, subject, { reason: 'exists', ref, text: `${named(ref)} exists in the cluster.`, path });
    return { state: 'unknown' };
  }

  /** Undefined if its labels are unknown, as are those of a real cluster's `default`. */
  knownNamespace(name: string): Namespace | undefined {
    const stored = this.store.get('Namespace', undefined, name);
    if (stored && (this.knowledge.knowsAll('Namespace') || this.origins.of(stored.metadata.uid))) return stored;
    const found = this.knowledge.elsewhere?.find({ kind: 'Namespace', name })?.object;
    return isKind(found, 'Namespace') ? found : undefined;
  }

  fork(elsewhere?: Elsewhere): State {
    const copy = new State(
      this.store.fork(),
      this.agenda.fork(),
      this.knowledge.fork(elsewhere),
      this.limits,
      this.release,
      this.caches,
      this.memory.fork(),
      this.origins.fork(),
    );
    copy.revision = this.revision;
    copy.step = this.step;
    copy.imageRules = this.imageRules;
    copy.policies = new PolicySource(this.policies.standing);
    return copy;
  }
}
