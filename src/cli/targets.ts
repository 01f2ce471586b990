// The arguments that several commands share.
import { code } from '../base';
import { PLAYED_VERSIONS, type Release, releaseNamed } from '../kube';
import { nodeHost, parseBaseline, realTarget, resolve } from '../workspace';
import { UsageError } from './io';

export function baselineOf(flag: string | undefined, folder: string): ReturnType<typeof parseBaseline> {
  if (flag === undefined) return undefined;
  const baseline = parseBaseline(flag, folder);
  if (baseline) return baseline;
  throw new UsageError(`\`--baseline\` takes \`empty\`, \`git:REF\` or a snapshot's path, not ${code(flag)}.`);
}

export function versionOf(flag: string | undefined): Release | undefined {
  if (flag === undefined) return undefined;
  const release = releaseNamed(flag);
  if (release) return release;
  throw new UsageError(`\`--kubernetes\` takes ${PLAYED_VERSIONS}, not ${code(flag)}.`);
}

export function existing(folder: string, path: string): string {
  const target = resolve(folder, path);
  const bytes = nodeHost.list(target) ? undefined : nodeHost.read(target);
  const isMissing = bytes !== undefined && 'reason' in bytes && bytes.reason === 'missing';
  if (isMissing) throw new UsageError(`${code(path)} cannot be checked: ${bytes.message}.`);
  return realTarget(nodeHost, target);
}
