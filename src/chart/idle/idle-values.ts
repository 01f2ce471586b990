// The keys of a chart's values files that do nothing. What may be read counts as read.
import {
  type FieldPath,
  groupBy,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  startsWith,
  valueAt,
} from '../../base';
import type { Source } from '../../manifest';
import { type Chart, ownSubcharts } from '../chart';
import { isLibrary } from '../template/entries';
import { readsInValues, readsOf } from '../template/reads';
import { originsOf, overlaps, pathKey, type ValuePath } from '../value-path';
import { coalesced, enabledSubcharts, valuesIn, valuesInAll } from '../values';
import { isAnchored } from './anchors';
import { ReadTree } from './read-tree';
import { type Trap, trapOf } from './trapped';
import { type Twin, twinOf } from './mismatched';
import { featureWordsOf, SWITCH_WORDS, wordsOf } from './words';

export interface ValuesFile {
  readonly source: Source;
  /** The path in the top chart's values at which it starts. Only a subchart's `values.yaml` has one. */
  readonly scope: readonly string[];
  readonly isDefaults: boolean;
}

export type IdleValue = {
  readonly file: ValuesFile;
  /** In the top chart's values, as are all paths here. */
  readonly key: FieldPath;
  /** It is a default of a feature that every environment has off. */
  readonly isOff?: boolean;
} & (
  | { readonly type: 'unread'; readonly isBlank: boolean }
  /** `isDeclared`: the defaults have the twin, so the templates spell it right. */
  | { readonly type: 'mismatched'; readonly twin: Twin; readonly isDeclared: boolean }
  | { readonly type: 'trapped'; readonly trap: Trap }
);

/** Charts offer it as a matter of form, whether they need it or not. */
const CLUSTER_DOMAIN = 'cluster.local';

/** The files that are given with `--values`, in order. */
type Environment = readonly Source[];

export interface IdleValues {
  /** They do nothing in any environment. */
  readonly inDefaults: readonly IdleValue[];
  readonly inEnvironment: (files: Environment) => IdleValue[];
}

export function idleValuesOf(chart: Chart, environments: readonly Environment[]): IdleValues {
  const { isComplete, written } = readsOf(chart);
  // A chart with no name has a `Chart.yaml` that cannot be read, so its dependencies are unknown.
  if (!isComplete || chart.name === '') return { inDefaults: [], inEnvironment: () => [] };
  const valuesWith = (files: Environment): JsonObject => coalesced(chart, valuesInAll(files));
  const all = environments.map(valuesWith);
  const defaults = valuesWith([]);
  const tree = readTreeOf(chart, [defaults, ...all]);
  const search = { chart, tree, paths: [...tree.nodes()], defaults, written };
  return {
    inDefaults: defaultsFilesOf(chart, []).flatMap((file) => idleIn(file, search, all)),
    inEnvironment: (files) =>
      files.flatMap((source) => idleIn({ source, scope: [], isDefaults: false }, search, [valuesWith(files)])),
  };
}

/** A subchart that has several aliases is left out, since each may read other keys. */
function defaultsFilesOf(chart: Chart, scope: readonly string[]): ValuesFile[] {
  const { defaults: source, templates, dependencies } = chart;
  if (isLibrary(chart) || templates.length + dependencies.length === 0) return [];
  const nested = ownSubcharts(chart)
    .filter(({ name }) => dependencies.filter((other) => other.name === name).length === 1)
    .flatMap(({ chart: subchart, key }) => defaultsFilesOf(subchart, [...scope, key]));
  return [...(source ? [{ source, scope, isDefaults: true }] : []), ...nested];
}

function readTreeOf(chart: Chart, values: readonly JsonObject[]): ReadTree {
  const tree = new ReadTree();
  const byPath = groupBy([...readsOf(chart).reads, ...readsInValues(chart, values)], ({ path }) => path);
  for (const [path, reads] of byPath) for (const origin of originsOf(chart, path)) tree.at(origin).add(reads);
  const addHelmsOwn = ({ dependencies }: Chart, scope: readonly string[]): void => {
    const take = (...path: string[]): void => {
      for (const origin of originsOf(chart, [...scope, ...path])) tree.at(origin).isWhole = true;
    };
    // A parent chart may import the first, and switch this chart by the others.
    for (const key of ['exports', 'tags', ...(scope.length === 0 ? ['enabled'] : [])]) take(key);
    for (const { key, conditions, chart: subchart } of dependencies) {
      for (const path of conditions) tree.at([...scope, ...path]).isCondition = true;
      if (subchart) addHelmsOwn(subchart, [...scope, key]);
      else for (const each of [key, 'global']) take(each);
    }
  };
  addHelmsOwn(chart, []);
  return tree;
}

interface Search {
  readonly chart: Chart;
  readonly tree: ReadTree;
  /** All its nodes. */
  readonly paths: readonly ReadTree[];
  readonly defaults: JsonObject;
  readonly written: readonly ValuePath[];
}

/** `deployed` are the values of each environment in which the file counts. */
function idleIn(file: ValuesFile, search: Search, deployed: readonly JsonObject[]): IdleValue[] {
  const { source, scope, isDefaults } = file;
  const { tree, paths, defaults, written } = search;
  const own = scope.reduceRight((inner, key) => ({ [key]: inner }), valuesIn(source));

  // Charts that are installed beside this one, or around it, may share its globals.
  const withoutTwin = (key: FieldPath, isOff?: boolean): IdleValue | undefined =>
    key.includes('global')
      ? undefined
      : { type: 'unread', file, key, isOff, isBlank: isBlank(valueAt(own, key), isDefaults) };

  const unread = (key: FieldPath, value: Json | undefined): IdleValue | undefined => {
    const isOff = deployed.every((values) => isSwitchedOff(key, values, search));
    if (isOff && (!isDefaults || deployed.every((values) => isInOffChart(key, values, search.chart)))) return undefined;
    const isVacant = (path: FieldPath): boolean => valueAt(own, path) === undefined && !startsWith(key, path);
    const twin = twinOf(key, value, paths, (path) => isVacant(path) && isOffered(key, path, search));
    const isDeclared = !!twin && valueAt(defaults, twin.to) !== undefined;
    if (twin && !(isDeclared && isDefaults && (isOff || isBlank(value, false))))
      return { type: 'mismatched', file, key, twin, isDeclared, isOff };
    return withoutTwin(key, isOff);
  };

  const trapped = (key: FieldPath, value: Json | undefined, nodes: readonly ReadTree[]): IdleValue | undefined => {
    const [node, another] = nodes;
    if (!node || another || node.isCondition || isBlank(value, true)) return undefined;
    const [trap, ...others] = deployed.map((values) => trapOf(key, node.allReads(), values));
    if (!trap || others.includes(undefined) || written.some((path) => overlaps(path, trap.switch))) return undefined;
    return deployed.every((values) => isSwitchedOff(key, values, search))
      ? undefined
      : { type: 'trapped', file, key, trap };
  };

  function* under(path: FieldPath, value: Json | undefined, nodes: readonly ReadTree[]): Generator<IdleValue> {
    // A map whose keys are never asked for may be tested for having any.
    if (nodes.some(({ isWhole }) => isWhole) || nodes.every(({ children }) => children.size === 0)) return;
    const entries = isJsonArray(value) ? value.entries() : Object.entries(isJsonObject(value) ? value : {});
    for (const [step, inner] of entries) {
      const key = [...path, step];
      const next = nodes.flatMap((node) => node.under(step));
      const isOwnKey = typeof step === 'string' && key.length > scope.length;
      const idle = !isOwnKey ? undefined : next.length === 0 ? unread(key, inner) : trapped(key, inner, next);
      if (idle) yield idle;
      else yield* under(key, inner, next);
    }
  }

  if (source.problems.some(({ rule }) => rule === 'syntax')) return [];
  const found = [...under([], own, [tree])].filter(({ key }) => !isAnchored(source, key.slice(scope.length)));
  // Keys that could all be meant for one path are more likely left over.
  const claims = groupBy(found, (idle) => idle.type === 'mismatched' && pathKey(idle.twin.to));
  return found.flatMap((idle) => {
    const isContested = idle.type === 'mismatched' && claims.get(pathKey(idle.twin.to))?.length !== 1;
    return isContested ? (withoutTwin(idle.key, idle.isOff) ?? []) : idle;
  });
}

/** Whether a value is empty. `countsFalse` is for defaults: in an environment's file, `false` means to switch something off. */
function isBlank(value: Json | undefined, countsFalse: boolean): boolean {
  if (isJsonObject(value)) return Object.values(value).every((inner) => isBlank(inner, countsFalse));
  return isJsonArray(value)
    ? value.length === 0
    : (value ?? '') === '' || value === CLUSTER_DOMAIN || (countsFalse && value === false);
}

function isInOffChart(key: FieldPath, values: JsonObject, chart: Chart): boolean {
  const enabled = enabledSubcharts(chart, values).map(({ scope }) => scope);
  const isOffChart = (path: FieldPath, { dependencies }: Chart): boolean =>
    dependencies.some(({ key: name, chart: subchart }) => {
      const scope = [...path, name];
      if (!startsWith(key, scope)) return false;
      return !enabled.some((each) => startsWith(each, scope)) || (!!subchart && isOffChart(scope, subchart));
    });
  return isOffChart([], chart);
}

/** Whether the key is a feature that is switched off, or one of the settings of such a feature. */
function isSwitchedOff(key: FieldPath, values: JsonObject, { chart }: Search): boolean {
  const hasOffSwitch = (path: FieldPath): boolean => {
    const [map, words] = [valueAt(values, path), wordsOf(key.slice(path.length, path.length + 1))];
    return Object.entries(isJsonObject(map) ? map : {}).some(([name, value]) => {
      if (value !== false || name === key[path.length]) return false;
      if (SWITCH_WORDS.includes(name)) return path.length > 0;
      const feature = featureWordsOf([name]);
      return feature.length > 0 && feature.length < wordsOf([name]).length && startsWith(words, feature);
    });
  };
  return (
    isInOffChart(key, values, chart) || [...key.keys(), key.length].some((length) => hasOffSwitch(key.slice(0, length)))
  );
}

/** A key is not meant for a subchart that it is outside of, unless that chart's defaults have the path. */
function isOffered(key: FieldPath, path: FieldPath, { chart, defaults }: Search): boolean {
  const entersSubchart = chart.dependencies.some((each) => each.key === path[0]) && path.length > key.length;
  return !entersSubchart || key[0] === path[0] || valueAt(defaults, path) !== undefined;
}
