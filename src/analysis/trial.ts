import { deepEqual, type FieldPath, groupBy, groupsOf, type Json, memoize, named, valueAt } from '../base';
import type { Assumption, Cluster, Incident, Note, Objects, Wait } from '../cluster';
import {
  isKind,
  isRolling,
  isSameObject,
  kindOf,
  type KubeObject,
  objectKey,
  type ObjectOf,
  type ObjectRef,
  type Origin,
  refOf,
  within,
  writtenRefOf,
} from '../kube';
import type { Outcome, Run, Step } from '../kubectl';
import type { Place } from './finding';
import type { SimulationInput } from './input';
import { PodSources } from './relations/pod-sources';
import { templateHolderOf } from './workloads/lenders';

export interface Blocked {
  readonly subject: KubeObject;
  /** The object that the user wrote, from which controllers made the subject. */
  readonly root: KubeObject;
  readonly wait: Wait;
}

type Noted<Field extends string, T> = Readonly<Record<Field, T>> & { readonly subject: KubeObject };

/** One apply of an input, with the look-ups that rules and hovers share. */
export class Trial {
  readonly cluster: Cluster;
  readonly store: Objects;
  /** The last attempt. A set is applied again if, say, a Namespace or a definition came after the objects that need it. */
  readonly step: Step;
  readonly firstAttempt: Step;
  /** The objects of the set that the API server took, as they are at the end. */
  readonly objects: readonly KubeObject[];
  /** The outcomes of the last attempt that have a refusal or a warning. */
  readonly refusedOrWarned: readonly Outcome[];
  readonly refused: readonly Outcome[];
  /** Where the objects after a failed stage are written. The trial sends them to check them; the tool never would. */
  readonly neverApplied: ReadonlySet<Origin>;
  readonly #outcomes = new Map<string, Outcome>();
  readonly #byKind: Map<string, KubeObject[]>;
  readonly #refusedByName: Map<string, Outcome[]>;
  #sources: PodSources | undefined;
  #notesByReason: Map<string | undefined, Note[]> | undefined;
  #blocked: readonly Blocked[] | undefined;
  #blockedByRoot: Map<KubeObject, Blocked[]> | undefined;

  constructor(
    readonly input: SimulationInput,
    readonly run: Run,
  ) {
    const [firstAttempt] = run.steps;
    if (!firstAttempt) throw new Error('A trial needs a run with a step.');
    this.cluster = run.final;
    this.store = run.final.store;
    this.firstAttempt = firstAttempt;
    this.step = run.steps.at(-1) ?? firstAttempt;
    const answers = this.step.outcomes.concat(this.step.dryRuns ?? []);
    this.refusedOrWarned = answers.filter(({ refusal, warnings }) => refusal ?? warnings.length > 0);
    this.refused = answers.filter(({ result }) => result === 'refused');
    this.neverApplied = new Set(this.step.failures?.[0]?.unsent.map(({ origin }) => origin));
    const objects: KubeObject[] = [];
    for (const { outcomes } of run.steps) {
      for (const outcome of outcomes) {
        const { written, after } = outcome;
        if (!written || !after || this.#outcomes.has(after.metadata.uid)) continue;
        this.#outcomes.set(after.metadata.uid, outcome);
        objects.push(this.store.byUid(after.metadata.uid) ?? after);
      }
    }
    // A hook may be created for several events. The last one stands for all.
    const isCurrent = (object: KubeObject): boolean =>
      !!this.store.byUid(object.metadata.uid) || lastOfEach(objects).get(objectKey(refOf(object))) === object;
    this.objects = objects.filter(isCurrent);
    this.#byKind = groupBy(this.objects, kindOf);
    this.#refusedByName = groupBy(this.refused, ({ ref }) => ref.name);
  }

  all<K extends string>(kind: K): readonly ObjectOf<K>[];
  all(kind: string): readonly KubeObject[] {
    return this.#byKind.get(kind) ?? [];
  }

  /** How an object of the set was applied. */
  outcomeOf(object: KubeObject): Outcome | undefined {
    return this.#outcomes.get(object.metadata.uid);
  }

  /** A field as the user wrote it, before any default or merge. */
  written(object: KubeObject, ...path: FieldPath): Json | undefined {
    return valueAt(this.outcomeOf(object)?.written, path);
  }

  wasRefused(ref: ObjectRef): boolean {
    return this.#refusedByName.get(ref.name)?.some((outcome) => isSameObject(outcome.ref, ref)) ?? false;
  }

  /** Whether what the store lacks of a kind is absent, rather than unknown. */
  knowsAll(kind: string, namespace?: string): boolean {
    return this.cluster.knowledge.knowsAll(kind, namespace);
  }

  /** Where a field was written. A pod's fields lead to its template. */
  at(object: KubeObject, ...path: FieldPath): Place | undefined {
    const origin = this.cluster.originOf(object);
    return origin && within(origin, ...path);
  }

  /** A related location for a finding: another object, at one of its fields. */
  party(object: KubeObject, ...path: FieldPath): { at: Place | undefined; message: string } {
    return { at: this.at(object, ...(path.length > 0 ? path : ['metadata', 'name'])), message: named(object) };
  }

  rootOf(object: KubeObject): KubeObject {
    const uid = this.cluster.origins.rootOf(object.metadata.uid);
    return this.store.byUid(uid) ?? this.#outcomes.get(uid)?.after ?? object;
  }

  /** Finds an object in the cluster or, unless it is known to be absent there, elsewhere in the workspace. */
  find(
    ref: ObjectRef,
  ): { readonly object: KubeObject; readonly at: Place | undefined; readonly isElsewhere: boolean } | undefined {
    const stored = this.store.find(ref) ?? this.deletedAgain(ref);
    if (stored) return { object: stored, at: this.at(stored), isElsewhere: false };
    const sighting = this.cluster.knowledge.knows(ref) ? undefined : this.cluster.knowledge.elsewhere?.find(ref);
    return sighting && { object: sighting.object, at: sighting.origin, isElsewhere: true };
  }

  /** An object that the set creates and the run then deletes, as Helm may a hook. */
  deletedAgain(ref: ObjectRef): KubeObject | undefined {
    return goneIn(this)
      .get(ref.name)
      ?.find((object) => isSameObject(ref, refOf(object)));
  }

  /** The objects of other sets that were applied before, and are still there. */
  get earlier(): readonly KubeObject[] {
    const { earlier, delivery } = this.input;
    const refs = earlier.map(({ body }) => writtenRefOf(body, delivery.namespace));
    return refs.flatMap((ref) => this.store.find(ref) ?? this.store.find({ ...ref, namespace: undefined }) ?? []);
  }

  get sources(): PodSources {
    return (this.#sources ??= new PodSources(this));
  }

  /** The set's objects, and those made from them, that still wait at the end. It is empty if the run was cut short. */
  get blocked(): readonly Blocked[] {
    if (this.step.ending.type === 'budget') return [];
    return (this.#blocked ??= this.cluster.waiting().flatMap(({ subject, wait }) => {
      const root = this.rootOf(subject);
      return this.outcomeOf(root) ? [{ subject, root, wait }] : [];
    }));
  }

  /** The waits of one object of the set, and of the objects made from it. */
  blockedIn(root: KubeObject): readonly Blocked[] {
    return (this.#blockedByRoot ??= groupBy(this.blocked, (blocked) => blocked.root)).get(root) ?? [];
  }

  /**
   * For each object of the set, its first wait with one of these reasons, and how many such waits it has. Pods of an
   * older template are left out, since they do not reflect what is written now.
   */
  blockedBy<R extends Wait['reason']>(
    ...reasons: R[]
  ): (Blocked & { readonly wait: Wait & { reason: R }; readonly count: number })[] {
    const matching = this.blocked.filter(
      (blocked): blocked is Blocked & { wait: Wait & { reason: R } } =>
        reasons.some((reason) => reason === blocked.wait.reason) && !this.isOutdated(blocked.subject),
    );
    return groupsOf(matching, ({ root }) => root).map((group) => ({ ...group[0], count: group.length }));
  }

  /** Whether a pod was there before this apply gave its workload another template. */
  isOutdated(pod: KubeObject): boolean {
    return (
      isKind(pod, 'Pod') &&
      changesTemplate(this.outcomeOf(templateHolderOf(this.store, this.rootOf(pod)))) &&
      uidsAtStart(this.run).has(pod.metadata.uid)
    );
  }

  incidents<R extends Incident['reason']>(reason: R): Noted<'incident', Incident & { reason: R }>[] {
    return this.#notesOn(reason).filter(
      (note): note is Note & Noted<'incident', Incident & { reason: R }> => note.type === 'incident',
    );
  }

  /** The assumptions that were made on behalf of an object. */
  assumptions<R extends Assumption['reason']>(reason: R): Noted<'assumption', Assumption & { reason: R }>[] {
    return this.#notesOn(reason).filter(
      (note): note is Note & Noted<'assumption', Assumption & { reason: R }> =>
        note.type === 'assumes' && note.subject !== undefined,
    );
  }

  #notesOn(reason: string): readonly Note[] {
    this.#notesByReason ??= groupBy(
      this.run.steps.flatMap(({ notes }) => notes),
      reasonOf,
    );
    return this.#notesByReason.get(reason) ?? [];
  }
}

/** Whether a write gave an existing workload another pod template, and so started a rollout. */
export function changesTemplate(outcome: Outcome | undefined): boolean {
  const { before, after } = outcome ?? {};
  return isRolling(before) && isRolling(after) && !deepEqual(before.spec.template, after.spec.template);
}

const lastOfEach = memoize((all: readonly KubeObject[]) => new Map(all.map((each) => [objectKey(refOf(each)), each])));

const goneIn = memoize(({ objects, store }: Trial) =>
  groupBy(
    objects.filter(({ metadata }) => !store.byUid(metadata.uid)),
    ({ metadata }) => metadata.name,
  ),
);

const uidsAtStart = memoize(({ start }: Run) => new Set(start.map(({ metadata }) => metadata.uid)));

function reasonOf(note: Note): string | undefined {
  if (note.type === 'incident') return note.incident.reason;
  return note.type === 'assumes' ? note.assumption.reason : undefined;
}
