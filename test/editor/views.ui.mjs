// Changes and Cluster in a real editor: on git, on a snapshot, and with more workloads than a page holds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { temporaryFolder } from './harness/editor.mjs';
import { openWorkbench, ROOT } from './harness/workbench.mjs';
import { assertAccessible, headline, openTab } from './preview/checks.mjs';

const folder = temporaryFolder();
const write = (path, ...documents) => {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), documents.join('---\n'));
};

const app = (name, { image = `${name}:1`, calls, wave = 0 } = {}) => `apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name}${wave ? `, annotations: { argocd.argoproj.io/sync-wave: '${wave}' }` : ''} }
spec:
  selector: { matchLabels: { app: ${name} } }
  template:
    metadata: { labels: { app: ${name} } }
    spec:
      containers:
        - { name: main, image: '${image}', env: [${calls ? `{ name: API_URL, value: 'http://${calls}' }` : ''}] }
---
apiVersion: v1
kind: Service
metadata: { name: ${name} }
spec: { selector: { app: ${name} }, ports: [{ port: 80 }] }
`;
const guard = (port) => `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: guard }
spec: { podSelector: { matchLabels: { app: stock } }, ingress: [{ ports: [{ port: ${port} }] }] }
`;
const shop = (image, port) => [
  app('front', { calls: 'till', wave: 1 }),
  app('till', { image, calls: 'stock' }),
  app('stock'),
  guard(port),
];

let editor, page, view;
const node = (name) => view.locator('.picture').getByRole('button', { name });
const entry = (name) => view.locator('.plan').getByRole('button', { name });
const isPressed = (button) => button.and(view.locator('[aria-pressed="true"]')).waitFor();
const isOpen = (name) => view.getByRole('tab', { name, selected: true }).waitFor();
const camera = () => view.locator('.picture').evaluate(({ style }) => style.transform);
async function simulate(file) {
  await editor.command('View: Focus First Editor Group');
  await editor.openFile(file);
  await editor.command('Drydock: Simulate Apply');
}

before(async () => {
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, maxBuffer: 1e8 });
  const git = (...args) => run('git', '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args);
  const many = Array.from({ length: 260 }, (_, i) => app(`app-${100 + i}`)).join('---\n');
  write('take.drydock', `kubectl apply -f - <<EOF\n${many}EOF\nkubectl get all,endpointslices -o yaml\n`);
  const { steps } = JSON.parse(run(process.execPath, join(ROOT, 'dist/cli.js'), 'run', 'take.drydock', '-o', 'json'));
  write('prod.yaml', steps.at(-1).stdout);
  write('.drydockrc', 'sets:\n  - { path: shop }\n  - { path: new }\n  - { path: large, baseline: prod.yaml }\n');
  write('shop/shop.yaml', ...shop('till:1', 80));
  write('new/new.yaml', app('web'));
  write('large/last.yaml', app('app-359', { image: 'app:2', calls: 'app-358' }));
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'First version');
  write('shop/shop.yaml', ...shop('till:2', 81));
  editor = await openWorkbench(folder, { viewport: { width: 1800, height: 1000 } });
  ({ page } = editor);
  await simulate('new/new.yaml');
  view = await (await editor.webview.locator('main').elementHandle()).ownerFrame();
});
afterEach(({ name }) => editor.screenshot(`views-${name.split(':')[0].replace(/\W+/g, '-')}`));
after(() => editor?.close());

test('a first install: it opens on Cluster, and stays there when a save makes it an upgrade', async () => {
  await isOpen('Cluster');
  await node(/^Deployment web, 1\/1 ready/).waitFor();
  await editor.command('View: Focus First Editor Group');
  await editor.retype(10, 9, "- { name: main, image: 'web:2' }");
  await editor.save();
  await node(/^Deployment web.*changed/).waitFor();
  await isOpen('Cluster');
});

test("Changes: an upgrade opens on its plan, and the keyboard leads to the editor's diff view", async () => {
  await simulate('shop/shop.yaml');
  await isOpen('Changes');
  await entry(/^Deployment till can no longer reach Service stock/).focus();
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await isPressed(entry(/^Deployment till changes/));
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.locator('.tab.active', { hasText: 'Deployment till: before ↔ after' }).waitFor();
  await page.locator('.monaco-diff-editor .editor.modified .view-line', { hasText: 'till:2' }).waitFor();
  await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await assertAccessible(view);
});

test('Timeline: it has the same selection, and the waves as stages', async () => {
  await openTab(view, 'Timeline');
  await view.getByRole('treeitem', { name: 'Deployment till', selected: true }).waitFor();
  assert.match(
    await view.getByRole('list', { name: 'Stages' }).innerText(),
    /Sync wave 0[^]*Sync wave 1\s+Deployment front/,
  );
  await assertAccessible(view);
});

test('Cluster: a cut connection names its policy, and follows the scrubber', async () => {
  await openTab(view, 'Cluster');
  await isPressed(node(/^Deployment till/));
  const cut = node(/^This change cuts it. NetworkPolicy guard opens 81/);
  assert.equal(await cut.locator('.clip').innerText(), 'guard');
  await assertAccessible(view);
  await view.getByRole('slider').press('Home');
  await cut.waitFor({ state: 'detached' });
  await view.getByRole('slider').press('End');
  await cut.click();
  await openTab(view, 'Details');
  await view.locator('.connections', { hasText: 'This change cuts it.' }).waitFor();
  await view.getByRole('button', { name: 'Hide the panes' }).click();
});

test('the picture: the keyboard selects, zooms and pans, a drag selects nothing, and the filter narrows it', async () => {
  await view.getByRole('slider').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await isPressed(node(/^Deployment front/));
  await page.keyboard.press('ArrowRight');
  await isPressed(node(/^(Deployment|Service) till/));
  const cameras = [await camera()];
  for (const key of ['+', 'Shift+ArrowLeft']) {
    await page.keyboard.press(key);
    await view.locator(`.picture:not([style*="${cameras.at(-1)}"])`).waitFor();
    cameras.push(await camera());
  }
  await page.keyboard.press('0');
  await view.locator(`.picture[style*="${cameras[0]}"]`).waitFor();

  const { x, y } = await node(/^Deployment stock/).boundingBox();
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  await page.mouse.move(x - 40, y + 60, { steps: 4 });
  await page.mouse.up();
  await view.getByRole('button', { name: 'Fit the picture', disabled: false }).click();
  await isPressed(node(/^(Deployment|Service) till/));

  await view.getByRole('searchbox').fill('stock');
  await node(/^Deployment front/).waitFor({ state: 'detached' });
  await view.locator('.card.context', { hasText: 'till' }).waitFor();
});

test('a snapshot: its cluster is paged, and the page follows the selection', async () => {
  await simulate('large/last.yaml');
  await view.getByRole('button', { name: /prod\.yaml/ }).waitFor();
  await headline(view, 'Applies cleanly');
  await entry(/^Deployment app-359 will now call Service app-358/).waitFor();
  await openTab(view, 'Timeline');
  await openTab(view, 'Cluster');
  await view.getByText('Page 2 of 2').waitFor();
  await node('This change adds it.').waitFor();
  await assertAccessible(view);
  await view.getByRole('button', { name: 'Previous page' }).press('Enter');
  await node(/^Deployment app-100/).waitFor();
  assert.equal(await view.locator('.picture .card').count(), 240);
});
