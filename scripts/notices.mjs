// The licences of the packages that the bundles hold. Most of them ask that their text goes with every copy.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|notice|copying)/i;

/** `metafiles` are those of esbuild, whose paths start at `root`. So do the folders of `sources`, which data was generated from. */
export function noticesOf(root, metafiles, sources) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set([...inputs, ...sources].flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(join(root, folder))));
  return ["Drydock's bundles include these packages.", ...[...notices].sort()].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n';
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
  return [`${name} ${version} (${license})`, ...files.sort().map(read)].join('\n\n');
}
