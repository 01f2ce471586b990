// The values that switch on the templates, and the blocks of them, that no environment renders.
import { type FieldPath, groupsOf, type Json, type JsonObject, startsWith, valueAt } from '../base';
import { groupOf, isBuiltInGroup } from '../kube';
import { type Chart, ownSubcharts } from './chart';
import { wordsOf } from './idle/words';
import { type Condition, holds } from './template/condition';
import { isPartial } from './template/entries';
import type { Entry, Site } from './template/read';
import { readsOf } from './template/reads';
import { isExact, pathKey } from './value-path';
import { enabledSubcharts, merged } from './values';

export interface Switch {
  readonly path: FieldPath;
  /** A boolean, or a choice such as `NodePort`. */
  readonly value: boolean | string;
}

/** Text that is rendered for `entry`, in that file or in a helper. */
export interface Block extends Site {
  readonly entry: Entry;
}

/** One way to depart from an environment's values, and the blocks that it brings out. */
export interface Toggle {
  readonly changes: readonly Switch[];
  /** These, and the values that must stay as they are. */
  readonly needs: readonly Switch[];
  /** Custom API versions that `.Capabilities` must have. */
  readonly apis: readonly string[];
  readonly blocks: readonly Block[];
}

type Setting = Omit<Toggle, 'blocks'>;

/** A shorter block is not worth a render of its own. */
const BLOCK_LINES_MIN = 3;
const UNCHANGED: Setting = { changes: [], needs: [], apis: [] };

/**
 * `environments` are coalesced values, and the toggles depart from the first. Those that bring out whole objects come
 * first. A block that also needs a value which only the user knows has none.
 */
export function togglesOf(
  chart: Chart,
  environments: readonly JsonObject[],
  isWanted: (block: Block) => boolean,
): Toggle[] {
  const [base = {}] = environments;
  const found = guardedBlocksOf(chart, environments).flatMap(({ block, conditions }) => {
    if (!isWanted(block)) return [];
    const settingFor = (values: JsonObject): Setting | undefined =>
      conditions.reduce<Setting | undefined>((so, each) => so && satisfied(each, true, so, values), UNCHANGED);
    const setting = settingFor(base);
    if (!setting || environments.some((values) => costOf(settingFor(values)) === 0)) return [];
    const text = block.file.text.slice(block.start, block.end);
    const hasObject = /^kind:/m.test(text) || (block.file === block.entry.file && !/^kind:/m.test(block.file.text));
    const isLarge = text.trim().split('\n').length >= BLOCK_LINES_MIN;
    const isWorthIt = isLarge || setting.changes.some(({ value }) => value !== true);
    return hasObject || (isWorthIt && setting.changes.every(({ value }) => value)) ? { setting, block, hasObject } : [];
  });
  found.sort((a, b) => Number(b.hasObject) - Number(a.hasObject) || costOf(a.setting) - costOf(b.setting));
  const keyOf = ({ changes, apis }: Setting): string =>
    [...changes.map(({ path, value }) => pathKey([...path, JSON.stringify(value)])), ...apis].sort().join('\n');
  return groupsOf(found, ({ setting }) => keyOf(setting)).map((group) => ({
    ...group[0].setting,
    needs: group.flatMap(({ setting }) => setting.needs),
    blocks: group.map(({ block }) => block),
  }));
}

/** Whether it sets a value to one of the texts that a template compares it with. */
export function makesChoice({ changes }: Toggle): boolean {
  return changes.some(({ value }) => typeof value === 'string');
}

/** Whether one render can serve both. */
export function areCompatible(a: Toggle, b: Toggle): boolean {
  const undoes = ({ changes }: Toggle, { needs }: Toggle): boolean =>
    changes.some(({ path, value }) => (switchAt(needs, path)?.value ?? value) !== value);
  return !undoes(a, b) && !undoes(b, a);
}

/** Whether `a` brings out all that `b` does. */
export function implies(a: Toggle, b: Toggle): boolean {
  const isMade = ({ path, value }: Switch): boolean => switchAt(a.changes, path)?.value === value;
  return b.changes.every(isMade) && b.apis.every((api) => a.apis.includes(api));
}

export function overridesOf(toggles: readonly Toggle[]): JsonObject {
  const nested = ([key = '', ...rest]: FieldPath, value: Json): JsonObject => ({
    [key]: rest.length === 0 ? value : nested(rest, value),
  });
  return toggles.flatMap(({ changes }) => changes.map(({ path, value }) => nested(path, value))).reduce(merged, {});
}

/** In the user's own charts. A subchart's condition guards each of its templates. */
function guardedBlocksOf(
  chart: Chart,
  environments: readonly JsonObject[],
): { block: Block; conditions: Condition[] }[] {
  const { entries, branches } = readsOf(chart);
  const enabled = environments.flatMap((values) => enabledSubcharts(chart, values).map(({ scope }) => pathKey(scope)));
  const byScope = new Map<string, Condition[]>();
  const addCharts = (parent: Chart, scope: readonly string[], outer: Condition[]): void => {
    byScope.set(pathKey(scope), outer);
    for (const {
      key,
      chart: subchart,
      conditions: [path],
    } of ownSubcharts(parent)) {
      const inner = [...scope, key];
      if (path) addCharts(subchart, inner, [...outer, { type: 'set', path: [...scope, ...path] }]);
      else if (enabled.includes(pathKey(inner))) addCharts(subchart, inner, outer);
    }
  };
  addCharts(chart, [], []);
  return [...entries.map((entry) => ({ entry, guards: [] })), ...branches].flatMap(({ entry, guards }) => {
    const [outer, last] = [byScope.get(pathKey(entry.scope)), guards.at(-1)];
    if (!outer || isPartial(entry.file) || entry.file.name.endsWith('NOTES.txt')) return [];
    const file = last?.action.file ?? entry.file;
    const { start, end } = last?.branch ?? { start: 0, end: file.text.length };
    return { block: { entry, file, start, end }, conditions: [...outer, ...guards.map(({ condition }) => condition)] };
  });
}

/** The setting, with as few more changes as make the condition come out as wanted. What is unknown is taken to. */
function satisfied(condition: Condition, wanted: boolean, setting: Setting, values: JsonObject): Setting | undefined {
  switch (condition.type) {
    case 'not':
      return satisfied(condition.operand, !wanted, setting, values);
    case 'and':
    case 'or': {
      const { operands } = condition;
      if ((condition.type === 'and') === wanted)
        return operands.reduce<Setting | undefined>((so, each) => so && satisfied(each, wanted, so, values), setting);
      return operands.map((each) => satisfied(each, wanted, setting, values)).sort((a, b) => costOf(a) - costOf(b))[0];
    }
    case 'api': {
      const isCustom = !isBuiltInGroup(groupOf(condition.name.replace(/\/[A-Z]\w*$/, '')));
      const isAdded = wanted && isCustom && !setting.apis.includes(condition.name);
      return isAdded ? { ...setting, apis: [...setting.apis, condition.name] } : setting;
    }
    case 'set':
    case 'equals': {
      const { path } = condition;
      const compared = condition.type === 'set' ? true : condition.value;
      const isMet = holds(condition, values) !== !wanted;
      if (!isExact(path) || path.some((step) => typeof step === 'number')) return isMet ? setting : undefined;
      if (typeof compared === 'boolean' && isBoolean(path, values))
        return withSwitch(setting, { path, value: compared === wanted }, values);
      const given = valueAt(values, path);
      if (compared && given && typeof compared === 'string' && typeof given === 'string')
        return withChoice(setting, { path, value: compared }, wanted, given);
      return isMet ? setting : undefined;
    }
    case 'constant':
      return condition.holds === wanted ? setting : undefined;
    case 'unknown':
      return setting;
  }
}

/** A switch need not have a default. */
function isBoolean(path: FieldPath, values: JsonObject): boolean {
  const value = valueAt(values, path) ?? null;
  return value === null ? /^(?:enabled?|create)$/.test(wordsOf(path).at(-1) ?? '') : typeof value === 'boolean';
}

function withSwitch(setting: Setting, added: Switch, values: JsonObject): Setting | undefined {
  const { changes, needs } = setting;
  const earlier = switchAt(needs, added.path);
  if (earlier) return earlier.value === added.value ? setting : undefined;
  const isChange = (valueAt(values, added.path) ?? false) !== added.value;
  return { ...setting, needs: [...needs, added], changes: isChange ? [...changes, added] : changes };
}

/** For a comparison of a value, which the environment has as `given`, with the text of `choice`. */
function withChoice(setting: Setting, choice: Switch, wanted: boolean, given: string): Setting | undefined {
  const { changes, needs } = setting;
  const chosen = switchAt(changes, choice.path);
  if (chosen) return (chosen.value === choice.value) === wanted ? setting : undefined;
  if ((given === choice.value) === wanted) return { ...setting, needs: [...needs, { ...choice, value: given }] };
  // It comes first among the needs, where it takes the place of the default that an earlier `else` left standing.
  return wanted ? { ...setting, needs: [choice, ...needs], changes: [...changes, choice] } : undefined;
}

function switchAt(switches: readonly Switch[], path: FieldPath): Switch | undefined {
  return switches.find((each) => each.path.length === path.length && startsWith(each.path, path));
}

function costOf(setting: Setting | undefined): number {
  return setting ? setting.changes.length + setting.apis.length : Infinity;
}
