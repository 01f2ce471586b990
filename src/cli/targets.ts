// The arguments that several commands share.
import { code } from '../base';
import { PLAYED_VERSIONS, type Release, releaseNamed } from '../kube';
import { nodeHost, parseBaseline, realTarget, resolve, type Shard } from '../workspace';
import { UsageError } from './io';

const SHARDS_MAX = 1000;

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

export function shardOf(flag: string | undefined): Shard | undefined {
  if (flag === undefined) return undefined;
  const [index, count] = /^(\d+)\/(\d+)$/.exec(flag)?.slice(1).map(Number) ?? [];
  if (index === undefined || count === undefined)
    throw new UsageError(`\`--shard\` takes a shard and the number of shards, as in \`2/8\`, not ${code(flag)}.`);
  if (count < 1 || count > SHARDS_MAX)
    throw new UsageError(`\`--shard\` takes 1 to ${SHARDS_MAX} shards, not ${code(flag)}.`);
  if (index < 1 || index > count)
    throw new UsageError(`There is no shard ${code(flag)}: they go from \`1/${count}\` to \`${count}/${count}\`.`);
  return { index, count };
}

export function existing(folder: string, path: string): string {
  const target = resolve(folder, path);
  const bytes = nodeHost.list(target) ? undefined : nodeHost.read(target);
  const isMissing = bytes !== undefined && 'reason' in bytes && bytes.reason === 'missing';
  if (isMissing) throw new UsageError(`${code(path)} cannot be checked: ${bytes.message}.`);
  return realTarget(nodeHost, target);
}
