import { code, countWhile, ensure, type JsonObject, memoize } from '../../base';
import type { Change as Write, ClusterEvent } from '../../cluster';
import { groupOf } from '../../kube';
import type { Step } from '../../kubectl';
import type { Change, LogEntry, Mark, OriginId, LaneHistory } from '../../timeline';
import { faultsOf, faultyFieldOf } from '../impact/fates';
import { isByUser } from '../impact/inventory';
import { commandOf, Redactor, withoutCopies } from '../impact/redaction';
import { summarize, type ChangeSummary } from './change-summary';
import {
  entriesOf,
  type RunHistory,
  type Entry,
  type ObjectHistory,
  type Refused,
  type Timed,
  type Version,
} from './history';
import type { OriginTable } from './origin-table';
import { hasLane } from './owner-trees';

const byTime = (a: Pick<Mark, 'at'>, b: Pick<Mark, 'at'>): number => a.at - b.at;
const causeByCommand = memoize((step: Step) => `${code(commandOf(step))} asks for it.`);

/** Puts a run's changes into words, each when it is first asked for. Objects without a lane appear only as causes. */
export class Describer {
  readonly #changes: (Change | undefined)[];
  readonly #laneHistories = new Map<ObjectHistory, LaneHistory>();
  #indexByRevision: Map<number | undefined, number> | undefined;
  #log: readonly LogEntry[] | undefined;

  constructor(
    private readonly runHistory: RunHistory,
    private readonly originTable: OriginTable,
  ) {
    this.#changes = new Array<Change | undefined>(runHistory.entries.length);
  }

  changeOf(entry: Entry): Change {
    return (this.#changes[entry.index] ??=
      'refusal' in entry ? this.#describeRefusal(entry) : this.#describeVersion(entry));
  }

  laneHistoryOf(history: ObjectHistory): LaneHistory {
    return ensure(this.#laneHistories, history, () => ({
      changes: entriesOf(history).map(({ index }) => index),
      waits: this.runHistory.notesOf(history).flatMap(({ at, item }) => {
        if (item.type !== 'waits') return [];
        const { subject, wait } = item;
        return { at, text: wait?.text, place: wait && this.originTable.of(subject.metadata.uid, wait.path) };
      }),
      events: [
        ...history.refusals.map((refused) => asEvent(this.changeOf(refused))),
        ...this.runHistory.eventsOf(history).map(eventOf),
      ].sort(byTime),
    }));
  }

  /** What a command or an adoption did to an object, and its warnings. */
  marksOf(history: ObjectHistory): Mark[] {
    const marks: Mark[] = [];
    for (const entry of entriesOf(history)) {
      const { mark } = summarize(entry);
      if (!mark) continue;
      const { at, what, text } = this.changeOf(entry);
      marks.push({ at, type: mark, text: mark === 'refused' ? text : `It ${what}. ${text}` });
    }
    // A pod's bar already shows what its warnings say.
    for (const { at, item } of history.about.kind === 'Pod' ? [] : this.runHistory.warningsOf(history))
      marks.push({ at, type: 'warning', text: item.message });
    return marks.sort(byTime).filter(({ type, text }, i) => type !== 'warning' || text !== marks[i - 1]?.text);
  }

  /** A Normal event is left out: it repeats the change that it follows, without the cause. */
  log(): readonly LogEntry[] {
    const { runHistory } = this;
    return (this.#log ??= [
      ...runHistory.entries
        .filter(({ history }) => hasLane(history))
        .map((entry) => this.changeOf(entry))
        .filter(({ type }) => type !== 'routine'),
      ...[...runHistory.histories.values()]
        .filter(hasLane)
        .flatMap((history) =>
          runHistory.warningsOf(history).map((event) => ({ ...eventOf(event), about: history.about })),
        ),
    ].sort(byTime));
  }

  #describeRefusal(entry: Refused): Change {
    const { at, history, previous, refusal, outcome } = entry;
    return {
      at,
      type: 'warning',
      about: history.about,
      what: summarize(entry).what,
      text: faultsOf(refusal).join('\n'),
      place: this.originTable.at(faultyFieldOf(outcome)),
      object: previous && this.#objectOf(previous),
    };
  }

  #describeVersion(version: Version): Change {
    const { at, history, change } = version;
    const summary = summarize(version);
    return {
      at,
      type: summary.routine ? 'routine' : 'change',
      about: history.about,
      what: summary.what,
      text: summary.cause ?? causeOf(version),
      place: summary.routine ? undefined : this.#placeOf(version, summary),
      trigger: change && this.#triggerOf(change, version.index),
      object: this.#objectOf(version),
    };
  }

  #objectOf(version: Version): JsonObject | undefined {
    return version.isGone || !hasLane(version.history) ? undefined : redacted(version);
  }

  #placeOf({ object, change }: Version, { field }: ChangeSummary): OriginId | undefined {
    const { uid } = object.metadata;
    if (change?.object !== object) return this.originTable.of(uid, field);
    return this.originTable.of(change.agent.subjectUid ?? uid, field ?? change.why.field) ?? this.originTable.of(uid);
  }

  #triggerOf({ agent }: Write, index: number): number | undefined {
    this.#indexByRevision ??= indexByRevision(this.runHistory.entries);
    const trigger = this.#indexByRevision.get(agent.trigger);
    if (trigger !== undefined) return trigger;
    // A timer that was set before the run has no trigger in it. Its subject's last notable change serves as one.
    const subject = this.runHistory.byUid.get(agent.subjectUid);
    const notable = subject ? notableEntriesOf(subject) : [];
    return notable[countWhile(notable, (entry) => entry.index < index) - 1]?.index;
  }
}

const notableEntriesOf = memoize((history: ObjectHistory) =>
  entriesOf(history).filter((entry) => !summarize(entry).routine),
);

function indexByRevision(entries: readonly Entry[]): Map<number | undefined, number> {
  const indexes = new Map<number | undefined, number>();
  for (const entry of entries)
    if ('change' in entry && entry.change?.object === entry.object) indexes.set(entry.change.revision, entry.index);
  return indexes;
}

function causeOf({ change, step }: Version): string {
  if (!change || !step) return '';
  return isByUser(change) && change.why.reason !== 'prune' ? causeByCommand(step) : change.why.text;
}

function redacted({ object, history }: Version): JsonObject | undefined {
  // Once stored, no other built-in kind has a field that could carry a Secret.
  const mayHoldSecrets = object.kind === 'Secret' || groupOf(object.apiVersion).includes('.');
  return mayHoldSecrets ? redactedVersionsOf(history).get(object) : withoutCopies(object);
}

/** All at once, since the placeholders are numbered in order of time. */
const redactedVersionsOf = memoize(({ versions }: ObjectHistory) => {
  const redactor = new Redactor();
  return new Map(versions.map(({ object }) => [object, redactor.object(withoutCopies(object))]));
});

function eventOf({ at, item: { type, reason, message } }: Timed<ClusterEvent>): LaneHistory['events'][number] {
  return { at, type: type === 'Warning' ? 'warning' : 'normal', what: reason, text: message };
}

function asEvent({ at, type, what, text }: LogEntry): LaneHistory['events'][number] {
  return { at, type, what, text };
}
