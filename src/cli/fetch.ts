import { count } from '../base';
import { Downloader, fetchAll, nodeHost, normalize, remoteLabelOf, rootsAround, Workspace } from '../workspace';
import { parseFlags, printError } from './io';
import { baselineOf, existing } from './targets';

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, { baseline: { type: 'string' } });
  const folder = normalize(process.cwd());
  const baseline = baselineOf(values.baseline, folder);
  const targets = positionals.length > 0 ? positionals.map((path) => existing(folder, path)) : [folder];
  const options = { host: nodeHost, trusted: true };
  const workspace = new Workspace({ ...options, roots: rootsAround(nodeHost, targets), targets, baseline });
  const downloader = new Downloader({ ...options, folder });
  const { fetched, kept, failures } = await fetchAll({
    needed() {
      workspace.invalidate([nodeHost.cacheFolder()]);
      return workspace.remotes.neededBy(workspace.sets(...targets));
    },
    allows(hosts) {
      printError(`Fetching from ${hosts.join(', ')}.`);
      return true;
    },
    download(remote, done, total) {
      printError(`[${done + 1}/${total}] ${remoteLabelOf(remote)}`);
      return downloader.download(remote);
    },
  });
  for (const { label, reason } of failures) printError(`${label} was not fetched. ${reason}`);
  const tally = `${count(fetched, 'download')}, ${kept} already there, ${failures.length} failed.`;
  printError(
    fetched + kept + failures.length > 0
      ? `${tally} The cache is ${nodeHost.cacheFolder()}.`
      : 'Nothing here is remote.',
  );
  return failures.length > 0 ? 1 : 0;
}
