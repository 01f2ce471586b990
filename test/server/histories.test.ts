// After any history of edits, saves, moves and checkouts, the server's diagnostics are those of a fresh `check`.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { block, pod } from '../support/manifests';
import { runs } from '../support/runs';
import { CLI, commit, connect, eventually, folderOf, git, WATCHING, write } from './client';
import { front, shop } from './shop';

const settings = (key) => `${block.configMap('settings')}data:\n  ${key}: a\n`;
const reader = pod('reader', undefined, {
  container: 'env: [{ name: MODE, valueFrom: { configMapKeyRef: { name: settings, key: mode } } }]',
});

/** The texts that each file may have. So many pods make a run long enough for the next save to cancel it. */
const TEXTS = {
  'k8s/shop/web.yaml': [shop('shop', 150), shop('store', 150), shop('shop', -1)],
  'k8s/shop/front.yaml': [front(), front('shpo'), `# Moved down\n${front('store')}`],
  'k8s/shop/settings.yaml': [settings('mode'), settings('moed'), settings('no key')],
  'common/web.yaml': [shop(), shop('shpo'), shop('shop', -2)],
};
/** These stay, and keep their sets open. */
const FIXED = { 'k8s/shop/reader.yaml': reader, 'k8s/prod/front.yaml': front() };
const LINKED = 'common/web.yaml';

const version = (index) => Object.fromEntries(Object.entries(TEXTS).map(([path, texts]) => [path, texts[index]]));
const otherName = (path) => (path.endsWith('.yml') ? path.replace('.yml', '.yaml') : path.replace('.yaml', '.yml'));

const step = fc.record({
  action: fc.constantFrom(
    ...['open', 'open', 'close', 'edit', 'save', 'save', 'stumble'],
    ...['write', 'move', 'remove', 'commit', 'checkout', 'checkout'],
  ),
  file: fc.constantFrom(...Object.keys(TEXTS)),
  variant: fc.nat(2),
  pauseMs: fc.constantFrom(0, 0, 5, 20, 60),
});

function repository({ isWorktree }) {
  const main = folderOf({ ...FIXED, ...version(0) });
  symlinkSync(`../../${LINKED}`, join(main, 'k8s/prod/web.yaml'));
  for (const index of [0, 1, 2]) {
    for (const [path, text] of Object.entries(version(index))) write(main, path, text);
    commit(main);
    git(main, 'tag', `v${index}`);
  }
  if (!isWorktree) return main;
  const linked = folderOf({});
  git(main, 'worktree', 'add', '--detach', linked);
  return linked;
}

/** A user with an editor and a terminal. */
async function userOf(folder, { opens, watches, reloads, isLossy }) {
  const capabilities = watches ? WATCHING : {};
  const client = await connect(folder, { capabilities, folders: [join(folder, opens)] });
  const [tabs, unsaved] = [new Set<string>(), new Set<string>()];
  const exists = (path) => existsSync(join(folder, path));
  const onDisk = () => {
    const paths = ['k8s/shop', 'common'].flatMap((each) => readdirSync(join(folder, each)).map((n) => `${each}/${n}`));
    return new Map(paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
  };
  let seen = onDisk();
  let events = 0;

  const open = (path) => {
    if (!tabs.has(path)) client.open(path);
    tabs.add(path);
  };
  const edit = (path, text) => {
    open(path);
    client.change(client.uri(path), [{ text }]);
    unsaved.add(path);
  };
  const save = (path) => {
    client.save(path);
    unsaved.delete(path);
  };
  /** As in VS Code, the tab of a deleted file stays, and a change is reported only under the file's real name. */
  const notice = () => {
    const [before, now] = [seen, (seen = onDisk())];
    for (const path of new Set([...before.keys(), ...now.keys()])) {
      const text = now.get(path);
      if (before.get(path) === text) continue;
      const isLost = isLossy && ++events % 2 === 0;
      if (watches && !isLost && (opens === '.' || path.startsWith(opens)))
        client.report(text === undefined ? 3 : before.has(path) ? 2 : 1, path);
      if (reloads && text !== undefined && tabs.has(path) && !unsaved.has(path) && client.text(path) !== text)
        client.change(client.uri(path), [{ text }]);
    }
  };

  const onFile = {
    open,
    edit,
    save: (path, text) => (edit(path, text), save(path)),
    stumble: (path, text) => (onFile.save(path, `${text}  - "`), onFile.save(path, text)),
    close: (path) => tabs.delete(path) && (unsaved.delete(path), client.close(path)),
    write: (path, text) => write(folder, path, text),
    move: (path) => path !== LINKED && renameSync(join(folder, path), join(folder, otherName(path))),
    remove: (path) => path !== LINKED && rmSync(join(folder, path)),
  };
  async function act({ action, file, variant, pauseMs }) {
    const path = [file, otherName(file)].find(exists);
    if (action === 'commit') commit(folder);
    else if (action === 'checkout') {
      git(folder, 'checkout', '--force', `v${variant}`);
      git(folder, 'clean', '--force');
    } else if (path) onFile[action](path, TEXTS[file][variant]);
    notice();
    // No person saves and checks out within the time that a message takes.
    await client.status('none.txt');
    await pause(pauseMs);
  }
  const saveAll = () => ([...unsaved].filter(exists).forEach(save), notice());
  return { client, act, saveAll };
}

function checked(folder) {
  const { stdout } = spawnSync(process.execPath, [CLI, 'check', 'k8s', '-o', 'json'], {
    cwd: folder,
    encoding: 'utf8',
  });
  return JSON.parse(stdout)
    .findings.map(({ file, line, column, rule, message }) => `${file}:${line}:${column} ${rule} ${message}`)
    .sort();
}

function shown({ history }, folder) {
  return [...new Map(history.map(({ uri, diagnostics }) => [relative(folder, fileURLToPath(uri)), diagnostics]))]
    .filter(([file]) => file.startsWith('k8s'))
    .flatMap(([file, diagnostics]) =>
      diagnostics.map(
        ({ range: { start }, code, message }) => `${file}:${start.line + 1}:${start.character + 1} ${code} ${message}`,
      ),
    )
    .sort();
}

test.skipIf(process.platform === 'win32').each([
  { name: 'VS Code in a repository', opens: '.', watches: true, reloads: true },
  { name: 'VS Code in a subfolder', opens: 'k8s', watches: true, reloads: true },
  { name: 'an editor that reloads no buffer, in a work tree', opens: '.', watches: true, isWorktree: true },
  { name: 'an editor whose watcher loses events', opens: '.', watches: true, reloads: true, isLossy: true },
  { name: 'an editor that watches nothing', opens: '.' },
])('$name shows what a fresh check finds', async (setup) => {
  const folder = repository(setup);
  const { client, act, saveAll } = await userOf(folder, setup);
  const fixed = Object.keys(FIXED);
  for (const path of fixed) client.open(path);
  const { seed, numRuns } = runs(6, 1);
  // Fewer than three rounds may all end alike.
  const options = { seed: seed + setup.name.length, numRuns: Math.max(3, numRuns) };
  const rounds = fc.sample(fc.array(step, { minLength: 2, maxLength: 7 }), options);
  const outcomes = new Set();
  for (const [index, steps] of rounds.entries()) {
    for (const each of steps) await act(each);
    saveAll();
    const expected = checked(folder);
    outcomes.add(String(expected));
    const now = async () => ({
      states: await Promise.all(fixed.map(async (path) => (await client.status(path)).state)),
      findings: shown(client, folder),
    });
    await eventually(now, `round ${index}: ${JSON.stringify(steps)}`).toEqual({
      states: ['current', 'current'],
      findings: expected,
    });
  }
  expect(outcomes.size).toBeGreaterThan(1);
});
