// What must hold of the preview wherever it is shown. `page` is a Playwright page or frame.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const laneNamed = (page, name) => page.getByRole('treeitem', { name });
export const selectLane = (page, name) => laneNamed(page, name).first().locator('.name').click();
export const headline = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();

const CONTENTS = { Changes: '.change', Timeline: '.lane', Cluster: '.picture .card' };

export async function openTab(page, name) {
  await page.getByRole('tab', { name }).click();
  await page
    .locator(CONTENTS[name] ?? '.pane > *')
    .first()
    .waitFor();
}

export async function unfold(page, name) {
  const heading = page.locator('.pane').getByRole('button', { name });
  if ((await heading.getAttribute('aria-expanded')) === 'false') await heading.click();
}

export async function assertAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}

export async function assertMarkupStaysText(page) {
  await page.getByRole('searchbox').fill('role');
  await selectLane(page, 'Role <img id=injected src=x>');
  await openTab(page, 'Details');
  await page.getByRole('heading', { name: '<img id=injected src=x>' }).waitFor();
  await page.getByRole('searchbox').fill('');
  await selectLane(page, 'Deployment web');
  await page.getByRole('heading', { name: 'web', exact: true }).waitFor();
  await unfold(page, /^Object/);
  await page.locator('pre', { hasText: '</script><img id="injected"' }).waitFor();
  assert.equal(await page.locator('img').count(), 0);
}
