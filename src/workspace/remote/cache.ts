// Where fetched charts, repositories and files lie. An entry is a folder that appears whole and never changes.
import { createHash } from 'node:crypto';
import compareLoose from 'semver/functions/compare-loose';
import valid from 'semver/functions/valid';
import { fits } from '../helm/dependencies';
import { child, isWithin, nameOf } from '../io/paths';
import type { View } from '../io/view';
import { isPinned, publicPartOf, type Remote, urlOf } from './remote';

/** Changes with the layout. It also keeps the entries apart from whatever else `$DRYDOCK_CACHE` holds. */
const LAYOUT = 'v1';
const SLUG_LENGTH_MAX = 80;

/** It only reads, and through the working files, so an editor notices a new entry as it does any new file. */
export class FetchCache {
  readonly folder: string;

  constructor(
    readonly files: Pick<View, 'list'>,
    home: string,
  ) {
    this.folder = child(home, LAYOUT);
  }

  holds(path: string): boolean {
    return isWithin(path, this.folder);
  }

  /** The folder of a remote's entries: a chart's by version, and any other's by the time of the download. */
  shelfOf(remote: Remote): string {
    const place = publicPartOf(urlOf(remote));
    const path = remote.type === 'chart' ? `${place}/${remote.name}` : place;
    const variant = remote.type === 'git' ? remote.ref : (/\?.*/.exec(urlOf(remote))?.[0] ?? '');
    const hash = createHash('sha256').update(`${path}\n${variant}`).digest('hex').slice(0, 16);
    return child(this.folder, `${remote.type}/${slugOf(nameOf(path))}-${hash}`);
  }

  /** The entry that stands for a remote: the highest version of a chart that fits, or else the latest download. */
  entryOf(remote: Remote): string | undefined {
    const shelf = this.shelfOf(remote);
    const names = (this.files.list(shelf) ?? []).filter(({ isFolder }) => isFolder).map(({ name }) => name);
    const name = remote.type === 'chart' ? versionAmong(names, remote) : names.sort().at(-1);
    return name === undefined ? undefined : child(shelf, name);
  }

  /** The entry in which a path lies. */
  entryOver(path: string): string | undefined {
    const steps = this.holds(path) ? path.slice(this.folder.length + 1).split('/') : [];
    return steps.length < 3 ? undefined : child(this.folder, steps.slice(0, 3).join('/'));
  }
}

/** Any text as the name of a file. */
export function slugOf(text: string): string {
  return text.replace(/^\W|[^\w.+-]/g, '_').slice(0, SLUG_LENGTH_MAX) || '_';
}

/** The name of a downloaded file in its entry. A generator takes it for a key. */
export function fileNameOf(url: string): string {
  return slugOf(nameOf(publicPartOf(url)));
}

/** An OCI tag has `_` for the `+` of a version. */
export function rangeOf(version: string): string {
  return ['', 'latest'].includes(version) ? '*' : version.replace('_', '+');
}

function versionAmong(names: readonly string[], chart: Extract<Remote, { type: 'chart' }>): string | undefined {
  const exact = isPinned(chart) ? slugOf(chart.version) : chart.version;
  if (names.includes(exact)) return exact;
  return names
    .filter((name) => valid(name, { loose: true }) !== null && fits(name, rangeOf(chart.version)))
    .sort(compareLoose)
    .at(-1);
}
