// A block hangs on another value than the one that it is about.
import { type FieldPath, firstOfEach, groupBy, isJsonObject, type Json, type JsonObject, valueAt } from '../../base';
import type { Chart } from '../chart';
import { pathsIn } from '../template/condition';
import { type Guard, type Read, siteKey } from '../template/read';
import { mayBeRendered, readsOf, renderedReadsOf } from '../template/reads';
import { isExact, isWithin, overlaps, type ValuePath } from '../value-path';
import type { Slip } from './slip';

/** A branch that runs if one value is set. */
interface Block {
  readonly guard: Guard;
  readonly tested: FieldPath;
  readonly given: Json | undefined;
  /** All that are in it, at any depth. */
  readonly reads: readonly Read[];
  /** What the guards around it test. */
  readonly outer: readonly ValuePath[];
}

export function wrongGuardsIn(chart: Chart, [values = {}]: readonly JsonObject[]): Slip[] {
  const pairs = renderedReadsOf(chart).flatMap((read) => read.guards.map((guard) => ({ guard, read })));
  const inside = groupBy(pairs, ({ guard }) => guard);
  const slips = readsOf(chart)
    .branches.filter(mayBeRendered)
    .flatMap(({ guards }) => {
      const guard = guards.at(-1);
      const condition = guard?.condition;
      if (!guard || condition?.type !== 'set' || !isExact(condition.path)) return [];
      const reads = (inside.get(guard) ?? []).map(({ read }) => read);
      const outer = guards.slice(0, -1).flatMap((each) => pathsIn(each.condition));
      const block = { guard, tested: condition.path, given: valueAt(values, condition.path), reads, outer };
      return ignoredSwitchIn(block) ?? copiedValueIn(block, values) ?? [];
    });
  return firstOfEach(slips, ({ at }) => siteKey(at));
}

function ignoredSwitchIn({ guard: { action, branch }, tested, given, reads, outer }: Block): Slip | undefined {
  if (!isJsonObject(given) || given.enabled !== false) return undefined;
  const own = [...tested, 'enabled'];
  const isRead = reads.some(({ path, use }) => overlaps(path, own) && (isWithin(path, own) || use !== 'passed'));
  // A block that only holds others may be there to keep them from a map that is null.
  const printsText = branch.nodes.some((node) => node.type === 'text' && node.text.trim() !== '');
  const isIgnored = printsText && !isRead && !outer.some((path) => isWithin(path, own));
  return isIgnored ? { type: 'switch-ignored', at: action, tested } : undefined;
}

function copiedValueIn({ guard, tested, given, outer, ...block }: Block, values: JsonObject): Slip | undefined {
  // A helper that is not at hand is taken to read all values.
  const reads = block.reads.filter(({ path }) => path.length > 0);
  if (typeof given === 'boolean' || reads.some(({ path }) => overlaps(path, tested))) return undefined;
  const isCollection = (value: Json | undefined): boolean => typeof value === 'object' && value !== null;
  const isWholeBlock = ({ path }: Read): boolean =>
    isCollection(given) &&
    isExact(path) &&
    isCollection(valueAt(values, path)) &&
    reads.every((other) => other.path === path);
  const twin = reads.find(
    (read) =>
      read.use !== 'tested' &&
      read.keys.length > 0 &&
      read.guards.at(-1) === guard &&
      !outer.some((path) => overlaps(path, read.path)) &&
      ((read.use === 'printed' && read.path.at(-1) === tested.at(-1)) || isWholeBlock(read)),
  );
  return twin && isExact(twin.path) ? { type: 'copied-block', at: twin.at, tested, printed: twin.path } : undefined;
}
