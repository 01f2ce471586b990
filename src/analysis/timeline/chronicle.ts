import type { Change as StoreChange, Note } from '../../cluster/journal/journal';
import type { Launch } from '../../cluster/kubelet/launch';
import { ensure } from '../../kube/collections';
import { own, withoutKeys, type JsonObject } from '../../kube/json';
import { asJson, isKind, refOf, type ObjectRef } from '../../kube/object';
import type { Refusal } from '../../kube/refusal';
import { LAST_APPLIED } from '../../kube/secret';
import type { KubeObject } from '../../kube/types';
import { code, count, named } from '../../kube/wording';
import type { Outcome, Run, Step } from '../../kubectl/run';
import type { Change, Happening, Identity, Lane, Mark, Moment, Remark } from '../../timeline';
import { Backends } from './backends';
import { deedOf, isByUser } from './deeds';
import { lookOf, serviceLook, type Look } from './looks';
import type { Places } from './places';
import { Redactor, withoutTypedSecrets } from './redaction';
import type { Scale } from './scale';

export interface Version {
  readonly at: Moment;
  readonly object: KubeObject;
  /** Missing for the version that was deleted. */
  readonly look: Look | undefined;
}

/** All that the run says of one name. */
export interface History {
  readonly about: Identity;
  readonly versions: Version[];
  readonly outcomes: Outcome[];
  readonly changes: number[];
  readonly marks: Mark[];
  readonly waits: Lane['waits'][number][];
  readonly launches: { readonly at: Moment; readonly launch: Launch }[];
  initial: JsonObject | undefined;
  /** The last of `changes` that is not routine. */
  lastTold: number | undefined;
  isTouchedByUser: boolean;
}

export function idOf({ kind, namespace = '', name }: ObjectRef): string {
  return `${kind}/${namespace}/${name}`;
}

export function commandOf({ command }: Step): string {
  return withoutTypedSecrets(command);
}

function explain({ message, errors }: Refusal): string {
  return errors.length === 0
    ? message
    : errors.map(({ field, explanation }) => `${code(field)}: ${explanation}`).join('\n');
}

/** Reads a run once, and sorts what happened by the object that it happened to. */
export class Chronicle {
  readonly histories = new Map<string, History>();
  readonly byUid = new Map<string | undefined, History>();
  readonly changes: Change[] = [];
  readonly happenings: Happening[] = [];
  readonly refusals: Remark[] = [];
  readonly assumptions: Remark[] = [];
  readonly #indexByRevision = new Map<number | undefined, number>();
  readonly #redactor = new Redactor();
  readonly #backends = new Backends();

  constructor(
    run: Run,
    scale: Scale,
    private readonly places: Places,
  ) {
    for (const object of run.start) this.#backends.count(object, 1);
    for (const object of run.start) {
      const history = this.#historyOf(object);
      history.initial = this.#shown(object);
      history.versions.push({ at: 0, object, look: this.#lookOf(object) });
    }
    run.steps.forEach((step, i) => this.#readStep(step, (ms) => scale.steps[i]?.get(ms) ?? 0));
    this.happenings.sort((a, b) => a.at - b.at);
  }

  #readStep(step: Step, momentOf: (ms: number) => Moment): void {
    const asked = `${code(commandOf(step))} asks for it.`;
    // Before the changes, which may come later than the command, so that each object's list stays in order of time.
    for (const outcome of step.outcomes) this.#readOutcome(outcome, momentOf(step.startMs));
    for (const change of step.changes) this.#readChange(change, momentOf(change.atMs), asked);
    for (const note of step.notes) this.#readNote(note, momentOf(note.atMs));
    for (const { atMs, object, type, reason, message } of step.events) {
      const { about, marks } = this.#historyOf(object);
      const at = momentOf(atMs);
      this.happenings.push({ at, type: type === 'Warning' ? 'warning' : 'normal', about, what: reason, text: message });
      // A pod's bar already shows what its warnings say.
      if (type === 'Warning' && about.kind !== 'Pod' && marks.at(-1)?.text !== message)
        marks.push({ at, type: 'warning', text: message });
    }
  }

  #readOutcome(outcome: Outcome, at: Moment): void {
    const { ref, refusal, origin } = outcome;
    const history = this.#historyNamed(ref);
    history.outcomes.push(outcome);
    if (!refusal) return;
    const { about, marks } = history;
    const text = explain(refusal);
    const place = this.places.at(origin, refusal.errors[0]?.path ?? refusal.path);
    const object = this.#lastShown(history);
    this.#record(history, { at, about, what: 'is refused', text, place, routine: false, object }, 'warning');
    marks.push({ at, type: 'refused', text });
    const [first, ...others] = text.split('\n');
    const brief = `${first ?? ''}${others.length > 0 ? ` It has ${count(others.length, 'more fault')}.` : ''}`;
    this.refusals.push({ text: `${named(about)} is refused. ${brief}`, lane: about.id, at, place });
  }

  #readChange(change: StoreChange, at: Moment, asked: string): void {
    const { type, object, agent, why, revision } = change;
    const history = this.#historyOf(object);
    const look = this.#lookOf(object);
    const { what, routine, mark, field } = deedOf(change, look, history.versions.at(-1)?.look);
    const byUser = isByUser(change);
    const text = byUser && why.reason !== 'prune' ? asked : why.text;
    const { uid } = object.metadata;
    const place = routine
      ? undefined
      : (this.places.of(agent.subjectUid ?? uid, field ?? why.field) ?? this.places.of(uid));
    // A timer that was set before the run has no trigger in it.
    const trigger = this.#indexByRevision.get(agent.trigger) ?? this.byUid.get(agent.subjectUid)?.lastTold;
    const shown = type === 'DELETED' ? undefined : this.#shown(object);
    this.#indexByRevision.set(revision, this.changes.length);
    this.#record(history, { at, about: history.about, what, text, place, trigger, routine, object: shown }, 'change');
    history.versions.push({ at, object, look: shown && look });
    history.isTouchedByUser ||= byUser;
    if (mark) history.marks.push({ at, type: mark, text: `It ${what}. ${text}` });
    if (object.kind !== 'EndpointSlice') return;
    this.#backends.count(change.before, -1);
    const served = this.#backends.count(object, type === 'DELETED' ? 0 : 1);
    if (served) this.#readBackends(served, at, trigger);
  }

  /** A Service does not change with its backends, but that is what its lane tells. */
  #readBackends(ref: ObjectRef, at: Moment, trigger: number | undefined): void {
    const history = this.histories.get(idOf(ref));
    const last = history?.versions.at(-1);
    if (!history || !last?.look) return;
    const look = this.#lookOf(last.object);
    if (look.label === last.look.label) return;
    history.versions.push({ at, object: last.object, look });
    if (look.state === last.look.state) return;
    const [what, text] =
      look.state === 'ready'
        ? ['gets its first backend', 'One of its endpoints is ready.']
        : ['loses its last backend', 'None of its endpoints is ready.'];
    const place = this.places.of(last.object.metadata.uid, ['spec', 'selector']);
    const object = this.#lastShown(history);
    this.#record(history, { at, about: history.about, what, text, place, trigger, routine: false, object }, 'change');
  }

  #lookOf(object: KubeObject): Look {
    return isKind(object, 'Service') ? serviceLook(object, this.#backends.of(object)) : lookOf(object);
  }

  #lastShown({ changes, initial }: History): JsonObject | undefined {
    const last = changes.at(-1);
    return last === undefined ? initial : this.changes[last]?.object;
  }

  #readNote(note: Note, at: Moment): void {
    const uid = note.subject?.metadata.uid;
    if (note.type === 'assumes') {
      const { text, path } = note.assumption;
      this.assumptions.push({ text, place: this.places.of(uid, path) });
    } else if (note.type === 'waits') {
      const { wait, subject } = note;
      this.#historyOf(subject).waits.push({ at, text: wait?.text, place: wait && this.places.of(uid, wait.path) });
    } else if (note.incident.reason === 'container-started') {
      this.#historyOf(note.subject).launches.push({ at, launch: note.incident.launch });
    }
  }

  #record(history: History, change: Change, type: Happening['type']): void {
    const { at, about, what, text, place, routine } = change;
    const index = this.changes.push(change) - 1;
    history.changes.push(index);
    if (routine) return;
    history.lastTold = index;
    this.happenings.push({ at, type, about, what, text, place });
  }

  #historyOf(object: KubeObject): History {
    return (
      this.byUid.get(object.metadata.uid) ??
      ensure(this.byUid, object.metadata.uid, () => this.#historyNamed(refOf(object)))
    );
  }

  #historyNamed(ref: ObjectRef): History {
    return ensure(this.histories, idOf(ref), (id) => ({
      about: { id, kind: ref.kind, name: ref.name, namespace: ref.namespace },
      versions: [],
      outcomes: [],
      changes: [],
      marks: [],
      waits: [],
      launches: [],
      initial: undefined,
      lastTold: undefined,
      isTouchedByUser: false,
    }));
  }

  /** Without a Secret's values, and without the copies of itself that an object carries for merging. */
  #shown(object: KubeObject): JsonObject {
    const { annotations, managedFields } = object.metadata;
    if (object.kind !== 'Secret' && !managedFields && own(annotations, LAST_APPLIED) === undefined)
      return asJson(object);
    const kept = withoutKeys(annotations, LAST_APPLIED);
    const metadata = {
      ...object.metadata,
      managedFields: undefined,
      annotations: Object.keys(kept).length > 0 ? kept : undefined,
    };
    const shown = asJson({ ...object, metadata });
    return object.kind === 'Secret' ? this.#redactor.object(shown) : shown;
  }
}
