// The preview in a real editor. The tests share one editor, and each goes on from where the last one ended.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PATIENCE_MS } from './harness/editor.mjs';
import { copyOf, openWorkbench } from './harness/workbench.mjs';
import {
  assertAccessible,
  assertMarkupStaysText,
  headline,
  laneNamed,
  openTab,
  selectLane,
  unfold,
} from './preview/checks.mjs';

const folder = copyOf('test/editor/preview/shop');
const read = (name) => readFileSync(join(folder, name), 'utf8');
// Lines of web.yaml.
const [SELECTOR, POD_LABEL, IMAGE, SERVICE_SELECTOR] = [11, 15, 19, 31];

const SECRET = /hunter2|aHVudGVyMg/;

let editor, page, view;
const errors = [];

/** The panel's frame, which is a new one after each reload. */
async function attach() {
  const main = await editor.webview.locator('main').elementHandle();
  view = await main.ownerFrame();
}
const button = (name) => view.getByRole('button', { name, exact: typeof name === 'string' });
const podButton = (state) => view.getByRole('button', { name: new RegExp(`^Pod .*${state}`) });
const shows = (text) => view.getByText(text).first().waitFor();
const clockShows = (text) => view.locator('.clock').getByText(text, { exact: true }).waitFor();
const selected = (name) => view.getByRole('treeitem', { name, selected: true }).waitFor();
const cursorIsOn = (line) => page.locator('.part.statusbar').getByText(`Ln ${line},`).waitFor();
const scrub = async (...keys) => {
  for (const key of keys) await view.getByRole('slider').press(key);
};
/** A file would open over the panel while that has the focus. */
async function open(file) {
  await page
    .locator('.editor-group-container')
    .first()
    .click({ position: { x: 300, y: 900 } });
  await editor.openFile(file);
}
async function simulate(file) {
  await open(file);
  await editor.command('Drydock: Simulate Apply');
}
async function edit(line, column, text) {
  await open('web.yaml');
  await editor.retype(line, column, text);
}

before(async () => {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: folder });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'First version');
  writeFileSync(join(folder, 'web.yaml'), read('web.yaml').replace('web:1', 'web:2'));
  writeFileSync(join(folder, 'notes.yaml'), 'hello: world\n');
  writeFileSync(join(folder, 'broken.drydock'), 'kubectl aply -f web.yaml\n');
  const settings = {
    'files.simpleDialog.enable': true,
    // The panel reports its focus late on a busy machine, and a file would then open over it.
    'workbench.editor.autoLockGroups': { 'mainThreadWebview-drydock.preview': true },
  };
  editor = await openWorkbench(folder, { settings, viewport: { width: 1600, height: 1100 } });
  ({ page } = editor);
  page.on('console', (message) => {
    const isOurs = /webview/.test(message.location().url);
    const isViolation = /Content.Security.Policy/i.test(message.text());
    if (message.type() === 'error' && (isOurs || isViolation)) errors.push(message.text());
  });
  page.on('pageerror', ({ stack = '' }) => stack.includes('/dist/webview') && errors.push(stack));
  await simulate('web.yaml');
  await attach();
});
afterEach(async ({ name }) => {
  await editor.screenshot(`preview-${name.split(':')[0].replace(/\W+/g, '-')}`);
  assert.deepEqual(errors.splice(0), []);
});
after(() => editor?.close());

test('the verdict: the outcome, the assumptions, and a baseline and a set that switch', async () => {
  await headline(view, 'Applies cleanly');
  const outcome = view.getByRole('list', { name: 'Outcome' });
  assert.match(
    await outcome.innerText(),
    /1\s+changed\s+4\s+unchanged\s+No Service loses its backends\s+At rest after 11s/,
  );
  await button(/\d+ assumptions/).click();
  await shows('starts in 2s and stops in 5s');

  const choose = async (current, next, expected) => {
    await button(current).click();
    await page.locator('.quick-input-box input').waitFor();
    await editor.pick(next);
    await outcome.getByText(expected).waitFor();
  };
  await choose(/HEAD/, 'empty', /5\s*created/);
  await outcome.getByText('First install').waitFor();
  await choose(/empty cluster/, 'Default', /1\s*changed/);
  await choose(/everything/, 'web-only', /1\s*unchanged/);
  await choose(/web-only/, 'everything', /4\s*unchanged/);
});

test('lanes: they fold, filter, zoom and pan, and tell old from new', async () => {
  await openTab(view, 'Timeline');
  await laneNamed(view, /^ReplicaSet .*old revision/).waitFor();
  await laneNamed(view, /^Service web.*3 backends/).waitFor();
  const lanesAre = (count) => view.locator(`.lanes > div > .lane:nth-child(${count}):last-child`).waitFor();
  await lanesAre(13);
  await laneNamed(view, 'Deployment web').locator('.twistie').click();
  await lanesAre(5);
  await laneNamed(view, 'Deployment web').locator('.twistie').click();
  await view.getByRole('checkbox', { name: 'Only changed' }).click();
  await lanesAre(9);
  await view.getByRole('combobox', { name: 'Kind' }).selectOption('ReplicaSet');
  await lanesAre(3);
  await view.getByRole('combobox', { name: 'Namespace' }).selectOption('kube-public');
  await button('Clear the filter').click();
  await lanesAre(13);

  await button('Zoom in').click();
  const box = await laneNamed(view, 'Service web').locator('.track').boundingBox();
  await view.locator('.viewport[style*="left: 50%"]').waitFor();
  await page.mouse.move(box.x + 20, box.y + 10);
  await page.mouse.down();
  await page.mouse.move(box.x + 150, box.y + 10, { steps: 4 });
  await page.mouse.up();
  await view.locator('.viewport:not([style*="left: 50%"])').waitFor();
  await button('Show the whole run').click();
  await view.locator('.viewport').waitFor({ state: 'detached' });
});

test('the chart: peaks against the bounds', async () => {
  await view.getByRole('img', { name: 'Pods over time: peak 6 pods, peak 3 terminating' }).waitFor();
  assert.match(await view.locator('.readings').innerText(), /surge limit\s+4\s+min available\s+3/);
});

test('the scrubber: it steps and plays, and every pane follows', async () => {
  await openTab(view, 'Nodes');
  await scrub('Home');
  await clockShows('Before');
  await button('Next change').click();
  await clockShows('0s');
  await button('Next change').click();
  await clockShows('2s');
  await laneNamed(view, /Terminating/).waitFor();
  await view
    .locator('.readings')
    .getByText(/terminating\s*1/)
    .waitFor();
  await podButton('Terminating').waitFor();
  await button('Play').click();
  await clockShows('11s');
  await button('Play').waitFor();
});

test('the picture: it stays still, shows the nodes, and a misspelt selector dangles', async () => {
  await openTab(view, 'Cluster');
  await openTab(view, 'Details');
  await view.locator('.picture .card').first().waitFor();
  const places = () => view.locator('.picture .card').evaluateAll((cards) => cards.map((card) => card.style.cssText));
  const atEnd = await places();
  assert.equal(atEnd.length, 2);
  await scrub('Home', 'ArrowRight');
  await podButton('Starting').waitFor();
  assert.deepEqual(await places(), atEnd);
  await scrub('End');

  await edit(SERVICE_SELECTOR, 10, 'wbe');
  await editor.save();
  await headline(view, /Service web loses all its backends/);
  await view.locator('.card .strayed', { hasText: 'app=wbe' }).waitFor();
  await editor.screenshot('preview-dangling');
  await edit(SERVICE_SELECTOR, 10, 'web');
  await editor.save();
  await headline(view, 'Applies cleanly');

  await openTab(view, 'Timeline');
  await openTab(view, 'Nodes');
  await view.locator('.node-list .card', { hasText: 'node-3' }).waitFor();
  assert.equal(await podButton('Ready').count(), 3);
});

test('details: causes lead to the YAML, and the cursor leads back', async () => {
  await openTab(view, 'Details');
  await selectLane(view, /^Pod web.*Ready/);
  await view
    .locator('.causes')
    .getByText(/Pod .* is ready/)
    .first()
    .waitFor();
  await view
    .locator('.causes li')
    .last()
    .getByRole('button', { name: `web.yaml:${IMAGE}` })
    .click();
  await cursorIsOn(IMAGE);
  await unfold(view, /Environment of main/);
  assert.match(await view.locator('.variables').innerText(), /PASSWORD=not shown\s+Secret db[^]*WEB_SERVICE_HOST=10\./);
  await unfold(view, /^Events/);
  await view.locator('.events').getByText('Scheduled').first().waitFor();

  await open('web.yaml');
  await editor.goTo(SERVICE_SELECTOR, 6);
  await selected('Service web');
  await editor.goTo(SELECTOR, 8);
  await selected('Deployment web');
  assert.match(
    await view.locator('.difference', { hasText: 'image' }).innerText(),
    /containers\[0\]\.image\s+web:1\s+web:2/,
  );
  await assertMarkupStaysText(view);
  await selectLane(view, 'Secret db');
  await view.locator('pre', { hasText: 'password: REDACTED' }).waitFor();
});

test('a save that renames the selected pod: its workload is selected', async () => {
  await selectLane(view, /^Pod web.*Ready/);
  await selected(/^Pod web/);
  const text = read('web.yaml');
  // Written from outside, since the editor's cursor would select the workload by itself.
  writeFileSync(join(folder, 'web.yaml'), text.replace('web:2', 'web:3'));
  await selected('Deployment web');
  await view.locator('.difference ins', { hasText: 'web:3' }).waitFor();
  writeFileSync(join(folder, 'web.yaml'), text);
  await view.locator('.difference ins', { hasText: 'web:2' }).waitFor();
});

test('the keyboard: it reaches the lanes, the source and the panes', async () => {
  await view.getByRole('slider').focus();
  const type = async (key, done) => {
    await page.keyboard.press(key);
    await done();
  };
  const folded = () => view.getByRole('treeitem', { expanded: false }).and(view.locator('[aria-expanded]')).waitFor();
  await type('Tab', () => view.locator('.lanes:focus').waitFor());
  await type('Home', () => selected('Deployment web'));
  await type('ArrowLeft', folded);
  await type('ArrowDown', () => selected(/^(Ingress|Service) /));
  await type('ArrowUp', () => selected('Deployment web'));
  await type('ArrowRight', () =>
    laneNamed(view, /^ReplicaSet/)
      .first()
      .waitFor(),
  );
  await type('ArrowRight', () => selected(/^ReplicaSet/));
  await type('ArrowLeft', folded);
  await type('ArrowLeft', () => selected('Deployment web'));
  for (const key of ['Tab', 'Tab', 'Tab']) await page.keyboard.press(key);
  await type('ArrowRight', () => view.getByRole('tab', { name: 'Nodes', selected: true }).waitFor());
  await view.getByRole('tree').press('Enter');
  await cursorIsOn(2);
});

test('accessibility: axe finds nothing in any pane or theme', async () => {
  const themes = { 'Light Modern': 'light', 'Dark High Contrast': 'high-contrast', 'Dark Modern': 'dark' };
  for (const [theme, kind] of Object.entries(themes)) {
    await editor.theme(theme);
    await view.locator(`body.vscode-${kind}`).waitFor();
    for (const tab of ['Changes', 'Cluster', 'Timeline', 'Details', 'Nodes', 'Events', 'Assumptions', 'What if']) {
      await openTab(view, tab);
      await assertAccessible(view);
    }
    await editor.screenshot(`preview-${kind}`);
  }
});

test('what if: a slower start, a drain and a bad image, saved as a scenario that plays the same', async () => {
  await openTab(view, 'What if');
  const starts = view.getByRole('spinbutton', { name: 'Start time of web:2' });
  await starts.fill('10');
  await starts.press('Enter');
  await shows('At rest after 35s');
  await button('Restart').click();
  await shows('At rest after 1m 10s');
  await button('Take back: Restart web').click();
  await shows('At rest after 35s');
  await button('Drain').click();
  await view.locator('.step[title^="kubectl drain node-1"]').waitFor();
  await button('Bad image').click();
  await headline(view, 'Deployment web gets stuck');

  await button('Export as HTML').click();
  await page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
  await page.locator('.quick-input-box input').fill(join(folder, 'what-if.html'));
  await page.locator('.quick-input-box input').press('Enter');
  await page.locator('.notification-toast', { hasText: 'Exported what-if.html' }).waitFor();
  const shared = await editor.browser.newPage();
  await shared.goto(pathToFileURL(join(folder, 'what-if.html')).href);
  assert.match(
    await shared.getByRole('list', { name: 'What was simulated' }).innerText(),
    /Baseline: git HEAD[^]*What if: 3 changes\s+web:2 starts in 10s.*; Drain node-1; Roll out a bad image to web/,
  );
  await shared.close();
  await editor.command('Notifications: Clear All Notifications');

  await button('Save as scenario').click();
  await page.locator('.quick-input-title', { hasText: 'Save as scenario' }).waitFor();
  await page.locator('.quick-input-box input').press('Enter');
  await page.locator('.tab.active', { hasText: 'web-what-if.drydock' }).waitFor();
  const saved = ['drydock', 'baseline.rendered', 'set.rendered'].map((end) => read(`web-what-if.${end}`)).join();
  assert.doesNotMatch(saved, SECRET);
  await editor.command('Drydock: Simulate Apply');
  await view.locator('.context').getByText('web-what-if.drydock').waitFor();
  await headline(view, 'Deployment web gets stuck');
});

test('a scenario: steps, an adoption and an idle hour are marked', async () => {
  await simulate('story.drydock');
  await view.locator('.gap[title="Nothing happens for 1h"]').waitFor();
  assert.equal(await view.locator('.step').count(), 3);
  await laneNamed(view, 'Pod bare').locator('.mark-adopted').waitFor();
  await scrub('PageUp', 'Enter');
  await cursorIsOn(13);
});

test('no result: an empty and a failed preview say what to do', async () => {
  await simulate('notes.yaml');
  await headline(view, 'Nothing to apply');
  await simulate('broken.drydock');
  await headline(view, 'The simulation could not run');
  await shows('Did you mean');
  await assertAccessible(view);
  await editor.retype(1, 9, 'apply -f web.yaml');
  await editor.save();
  await headline(view, 'Applies cleanly');
});

test('live: an edit marks it stale, and a save and a reload keep the selection, zoom and folds', async () => {
  await simulate('web.yaml');
  await button(/everything/).waitFor();
  await openTab(view, 'Timeline');
  await edit(SELECTOR, 12, 'shop');
  await editor.retype(POD_LABEL, 14, 'shop');
  await shows('Out of date');
  await laneNamed(view, 'Deployment web').locator('.twistie').click();
  await selectLane(view, 'Ingress shop');
  await button('Zoom in').click();
  await editor.command('File: Save All Files');
  const isAsLeft = async () => {
    await headline(view, /Deployment web is refused/);
    await view.getByRole('treeitem', { name: 'Deployment web', expanded: false }).waitFor();
    await selected('Ingress shop');
    await view.locator('.viewport').waitFor();
    await view.getByText('Out of date').waitFor({ state: 'detached' });
  };
  await isAsLeft();
  await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
  await attach();
  await isAsLeft();
});

test('export: one file that works offline, with no Secret value', async () => {
  await button('Export as HTML').click();
  await page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
  await page.locator('.quick-input-box input').press('Enter');
  await page.locator('.notification-toast', { hasText: 'Exported web.html' }).waitFor();
  assert.doesNotMatch(read('web.html'), SECRET);
  assert.ok(!read('web.html').includes(folder));

  const context = await editor.browser.newContext({ offline: true });
  const file = await context.newPage();
  file.setDefaultTimeout(PATIENCE_MS);
  file.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  file.on('pageerror', (error) => errors.push(error.stack));
  await file.goto(pathToFileURL(join(folder, 'web.html')).href);
  await headline(file, /Deployment web is refused/);
  await file
    .getByRole('button', { name: /^Deployment web is refused/ })
    .and(file.locator('.change *'))
    .waitFor();
  await openTab(file, 'Cluster');
  await file
    .getByRole('button', { name: /^Service web/ })
    .and(file.locator('.card *'))
    .waitFor();
  await openTab(file, 'Timeline');
  await laneNamed(file, 'Deployment web').locator('.mark-refused').waitFor();
  await assertMarkupStaysText(file);
  const themes = [
    ['light', 'light', 'no-preference'],
    ['dark', 'dark', 'no-preference'],
    ['high-contrast-light', 'light', 'more'],
    ['high-contrast', 'dark', 'more'],
  ];
  for (const [kind, colorScheme, contrast] of themes) {
    await file.emulateMedia({ colorScheme, contrast });
    await file.locator(`body.vscode-${kind}`).waitFor();
    for (const tab of ['Changes', 'Cluster', 'Timeline']) {
      await openTab(file, tab);
      await assertAccessible(file);
    }
  }
  await context.close();
});
