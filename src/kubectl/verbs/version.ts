// Models kubectl's pkg/cmd/version/version.go.
import type { JsonObject } from '../../base';
import { DEFAULT_RELEASE, type Release } from '../../kube';
import type { Command, Verb } from '../command/command';
import { choice, toggle } from '../command/flags';
import { objectPrinter } from '../print/objects';

/** Whatever the cluster's version, kubectl is that of the default. */
const CLIENT = DEFAULT_RELEASE;
const KUSTOMIZE = 'v5.7.1';

function infoOf({ minor, gitVersion }: Release): JsonObject {
  return { major: '1', minor: String(minor), gitVersion };
}

function run({ flags, cluster, client }: Command): void {
  const server = flags.isOn('client') ? undefined : cluster.release;
  const print = objectPrinter(flags.text('output'));
  if (print) {
    const versions = { clientVersion: infoOf(CLIENT), kustomizeVersion: KUSTOMIZE };
    client.stdout += print({ ...versions, ...(server && { serverVersion: infoOf(server) }) });
    return;
  }
  client.print(`Client Version: ${CLIENT.gitVersion}`);
  client.print(`Kustomize Version: ${KUSTOMIZE}`);
  if (server) client.print(`Server Version: ${server.gitVersion}`);
}

export const version: Verb = {
  name: 'version',
  summary: 'Print the versions of kubectl and of the cluster.',
  flags: [toggle('client', 'Leave the cluster out.'), choice('output,o', 'How to print them.', ['json', 'yaml'])],
  run,
};
