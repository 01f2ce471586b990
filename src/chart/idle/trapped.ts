// A value that is read only inside the block of another feature, as when an `end` comes too late. The settings of that
// feature are read only there as well, and are told apart by their names and by their place in the block.
import { type FieldPath, type JsonObject, startsWith, valueAt } from '../../base';
import { lineStart } from '../../manifest';
import { type Condition, holds, pathsIn } from '../template/condition';
import { type Guard, isInBranch, type Read, textOf } from '../template/read';
import { isExact, overlaps } from '../value-path';
import { featureWordsOf } from './words';

export interface Trap {
  /** The value that is false or blank. */
  readonly switch: FieldPath;
  readonly isBoolean: boolean;
  readonly guard: Guard;
  readonly read: Read;
}

/** Fields of a pod or a container that stand by themselves, whatever is beside them. */
const STANDALONE = [
  'resources',
  'nodeSelector',
  'tolerations',
  'affinity',
  'topologySpreadConstraints',
  'imagePullSecrets',
  'priorityClassName',
  'hostAliases',
  'initContainers',
];
const STANDALONE_LINE = new RegExp(`^ *(?:${STANDALONE.join('|')}):`, 'm');

/** `reads` are all those of the key and of the keys under it. */
export function trapOf(key: FieldPath, reads: Iterable<Read>, values: JsonObject): Trap | undefined {
  const traps: Trap[] = [];
  for (const read of reads) {
    const [guard, another] = read.guards.filter(({ condition }) => holds(condition, values) === false);
    const off = guard && !another ? falseSwitchIn(guard.condition, values) : undefined;
    if (!guard || !off || isRelated(key, off) || !isPartOfObject(guard)) return undefined;
    traps.push({ switch: off, isBoolean: valueAt(values, off) === false, guard, read });
  }
  const printed = traps.filter(({ read }) => read.use === 'printed');
  return printed.every((trap) => standsApart(key, trap) || hasWrongGuard(key, trap, values)) ? printed[0] : undefined;
}

function falseSwitchIn(condition: Condition, values: JsonObject): FieldPath | undefined {
  if (condition.type === 'set') return isExact(condition.path) ? condition.path : undefined;
  const [only, another] =
    condition.type === 'and' ? condition.operands.filter((each) => holds(each, values) === false) : [];
  return only && !another ? falseSwitchIn(only, values) : undefined;
}

function isRelated(key: FieldPath, off: FieldPath): boolean {
  const shared = off.findIndex((step, i) => step !== key[i]);
  const isBeside = off.length > 1 && startsWith(key, off.slice(0, -1));
  if (shared < 0 || (isBeside && !STANDALONE.includes(String(key.at(-1))))) return true;
  const feature = featureWordsOf(off.slice(shared));
  const name = key.slice(shared).join('').toLowerCase();
  return feature.length === 0 || feature.some((word) => name.includes(word));
}

/** A block that holds whole objects is the feature's own, and one with an `else` is a choice that was made with care. */
function isPartOfObject({ action: { file }, branch }: Guard): boolean {
  const hasElse = /^\{\{-?\s*else\b/.test(file.text.slice(branch.end, branch.end + 20));
  return (
    !hasElse &&
    /\.ya?ml$|\.tpl$/.test(file.name) &&
    !/^(?:kind|apiVersion):/m.test(file.text.slice(branch.start, branch.end))
  );
}

/** Whether it comes after what the block starts with, and is no part of that. */
function standsApart(key: FieldPath, { guard, read }: Trap): boolean {
  const { file } = guard.action;
  const site = [...read.includes, read.action].find((each) => isInBranch(each, guard));
  if (!site) return false;
  const own = read.guards
    .slice(read.guards.indexOf(guard) + 1)
    .find(({ action, condition }) => action.file === file && pathsIn(condition).some((path) => overlaps(path, key)));
  const start = lineStart(file.text, (own?.action ?? site).start);
  const [first, ...before] = indentsIn(file.text.slice(guard.action.end, start).replace(/^.*/, ''));
  const [indent] = indentsIn(file.text.slice(start, site.end));
  if (first === undefined || indent === undefined) return false;
  const spills = [...before, indent].some((each) => each < first);
  const lastLines = file.text.slice(lineStart(file.text, Math.max(0, start - 1)), site.end);
  const isSibling = indent === first && (own !== undefined || /\btoYaml\b/.test(textOf(site)));
  return spills || isSibling || (STANDALONE_LINE.exec(lastLines)?.[0].search(/\S/) ?? Infinity) <= first;
}

/** The block tests one map or list and prints only another, as when it was copied from the block above. */
function hasWrongGuard(key: FieldPath, { guard: { action, branch }, switch: off }: Trap, values: JsonObject): boolean {
  const text = action.file.text.slice(branch.start, branch.end);
  const isCollection = typeof valueAt(values, off) === 'object' && typeof valueAt(values, key) === 'object';
  return (
    isCollection &&
    branch.nodes.filter(({ type }) => type !== 'text').length === 1 &&
    !text.includes(`.${String(off.at(-1))}`)
  );
}

/** The indentation of each line of output that this text of a template shows. */
function indentsIn(text: string): number[] {
  return text.split('\n').flatMap((line) => {
    if (!/^\s*(?:\{\{|#|$)/.test(line)) return line.search(/\S/);
    const width = /\bn?indent (\d+)/.exec(line)?.[1];
    return width === undefined ? [] : Number(width);
  });
}
