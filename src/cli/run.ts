import { code, shellWord } from '../base';
import type { Run } from '../kubectl';
import { decode, hasManifestExtension } from '../manifest';
import { parseScenario, redactScenario, type Scenario } from '../scenario';
import {
  chartIn,
  declaredVersionAt,
  kustomizationIn,
  nodeHost,
  normalize,
  parentOf,
  playWithGivens,
  relative,
  resolve,
  scenarioFiles,
  WorkingFiles,
  type WorkspaceFiles,
} from '../workspace';
import { parseFlags, print, printError, UsageError } from './io';
import { versionOf } from './targets';

type Format = (run: Run, scenario: Scenario, files: WorkspaceFiles) => Iterable<string>;

const FORMATS = new Map<string, () => Promise<{ format: Format }>>([
  ['text', () => import('./run-text')],
  ['json', () => import('./run-json')],
  ['html', () => import('./run-html')],
]);

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    exact: { type: 'boolean' },
    kubernetes: { type: 'string' },
    output: { type: 'string', short: 'o' },
  });
  const { exact, output = 'text' } = values;
  const [path, extra] = positionals;
  if (!path || extra !== undefined) throw new UsageError('`drydock run` takes one scenario, manifest or folder.');
  const loadFormat = FORMATS.get(output);
  if (!loadFormat) throw new UsageError(`\`-o\` takes \`text\`, \`json\` or \`html\`, not ${code(output)}.`);
  const kubernetes = versionOf(values.kubernetes);
  const here = normalize(process.cwd());
  const { text, folder } = scriptOf(path, here);
  const files = {
    ...scenarioFiles(nodeHost, folder),
    sourceOf: (each: string) => relative(here, resolve(folder, each)),
  };
  const declared = declaredVersionAt(new WorkingFiles(nodeHost), resolve(here, path));
  const { scenario, run } = playWithGivens(parseScenario(text, path), files, { exact, kubernetes, declared });
  for (const { line, column, message } of scenario.problems) printError(`${path}:${line}:${column}: ${message}`);
  if (!run) return 2;
  const shown =
    output === 'json' ? { run, scenario } : redactScenario(scenario, run, { printsAsked: output === 'text' });
  await print(
    (await loadFormat()).format(shown.run, shown.scenario, { ...scenarioFiles(nodeHost, here), charts: files.charts }),
  );
  return run.steps.some(({ expectation }) => expectation === 'failed') ? 1 : 0;
}

/** The scenario that a path stands for, and the folder that its paths start from. */
function scriptOf(path: string, here: string): { text: string; folder: string } {
  const target = resolve(here, path);
  const applying = (flag: string): { text: string; folder: string } => ({
    text: `kubectl apply ${flag} ${shellWord(path)}`,
    folder: here,
  });
  const view = new WorkingFiles(nodeHost);
  if (kustomizationIn(view, target)) return applying('-k');
  if (chartIn(view, target)) {
    throw new UsageError(
      `${code(path)} is a Helm chart. Use \`drydock check\`, or a scenario with a \`helm install\` line.`,
    );
  }
  if (view.list(target)) return applying('-f');
  const bytes = nodeHost.read(target);
  if (!(bytes instanceof Uint8Array)) throw new UsageError(`${code(path)} cannot be played: ${bytes.message}.`);
  const text = decode(bytes);
  const isScenario = path.endsWith('.drydock') || (!hasManifestExtension(path) && /^(?:kubectl|helm) /m.test(text));
  return isScenario ? { text, folder: parentOf(target) } : applying('-f');
}
