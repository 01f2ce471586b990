import { code, list } from '../base';
import { decode } from '../manifest';
import { checkTargets, nodeHost, normalize, repositoryAround, STDIN } from '../workspace';
import { parseFlags, print, printError, UsageError } from './io';
import { withProgress } from './progress';
import { FORMATS } from './report';
import { reportOf } from './report/report';
import { baselineOf, existing, versionOf } from './targets';

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    exact: { type: 'boolean' },
    kubernetes: { type: 'string' },
    baseline: { type: 'string' },
    'fail-on': { type: 'string' },
    output: { type: 'string', short: 'o' },
  });
  const { exact, output = 'text', 'fail-on': failOn = 'error' } = values;
  const format = FORMATS.get(output);
  if (!format) throw new UsageError(`\`-o\` takes ${list([...FORMATS.keys()].map(code), 'or')}, not ${code(output)}.`);
  if (failOn !== 'error' && failOn !== 'warning') {
    throw new UsageError(`\`--fail-on\` takes \`error\` or \`warning\`, not ${code(failOn)}.`);
  }
  const folder = normalize(process.cwd());
  const baseline = baselineOf(values.baseline, folder);
  const kubernetes = versionOf(values.kubernetes);
  const paths = positionals.map((path) => (path === '/dev/stdin' ? '-' : path));
  const targets = paths.map((path) => (path === '-' ? STDIN : existing(folder, path)));
  const stdin = paths.includes('-') ? decode(Buffer.concat(await process.stdin.toArray())) : undefined;
  const request = { host: nodeHost, folder, targets, stdin, baseline, kubernetes, exact };
  const checked = withProgress((progress) => checkTargets({ ...request, progress }));
  const top = format.pathsFrom === 'repository' ? repositoryAround(nodeHost, folder) : undefined;
  await print(format.write(reportOf(checked, top ?? folder)));
  checked.shortfalls.forEach(printError);
  if (checked.shortfalls.length > 0) return 2;
  return checked.diagnostics.some(({ severity }) => severity === 'error' || severity === failOn) ? 1 : 0;
}
