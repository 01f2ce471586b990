// The yardstick: what it costs merely to parse a folder with the `yaml` package.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';

export function parseFolder(folder) {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.yaml'))
    .flatMap((name) => parseAllDocuments(readFileSync(join(folder, name), 'utf8')).map((document) => document.toJS()));
}

if (process.argv[1] === import.meta.filename) console.log(`${parseFolder(process.argv[2]).length} objects`);
