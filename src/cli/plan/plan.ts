import type { PlannedSet, PlanResult } from '../../workspace';
import { type Report, type ReportedFinding, reportOf } from '../report/report';

export interface Plan {
  readonly sets: readonly PlannedSet[];
  readonly untold: readonly string[];
  readonly unaffected: number;
  readonly shortfalls: readonly string[];
  /** Its entries are the new findings. */
  readonly report: Report;
  /** The findings that the baseline could not have shown. */
  readonly uncovered: Report;
  readonly old: readonly ReportedFinding[];
  readonly mended: readonly ReportedFinding[];
}

export function planFrom(result: PlanResult, folder: string): Plan {
  const { checked, sets, untold, unaffected, old, uncovered, mended } = result;
  const reportOn = (diagnostics: typeof mended): Report => reportOf({ ...checked, diagnostics }, folder);
  return {
    sets,
    untold,
    unaffected,
    shortfalls: checked.shortfalls,
    report: reportOn(checked.diagnostics.filter((each) => !old.has(each) && !uncovered.has(each))),
    uncovered: reportOn([...uncovered]),
    old: reportOn([...old]).entries,
    mended: reportOn(mended).entries,
  };
}

export function json({
  sets,
  untold,
  unaffected,
  report: { entries, notSimulated, shard },
  uncovered,
  old,
  mended,
}: Plan): string[] {
  const findings = [
    ...entries.map((each) => ({ ...each, new: true })),
    ...uncovered.entries.map((each) => ({ ...each, new: true, uncovered: true })),
    ...old.map((each) => ({ ...each, new: false })),
  ];
  return [JSON.stringify({ sets, untold, unaffected, findings, mended, notSimulated, shard }, null, 2), '\n'];
}
