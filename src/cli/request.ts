// The arguments of `check`, which `plan` takes too.
import { code, list } from '../base';
import { decode } from '../manifest';
import { type CheckOptions, type CheckResult, type Diagnostic, nodeHost, normalize, STDIN } from '../workspace';
import { type Parsed, printError, UsageError } from './io';
import { baselineOf, existing, shardOf, versionOf } from './targets';

export const CHECK_FLAGS = {
  exact: { type: 'boolean' },
  kubernetes: { type: 'string' },
  baseline: { type: 'string' },
  'fail-on': { type: 'string' },
  shard: { type: 'string' },
  output: { type: 'string', short: 'o' },
} as const;

export interface CheckRequest<Format> {
  readonly options: CheckOptions;
  readonly format: Format;
  /** Prints why the check fell short, if it did. Only `counted` can fail it otherwise. */
  readonly statusOf: (checked: CheckResult, counted: readonly Diagnostic[]) => number;
}

export async function requestOf<Format>(
  { values, positionals }: Parsed<typeof CHECK_FLAGS>,
  formats: ReadonlyMap<string, Format>,
): Promise<CheckRequest<Format>> {
  const { exact, output = 'text', 'fail-on': failOn = 'error' } = values;
  const format = formats.get(output);
  if (!format) throw new UsageError(`\`-o\` takes ${list([...formats.keys()].map(code), 'or')}, not ${code(output)}.`);
  if (failOn !== 'error' && failOn !== 'warning') {
    throw new UsageError(`\`--fail-on\` takes \`error\` or \`warning\`, not ${code(failOn)}.`);
  }
  const folder = normalize(process.cwd());
  const baseline = baselineOf(values.baseline, folder);
  const kubernetes = versionOf(values.kubernetes);
  const shard = shardOf(values.shard);
  const paths = positionals.map((path) => (path === '/dev/stdin' ? '-' : path));
  const targets = paths.map((path) => (path === '-' ? STDIN : existing(folder, path)));
  const stdin = paths.includes('-') ? decode(Buffer.concat(await process.stdin.toArray())) : undefined;
  return {
    options: { host: nodeHost, folder, targets, stdin, baseline, kubernetes, exact, shard },
    format,
    statusOf({ shortfalls }, counted) {
      shortfalls.forEach(printError);
      if (shortfalls.length > 0) return 2;
      return counted.some(({ severity }) => severity === 'error' || severity === failOn) ? 1 : 0;
    },
  };
}
