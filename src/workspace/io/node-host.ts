import { accessSync, constants, type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SOURCE_SIZE_MAX } from '../../manifest';
import { type FolderEntry, type Host, MISSING, type ReadFailure } from './host';
import { child, normalize } from './paths';
import { startProgram, withScratch, withServer } from './processes';
import { codeOf, RUNNING_MAX } from './processes/protocol';

const TOO_LARGE: ReadFailure = {
  reason: 'too-large',
  message: `it is over Drydock's limit of ${SOURCE_SIZE_MAX / 1024 / 1024} MB for one file`,
};
const CAUSES = new Map([
  ['EACCES', 'permission is denied'],
  ['EPERM', 'permission is denied'],
  ['ELOOP', 'its symbolic links form a loop'],
]);

export const nodeHost: Host = {
  read(path) {
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) accessSync(path, constants.R_OK);
      // Reading a pipe or a device might never end.
      if (!stats.isFile()) return { reason: 'unreadable', message: 'it is not a regular file' };
      return stats.size > SOURCE_SIZE_MAX ? TOO_LARGE : readFileSync(path);
    } catch (error) {
      const code = codeOf(error);
      if (code === 'ENOENT' || code === 'ENOTDIR') return MISSING;
      return { reason: 'unreadable', message: CAUSES.get(code) ?? `the system says ${code}` };
    }
  },

  list(folder) {
    try {
      return readdirSync(folder, { withFileTypes: true }).map((entry) => entryOf(folder, entry));
    } catch {
      return undefined;
    }
  },

  realPath(path) {
    try {
      return normalize(realpathSync(path));
    } catch {
      return path;
    }
  },

  cacheFolder() {
    const chosen = process.env.DRYDOCK_CACHE;
    return normalize(chosen ? resolve(chosen) : join(userCacheFolder(), 'drydock'));
  },

  parallelism: RUNNING_MAX,
  start: startProgram,
  withScratch,
  withServer,
};

function userCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME) return resolve(XDG_CACHE_HOME);
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

function entryOf(folder: string, entry: Dirent): FolderEntry {
  const { name } = entry;
  if (!entry.isSymbolicLink()) return { name, isFolder: entry.isDirectory() };
  try {
    return { name, isFolder: statSync(child(folder, name)).isDirectory(), isLink: true };
  } catch {
    return { name, isFolder: false, isLink: true };
  }
}
