import { matchesGlob } from '../../base';
import { type ChartIndex, foldersBorrowedBy } from '../helm/dependencies';
import { child, isWithin, parentOf, relative } from '../io/paths';
import type { View } from '../io/view';
import type { ApplySet } from './apply-set';
import { isValuesFile } from './environments';
import { firstDocumentOf } from './first-document';
import { isVendored } from './scan';

const CHART_NAME = 'Chart.yaml';
const CHART_DEPTH_MAX = 12;
const CHART_PART = /^(?:(?:templates|charts|crds|ci|files|values)\/|Chart\.|requirements\.|[^/]*values[^/]*$)/;
const OPENED_VALUES = /\.Files\.\w+ [^"}]{0,40}"([^"]*(?:values|env)[^"]*)"/g;
const SHARED_INPUT = /\/(?:templates\/(?:.+\/)?_[^/]+|values\.yaml|requirements\.yaml|charts\/[^/]+\.tgz)$/;

export function chartIn(view: View, folder: string): string | undefined {
  const file = child(folder, CHART_NAME);
  return view.entry(file) && file;
}

/** A library chart renders nothing by itself. */
export function isInstallable(view: View, chart: string): boolean {
  return firstDocumentOf(view, chart).type !== 'library';
}

/** Whether a file under a chart's folder is a part of the chart, rather than something that is kept beside it. */
export function isPartOf(chart: string, file: string): boolean {
  if (!isWithin(file, parentOf(chart))) return false;
  return CHART_PART.test(relative(parentOf(chart), file)) || isValuesFile(chart, file);
}

/** The values files of a set, if it is a chart. */
function valuesOf({ type, folder, values = [] }: ApplySet): string[] {
  return type === 'helm' ? [child(folder, 'values.yaml'), ...values] : [];
}

/** The files of a chart that yield no object of their own, so that a fault in them may show in any template. */
export function sharedInputsOf(set: ApplySet): string[] {
  return set.type === 'helm' ? [...valuesOf(set), ...set.files.filter((file) => SHARED_INPUT.test(file))] : [];
}

/**
 * All that Helm may read, `Chart.yaml` first. `.gitignore` does not apply, as it often lists the packed dependencies.
 * It covers what Helm's pkg/chart/v2/loader/directory.go loads, and leaves `.helmignore` to Helm.
 */
export function filesOf(view: View, chart: string): string[] {
  const under = (folder: string, depth: number): string[] =>
    (view.list(folder) ?? []).flatMap(({ name, isFolder, isLink }) => {
      if (!isFolder) return child(folder, name);
      const left = isLink ? Math.min(depth - 1, CHART_DEPTH_MAX / 2) - 2 : depth - 1;
      return left < 0 || isVendored(name) ? [] : under(child(folder, name), left);
    });
  return [
    chart,
    ...under(parentOf(chart), CHART_DEPTH_MAX)
      .filter((file) => file !== chart)
      .sort(),
  ];
}

/** A chart's files, without the values files of its other sets. */
export function ownFilesOf(view: View, chart: string, values: readonly string[]): string[] {
  const used = new Set([child(parentOf(chart), 'values.yaml'), ...values].map((file) => view.realPath(file)));
  const files = filesOf(view, chart);
  const opened = files.flatMap((file) => (file.includes('/templates/') ? globsOpenedBy(view.text(file)) : []));
  const isOpened = (file: string): boolean => opened.some((glob) => matchesGlob(glob, relative(parentOf(chart), file)));
  // A link to a values file comes last, so that a finding about the whole file goes to the real one.
  const isAlias = (file: string): number => Number(!!view.entry(file)?.isLink && isValuesFile(chart, file));
  return files
    .filter((file) => !isValuesFile(chart, file) || used.has(view.realPath(file)) || isOpened(file))
    .sort((a, b) => isAlias(a) - isAlias(b));
}

/** The values files that a template reads through `.Files`, as it may to hand them to an Application. */
function globsOpenedBy(template: ReturnType<View['text']>): string[] {
  if (typeof template !== 'string' || !template.includes('.Files.')) return [];
  return [...template.matchAll(OPENED_VALUES)].map(([, name = '']) => name.replace(/%[sv]/g, '*'));
}

/** What a chart borrows in place of the dependencies that are not in its `charts/`: those charts, and their files. */
export function borrowedBy(view: View, chart: string, index: ChartIndex): { borrowed: string[]; files: string[] } {
  const borrowed = foldersBorrowedBy(view, parentOf(chart), index);
  const filesIn = (other: string): string[] => filesOf(view, other).filter((file) => !isValuesFile(other, file));
  return { borrowed, files: borrowed.flatMap((folder) => filesIn(child(folder, CHART_NAME))) };
}
