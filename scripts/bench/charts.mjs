// `drydock check` and `drydock plan` on a repository of many charts, as whole processes.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI, ms, runNode, sideBySide, times } from './measure.mjs';

const NAME = 'placeholder';

function edit(file, change) {
  writeFileSync(file, change(readFileSync(file, 'utf8')));
}

/** A commit of charts as `helm create` writes them. Returns their folders. */
function writeCharts(folder, count, created) {
  const charts = Array.from({ length: count }, (_, i) => join(folder, 'charts', `app-${i}`));
  for (const [i, chart] of charts.entries()) {
    cpSync(created, chart, { recursive: true });
    for (const entry of readdirSync(chart, { recursive: true, withFileTypes: true }))
      if (entry.isFile()) edit(join(entry.parentPath, entry.name), (text) => text.replaceAll(NAME, `app-${i}`));
  }
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: folder });
  git('init', '--quiet');
  git('add', '--all');
  git('-c', 'commit.gpgsign=false', 'commit', '--quiet', '--message=Charts');
  return charts;
}

const setReplicas = (chart, replicas) =>
  edit(join(chart, 'values.yaml'), (text) => text.replace('replicaCount: 1', `replicaCount: ${replicas}`));

async function templateOnAllCores(charts) {
  const left = charts.values();
  const work = async () => {
    for (const chart of left) await promisify(execFile)('helm', ['template', 'release', chart]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
}

export async function* measure(scratch) {
  mkdirSync(join(scratch, 'created'));
  const created = join(scratch, 'created', NAME);
  execFileSync('helm', ['create', created]);

  const folder = join(scratch, 'charts-60');
  const charts = writeCharts(folder, 60, created);
  setReplicas(charts.at(-1), -1);
  const [check, helm] = await sideBySide(11, [
    () => runNode([CLI, 'check'], /^1 error\. Checked \d+ objects in \d+ files and 60 sets/m, { cwd: folder }),
    () => templateOnAllCores(charts),
  ]);
  yield ['`check`, 60 charts', `${ms(check)}, ${times(check, helm)} \`helm template\` on all cores (${ms(helm)})`];

  const plans = [20, 200].map((count) => {
    const cwd = join(scratch, `charts-${count}`);
    setReplicas(writeCharts(cwd, count, created)[0], 2);
    return () => runNode([CLI, 'plan'], /spec\.replicas: 1 → 2[^]*1 changed, in 1 set/, { cwd });
  });
  const [few, many] = await sideBySide(7, plans);
  yield ['`plan`, one edited chart among 200', `${ms(many)}, ${times(many, few)} the time among 20 (${ms(few)})`];
}
