// The language server, as an editor feels it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { edit } from './lsp-client.mjs';
import { median, ms, percentile, sideBySide, time, times } from './measure.mjs';
import { parseFolder } from './parse.mjs';
import { commitAll, writeApplications } from './workspaces.mjs';

const SELECTOR = /(?<=selector:\n {4}app: ).*/;
let edits = 0;

/** Each save has another misspelling, so no cached run can answer it. */
export function saveAnother(editor) {
  const value = `wrong${++edits}`;
  editor.type(SELECTOR, value);
  editor.save();
  return `app: ${value}\``;
}

async function open(folder, objects, { committed = false } = {}) {
  const { lastFile } = writeApplications(folder, objects);
  if (committed) commitAll(folder);
  const editor = await edit(folder, lastFile);
  await editor.told('Gets no traffic');
  return editor;
}

async function saveToDiagnostics(folder, editor) {
  // The pause lets the server finish what follows the diagnostics, as it would between two saves by hand.
  const round = async () => {
    await pause(300);
    const parse = await time(() => parseFolder(folder));
    return { parse, save: await time(() => editor.told(saveAnother(editor))) };
  };
  const rounds = [];
  while (rounds.length < 25) rounds.push(await round());
  const [save, parse] = ['save', 'parse'].map((key) => median(rounds.slice(10).map((each) => each[key])));
  return `${ms(save)}, ${times(save, parse)} warm parsing (${ms(parse)})`;
}

async function keystroke(editor) {
  const [result] = await sideBySide(60, [
    () => {
      editor.type(/replicas: .*/, `replicas: -${++edits}`);
      return editor.told(`-${edits}`);
    },
  ]);
  editor.type(/replicas: .*/, 'replicas: 3');
  return result;
}

export async function hoverDuringRuns(editor) {
  const samples = [];
  while (samples.length < 400) {
    let isRunning = true;
    const done = editor.told(saveAnother(editor)).then(() => (isRunning = false));
    while (isRunning) {
      samples.push(await time(async () => (await editor.hover('matchLabels')).contents));
      await pause(5);
    }
    await done;
  }
  return percentile(samples, 0.95);
}

async function manySaves(editor) {
  const memory = [];
  for (let batch = 0; batch < 5; batch++) {
    for (let i = 0; i < 99; i++) await (i % 2 === 0 ? editor.told(saveAnother(editor)) : saveAnother(editor));
    await editor.told(saveAnother(editor));
    memory.push(editor.megabytes());
  }
  return `${memory.join(', ')} MB after each hundred; the last save's result is shown`;
}

async function withoutManifests(folder) {
  for (let i = 0; i < 2000; i++) {
    mkdirSync(join(folder, `src/${i % 100}`), { recursive: true });
    writeFileSync(join(folder, `src/${i % 100}/${i}.ts`), 'export {};\n');
  }
  writeFileSync(join(folder, 'compose.yaml'), 'services:\n  web:\n    image: nginx\n');
  let editor;
  const start = await time(async () => (editor = await edit(folder, 'compose.yaml')));
  const hover = await time(() => editor.hover('image'));
  editor.close();
  return `the server starts in ${ms(start)}, and answers its first hover in ${ms(hover)}`;
}

export async function* measure(scratch) {
  const [plain, committed] = [join(scratch, 'edited'), join(scratch, 'committed')];
  const editor = await open(plain, 1000);
  yield ['Save to diagnostics, 1,000 objects', await saveToDiagnostics(plain, editor)];
  yield ['Hover during a run, 95th percentile', ms(await hoverDuringRuns(editor))];
  const typing = [await keystroke(editor)];
  yield ['500 saves in a row, 1,000 objects', await manySaves(editor)];
  editor.close();

  const inGit = await open(committed, 1000, { committed: true });
  yield ['Save to diagnostics in git, so with the upgrade too', await saveToDiagnostics(committed, inGit)];
  inGit.close();

  for (const objects of [3, 10_000]) {
    const other = await open(join(scratch, `typed-${objects}`), objects);
    await pause(2000);
    typing.push(await keystroke(other));
    other.close();
  }
  yield [
    'Keystroke to diagnostics, at 3, 1,000 and 10,000 objects',
    [typing[1], typing[0], typing[2]].map(ms).join(', '),
  ];
  yield ['A workspace of 2,000 files with no manifest', await withoutManifests(join(scratch, 'none'))];
}
