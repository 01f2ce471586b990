// A key was renamed in the test of a block, and not where the block prints it, or the other way round.
import { type FieldPath, firstOfEach, type JsonObject, valueAt } from '../../base';
import type { Chart } from '../chart';
import type { Read } from '../template/read';
import { readsOf, readsOfKey } from '../template/reads';
import { isExact, overlaps, pathKey } from '../value-path';
import type { Slip } from './slip';

export function otherValuesIn(chart: Chart, environments: readonly JsonObject[]): Slip[] {
  const givenAt = (path: FieldPath) => environments.map((values) => valueAt(values, path));
  const isMentioned = (key: string): boolean => new RegExp(`#[#\\s]*${key}:`).test(chart.defaults?.text ?? '');
  const slipOf = ({ path: printed, use, guards, keys, at, action }: Read): Slip[] => {
    const [guard, key] = [guards.at(-1), keys.at(-1)];
    if (use !== 'printed' || !key || guard?.condition.type !== 'set' || !isExact(printed)) return [];
    const tested = guard.condition.path;
    if (!isExact(tested) || tested.length !== printed.length || !overlaps(tested, printed.slice(0, -1))) return [];
    if (givenAt(printed).some((each) => each !== undefined) || isMentioned(key.name)) return [];
    if (/\b(?:default|required|coalesce|or)\b/.test(action.file.text.slice(action.start, action.end))) return [];
    // A switch is there only to be tested.
    if (givenAt(tested).some((each) => each === undefined || typeof each === 'boolean')) return [];
    if (readsOfKey(chart, tested).some((read) => read.use === 'printed' || read.use === 'whole')) return [];
    return [{ type: 'other-value', at: { file: at.file, start: key.start, end: key.end }, tested, printed }];
  };
  const slips = readsOf(chart).reads.flatMap(slipOf);
  return firstOfEach(slips, ({ at }) => pathKey([at.file.name, at.start]));
}
