// A template reads a path that no values file has, not even in a comment.
import { editsBetween, type FieldPath, firstOfEach, isJsonObject, type JsonObject, valueAt } from '../../base';
import type { Chart } from '../chart';
import { pathsIn } from '../template/condition';
import { type Read, siteKey, textOf } from '../template/read';
import { readsOf, renderedReadsOf } from '../template/reads';
import { isExact, isWithin, overlaps } from '../value-path';
import { isMentioned } from '../values';
import type { Slip } from './slip';

/** One edit turns a shorter key into too many others. */
const MISSPELT_LENGTH_MIN = 7;

export function undeclaredValuesIn(chart: Chart, environments: readonly JsonObject[]): Slip[] {
  const [values = {}] = environments;
  const { written } = readsOf(chart);
  const reads = renderedReadsOf(chart);
  const isGiven = (path: FieldPath): boolean => environments.some((each) => valueAt(each, path) !== undefined);
  const slipOf = (read: Read): Slip | [] => {
    const { path, keys, at, entry } = read;
    if (keys.length === 0 || entry.scope.length > 0 || !isExact(path) || isGiven(path)) return [];
    const depth = path.findIndex((_, i) => !isGiven(path.slice(0, i + 1)));
    const [key, parent] = [keys[keys.length - path.length + depth], valueAt(values, path.slice(0, depth))];
    if (!key || !isJsonObject(parent) || isMentioned(chart, key.name)) return [];
    const isOfDependency = chart.dependencies.some(
      (each) => !each.chart && [each.key, 'global'].includes(String(path[0])),
    );
    if (isOfDependency || written.some((each) => overlaps(each, path))) return [];
    const [site, missing] = [{ file: at.file, start: key.start, end: key.end }, path.slice(0, depth + 1)];
    const twin = Object.keys(parent).find((each) => isMisspeltAs(each, key.name));
    if (twin === undefined) {
      // Without a guard, the render itself shows it.
      const fails =
        read.guards.length > 0 && keys.length === path.length && depth < path.length - 1 && !isChecked(read, missing);
      return fails ? { type: 'missing-map', at: site, missing } : [];
    }
    const meant = [...path.slice(0, depth), twin];
    // If nothing reads the twin, that is reported as a value that does nothing.
    const isTwinRead = reads.some((other) => isWithin(other.path, meant));
    return isTwinRead && !isFormerName(missing, meant, reads)
      ? { type: 'misspelt-value', at: site, read: missing, meant }
      : [];
  };
  return firstOfEach(reads.flatMap(slipOf), ({ at }) => siteKey(at));
}

/** A plural, or another digit, is more often a key of its own. */
function isMisspeltAs(key: string, written: string): boolean {
  const [a = '', b = ''] = [key, written].map((each) => each.toLowerCase());
  const stemOf = (word: string): string => word.replace(/s$|\d/g, '');
  return a === b || (a.length >= MISSPELT_LENGTH_MIN && stemOf(a) !== stemOf(b) && editsBetween(a, b) === 1);
}

/** Whether the chart knows both: it falls back from one to the other, or refuses or warns of the old one. */
function isFormerName(path: FieldPath, twin: FieldPath, reads: readonly Read[]): boolean {
  return reads
    .filter((read) => isWithin(read.path, path))
    .some(({ action, entry }) => {
      const nextLines = action.file.text
        .slice(action.start, action.end + 200)
        .split('\n')
        .slice(0, 2)
        .join('\n');
      const isBeside = reads.some((other) => other.action === action && isWithin(other.path, twin));
      return isBeside || entry.file.name.endsWith('NOTES.txt') || /\b(?:fail|else)\b/.test(nextLines);
    });
}

/** Whether a guard, or an earlier operand of `and`, may have made sure of it. */
function isChecked({ guards, action, at }: Read, missing: FieldPath): boolean {
  const before = [...guards.map((guard) => textOf(guard.action)), textOf({ ...action, end: at.start })];
  return (
    before.some((text) => text.includes(String(missing.at(-1)))) ||
    guards.some(({ condition }) => pathsIn(condition).some((each) => isWithin(each, missing)))
  );
}
