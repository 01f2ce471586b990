// Where a chart's dependencies are found: in the repository, or among what has been fetched.
import satisfies from 'semver/functions/satisfies';
import minVersion from 'semver/ranges/min-version';
import validRange from 'semver/ranges/valid';
import { groupBy, isJsonObject, type JsonObject, valueAt } from '../../base';
import type { Dependency } from '../../chart';
import { listAt, textAt, textsAt } from '../../kube';
import { firstDocumentOf } from '../discovery/first-document';
import { ancestry, child, isWithin, resolve } from '../io/paths';
import type { View } from '../io/view';
import type { Remote } from '../remote/remote';

export type Requirement = Omit<Dependency, 'chart' | 'isBorrowed'>;

/** The folders of the repository's charts of one name. */
export type ChartIndex = (name: string) => readonly string[];

const LOCAL = 'file://';
const PACKED = /^(.+?)(?:-v?\d+\.\d+\.[^/]*)?\.tgz$/;
const PRERELEASE = /[\dx*]-\w/i;
const EXCLUSION = /!= *([^\s,|]+)/g;

/** `declarations` is `Chart.yaml`, or the `requirements.yaml` of a chart of Helm 2. */
export function requirementsIn(declarations: JsonObject): Requirement[] {
  return listAt(declarations, 'dependencies').flatMap((entry, index) => {
    const name = textAt(entry, 'name');
    if (!isJsonObject(entry) || name === '') return [];
    const conditions = textAt(entry, 'condition').split(',').filter(Boolean);
    return {
      name,
      key: textAt(entry, 'alias') || name,
      version: versionIn(entry),
      repository: textAt(entry, 'repository'),
      conditions: conditions.map((condition) => condition.trim().split('.')),
      tags: textsAt(entry, 'tags'),
      index,
    };
  });
}

/** People leave `1.2` unquoted. */
export function versionIn(entry: JsonObject): string {
  const version = valueAt(entry, ['version']);
  return typeof version === 'string' || typeof version === 'number' ? String(version) : '';
}

export function remoteOf({ repository, name, version }: Requirement): Remote | undefined {
  return repository === '' || repository.startsWith(LOCAL) ? undefined : { type: 'chart', repository, name, version };
}

/** What `helm dependency build` would download: the version in the lock file, unless that no longer fits. */
function lockedRemoteOf(view: View, from: string, wanted: Requirement): Remote | undefined {
  const locked = ['Chart.lock', 'requirements.lock']
    .flatMap((name) => (view.entry(child(from, name)) ? requirementsIn(firstDocumentOf(view, child(from, name))) : []))
    .filter(({ name, version }) => name === wanted.name && fits(version, wanted.version || '*'));
  const { version } = locked.find(({ index }) => index === wanted.index) ?? locked[0] ?? wanted;
  return remoteOf({ ...wanted, version });
}

/** The chart that stands in for a dependency which is not in `charts/`. */
export function borrowedFolder(view: View, from: string, wanted: Requirement, index: ChartIndex): string | undefined {
  const remote = lockedRemoteOf(view, from, wanted);
  return folderInRepository(view, from, wanted, index) ?? (remote && view.cache.entryOf(remote));
}

/** The folder that a `file://` address names, or else the nearest chart of that name and a fitting version. */
function folderInRepository(view: View, from: string, wanted: Requirement, index: ChartIndex): string | undefined {
  const { name, version, repository } = wanted;
  const isLocal = repository.startsWith(LOCAL);
  const folders = isLocal ? [resolve(from, repository.slice(LOCAL.length))] : index(name);
  const fitting = folders.filter((folder) => {
    // A fetched chart reads nothing outside its own download.
    if (view.cache.entryOver(folder) !== view.cache.entryOver(from)) return false;
    const metadata = firstDocumentOf(view, child(folder, 'Chart.yaml'));
    return folder !== from && metadata.name === name && fits(versionIn(metadata), version);
  });
  return [...ancestry(from)].flatMap((above) => fitting.filter((folder) => isWithin(folder, above)))[0] ?? fitting[0];
}

/** A dependency that is not in `charts/`. */
interface Loan {
  /** The file that declares it. */
  readonly file: string;
  readonly wanted: Requirement;
  readonly found: string | undefined;
  /** Unless the repository has it. */
  readonly remote: Remote | undefined;
}

/** Those of a chart, of its own subcharts, and of the charts that stand in for them. */
export function loansOf(view: View, folder: string, index: ChartIndex): Loan[] {
  const seen = new Set([folder]);
  const loans: Loan[] = [];
  for (const each of seen) {
    const entries = view.list(child(each, 'charts')) ?? [];
    const unpacked = entries.filter(({ isFolder }) => isFolder).map(({ name }) => resolve(each, `charts/${name}`));
    const present = new Set([
      ...entries.map(({ name }) => PACKED.exec(name)?.[1]),
      ...unpacked.map((inner) => firstDocumentOf(view, child(inner, 'Chart.yaml')).name),
    ]);
    for (const inner of unpacked) if (!view.entry(inner)?.isLink) seen.add(inner);
    for (const file of [child(each, 'Chart.yaml'), child(each, 'requirements.yaml')])
      for (const wanted of requirementsIn(firstDocumentOf(view, file)).filter(({ name }) => !present.has(name))) {
        const found = borrowedFolder(view, each, wanted, index);
        const isRemote = found === undefined || view.cache.holds(found);
        loans.push({ file, wanted, found, remote: isRemote ? lockedRemoteOf(view, each, wanted) : undefined });
        if (found !== undefined) seen.add(found);
      }
  }
  return loans;
}

export function foldersBorrowedBy(view: View, folder: string, index: ChartIndex): string[] {
  return [...new Set(loansOf(view, folder, index).flatMap(({ found = folder }) => (found === folder ? [] : found)))];
}

/** Whether the cache has the version of a dependency that the chart in a folder asks for. */
export function isFetchedFor(view: View, folder: string, name: string): boolean {
  const loans = loansOf(view, folder, () => []);
  return loans.some(({ wanted, found, remote }) => wanted.name === name && !!remote && found !== undefined);
}

/** A version that Helm takes for a dependency of this range. */
export function versionWithin(range: string): string {
  const valid = validRange(semverRange(range), { loose: true });
  return (valid === null ? undefined : minVersion(valid)?.version) ?? '0.0.0';
}

/** To Helm, a range that names any pre-release admits them all, where npm admits only those of that version. */
export function fits(version: string, range: string): boolean {
  const holdsFor = (comparisons: string): boolean => {
    const options = { loose: true, includePrerelease: PRERELEASE.test(comparisons) };
    const excluded = [...comparisons.matchAll(EXCLUSION)].map(([, other = '']) => other);
    return (
      satisfies(version, semverRange(comparisons), options) &&
      !excluded.some((other) => satisfies(version, other, options))
    );
  };
  return version === range || range.split('||').some(holdsFor);
}

/** Helm also joins comparisons with commas, and has `!=`. */
function semverRange(range: string): string {
  return range.replaceAll(EXCLUSION, '').replaceAll(',', ' ');
}

export function chartIndexOf(view: View, folders: Iterable<string>): ChartIndex {
  let byName: ReadonlyMap<unknown, readonly string[]> | undefined;
  const nameIn = (folder: string): unknown => firstDocumentOf(view, child(folder, 'Chart.yaml')).name;
  const own = (): string[] => [...folders].filter((folder) => !view.cache.holds(folder));
  return (name) => (byName ??= groupBy(own(), nameIn)).get(name) ?? [];
}
