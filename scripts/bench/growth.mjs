// How the work grows with ten times the input.
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { writeChain, writeDefinitions, writeNetwork, writeSetsOnSnapshot } from './growth-workspaces.mjs';
import { edit } from './lsp-client.mjs';
import { CLI, median, ms, runNode, time, times } from './measure.mjs';
import { hoverDuringRuns, saveAnother } from './server.mjs';
import { commitAll, writeFleet } from './workspaces.mjs';

const NO_TRAFFIC = /service-selects-nothing/;
const CHECKS = [
  ['sets, each `after` the one before', writeChain, 50, NO_TRAFFIC],
  ['sets on one snapshot, each with a rollout and a Secret', writeSetsOnSnapshot, 50, NO_TRAFFIC],
  ['definitions, each with an object', writeDefinitions, 200, NO_TRAFFIC],
  ['workloads, each with a NetworkPolicy and a host name', writeNetwork, 200, /connection-blocked/],
];

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** No program is started, so the CPU time of the process is all the work. */
function usageOf(cwd, fault) {
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(
    runNode(['--import', REPORT_USAGE, CLI, 'check'], fault, { cwd }),
  );
  return { cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: Math.round(maxRSS / 1024) };
}

function* checks(scratch) {
  for (const [what, write, count, fault] of CHECKS) {
    const folders = [count, 10 * count].map((size) => {
      const folder = join(scratch, `${write.name}-${size}`);
      write(folder, size);
      return folder;
    });
    const rounds = Array.from({ length: 3 }, () => folders.map((folder) => usageOf(folder, fault)));
    const [few, many] = folders.map((_, i) => median(rounds.map((round) => round[i].cpuMs)));
    const megabytes = Math.max(...rounds.flat().map((usage) => usage.megabytes));
    yield [
      `\`check\`, ${(10 * count).toLocaleString('en-US')} ${what}`,
      `${ms(many)} of CPU, ${times(many, few)} that of ${count}, in ${megabytes} MB`,
    ];
  }
}

async function openFleet(scratch, count) {
  const { folder } = writeFleet(join(scratch, `saved-fleet-${count}`), count);
  commitAll(folder);
  const editor = await edit(folder, `apps/app-${count}/app.yaml`);
  await editor.told('Gets no traffic');
  return editor;
}

async function* saves(scratch) {
  const editors = [await openFleet(scratch, 50), await openFleet(scratch, 500)];
  const samples = editors.map(() => []);
  for (let round = 0; round < 40; round++) {
    for (const [i, editor] of editors.entries()) {
      // The pause lets the other server finish what follows its diagnostics.
      await pause(150);
      samples[i].push(await time(() => editor.told(saveAnother(editor))));
    }
  }
  const [few, many] = samples.map((each) => median(each.slice(10)));
  yield ['A save in one of 500 Flux applications, in git', `${ms(many)}, ${times(many, few)} the time among 50`];
  yield ['Hover during those runs, 95th percentile', ms(await hoverDuringRuns(editors[1]))];
  for (const editor of editors) editor.close();
}

export async function* measure(scratch) {
  yield* saves(scratch);
  yield* checks(scratch);
}
