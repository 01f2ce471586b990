import { groupBy } from '../../base';
import type { Change, ClusterEvent, Note } from '../../cluster';
import {
  asJson,
  isKind,
  type KubeObject,
  objectKey,
  type ObjectRef,
  type PodShape,
  podShapeOf,
  type Refusal,
  servedBy,
} from '../../kube';
import type { Outcome, Run, Step } from '../../kubectl';
import type { Identity, Moment } from '../../timeline';
import { type Backends, backendsIn } from '../impact/backends';
import { inventoryOf, type RunObject } from '../impact/inventory';
import type { TimeScale } from './time-scale';

interface EntryBase {
  /** Its index in `RunHistory.entries`. */
  readonly index: number;
  readonly at: Moment;
  readonly history: ObjectHistory;
  /** The latest version until then. */
  readonly previous: Version | undefined;
}

/** An object as it is from one moment on. A Service also gets a new one when its backends change. */
export interface Version extends EntryBase {
  readonly object: KubeObject;
  /** If so, `object` is its last state before the deletion. */
  readonly isGone: boolean;
  readonly backends: number;
  /** The write to the object or to its EndpointSlice. What was there before the first step has none. */
  readonly change: Change | undefined;
  readonly step: Step | undefined;
}

export interface Refused extends EntryBase {
  readonly refusal: Refusal;
  readonly outcome: Outcome;
}

export type Entry = Version | Refused;

export interface Timed<T> {
  readonly at: Moment;
  readonly item: T;
}

/** All that the run says of one name, in order of time. */
export interface ObjectHistory {
  readonly about: Identity;
  readonly object: RunObject;
  readonly versions: Version[];
  readonly refusals: Refused[];
}

export function entriesOf({ versions, refusals }: ObjectHistory): readonly Entry[] {
  return refusals.length === 0 ? versions : [...versions, ...refusals].sort((a, b) => a.index - b.index);
}

/** The pods that an object describes at any time in the run. Most versions only bring a new status. */
export function shapesOf({ versions }: ObjectHistory): PodShape[] {
  const shapes: PodShape[] = [];
  for (const { object, previous } of versions) {
    if (previous && asJson(previous.object).spec === asJson(object).spec) continue;
    const shape = podShapeOf(object);
    if (shape) shapes.push(shape);
  }
  return shapes;
}

/** An object's `objectKey` in the form that users type into the filter, and that outlives a run. */
export function laneIdOf({ kind, namespace = '', name }: ObjectRef): string {
  return `${kind}/${namespace}/${name}`;
}

export function identityOf(ref: ObjectRef): Identity {
  return { id: laneIdOf(ref), kind: ref.kind, name: ref.name, namespace: ref.namespace };
}

/** Sorts what happened in a run by the object that it happened to. It interprets nothing, and so is quick. */
export class RunHistory {
  /** By lane id. */
  readonly histories = new Map<string, ObjectHistory>();
  readonly byUid = new Map<string | undefined, ObjectHistory>();
  /** In order of time. */
  readonly entries: Entry[] = [];
  readonly #byKey = new Map<string, ObjectHistory>();
  readonly #backends: Backends['counts'];
  #events: Map<ObjectHistory | undefined, Timed<ClusterEvent>[]> | undefined;
  #warnings: Map<ObjectHistory | undefined, Timed<ClusterEvent>[]> | undefined;
  #notes: Map<ObjectHistory | undefined, Timed<Note>[]> | undefined;

  constructor(
    private readonly run: Run,
    private readonly scale: TimeScale,
  ) {
    const inventory = inventoryOf(run);
    for (const [key, object] of inventory.byKey) {
      const history = { about: identityOf(object.ref), object, versions: [], refusals: [] };
      this.#byKey.set(key, history);
      this.histories.set(history.about.id, history);
    }
    for (const [uid, { key }] of inventory.byUid) {
      const history = this.#byKey.get(key);
      if (history) this.byUid.set(uid, history);
    }
    this.#backends = backendsIn(run).counts;
    for (const object of run.start) this.#addVersion(0, object);
    run.steps.forEach((step, i) => this.#readStep(step, scale.steps[i] ?? new Map()));
  }

  find(ref: ObjectRef): ObjectHistory | undefined {
    return this.#byKey.get(objectKey(ref));
  }

  eventsOf(history: ObjectHistory): readonly Timed<ClusterEvent>[] {
    this.#events ??= this.#byHistory(
      ({ events }) => events,
      ({ object }) => object,
    );
    return this.#events.get(history) ?? [];
  }

  /** Those of its events that are warnings, which are far fewer to sort. */
  warningsOf(history: ObjectHistory): readonly Timed<ClusterEvent>[] {
    this.#warnings ??= this.#byHistory(
      ({ events }) => events.filter(({ type }) => type === 'Warning'),
      ({ object }) => object,
    );
    return this.#warnings.get(history) ?? [];
  }

  notesOf(history: ObjectHistory): readonly Timed<Note>[] {
    this.#notes ??= this.#byHistory(
      ({ notes }) => notes,
      ({ subject }) => subject,
    );
    return this.#notes.get(history) ?? [];
  }

  #byHistory<T extends { readonly atMs: number }>(
    itemsOf: (step: Step) => readonly T[],
    subjectOf: (item: T) => KubeObject | undefined,
  ): Map<ObjectHistory | undefined, Timed<T>[]> {
    const timed = this.run.steps.flatMap((step, i) =>
      itemsOf(step).map((item) => ({ at: this.scale.steps[i]?.get(item.atMs) ?? 0, item })),
    );
    return groupBy(timed, ({ item }) => this.byUid.get(subjectOf(item)?.metadata.uid));
  }

  #readStep(step: Step, moments: ReadonlyMap<number, Moment>): void {
    // Before the changes, which may come later than the command.
    for (const outcome of step.outcomes) this.#readOutcome(outcome, moments.get(step.startMs) ?? 0);
    for (const change of step.changes) this.#readChange(change, step, moments.get(change.atMs) ?? 0);
  }

  #readOutcome(outcome: Outcome, at: Moment): void {
    const { ref, refusal } = outcome;
    const history = refusal && this.find(ref);
    if (!history) return;
    const refused = { index: this.entries.length, at, history, previous: history.versions.at(-1), refusal, outcome };
    this.entries.push(refused);
    history.refusals.push(refused);
  }

  #readChange(change: Change, step: Step, at: Moment): void {
    const { object } = change;
    this.#addVersion(at, object, change, step);
    const served = servedBy(object);
    if (!served) return;
    const service = this.find(served)?.versions.at(-1);
    if (service && !service.isGone && this.#backends.get(change) !== service.backends)
      this.#addVersion(at, service.object, change, step);
  }

  #addVersion(at: Moment, object: KubeObject, change?: Change, step?: Step): void {
    const history = this.byUid.get(object.metadata.uid);
    if (!history) return;
    const version: Version = {
      index: this.entries.length,
      at,
      history,
      previous: history.versions.at(-1),
      object,
      isGone: change?.type === 'DELETED' && change.object === object,
      backends: (isKind(object, 'Service') ? this.#backends.get(change ?? object) : undefined) ?? 0,
      change,
      step,
    };
    this.entries.push(version);
    history.versions.push(version);
  }
}
