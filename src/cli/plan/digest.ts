// A plan as a person reads it: each change once, however many sets make it, and the gravest first.
import {
  ACTIONS,
  changeLines,
  type Consequence,
  consequenceLine,
  CONSEQUENCES,
  describePods,
  isOnlyRelabelled,
  isRunHook,
  type Line,
  MARKS,
  type ObjectChange,
} from '../../analysis';
import { count, countOfKind, groupBy, groupsOf, list, sum } from '../../base';
import type { PlannedSet } from '../../workspace';
import type { ReportedFinding } from '../report/report';
import { omissionsOf, talliesOf } from '../report/summary';
import type { Plan } from './plan';

export interface Section {
  readonly title: string;
  readonly lines: readonly Line[];
}

/** What several sets may have in common. */
interface Item {
  readonly set: string;
  readonly subject: Consequence | ObjectChange;
}

type Alike = readonly [Item, ...Item[]];

const [SETS_SHOWN, LISTED_MAX, NAMES_SHOWN] = [4, 2, 4];
const PARTICIPLES = {
  delete: 'deleted',
  refuse: 'refused',
  replace: 'replaced',
  update: 'changed',
  create: 'created',
  leave: 'left in the cluster',
};

export function sectionsOf(sets: readonly PlannedSet[]): Section[] {
  const items = sets.flatMap(({ label, changes, consequences }) =>
    [...consequences, ...changes.filter((change) => !isOnlyRelabelled(change))].map((subject): Item => ({
      set: label,
      subject,
    })),
  );
  const alike = groupsOf(items, ({ subject }) =>
    JSON.stringify('type' in subject ? subject : { ...subject, namespace: '', restarts: 0, rollout: null }),
  ).sort(([a], [b]) => rankOf(a) - rankOf(b));
  const labelsOf = (group: Alike): string[] => [...new Set(group.map(({ set }) => set))];
  const sections = groupsOf(alike, (group) => labelsOf(group).join('\n')).map((groups) => {
    const labels = labelsOf(groups[0]);
    const title = list(labels, 'and', SETS_SHOWN);
    return { title: labels.length > 1 ? `In ${labels.length} sets: ${title}` : title, lines: linesOf(groups) };
  });
  return [...sections, ...relabelledIn(sets)];
}

function relabelledIn(sets: readonly PlannedSet[]): Section[] {
  const counts = sets.map(({ changes }) => changes.filter(isOnlyRelabelled).length).filter((n) => n > 0);
  const objects = count(
    sum(counts, (n) => n),
    'object',
  );
  const text = `${objects} in ${count(counts.length, 'set')}, with no other change`;
  return counts.length > 0 ? [{ title: 'New version labels', lines: [{ mark: '~', text }] }] : [];
}

/** Harm, then the changes, then remarks. */
function rankOf({ subject }: Item): number {
  if (!('type' in subject)) return CONSEQUENCES.length + ACTIONS.indexOf(subject.action);
  const isHarm = consequenceLine(subject).mark === '!';
  return CONSEQUENCES.indexOf(subject.type) + (isHarm ? 0 : CONSEQUENCES.length + ACTIONS.length);
}

/** Many objects of one kind share their lines if they change alike. */
function linesOf(groups: readonly Alike[]): Line[] {
  const bulkOf = ([{ subject }]: Alike): string | undefined => {
    if ('type' in subject) return undefined;
    const { action, kind, fields, faults, hook, formerly, heldBy } = subject;
    const told = fields.map(({ label, before, after }) => [label, before, after]);
    return faults || hook || formerly || heldBy ? undefined : JSON.stringify([action, kind, told]);
  };
  return groupsOf(groups, (group) => bulkOf(group) ?? group).flatMap((bulk) => {
    const changes = bulk.flatMap(([{ subject }]) => ('type' in subject ? [] : subject));
    const [first] = changes;
    if (!first || changes.length <= LISTED_MAX) return bulk.flatMap(linesOfAlike);
    const names = changes.map(({ name }) => name);
    const restarts = sum(bulk.flat(), ({ subject }) => ('type' in subject ? 0 : subject.restarts));
    const pods = restarts > 0 ? `. ${count(restarts, 'pod restarts', 'pods restart')}` : '';
    const fate = `${countOfKind(changes.length, first.kind)} are ${PARTICIPLES[first.action]}`;
    const text = `${fate}: ${list(names, 'and', NAMES_SHOWN)}${pods}`;
    return [{ mark: MARKS[first.action], text }, ...changeLines(first, first.name, '').slice(1)];
  });
}

function linesOfAlike(items: Alike): Line[] {
  const [{ subject }] = items;
  if ('type' in subject) return [consequenceLine(subject)];
  const changes = items.flatMap(({ set, subject: each }) => ('type' in each ? [] : { ...each, set }));
  const namespaces = [...new Set(changes.flatMap(({ namespace }) => namespace ?? []))];
  const name = namespaces.length === 1 ? `${namespaces.join()}/${subject.name}` : subject.name;
  const spread = new Set(changes.map(({ set }) => set)).size < changes.length;
  const byPods = [...groupBy(changes, describePods)];
  const pods = byPods.flatMap(([text, some]) => {
    const where = some.map(({ set, namespace }) => (spread ? (namespace ?? set) : set));
    return text ? `${text}${byPods.length > 1 ? ` (${list(where, 'and', 2)})` : ''}` : [];
  });
  return changeLines(subject, spread ? `${name}, in ${list(namespaces, 'and', SETS_SHOWN)},` : name, pods.join('; '));
}

/** As notes, these say no more than the changes do. */
const RETOLD = new Set(['left-behind', 'objects-pruned', 'rollout-outage']);

function newsIn({ report, untold }: Plan): Plan['report'] {
  const isRetold = ({ severity, rule }: ReportedFinding): boolean => severity === 'information' && RETOLD.has(rule);
  return untold.length > 0 ? report : { ...report, entries: report.entries.filter((entry) => !isRetold(entry)) };
}

/** It holds no text of the user's. */
export function headlineOf(plan: Plan): string {
  const { sets, untold, unaffected, report, old, mended, shortfalls } = plan;
  const changes = sets.flatMap((set) => set.changes);
  const fates = ACTIONS.flatMap((action) => {
    const { length } = changes.filter((change) => change.action === action && !isRunHook(change) && !change.heldBy);
    return length > 0 ? `${length} ${PARTICIPLES[action]}` : [];
  });
  const held = changes.filter(({ heldBy }) => heldBy).length;
  if (held > 0) fates.push(`${held} left terminating`);
  const hooks = changes.filter(isRunHook).length;
  if (hooks > 0) fates.push(`${count(hooks, 'hook')} sent`);
  const restarts = sum(changes, (change) => (change.hook ? 0 : change.restarts));
  const isPartial = untold.length + report.notSimulated.length + shortfalls.length > 0;
  const scope = isPartial ? ' in what was played' : '';
  const [tallies, uncovered] = [talliesOf(newsIn(plan), 'new '), talliesOf(plan.uncovered)];
  const earlier = [old.length > 0 && `${old.length} old`, mended.length > 0 && `${mended.length} mended`];
  const others = earlier.filter((each) => each !== false);
  return [
    report.shard && `Shard ${report.shard}:`,
    fates.length > 0 ? `${list(fates)}, in ${count(sets.length, 'set')}.` : `No changes${scope}.`,
    restarts > 0 && `${count(restarts, 'pod restarts', 'pods restart')}.`,
    untold.length > 0 && `The changes to ${count(untold.length, 'set')} cannot be told.`,
    `${tallies.length > 0 ? list(tallies) : `No new findings${scope}`}${others.length > 0 ? ` (${list(others)})` : ''}.`,
    uncovered.length > 0 && `The baseline could not show ${list(uncovered)}, which may be old.`,
    unaffected > 0 && `Skipped ${count(unaffected, 'set')} that the change cannot affect.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function findingLines(plan: Plan): Line[] {
  return newsIn(plan).entries.map(lineOfFinding);
}

export function uncoveredSection({ uncovered }: Plan): Section {
  return {
    title: 'On unchanged lines, where the baseline could not be checked',
    lines: uncovered.entries.map(lineOfFinding),
  };
}

function lineOfFinding({ severity, file, line, message, rule }: ReportedFinding): Line {
  return { mark: severity === 'information' ? '#' : '!', text: `${file}:${line}: ${severity}: ${message} [${rule}]` };
}

export function mendedLines({ mended }: Plan): Line[] {
  return mended.map(({ file, message, rule }) => ({ mark: '+', text: `${file}: ${message} [${rule}]` }));
}

export function unplayedLines({ untold, report }: Plan): Line[] {
  const texts = [
    ...(untold.length > 0 ? [`What changes in ${list(untold, 'and', SETS_SHOWN)} cannot be told.`] : []),
    ...omissionsOf(report).map(({ heading, members }) => {
      const names = [...new Set(members.map(({ name }) => name))];
      return `${heading} (${list(names, 'and', NAMES_SHOWN)})`;
    }),
  ];
  return texts.map((text) => ({ mark: '#', text }));
}
