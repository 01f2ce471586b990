// Helm reads a chart from disk, with each dependency in `charts/`. The user's folder is never written to.
import type { Chart, ChartFile } from '../../../chart';
import { type Host, workingFolderFor } from '../../io/host';
import { child, isWithin, nameOf, parentOf, relative } from '../../io/paths';
import type { Pending } from '../../io/pending';
import type { View } from '../../io/view';
import { versionWithin } from '../dependencies';

export interface ChartSources {
  readonly view: View;
  readonly chart: Chart;
  readonly folder: string;
  /** Of the chart, of those that it borrows, and its values files. */
  readonly files: readonly string[];
  readonly values: readonly string[];
}

export interface StagedChart {
  readonly chart: string;
  readonly values: readonly string[];
  /** The working directory. */
  readonly folder: string;
  /** Replaces the temporary paths in Helm's message with the user's. */
  readonly restore: (message: string) => string;
}

/** In place if the disk has it all, or else as a copy without the templates in `leftOut`. */
export function withChartOnDisk<T>(
  host: Host,
  sources: ChartSources,
  leftOut: readonly ChartFile[],
  use: (staged: StagedChart) => Pending<T>,
): Pending<T> {
  const { view, chart, files, values } = sources;
  const folder = workingFolderFor(host, sources.folder);
  if (leftOut.length === 0 && isComplete(chart) && [...files, ...values].every((file) => view.isOnDisk(file)))
    return use({ chart: sources.folder, values, folder, restore: (message) => message });
  const copies = new Map<string, Uint8Array>();
  const copy = (file: string, to: string): void => {
    const bytes = view.bytes(file);
    if (bytes instanceof Uint8Array && !leftOut.some(({ path }) => path === file)) copies.set(to, bytes);
  };
  const mount = ({ folder: from = '', dependencies }: Chart, to: string, isCopied: boolean): void => {
    if (!isCopied) for (const file of files) if (isWithin(file, from)) copy(file, child(to, relative(from, file)));
    for (const { name, version, chart: subchart, isBorrowed } of dependencies) {
      const place = `${to}/charts/${name.replaceAll(/[^\w-]/g, '-')}`;
      if (!subchart) copies.set(`${place}/Chart.yaml`, emptyChart(name, version));
      else if (isBorrowed) mount(subchart, place, false);
      else if (subchart.folder !== undefined) mount(subchart, child(to, relative(from, subchart.folder)), true);
    }
  };
  mount(chart, 'chart', false);
  const places = values.map((file, i) => ({ file, to: `values/${i}/${nameOf(file)}` }));
  for (const { file, to } of places) copy(file, to);
  return host.withScratch(copies, (scratch) =>
    use({
      chart: child(scratch, 'chart'),
      values: places.map(({ to }) => child(scratch, to)),
      folder,
      restore: (message) =>
        places
          .reduce((text, { file, to }) => text.replaceAll(child(scratch, parentOf(to)), () => parentOf(file)), message)
          .replaceAll(child(scratch, 'chart'), () => sources.folder),
    }),
  );
}

function isComplete({ dependencies }: Chart): boolean {
  return dependencies.every(({ chart, isBorrowed }) => chart && !isBorrowed && (!chart.folder || isComplete(chart)));
}

/** Helm refuses a chart that lacks a dependency, even one that is switched off. */
function emptyChart(name: string, range: string): Uint8Array {
  return new TextEncoder().encode(JSON.stringify({ apiVersion: 'v2', name, version: versionWithin(range) }));
}
