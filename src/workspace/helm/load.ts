// A chart's files, on disk or in an archive, as one `Chart`.
import { type JsonObject, memoize } from '../../base';
import { type Chart, type ChartFile, type Dependency, valuesIn } from '../../chart';
import { textAt } from '../../kube';
import { decode, Source } from '../../manifest';
import type { ApplySet } from '../discovery/apply-set';
import { child, isWithin, relative } from '../io/paths';
import { codeOf } from '../io/processes/protocol';
import type { View } from '../io/view';
import { unpack, UNPACKED_SIZE_MAX } from './archive';
import {
  borrowedFolder,
  type ChartIndex,
  chartIndexOf,
  fits,
  type Requirement,
  requirementsIn,
  versionIn,
} from './dependencies';
import { withoutIgnored } from './files';

const NESTING_MAX = 8;

/** Loads the charts of one view. A file that has not changed is not parsed or unpacked again. */
export class ChartLoader {
  readonly #view: View;
  /** By path, and by the name that the file has in its chart. */
  readonly #files = new Map<string, ChartFile>();
  readonly #archives = new WeakMap<ChartFile, Archive>();
  /** What the archives of the chart that is being loaded have unpacked to. */
  #unpackedSize = 0;

  constructor(view: View) {
    this.#view = view;
  }

  load({ folder, files, borrowed = [] }: Pick<ApplySet, 'folder' | 'files' | 'borrowed'>): Chart {
    this.#unpackedSize = 0;
    const chart = this.#inFolder(folder, { files, index: chartIndexOf(this.#view, borrowed), above: [] });
    return this.#unpackedSize > UNPACKED_SIZE_MAX ? { ...chart, isOversized: true } : chart;
  }

  #inFolder(folder: string, search: Search): Chart {
    const files = search.files.filter((path) => isWithin(path, folder)).flatMap((path) => this.#fileAt(path, folder));
    const inner = { ...search, above: [...search.above, folder] };
    const subcharts = subchartNames(files).map((name) => this.#inFolder(child(folder, name), inner));
    return this.#assemble(files, folder, subcharts, search.above.length, (wanted) => {
      const found = borrowedFolder(this.#view, folder, wanted, search.index);
      const isUsable = found !== undefined && !inner.above.includes(found) && inner.above.length < NESTING_MAX;
      return isUsable ? this.#inFolder(found, inner) : undefined;
    });
  }

  #packed(files: readonly ChartFile[], depth: number): Chart {
    const subcharts = subchartNames(files).map((name) => this.#packed(this.#below(files, name), depth + 1));
    return this.#assemble(files, undefined, subcharts, depth, () => undefined);
  }

  #assemble(
    files: readonly ChartFile[],
    folder: string | undefined,
    unpacked: readonly Chart[],
    depth: number,
    borrow: (wanted: Requirement) => Chart | undefined,
  ): Chart {
    const named = (name: string): Source | undefined => {
      const file = files.find((each) => each.name === name);
      return file?.path === undefined ? file && parsed(file) : this.#view.source(file.path);
    };
    const metadata = valuesIn(named('Chart.yaml'));
    const archives = depth < NESTING_MAX ? files.filter(({ name }) => /^charts\/[^_./][^/]*\.tgz$/.test(name)) : [];
    const present = [...unpacked, ...archives.flatMap((archive) => this.#withinLimit(archive, depth + 1))];
    const required = [metadata, valuesIn(named('requirements.yaml'))].flatMap(requirementsIn);
    const own = files.filter(({ name }) => !name.startsWith('charts/') && name !== 'values.yaml');
    const templates = own.filter(({ name }) => name.startsWith('templates/'));
    return {
      ...identityIn(metadata),
      metadata,
      folder,
      defaults: named('values.yaml'),
      // Helm reads only the top chart's `.helmignore`.
      templates: depth === 0 ? withoutIgnored(templates, own) : templates,
      files: own.filter(({ name }) => !name.startsWith('templates/')),
      dependencies: [
        ...required.map((wanted): Dependency => {
          const namesakes = present.filter(({ name }) => name === wanted.name);
          const vendored = namesakes.find(({ version }) => fits(version, wanted.version)) ?? namesakes[0];
          const chart = vendored ?? borrow(wanted);
          return { ...wanted, chart, isBorrowed: chart !== vendored };
        }),
        ...present.filter(({ name }) => !required.some((wanted) => wanted.name === name)).map(unlisted),
      ],
    };
  }

  #fileAt(path: string, folder: string): ChartFile | [] {
    const [name, text] = [relative(folder, path), this.#view.text(path)];
    if (typeof text !== 'string') return [];
    const known = this.#files.get(`${path}\0${name}`);
    if (known?.text === text) return known;
    const file = { name, path, text };
    this.#files.set(`${path}\0${name}`, file);
    const bytes = name.endsWith('.tgz') ? this.#view.bytes(path) : undefined;
    if (bytes instanceof Uint8Array) this.#archives.set(file, { bytes, unpacked: { size: 0 } });
    return file;
  }

  #withinLimit(archive: ChartFile, depth: number): Chart[] {
    // One within another is counted with that.
    if (archive.path === undefined) return this.#unpack(archive)(depth);
    if (this.#unpackedSize > UNPACKED_SIZE_MAX) return [];
    const charts = this.#unpack(archive)(depth);
    this.#unpackedSize += this.#archives.get(archive)?.unpacked.size ?? 0;
    return charts;
  }

  readonly #unpack = memoize((archive: ChartFile) => {
    let charts: Chart[] | undefined;
    return (depth: number): Chart[] => {
      if (charts) return charts;
      const packed = this.#archives.get(archive);
      const files = membersOf(packed).map(({ name, data }) => {
        const file = {
          name: name.replace(/^[^/]*\//, ''),
          path: undefined,
          archive: archive.path ?? archive.archive,
          text: decode(data),
        };
        if (packed && name.endsWith('.tgz')) this.#archives.set(file, { bytes: data, unpacked: packed.unpacked });
        return file;
      });
      return (charts = files.length > 0 ? [this.#packed(files, depth)] : []);
    };
  });

  #below(files: readonly ChartFile[], folder: string): ChartFile[] {
    return files
      .filter(({ name }) => name.startsWith(`${folder}/`))
      .map((file) => {
        const moved = { ...file, name: file.name.slice(folder.length + 1) };
        const packed = this.#archives.get(file);
        if (packed) this.#archives.set(moved, packed);
        return moved;
      });
  }
}

interface Archive {
  readonly bytes: Uint8Array;
  /** An archive shares this with those inside it. */
  readonly unpacked: { size: number; isBroken?: boolean };
}

interface Search {
  readonly files: readonly string[];
  readonly index: ChartIndex;
  /** The charts that lead to this one. */
  readonly above: readonly string[];
}

const parsed = memoize(({ name, text }: ChartFile) => new Source(name, text));

/** Helm skips those whose names start with `_` or `.`. */
function subchartNames(files: readonly ChartFile[]): string[] {
  return files.flatMap(({ name }) => /^(charts\/[^_./][^/]*)\/Chart\.yaml$/.exec(name)?.[1] ?? []);
}

function identityIn(metadata: JsonObject): Pick<Chart, 'name' | 'version'> {
  return { name: textAt(metadata, 'name'), version: versionIn(metadata) };
}

function unlisted(chart: Chart): Dependency {
  const { name, version } = chart;
  const always = { repository: '', conditions: [], tags: [], index: undefined };
  return { ...always, name, key: name, version, chart, isBorrowed: false };
}

/** An archive that cannot be read holds nothing. Helm cannot read it either, and says why. */
function membersOf(archive: Archive | undefined): { name: string; data: Uint8Array }[] {
  if (!archive || archive.unpacked.isBroken) return [];
  const { bytes, unpacked } = archive;
  try {
    const { members, size } = unpack(bytes, Math.max(1, UNPACKED_SIZE_MAX - unpacked.size));
    unpacked.size += size;
    return members.filter(({ type }) => type === 'file');
  } catch (error) {
    unpacked.isBroken = true;
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') unpacked.size = Infinity;
    return [];
  }
}
