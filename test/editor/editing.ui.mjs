// What a user sees while editing, driven with mouse and keyboard.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { temporaryFolder } from './harness/editor.mjs';
import { copyOf, openWorkbench } from './harness/workbench.mjs';

const STORY = '3-deployment-and-bare-pod';

function commit(cwd) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '--message', 'Test']])
    execFileSync('git', [...identity, ...args], { cwd, stdio: 'pipe' });
}

const statusOf = ({ page }, text) => page.locator('.statusbar-item[id$="drydock.status"]', { hasText: text });
const shown = ({ page }, text) => page.locator('.editor-group-container.active').getByText(text).first();

describe('in a git checkout', () => {
  const folder = copyOf('media/examples');
  let editor;
  before(async () => {
    commit(folder);
    editor = await openWorkbench(folder);
  });
  afterEach((t) => editor.screenshot(t.name.replace(/\W+/g, '-')));
  after(() => editor?.close());

  test('a misspelt selector gets a warning, a hover and a lens', async () => {
    await editor.openFile(`${STORY}/service.yaml`);
    await statusOf(editor, `${STORY} onto git HEAD`).waitFor();
    await shown(editor, '→ 4 endpoints').waitFor();
    await editor.retype(7, 10, 'ngnix');
    await statusOf(editor, '(stale)').waitFor();
    await editor.save();
    await editor.squiggles('warning').waitFor();
    await shown(editor, '→ 0 endpoints').waitFor();
    await editor.hover(7, 11, 'service-selects-nothing');
  });

  test('its quick fix corrects it', async () => {
    await editor.goTo(7, 11);
    await editor.action(/nginx/);
    await editor.save();
    await shown(editor, '→ 4 endpoints').waitFor();
  });

  test("a Deployment's changed selector is refused before anything is committed", async () => {
    await editor.openFile(`${STORY}/deployment.yaml`);
    await editor.retype(10, 12, 'web');
    await editor.retype(14, 14, 'web');
    await editor.save();
    await shown(editor, 'refused').waitFor();
    await editor.hover(10, 13, 'immutable-field');
  });

  test('the status bar switches the baseline', async () => {
    await statusOf(editor, 'onto git HEAD').click();
    await editor.pick(/Switch Baseline…$/);
    await editor.pick('empty');
    await statusOf(editor, 'onto an empty cluster').waitFor();
    await shown(editor, '3 pods ready').waitFor();
  });

  test('the status bar switches the version of Kubernetes', async () => {
    for (const [version, text] of [
      ['1.31', 'empty cluster, Kubernetes 1.31'],
      ['Default', /empty cluster\s*$/],
    ]) {
      await statusOf(editor, 'onto an empty cluster').click();
      await editor.pick(/Switch Kubernetes Version…$/);
      await editor.pick(version);
      await statusOf(editor, text).waitFor();
    }
  });

  test('the action on strategy asks, and paces the rollout', async () => {
    await editor.openFile('4-terminating-pods/as-asked/deployment.yaml');
    await shown(editor, '30 pods ready').waitFor();
    await editor.goTo(19, 4);
    await editor.action(/Keep terminating pods/);
    for (const answer of ['1', '2s', '5s']) {
      await editor.page
        .locator('.quick-input-title', { hasText: `(${['1', '2s', '5s'].indexOf(answer) + 1}/3)` })
        .waitFor();
      await editor.pick(answer);
    }
    const toast = editor.page.locator('.notification-toast', { hasText: '1 pod terminating at once' });
    await toast.waitFor();
    await editor.screenshot('cost');
    await toast.getByRole('button', { name: 'Make the Change' }).click();
    await shown(editor, 'minReadySeconds').waitFor();
    await statusOf(editor, '(stale)').waitFor();
    await editor.save();
  });

  test("a finding's code opens the page of its rule", async () => {
    await editor.openFile('2-node-port-for-each-pod/as-asked/service.yaml');
    await (await editor.hover(10, 9, 'wrong-type')).getByText('wrong-type').click();
    // Only an installed extension's pages are rendered.
    const page = process.env.VSIX ? editor.webview.getByRole('heading') : shown(editor, /#\swrong-type/);
    await page.first().waitFor();
    await editor.screenshot('rule-page');
    await editor.openFile('5-replicaset-and-controller/controller.yaml');
    await shown(editor, '3 pods ready').waitFor();
  });

  test(
    "the extension's page has no broken picture, and the walkthrough shows one",
    { skip: !process.env.VSIX },
    async () => {
      await editor.command('View: Show Extensions');
      await editor.page.locator('.extension-list-item', { hasText: 'Drydock' }).first().click();
      await editor.webview.getByRole('heading', { name: 'What it tells you' }).waitFor();
      assert.equal(await editor.webview.locator('img:not([src^="https:"])').count(), 0);
      await editor.command('View: Close Editor');
      await editor.command('View: Show Explorer');

      await editor.command('Welcome: Open Walkthrough...');
      await editor.pick('Get started with Drydock');
      await editor.page.getByText('Try it on your own repository').first().click();
      const picture = editor.webview.getByRole('img', { name: /^An edit to a Flux application/ });
      await picture.evaluate((image) => image.decode());
      await editor.screenshot('walkthrough');
      await editor.command('View: Close Editor');
    },
  );

  test('a scenario shows its results inline, and its expectations in the Testing view', async () => {
    await editor.openFile('4-terminating-pods/solved/rollout.drydock');
    await shown(editor, /1\screated/).waitFor();
    await editor.command('Test: Run All Tests');
    await editor.command('Testing: Focus on Test Explorer View');
    const row = editor.page.locator('.test-explorer .monaco-list-row', { hasText: 'replace-a-pod.drydock' });
    await row.locator('.codicon-testing-passed-icon').waitFor();
  });
});

test('in an untrusted workspace no program runs, and plain manifests still work', async (t) => {
  const folder = copyOf(`media/examples/${STORY}`);
  mkdirSync(join(folder, 'overlay'));
  writeFileSync(join(folder, 'overlay/kustomization.yaml'), 'configMapGenerator:\n  - name: settings\n');
  commit(folder);
  const programs = temporaryFolder();
  for (const name of ['git', 'helm', 'kubectl', 'kustomize'])
    writeFileSync(join(programs, name), `#!/bin/sh\necho "$0 $*" >> "${programs}/ran"\n`, { mode: 0o755 });

  const editor = await openWorkbench(folder, {
    trusted: false,
    env: { PATH: programs + delimiter + process.env.PATH },
  });
  t.after(() => editor.screenshot('untrusted').finally(editor.close));
  await editor.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await editor.openFile('service.yaml');
  await editor.retype(7, 10, 'ngnix');
  await editor.save();
  await editor.squiggles('warning').waitFor();
  await editor.openFile('overlay/kustomization.yaml');
  await statusOf(editor, 'no result').waitFor();
  await editor.hover(1, 1, 'trusted workspace');
  assert.equal(existsSync(join(programs, 'ran')), false);
});
