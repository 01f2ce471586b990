// The values files that are kept with a chart, or around it.
import { firstOfEach, type JsonObject } from '../../base';
import { requirementsIn } from '../helm/dependencies';
import { child, isWithin, parentOf, relative } from '../io/paths';
import type { View } from '../io/view';
import type { ApplySet } from './apply-set';
import { firstDocumentOf } from './first-document';

/** The usual names for one environment's values file. The capture group is the environment's name. */
const ENVIRONMENT = [
  /^values[-_.](?!schema\.)([^/]+)\.ya?ml$/,
  /^values\/([^/]+)\.ya?ml$/,
  /^(?:envs?|environments)\/([^/]+)\/values\.ya?ml$/,
];
const LESS_USUAL = [
  /^([^/]+)[-_.]values\.ya?ml$/,
  /^(?:values|envs?|environments)\/(?:values[-_.])?([^/]+?)(?:[-_.]values)?\.ya?ml$/,
  /^(?:values|envs?|environments)\/(.+)\/values\.ya?ml$/,
];
export const STAGE =
  /(?:^|[-_./])(?:(?:pre|non)?prod(?:uction)?|prd|live|stag(?:e|ing)|stg|dev(?:elopment)?|qa|uat|sandbox)\d*(?:$|[-_./])/i;
/** Nobody deploys these as they are. */
const SAMPLE = /(?:^|[-_.])(?:example|sample|template|tmpl|dist)$/i;
/** Each environment is given these before its own. */
const SHARED = /^(?:common|base|shared)$/i;
/** chart-testing installs a chart once with each of these. */
const TEST_VALUES = /^(ci\/[^/]+)-values\.ya?ml$/;
const OTHER_VALUES = /^(?:ci\/[^/]+|(?!values\.(?:schema\.|ya?ml$))[^/]*values[^/]*)\.ya?ml$/;

interface Named {
  readonly name: string;
  readonly file: string;
}

export interface Environment extends Named {
  /** The files that come before its own. */
  readonly shared: readonly string[];
  /** The chart is tested with these values, but deployed with others. */
  readonly isTest: boolean;
}

/** The values file that makes a set an environment of its chart. Those of its tests are deployed nowhere. */
export function environmentFileOf({ type, folder, values, deployer }: ApplySet): string | undefined {
  const file = type === 'helm' && !deployer ? values?.at(-1) : undefined;
  return file === undefined || TEST_VALUES.test(relative(folder, file)) ? undefined : file;
}

/** Whether Helm reads this file of a chart only when it is given with `--values`. */
export function isValuesFile(chart: string, file: string): boolean {
  const name = relative(parentOf(chart), file);
  return OTHER_VALUES.test(name) || ENVIRONMENT.some((pattern) => pattern.test(name));
}

/**
 * `found` gives the YAML files under a folder. Links to one file make one environment, and a file that SOPS has encrypted
 * makes none.
 */
export function environmentsOf(view: View, chart: string, found: (folder: string) => readonly string[]): Environment[] {
  const folder = parentOf(chart);
  const inside = found(folder).flatMap((file) => {
    const name = nameBy([...ENVIRONMENT, TEST_VALUES], relative(folder, file));
    return name === undefined ? guessed(view, chart, folder, file) : { name, file };
  });
  const isTest = ({ file }: Named): boolean => TEST_VALUES.test(relative(folder, file));
  const named = inside.every(isTest) ? [...inside, ...around(view, chart, found)] : inside;
  const usable = distinctFiles(view, folder, named).filter((each) => isTest(each) || !SAMPLE.test(each.name));
  const hasOwn = usable.some((each) => !isTest(each) && !SHARED.test(each.name));
  const shared = usable.filter(({ name }) => hasOwn && SHARED.test(name));
  return usable
    .filter((each) => !shared.includes(each))
    .map((each) => ({
      name: usable.some((other) => other !== each && other.name === each.name)
        ? relative(folder, each.file)
        : each.name,
      file: each.file,
      shared: isTest(each) ? [] : shared.map(({ file }) => file),
      isTest: isTest(each),
    }));
}

function nameBy(patterns: readonly RegExp[], path: string): string | undefined {
  return patterns.map((pattern) => pattern.exec(path)?.[1]).find(Boolean);
}

/** Those in the nearest folder above the chart that has any, as long as no other chart could be meant. */
function around(view: View, chart: string, found: (folder: string) => readonly string[]): Named[] {
  const isRival = (file: string): boolean =>
    file.endsWith('/Chart.yaml') && !isWithin(file, parentOf(chart)) && firstDocumentOf(view, file).type !== 'library';
  for (const folder of [parentOf(parentOf(chart)), parentOf(parentOf(parentOf(chart)))]) {
    if (found(folder).some(isRival)) break;
    const outside = found(folder).filter((file) => !isWithin(file, parentOf(chart)));
    const named = outside.flatMap((file) => guessed(view, chart, folder, file));
    if (named.length > 0) return named;
  }
  return [];
}

/** Elsewhere or under another name, a file counts if it is named for a stage and most of its keys are the chart's. */
function guessed(view: View, chart: string, folder: string, file: string): Named | [] {
  const name = nameBy([...ENVIRONMENT, ...LESS_USUAL], relative(folder, file));
  if (name === undefined || !(STAGE.test(name) || SHARED.test(name))) return [];
  const beside = (other: string): JsonObject => firstDocumentOf(view, child(parentOf(chart), other));
  const subcharts = ['Chart.yaml', 'requirements.yaml'].map(beside).flatMap(requirementsIn);
  const known = new Set([...Object.keys(beside('values.yaml')), ...subcharts.map(({ key }) => key), 'global']);
  const keys = Object.keys(firstDocumentOf(view, file));
  return keys.filter((key) => known.has(key)).length > keys.length / 2 ? { name, file } : [];
}

function distinctFiles(view: View, folder: string, named: readonly Named[]): Named[] {
  const isLink = ({ file }: Named): number => Number(view.realPath(file) !== file);
  const readable = named.filter(({ file }) => {
    const text = view.text(file);
    const isDefaults = view.realPath(file) === view.realPath(child(folder, 'values.yaml'));
    return typeof text === 'string' && !/^sops:/m.test(text) && !isDefaults;
  });
  return firstOfEach(
    readable.toSorted((a, b) => isLink(a) - isLink(b)),
    ({ file }) => view.realPath(file),
  );
}
