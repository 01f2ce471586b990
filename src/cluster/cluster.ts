import { Caches } from '../base';
import {
  DEFAULT_RELEASE,
  type KubeObject,
  type Made,
  type Namespace,
  type ObjectRef,
  type Origin,
  type Pod,
  type Release,
} from '../kube';
import { PolicySource, type Standing } from './api/admission/policy/source';
import type { ApiServer } from './api/client';
import { waits } from './api/controller-api';
import { apiServer } from './api/server';
import type { ImageRule } from './behaviour';
import { Agenda } from './clock/agenda';
import { CONTROLLERS } from './control-plane';
import { Dispatcher } from './dispatcher';
import { emptyJournal, type Journal, type Wait } from './journal/journal';
import type { ContainerLaunch } from './journal/launch';
import { traceLineage } from './journal/lineage';
import type { Origins } from './journal/origins';
import { Knowledge, type KnowledgeOptions } from './knowledge';
import { launchOf } from './kubelet/environment';
import { LIMITS, type Limits } from './limits';
import { newestTimeOf, seed } from './seed';
import { State } from './state';
import type { Slot } from './store/memory';
import { type Objects, Store } from './store/store';

export interface ClusterOptions extends KnowledgeOptions {
  /** What is there already, as an API server served it: a snapshot. The clock starts at its newest timestamp. */
  readonly objects?: readonly KubeObject[];
  readonly limits?: Partial<Limits>;
  readonly release?: Release;
  /** What earlier clusters worked out. Only those with equal settings share it. */
  readonly caches?: Caches;
  /** Called now and then during a run. It may throw, to cancel it. */
  readonly checkpoint?: () => void;
}

interface ForkOptions extends Pick<ClusterOptions, 'elsewhere' | 'checkpoint'> {
  /** Stored objects as they are taken to have been all along. That is no change, so it wakes nobody. */
  readonly restated?: readonly KubeObject[];
}

export interface Repetition {
  readonly uid: string;
  readonly what: string;
}

export type Ending =
  | { readonly type: 'settled' }
  | { readonly type: 'repeating'; readonly repetitions: readonly Repetition[] }
  /** The step stopped on time, as `sleep` and `&` do, and work is still under way. */
  | { readonly type: 'running' }
  | { readonly type: 'horizon' }
  | { readonly type: 'budget'; readonly limit: keyof Limits };

const TASKS_PER_CHECKPOINT = 1024;

/** A simulated control plane. It can be read, asked to let time pass, and told what to assume. Its objects are written only by the requests of `connect`. */
export class Cluster {
  readonly #dispatcher: Dispatcher;
  #tasksThisStep = 0;
  #revisionAtStep: number;

  private constructor(
    private readonly state: State,
    private readonly checkpoint: (() => void) | undefined,
  ) {
    this.#dispatcher = new Dispatcher(state, CONTROLLERS);
    this.#revisionAtStep = state.revision;
  }

  /** A cluster at rest, with what a new one has. */
  static create(options: ClusterOptions = {}): Cluster {
    const { objects = [], caches = new Caches(), checkpoint, elsewhere, ...settings } = options;
    const { release = DEFAULT_RELEASE } = settings;
    const state = new State(
      new Store(objects),
      new Agenda(newestTimeOf(objects)),
      new Knowledge(options),
      { ...LIMITS, ...settings.limits },
      settings.exact ? release.declared : release,
      caches.for(settings),
    );
    const cluster = new Cluster(state, checkpoint);
    traceLineage(state.store, state.origins);
    for (const object of objects) cluster.#dispatcher.introduce(object);
    seed(state);
    cluster.runDue();
    cluster.endStep();
    return cluster;
  }

  fork({ elsewhere, checkpoint = this.checkpoint, restated = [] }: ForkOptions = {}): Cluster {
    const state = this.state.fork(elsewhere);
    for (const object of restated) state.store.put(object);
    return new Cluster(state, checkpoint);
  }

  get store(): Objects {
    return this.state.store;
  }

  /** The API server, as it answers this user. A forecast may act in a controller's place. */
  connect(user = 'kubectl', { isClient = true } = {}): ApiServer {
    return apiServer(this.state, { actor: user, isClient }, () => {
      this.runDue();
    });
  }

  get knowledge(): Omit<Knowledge, 'close' | 'fork' | 'expected'> {
    return this.state.knowledge;
  }

  get origins(): Omit<Origins, 'set' | 'fork'> {
    return this.state.origins;
  }

  /** Whether any admission policy may have judged a request. */
  get hasPolicies(): boolean {
    return this.state.policies.hasBound;
  }

  get release(): Release {
    return this.state.release;
  }

  get caches(): Caches {
    return this.state.caches;
  }

  get limits(): Limits {
    return this.state.limits;
  }

  get imageRules(): readonly ImageRule[] {
    return this.state.imageRules;
  }

  /** How many changes the current step has made. */
  get changeCount(): number {
    return this.state.journal.changes.length;
  }

  get nowMs(): number {
    return this.state.nowMs;
  }

  /** Undefined if its labels are unknown. */
  knownNamespace(name: string): Namespace | undefined {
    return this.state.knownNamespace(name);
  }

  originOf(object: KubeObject): Origin | undefined {
    return this.state.origins.of(object.metadata.uid);
  }

  /** The latest start of a container of a live pod. There is none if it ran before the simulation. */
  launchOf(pod: Pod, container: string): ContainerLaunch | undefined {
    return launchOf(this.state, pod, container);
  }

  waitsOf(object: KubeObject): Wait[] {
    return Object.values(waits.in(this.state.memory).get(object.metadata.uid) ?? {}).filter(
      (wait) => wait !== undefined,
    );
  }

  /** Everything that is held up, and by what. */
  waiting(): { readonly subject: KubeObject; readonly wait: Wait }[] {
    return [...waits.in(this.state.memory).keys()].flatMap((uid) => {
      const subject = this.store.byUid(uid);
      return subject ? this.waitsOf(subject).map((wait) => ({ subject, wait })) : [];
    });
  }

  /** Keeps a client's own data beside an object. A fork has it too, and it goes when the object does. */
  attach<T>(object: KubeObject, slot: Slot<T>, value: T): void {
    slot.in(this.state.memory).set(object.metadata.uid, value);
  }

  attachmentOf<T>(object: KubeObject, slot: Slot<T>): T | undefined {
    return slot.in(this.state.memory).get(object.metadata.uid);
  }

  /** An `assume` line. */
  assume(rule: ImageRule): void {
    this.state.imageRules = [...this.state.imageRules, rule];
  }

  /** From now on admission also reads these, though they are not stored. */
  enforce(standing: readonly Standing[]): void {
    this.state.policies = new PolicySource(standing);
  }

  /** The run will create this object, so until then it is absent rather than assumed to exist. */
  announce(ref: ObjectRef): void {
    this.state.knowledge.close(ref);
  }

  /** An operator will make these because of an object that the run sends, so they are assumed to exist. */
  expect(maker: ObjectRef, made: readonly Made[]): void {
    this.state.knowledge.expected.set(maker, made);
  }

  /** Says where an object is written, when a client finds it as it should be and so sends no request. */
  trace(object: KubeObject, origin: Origin): void {
    this.state.origins.set(object.metadata.uid, origin);
  }

  /** Does the work that is due at this instant, as happens between two objects of one command. */
  runDue(): void {
    for (let task; this.#hasBudget() && (task = this.state.agenda.take());) {
      if (++this.#tasksThisStep % TASKS_PER_CHECKPOINT === 0) this.checkpoint?.();
      this.#dispatcher.run(task);
    }
  }

  /** Runs until the cluster is at rest. */
  settle(): Ending {
    const { agenda, limits } = this.state;
    const horizonMs = this.nowMs + limits.horizonMs;
    let isAlive: boolean;
    this.state.isSettling = true;
    do {
      this.runDue();
      isAlive = !this.state.exceeded && agenda.isAlive(this.state.revision);
    } while (isAlive && agenda.advance(horizonMs));
    this.state.isSettling = false;
    return isAlive ? { type: 'horizon' } : this.ending();
  }

  /** Lets `durationMs` pass, background timers and all, or less if `isDone` comes true. Returns whether it did. */
  runFor(durationMs: number, isDone: () => boolean = () => false): boolean {
    const { agenda } = this.state;
    const untilMs = this.nowMs + durationMs;
    do {
      this.runDue();
      if (isDone()) return true;
      if (this.state.exceeded) return false;
    } while (agenda.advance(untilMs));
    agenda.nowMs = untilMs;
    return false;
  }

  /** How the step would end if it ended now. */
  ending(): Ending {
    const { agenda, exceeded, revision } = this.state;
    if (exceeded) return { type: 'budget', limit: exceeded };
    if (agenda.isAlive(revision)) return { type: 'running' };
    const repetitions = agenda.timers().flatMap(({ uid, what }) => (what === undefined ? [] : [{ uid, what }]));
    return repetitions.length > 0 ? { type: 'repeating', repetitions } : { type: 'settled' };
  }

  /** Hands over what happened since the last call, and starts a new step with a full budget. */
  endStep(): Journal {
    const { state } = this;
    const { journal } = state;
    state.journal = emptyJournal();
    state.exceeded = undefined;
    state.step++;
    this.#tasksThisStep = 0;
    this.#revisionAtStep = state.revision;
    return journal;
  }

  #hasBudget(): boolean {
    const { state } = this;
    if (this.#tasksThisStep + state.revision - this.#revisionAtStep > state.limits.workPerStep)
      state.exceeded ??= 'workPerStep';
    return state.exceeded === undefined;
  }
}
