// Sums an Impact and the findings up in a headline and a list of concerns.
import { code, count, countOfKind, duration, firstOfEach, groupBy, list, memoize, named } from '../../base';
import { holds, objectKey, type ObjectRef, type Origin } from '../../kube';
import type { Concern, Fate, Tone, Verdict } from '../../timeline';
import type { Finding } from '../finding';
import type { Omission } from '../not-simulated';
import { NOT_EVICTED } from './fates';
import type { Impact } from './impact';
import { describeOutage } from './outages';
import type { FailedStep, Instant, RunEnding } from './steps';
import type { Stuck } from './stuck';

/** An object or a file whose effects the run lacks. */
export interface NotPlayed extends Omission {
  readonly kind: string;
  readonly name: string;
  /** Missing if it is no object of the run. */
  readonly at?: Origin;
}

export interface VerdictOptions {
  readonly findings?: readonly Finding[];
  /** Whether the run departs from the files. The findings are of the files, so they then explain none of its harms. */
  readonly isWhatIf?: boolean;
  /** What went wrong around the run, such as a file that cannot be read, so that it never looks like a clean one. */
  readonly caveats?: readonly Pick<Concern, 'tone' | 'text'>[];
  readonly notPlayed?: readonly NotPlayed[];
  /** Leaves out what was wrong already, in the part of a snapshot that the run does not touch. */
  readonly isInScope?: (ref: ObjectRef) => boolean;
}

/** A concern in a run's own terms, where the preview's has a lane and a point on its axis. */
export interface RunConcern extends Pick<Concern, 'tone' | 'text'> {
  readonly about?: ObjectRef;
  readonly at?: Instant | 'end';
  readonly origin?: Origin;
}

export interface RunVerdict extends Omit<Verdict, 'concerns' | 'firstInstall'> {
  readonly concerns: readonly RunConcern[];
}

type Harms = Pick<Impact, 'stuck' | 'missedDeadlines' | 'outages' | 'services'>;

const FATE_ORDER: readonly Fate[] = ['refused', 'stuck', 'created', 'changed', 'replaced', 'deleted', 'unchanged'];
const TONE_ORDER: readonly Tone[] = ['error', 'warning', 'information'];
const CONCERNS_MAX = 200;
const KINDS_NAMED_MAX = 3;

export function verdictOf(impact: Impact, options: VerdictOptions = {}): RunVerdict {
  const { notPlayed = [], isInScope = () => true } = options;
  const harms: Harms = {
    stuck: impact.stuck.filter(({ ref }) => isInScope(ref)),
    missedDeadlines: impact.missedDeadlines.filter(({ ref }) => isInScope(ref)),
    // Only the longest of each Service.
    outages: firstOfEach(impact.outages, ({ service }) => objectKey(service)).filter(({ service }) =>
      isInScope(service),
    ),
    services: impact.services.filter(({ ref }) => isInScope(ref)),
  };
  const concerns = escalated(concernsOf(impact, harms, options), impact, harms).sort(
    (a, b) => TONE_ORDER.indexOf(a.tone) - TONE_ORDER.indexOf(b.tone),
  );
  const gravest = concerns[0]?.tone;
  const failures = failureClausesOf(impact, harms, options);
  const gap = notPlayedClause(notPlayed);
  const headline =
    failures.length > 0 ? `${list(failures)}${gap ? `; ${gap}` : ''}` : headlineWithoutFailure(impact, concerns, gap);
  const fates = Object.values(impact.objects).flatMap((object) => object.fates);
  const totalOf = (fate: Fate): number =>
    fate === 'stuck' ? harms.stuck.length : fates.filter((each) => each === fate).length;
  return {
    tone: gravest === 'error' || gravest === 'warning' ? gravest : gap ? 'information' : 'safe',
    headline: headline.charAt(0).toUpperCase() + headline.slice(1),
    fates: FATE_ORDER.map((fate) => ({ fate, count: totalOf(fate) })).filter(({ count }) => count > 0),
    traffic: describeTraffic(impact, harms),
    ending: describeEnding(impact.ending),
    concerns: concerns.slice(0, CONCERNS_MAX),
  };
}

/** An outage is in the headline, so it needs no mention here. */
function describeTraffic(impact: Impact, { outages, services }: Harms): string | undefined {
  if (outages.length > 0 || !impact.services.some(({ serves }) => serves)) return undefined;
  const starved = services.filter(({ isStarved }) => isStarved);
  const [first, second] = starved;
  if (!first) return 'No Service loses its backends';
  return second ? `${starved.length} Services get no backend` : `${named(first.ref)} gets no backend`;
}

/** A refusal that rests on the baseline is a warning. Beside a Service that is down for good, both are errors. */
function escalated(concerns: RunConcern[], { refusals }: Impact, { outages }: Harms): RunConcern[] {
  const down = outages.flatMap(({ service, durationMs }) => (durationMs === undefined ? service : []));
  if (down.length === 0 || refusals.length === 0) return concerns;
  const harmed = new Set([...down, ...refusals.map(({ ref }) => ref)].map(objectKey));
  return concerns.map((concern) =>
    concern.tone === 'warning' && concern.about && harmed.has(objectKey(concern.about))
      ? { ...concern, tone: 'error' }
      : concern,
  );
}

function failureClausesOf(impact: Impact, harms: Harms, { caveats = [] }: VerdictOptions): string[] {
  const clause = <T>(items: readonly T[], ofOne: (item: T) => string, ofMany: string): string | undefined => {
    const [first, second] = items;
    return first && (second ? `${items.length} ${ofMany}` : ofOne(first));
  };
  const writes = firstOfEach(impact.refusals, ({ ref }) => objectKey(ref));
  const refused = writes.filter(({ phrase }) => phrase !== NOT_EVICTED);
  const unevicted = writes.filter(({ phrase }) => phrase === NOT_EVICTED);
  const isOnlyRefused = (ref: ObjectRef): boolean =>
    writes.length === 1 && refused.some((write) => objectKey(write.ref) === objectKey(ref));
  return [
    caveats.some(({ tone }) => tone === 'error') && 'part of the set cannot be read',
    clause(refused, ({ ref }) => `${named(ref)} is refused`, 'objects are refused'),
    clause(unevicted, ({ ref }) => `${named(ref)} ${NOT_EVICTED}`, `pods ${NOT_EVICTED}`),
    clause(
      harms.stuck,
      ({ ref }) => (isOnlyRefused(ref) ? 'gets stuck' : `${named(ref)} gets stuck`),
      'objects get stuck',
    ),
    clause(
      harms.missedDeadlines,
      ({ ref }) => `${named(ref)} misses its progress deadline`,
      'workloads miss their progress deadlines',
    ),
    clause(harms.outages, describeOutage, 'Services lose all their backends'),
    impact.failedSteps.some(({ type }) => type === 'cut-short') && 'the run is cut short',
  ].filter((each) => typeof each === 'string');
}

/** `gap` says what was not played. */
function headlineWithoutFailure(impact: Impact, concerns: readonly RunConcern[], gap: string | undefined): string {
  const grave = (['error', 'warning'] as const).flatMap((tone) => {
    const found = concerns.filter((concern) => concern.tone === tone).length;
    return found > 0 ? [count(found, tone)] : [];
  });
  const changes = impact.changesAnything;
  if (grave.length > 0)
    return `${changes ? 'Applies, but with' : 'Changes nothing, and has'} ${list(grave)}${gap ? `; ${gap}` : ''}`;
  if (gap) return `${changes ? 'Applies' : 'Changes nothing'}, but ${gap}`;
  return changes ? 'Applies cleanly' : 'Changes nothing';
}

/** Such as `2 HelmReleases were not played`. */
function notPlayedClause(all: readonly NotPlayed[]): string | undefined {
  const entries = firstOfEach(all, ({ kind, name, at }) => `${kind} ${name} ${documentOf(at) ?? ''}`);
  const [first, second] = entries;
  if (!first) return undefined;
  if (!second) return `${named(first)} was not played`;
  const kinds = [...groupBy(entries, ({ kind }) => kind)].map(([kind, { length }]) => countOfKind(length, kind));
  const subject = kinds.length > KINDS_NAMED_MAX ? `${entries.length} objects and files` : list(kinds);
  return `${subject} were not played`;
}

function concernsOf(impact: Impact, harms: Harms, options: VerdictOptions): RunConcern[] {
  const { findings = [], caveats = [], notPlayed = [], isWhatIf = false } = options;
  const originOf = (ref: ObjectRef): Origin | undefined => impact.objects[objectKey(ref)]?.origin;
  const found = findings.slice(0, CONCERNS_MAX).map(({ severity, message, at }): RunConcern => {
    const about = objectWrittenAt(impact, at);
    return { tone: severity, text: about ? naming(about, message) : message, about, origin: at };
  });
  const omitted = notPlayed.slice(0, CONCERNS_MAX).map((entry): RunConcern => ({
    tone: 'information',
    text: `${named(entry)} was not played. ${entry.reason} ${entry.advice}`,
    about: entry.at && objectWrittenAt(impact, entry.at),
    origin: entry.at,
  }));
  const refused = impact.refusals.map(({ ref, at, origin, phrase, faults: [first = '', ...others] }): RunConcern => {
    const more = others.length > 0 ? ` It has ${count(others.length, 'more fault')}.` : '';
    const lead = `${named(ref)} ${phrase}`;
    return {
      tone: 'error',
      text: `${first.startsWith(lead) ? '' : `${lead}. `}${first}${more}`,
      about: ref,
      at,
      origin,
    };
  });
  const disrupted = [
    ...harms.stuck.map(stuckConcern),
    ...harms.outages.map((outage): RunConcern => {
      const { service, start } = outage;
      return {
        tone: 'warning',
        text: `${describeOutage(outage)}.`,
        about: service,
        at: start,
        origin: originOf(service),
      };
    }),
  ];
  const interrupted = new Set(harms.outages.map(({ service }) => objectKey(service)));
  const unmatched = harms.services.flatMap(({ ref, selectsNothing }): RunConcern | [] => {
    if (!selectsNothing || interrupted.has(objectKey(ref))) return [];
    const tone = selectsNothing === 'certain' ? 'warning' : 'information';
    return { tone, text: `${named(ref)} captures no pod of this run.`, about: ref, origin: originOf(ref) };
  });
  const late = harms.missedDeadlines.map(({ ref, at, origin, deadlineMs }): RunConcern => {
    const text = `${named(ref)} makes no progress for ${duration(deadlineMs)}, and so misses its deadline: \`kubectl rollout status\` fails there.`;
    return { tone: 'warning', text, about: ref, at, origin };
  });
  const all = [
    ...caveats,
    ...omitted,
    ...(isWhatIf ? disrupted : []),
    ...mergeWithFindings(found, [...refused, ...(isWhatIf ? [] : disrupted), ...unmatched]),
    ...late,
    ...impact.failedSteps.map((step): RunConcern => ({ tone: 'warning', text: describeFailedStep(step) })),
  ];
  return firstOfEach(all, ({ about, text }: RunConcern) => `${about ? objectKey(about) : ''} ${text}`);
}

/** A finding is worded for its place in the file, and so may not name its object. */
function naming(about: ObjectRef, message: string): string {
  const name = named(about);
  if (message.includes(name)) return message;
  return /^Refused\b/.test(message) ? message.replace('Refused', () => `${name} is refused`) : `${name}: ${message}`;
}

/** An error or a warning on the same document explains what was observed. It replaces that, and takes over its time. */
function mergeWithFindings(findings: readonly RunConcern[], observed: readonly RunConcern[]): RunConcern[] {
  const merged = [...findings];
  const documents = findings.map(({ tone, origin }) => (tone === 'information' ? undefined : documentOf(origin)));
  for (const concern of observed) {
    const i = documents.indexOf(documentOf(concern.origin) ?? '');
    const finding = merged[i];
    if (!finding) merged.push(concern);
    else if (finding.at === undefined) merged[i] = { ...finding, about: concern.about, at: concern.at };
  }
  return merged;
}

function documentOf(origin: Origin | undefined): string | undefined {
  return origin && `${origin.document} ${origin.source}`;
}

/** The outermost first, so that a StatefulSet comes before the claims that are made from its templates. */
const objectsByDocument = memoize(({ objects }: Impact) =>
  groupBy(
    Object.values(objects).sort((a, b) => (a.origin?.path.length ?? 0) - (b.origin?.path.length ?? 0)),
    ({ origin }) => documentOf(origin),
  ),
);

function objectWrittenAt(impact: Impact, field: Origin): ObjectRef | undefined {
  const candidates = objectsByDocument(impact).get(documentOf(field));
  return candidates?.find(({ origin }) => origin && holds(origin, field))?.ref;
}

function stuckConcern({ ref, part, origin, cause }: Stuck): RunConcern {
  const predicate = 'waits' in cause ? `is stuck. ${cause.waits}` : `ends as ${code(cause.status)}.`;
  return { tone: 'warning', text: `${named(ref)} ${predicate}`, about: part, at: 'end', origin };
}

function describeFailedStep(step: FailedStep): string {
  if (step.type === 'expectation') return `The expectation on line ${step.line} of the scenario fails.`;
  const failure = step.type === 'cut-short' ? 'had not come to rest when the simulation reached its limit' : 'fails';
  return `${code(step.command)} ${failure}.`;
}

function describeEnding({ type, elapsedMs, repeating }: RunEnding): string {
  const elapsed = duration(elapsedMs);
  switch (type) {
    case 'settled':
      return elapsed === duration(0) ? 'At rest at once' : `At rest after ${elapsed}`;
    case 'running':
      return `Still under way after ${elapsed}`;
    case 'horizon':
    case 'budget':
      return `Cut short after ${elapsed}`;
    case 'repeating':
      return `Repeats after ${elapsed}${repeating ? `: ${named(repeating)}` : ''}`;
  }
}
