import { deepEqual, type FieldPath } from '../../base';
import {
  type ClusterRole,
  extended,
  type KubeObject,
  type Labels,
  type ObjectOf,
  type ObjectRef,
  type Pod,
  type Refusal,
  type Release,
  timestamp,
  type Unsaved,
} from '../../kube';
import { type Behaviour, behaviourOf } from '../behaviour';
import type { Assumption } from '../journal/assumptions';
import type { Agent, ClusterEvent, Incident, Wait, Why } from '../journal/journal';
import type { Knowledge, Lookup } from '../knowledge';
import type { State } from '../state';
import { Slot } from '../store/memory';
import type { Objects } from '../store/store';
import { labelsOnNode } from './admission/topology-labels';
import { clusterRolesIn } from './bootstrapped';
import { copyOf } from './copy';
import { type DeleteOptions, remove } from './deletion';
import { noteUpdate } from './merge/ownership';
import { createForController, overwrite, writeSubresource } from './registry';
import type { WriteResult } from './request';

/** By uid: what holds an object up, as each controller last said. */
export const waits = new Slot<Readonly<Record<string, Wait | undefined>>>();
const tallies = new Slot<{ readonly step: number; readonly counts: Readonly<Record<string, number>> }>();

/** The cluster as one controller sees it while it reconciles one object, its subject. */
export class Api {
  readonly store: Objects;
  readonly knowledge: Knowledge;
  readonly nowMs: number;
  /** The revision of this controller's last write to its subject's status, which must not wake it again. */
  quietRevision = -1;
  /** The first of its writes that an admission policy denied. */
  denial: Refusal | undefined;
  readonly #state: State;
  readonly #agent: Agent;
  readonly #subject: KubeObject;
  readonly #uid: string;
  /** A real controller gives up at an update that fails, and writes no status. */
  #hasFailed = false;

  constructor(state: State, agent: Agent, subject: KubeObject) {
    this.store = state.store;
    this.knowledge = state.knowledge;
    this.nowMs = state.nowMs;
    this.#state = state;
    this.#agent = agent;
    this.#subject = subject;
    this.#uid = subject.metadata.uid;
  }

  get release(): Release {
    return this.#state.release;
  }

  get isSettling(): boolean {
    return this.#state.isSettling;
  }

  /** The stored ones, and the built-in ones that no client has written to. */
  get clusterRoles(): ClusterRole[] {
    return clusterRolesIn(this.#state);
  }

  get now(): string {
    return timestamp(this.nowMs);
  }

  /**
   * Creates an object through admission, which may refuse it. `from` is the subject's field that describes it. Give
   * sibling pods the same `spec` object: it is then defaulted and checked once, and shared.
   */
  create<T extends KubeObject>(object: Unsaved<T>, why: Why, from?: FieldPath): WriteResult<T> {
    const origin = from && { parentUid: this.#uid, path: from };
    const result = createForController<T>(this.#state, object, { agent: this.#agent, why, origin });
    if (result.refusal?.reason === 'policy') this.denial ??= result.refusal;
    return result;
  }

  /** Stores a changed copy of the current object, with no validation. An equal one wakes nobody. Returns what is stored. */
  update<T extends KubeObject>(object: T, why: Why, subresource?: 'scale' | 'finalize'): T {
    const result = overwrite(this.#state, object, { agent: this.#agent, why }, subresource);
    this.#hasFailed ||= result.refusal !== undefined;
    return this.#stored(object, result);
  }

  /** As `update`, by a controller that has a field manager of its own, with which a server-side apply may conflict. */
  updateAs(manager: string, object: KubeObject & { readonly spec: unknown }, why: Why): void {
    const before = this.current(object);
    const after = this.update(object, why);
    noteUpdate(this.#state, { manager, time: this.now, before, after });
  }

  /** Says that an object which the subject made is described by another one, field for field. */
  traceTo(object: KubeObject, lender: KubeObject): void {
    this.#state.origins.set(object.metadata.uid, { parentUid: this.#uid, path: [], lenderUid: lender.metadata.uid });
  }

  /** Writes onto the object's current version what its status subresource takes: the status, and annotations. */
  writeStatus<T extends KubeObject & { status?: unknown }>(
    object: T,
    status: NonNullable<T['status']>,
    why: Why,
    annotations?: Labels,
  ): T {
    const current = this.current(object);
    if (!current || this.#hasFailed) return current ?? object;
    if (deepEqual(current.status, status) && (!annotations || deepEqual(current.metadata.annotations, annotations)))
      return current;
    if (current.metadata.uid === this.#uid) this.quietRevision = this.#state.revision + 1;
    const next = copyOf<T>(current);
    next.status = status;
    if (annotations) next.metadata.annotations = annotations;
    return this.#stored(current, writeSubresource(this.#state, 'status', next, current, { agent: this.#agent, why }));
  }

  /** As a pod's binding subresource, which leaves its generation as it is. */
  bind(pod: Pod, nodeName: string, status: Pod['status'], why: Why): void {
    const bound = copyOf<Pod>(pod);
    bound.spec = extended(pod.spec, { nodeName });
    bound.status = status;
    const labels = labelsOnNode(pod, nodeName, this.store, this.release);
    if (labels) bound.metadata.labels = labels;
    this.#stored(pod, writeSubresource(this.#state, 'binding', bound, pod, { agent: this.#agent, why }));
  }

  /** As a DELETE request: a running pod gets its grace period, and finalizers hold an object. */
  delete(object: KubeObject, why: Why, options: DeleteOptions = {}): void {
    const { refusal } = remove(this.#state, object, { agent: this.#agent, why }, options);
    if (refusal?.reason === 'policy') this.denial ??= refusal;
  }

  #stored<T extends KubeObject>(sent: T, { object, refusal }: WriteResult<T>): T {
    this.denial ??= refusal;
    return object ?? this.current(sent) ?? sent;
  }

  /** The object as it is stored now, unless it is gone. */
  current<T extends KubeObject>(object: T): T | undefined {
    const stored = this.store.byUid(object.metadata.uid);
    return isVersionOf(stored, object) ? stored : undefined;
  }

  /** Present, absent or unknown. Unknown is noted as an assumption at the subject's `path`: go on as if it existed. */
  lookUp<K extends string>(ref: ObjectRef & { kind: K }, path?: FieldPath): Lookup<ObjectOf<K>> {
    return this.#state.lookUp(ref, { actor: this.#agent.actor, subject: this.#subject, path });
  }

  behaviourOf(image: string): Behaviour {
    return behaviourOf(this.#state.imageRules, image);
  }

  memory<T>(slot: Slot<T>): Map<string, T> {
    return slot.in(this.#state.memory);
  }

  /** Counts how often this happened to the subject in the current step, to tell a loop from progress. */
  countInStep(what: string, amount = 1): number {
    const { step } = this.#state;
    const previous = this.memory(tallies).get(this.#uid);
    const counts = previous?.step === step ? previous.counts : {};
    const total = (counts[what] ?? 0) + amount;
    if (amount !== 0) this.memory(tallies).set(this.#uid, { step, counts: { ...counts, [what]: total } });
    return total;
  }

  /** Cuts the step short if the subject is on its way to more pods than can be simulated. Returns whether it did. */
  outgrows(pods: number): boolean {
    if (pods > this.#state.limits.pods) this.#state.exceeded = 'pods';
    return this.#state.exceeded === 'pods';
  }

  event(type: ClusterEvent['type'], reason: string, message: string, object = this.#subject): void {
    const { revision, journal } = this.#state;
    journal.events.push({ atMs: this.nowMs, revision, actor: this.#agent.actor, object, type, reason, message });
  }

  /** Says what holds the subject up now, or that nothing does. */
  waitsFor(wait: Wait | undefined): void {
    const { actor } = this.#agent;
    const subject = this.#subject;
    const all = this.memory(waits).get(this.#uid);
    if (!all && !wait) return;
    if (deepEqual(all?.[actor], wait) || !this.current(subject)) return;
    this.memory(waits).set(this.#uid, { ...all, [actor]: wait });
    this.#state.note(actor, { type: 'waits', subject, wait });
  }

  report(incident: Incident, subject = this.#subject): void {
    this.#state.note(this.#agent.actor, { type: 'incident', subject, incident });
  }

  assume(assumption: Assumption): void {
    this.#state.assume(this.#agent.actor, this.#subject, assumption);
  }
}

function isVersionOf<T extends KubeObject>(stored: KubeObject | undefined, object: T): stored is T {
  return stored?.metadata.uid === object.metadata.uid;
}
