// `with` and `range` move the dot to a value, which has no `.Values` or `.Release`, and nor has a helper that is handed it.
import { firstOfEach, groupsOf } from '../../base';
import type { Chart } from '../chart';
import { isInBranch, type Read, type Site, siteKey, textOf } from '../template/read';
import { renderedReadsOf } from '../template/reads';
import type { Slip } from './slip';

const CONTEXT_KEYS = ['Values', 'Release', 'Chart', 'Capabilities', 'Files', 'Template'];
/** With these, a template may copy the context into a value. */
const EDITS_DOT = /\b(?:set|merge\w*|mustMerge\w*)\s+(?:\(\s*deepCopy\s+)?[.$]/;

export function lostContextsIn(chart: Chart): Slip[] {
  const reads = renderedReadsOf(chart);
  const slips = reads.filter(isLost).flatMap((read) => {
    // The dot may be one of several things there.
    const hasOther = reads.some((other) => other.at === read.at && !isLost(other));
    const isEdited = [read.at, ...read.includes].some(({ file }) => EDITS_DOT.test(file.text));
    return hasOther || isEdited ? [] : (slipOf(read) ?? []);
  });
  const distinct = firstOfEach(slips, ({ slip }) => siteKey(slip.at));
  return groupsOf(distinct, ({ block }) => siteKey(block)).map((group) => {
    const [{ slip }] = group;
    return slip.type === 'context-lost' ? { ...slip, fields: group.map((each) => each.slip.at) } : slip;
  });
}

/** With one key only, such a field is just empty. With more, Helm stops. */
function isLost({ path, keys, at, entry }: Read): boolean {
  const [first, second] = keys;
  const isOfValue =
    path.length - keys.length > entry.scope.length ||
    (first?.name === 'Values' && path.length - keys.length === entry.scope.length);
  return !!first && !!second && CONTEXT_KEYS.includes(first.name) && first.start - at.start <= 2 && isOfValue;
}

function slipOf({ at, keys, guards, includes }: Read): { slip: Slip; block: Site } | undefined {
  const field = { file: at.file, start: at.start, end: keys[0]?.end ?? at.end };
  const mover = guards.findLast(({ keyword }) => keyword === 'with' || keyword === 'range');
  if (mover && isInBranch(at, mover) && textOf(at).startsWith('.')) {
    const control = mover.keyword === 'with' ? 'with' : 'range';
    return { slip: { type: 'context-lost', at: field, fields: [field], control }, block: mover.action };
  }
  const inBlock = mover && includes.find((each) => isInBranch(each, mover));
  const include = inBlock ?? includes.at(-1);
  if (!include) return undefined;
  const offset = textOf(include).search(/(?<="\s+)\.(?=[\s)|}])/);
  const start = include.start + offset;
  const dot = inBlock && offset >= 0 ? { file: include.file, start, end: start + 1 } : undefined;
  return { slip: { type: 'context-withheld', at: include, field, dot }, block: include };
}
