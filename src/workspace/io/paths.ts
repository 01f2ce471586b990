// Paths are absolute and written with `/`, also on Windows: `c:/repo/web.yaml`. Any other name is an unsaved buffer.
import { posix } from 'node:path';
import { ensure } from '../../base';

const WINDOWS_ROOT = /^(?:[a-z]:[\\/]|\\\\|\/\/)/i;
/** An empty step, `.` or `..`. */
const UNNORMALIZED = /(?:^|\/)\.{0,2}(?:\/|$)/;

export function isAbsolute(path: string): boolean {
  return path.startsWith('/') || WINDOWS_ROOT.test(path);
}

/** The canonical form of a path that came from the user, the editor or the system. */
export function normalize(path: string): string {
  if (!isAbsolute(path)) return path;
  const slashed = WINDOWS_ROOT.test(path) ? path.replaceAll('\\', '/') : path;
  const root = /^(?:[a-z]:|\/(?=\/[^/]))/i.exec(slashed)?.[0] ?? '';
  return root.toLowerCase() + posix.normalize(slashed.slice(root.length)).replace(/(?<=.)\/$/, '');
}

export function resolve(folder: string, path: string): string {
  if (isAbsolute(path)) return normalize(path);
  return normalize(child(folder, WINDOWS_ROOT.test(folder) ? path.replaceAll('\\', '/') : path));
}

export function child(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** A root is its own parent. */
export function parentOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? path : path.slice(0, slash === path.indexOf('/') ? slash + 1 : slash);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folder itself, then each above it. */
export function* ancestry(folder: string): Generator<string> {
  for (let [current, last] = [folder, '']; current !== last; [current, last] = [parentOf(current), current]) {
    yield current;
  }
}

/** The items that are at or under each path, in their order. */
export function byAncestry<T>(items: Iterable<T>, pathOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) for (const path of ancestry(pathOf(item))) ensure(groups, path, () => []).push(item);
  return groups;
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || folder.endsWith('/') || path[folder.length] === '/')
  );
}

/** `.` for the folder itself. A path on another drive, or a buffer's name, stays as it is. */
export function relative(folder: string, path: string): string {
  const rest = isAbsolute(path) && isWithin(path, folder) ? path.slice(child(folder, '').length) : '';
  if (rest !== '' && !UNNORMALIZED.test(rest)) return rest;
  if (!isAbsolute(path) || folder.split('/', 1)[0] !== path.split('/', 1)[0]) return path;
  return posix.relative(`/${folder}`, `/${path}`) || '.';
}

/** Whether `path` is within one of `places`. An empty set matches every path. */
export function isAmong(path: string, places: ReadonlySet<string>): boolean {
  if (places.size === 0 || places.has(path)) return true;
  const parent = parentOf(path);
  return parent !== path && isAmong(parent, places);
}
