import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { Cluster } from '../cluster/cluster';
import { code } from '../kube/wording';
import { parseScenario, playScenario, type Files } from '../kubectl';
import { decode } from '../manifest';
import { parseFlags, print, printError, UsageError } from './main-io';
import { jsonOf } from './run-json';
import { transcriptOf } from './run-text';

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    exact: { type: 'boolean' },
    output: { type: 'string', short: 'o' },
  });
  const { exact, output = 'text' } = values;
  const [path, extra] = positionals;
  if (path === undefined || extra !== undefined)
    throw new UsageError('`drydock run` takes one scenario, manifest or folder.');
  if (output !== 'text' && output !== 'json')
    throw new UsageError(`\`-o\` takes \`text\` or \`json\`, not ${code(output)}.`);
  if (!statSync(path, { throwIfNoEntry: false })) throw new UsageError(`${code(path)} does not exist.`);
  const text = path.endsWith('.drydock') ? decode(readFileSync(path)) : `kubectl apply -f '${basename(resolve(path))}'`;
  const scenario = parseScenario(text, path);
  for (const { line, column, message } of scenario.problems) printError(`${path}:${line}:${column}: ${message}`);
  if (scenario.problems.length > 0) return 2;
  const run = playScenario(scenario, filesIn(dirname(resolve(path))), Cluster.create({ exact }));
  await print(output === 'json' ? jsonOf(run) : transcriptOf(run));
  return run.steps.some(({ expectation }) => expectation === 'failed') ? 1 : 0;
}

function filesIn(folder: string): Files {
  const stat = (path: string): ReturnType<typeof statSync> =>
    statSync(resolve(folder, path), { throwIfNoEntry: false });
  return {
    sourceOf: (path) => relative('.', resolve(folder, path)),
    read: (path) => (stat(path)?.isFile() ? { bytes: readFileSync(resolve(folder, path)) } : undefined),
    list: (path) =>
      stat(path)?.isDirectory()
        ? readdirSync(resolve(folder, path), { withFileTypes: true }).map((entry) => ({
            name: entry.name,
            isFolder: entry.isDirectory(),
          }))
        : undefined,
    kustomize: () => ({ problem: 'Kustomize is not run.' }),
  };
}
