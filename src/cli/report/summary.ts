import { count, countOfKind, groupBy, groupsOf, list, sum } from '../../base';
import type { Report, ReportedOmission } from './report';

const KINDS_SHOWN = 4;

/** What was not played, grouped by kind and reason, the largest group first. */
export function omissionsOf({ notSimulated }: Report): { heading: string; members: ReportedOmission[] }[] {
  return groupsOf(notSimulated, ({ kind, reason }) => `${kind} ${reason}`)
    .sort((a, b) => b.length - a.length)
    .map((members) => {
      const [{ kind, reason, advice }] = members;
      const ofEach = members.length > 1 ? reason.replace(/^It /, 'Each ').replace(/^Its /, "Each one's ") : reason;
      return { heading: `${countOfKind(members.length, kind)}. ${ofEach} ${advice}`, members };
    });
}

export function summaryOf(report: Report): string {
  const { notSimulated, undefinedKinds, skipped } = report;
  const unplayed = [...groupBy(notSimulated, ({ kind }) => kind)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([kind, { length }]) => countOfKind(length, kind));
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, files]) => `${reason}: ${files.length}`);
  return [
    report.shard && `Shard ${report.shard}:`,
    headlineOf(report),
    unplayed.length > 0 && `${list(unplayed)} ${notSimulated.length === 1 ? 'was' : 'were'} not played.`,
    ...scopeOf(report),
    undefinedKinds.length > 0 &&
      `The fields of ${list(undefinedKinds, 'and', KINDS_SHOWN)} were not checked, for want of a CustomResourceDefinition.`,
    skipped.length > 0 && `Skipped ${count(skipped.length, 'file')} (${reasons.join(', ')}).`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `2 errors`, `1 note`. `adjective` ends in a space. */
export function talliesOf({ entries }: Report, adjective = ''): string[] {
  const bySeverity = groupBy(entries, ({ severity }) => severity);
  return (['error', 'warning', 'information'] as const).flatMap((severity) => {
    const found = bySeverity.get(severity)?.length;
    return found ? count(found, `${adjective}${severity === 'information' ? 'note' : severity}`) : [];
  });
}

function headlineOf(report: Report): string {
  const [{ sets, notSimulated, shard }, tallies] = [report, talliesOf(report)];
  if (tallies.length > 0) return `${list(tallies)}.`;
  if (sets.length === 0) return shard ? 'No set falls to it.' : 'No manifests were found.';
  return notSimulated.length > 0 ? 'Nothing was found in what was played.' : 'No findings.';
}

function scopeOf({ sets, checkedFiles }: Report): string[] {
  const run = sets.filter(({ objects }) => objects !== undefined);
  if (run.length === 0) return [];
  const objects = sum(run, (set) => set.objects ?? 0);
  const baselines = run.flatMap(({ baseline }) => baseline ?? []);
  const checked = `Checked ${count(objects, 'object')} in ${count(checkedFiles, 'file')} and ${count(run.length, 'set')} on Kubernetes ${list(versionsOf(run))}`;
  if (baselines.length === 0) return [`${checked}.`, 'No upgrade was played, only a first install.'];
  const share = baselines.length < run.length ? `${count(baselines.length, 'set')} ` : '';
  return [`${checked}, ${share}on top of ${list([...new Set(baselines)])}.`];
}

/** The versions of Kubernetes that the sets were played on, oldest first. */
export function versionsOf(sets: Report['sets']): string[] {
  return [...new Set(sets.map(({ kubernetes }) => kubernetes))].sort();
}
