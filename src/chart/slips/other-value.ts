// A key was renamed in the test of a block, and not where the block prints it, or the other way round.
import { type FieldPath, firstOfEach, type JsonObject, valueAt } from '../../base';
import type { Chart } from '../chart';
import { SWITCH_WORDS } from '../idle/words';
import { type Read, siteKey, textOf } from '../template/read';
import { readsOf, readsOfKey } from '../template/reads';
import { isExact, overlaps } from '../value-path';
import { isMentioned } from '../values';
import type { Slip } from './slip';

export function otherValuesIn(chart: Chart, environments: readonly JsonObject[]): Slip[] {
  const givenAt = (path: FieldPath) => environments.map((values) => valueAt(values, path));
  const slipOf = ({ path: printed, use, guards, keys, at, action }: Read): Slip[] => {
    const [guard, key] = [guards.at(-1), keys.at(-1)];
    if (use !== 'printed' || !key || guard?.condition.type !== 'set' || !isExact(printed)) return [];
    const tested = guard.condition.path;
    if (!isExact(tested) || tested.length !== printed.length || !overlaps(tested, printed.slice(0, -1))) return [];
    if (givenAt(printed).some((each) => each !== undefined) || isMentioned(chart, key.name)) return [];
    if (/\b(?:default|required|coalesce|or)\b/.test(textOf(action))) return [];
    // A switch is there only to be tested.
    const isOffered = givenAt(tested).every((each) => each !== undefined) || isMentioned(chart, String(tested.at(-1)));
    if (
      !isOffered ||
      givenAt(tested).some((each) => typeof each === 'boolean') ||
      SWITCH_WORDS.includes(String(tested.at(-1)))
    )
      return [];
    if (readsOfKey(chart, tested).some((read) => read.use === 'printed' || read.use === 'whole')) return [];
    return [{ type: 'other-value', at: { file: at.file, start: key.start, end: key.end }, tested, printed }];
  };
  const slips = readsOf(chart).reads.flatMap(slipOf);
  return firstOfEach(slips, ({ at }) => siteKey(at));
}
