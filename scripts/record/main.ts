import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { valueAt } from '../../src/base/json';
import { factsOf } from '../../test/conformance/facts';
import { casesIn, departures, recordingOf, recordingPath } from '../../test/conformance/recording';
import { readScript, type Script } from '../../test/conformance/script';
import { RealCluster } from './real-cluster';

const USAGE = 'usage: node scripts/record.mjs [--runs N | --verify | --show] FILE.drydock|FOLDER ...';

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

function readArguments() {
  const options = {
    runs: { type: 'string', default: '3' },
    verify: { type: 'boolean' },
    show: { type: 'boolean' },
  } as const;
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch {
    fail(USAGE);
  }
}

const { values, positionals } = readArguments();
const missing = positionals.find((place) => !existsSync(place));
if (missing) fail(`There is no file or folder ${missing}.`);
const files = positionals.flatMap(casesIn);
if (files.length === 0 || files.some((file) => !file.endsWith('.drydock')) || !(Number(values.runs) >= 1)) fail(USAGE);

const cluster = new RealCluster();

async function record(file: string, script: Script): Promise<void> {
  const runs = [];
  while (runs.length < Number(values.runs)) runs.push(factsOf(await cluster.play(script, dirname(file)), script));
  writeFileSync(recordingPath(file), recordingOf(runs));
  console.log(`recorded ${file}`);
}

async function verify(file: string, script: Script): Promise<void> {
  const found = departures(file, factsOf(await cluster.play(script, dirname(file)), script));
  if (found.length > 0) throw new Error(['a fresh run departs from the recording', ...found].join('\n  '));
  console.log(`holds ${file}`);
}

async function show(file: string, script: Script): Promise<void> {
  const { steps } = await cluster.play(script, dirname(file));
  steps.forEach(({ stdout, stderr, changes }, i) => {
    process.stdout.write(`$ ${script.lines[i]?.command}\n${stdout}${stderr}`);
    for (const { object } of changes.filter(({ type, object }) => type === 'ADDED' && object.kind === 'Event')) {
      const at = (...path: string[]) => valueAt(object, path);
      console.log(
        `    ${at('type')} ${at('reason')} ${at('involvedObject', 'kind')}/${at('involvedObject', 'name')}: ${at('message')}`,
      );
    }
  });
}

process.on('exit', () => cluster.stop());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
await cluster.start();
const act = values.show ? show : values.verify ? verify : record;
const installed = execFileSync('kube-apiserver', ['--version'], { encoding: 'utf8' });
for (const file of files) {
  try {
    const script = readScript(readFileSync(file, 'utf8'));
    if (installed.includes(`v${script.kubernetes}.`)) await act(file, script);
    else console.log(`skipped ${file}, which needs Kubernetes ${script.kubernetes}`);
  } catch (error) {
    console.error(`${file}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
// The watches would keep the process alive.
process.stdout.write('', () => process.exit());
