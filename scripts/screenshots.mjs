// Takes the README's screenshots of the examples in a real editor, into media/screenshots/.
// usage: npm run build && node scripts/screenshots.mjs     (needs code-server and Chromium, as the editor tests do)
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { copyOf, openWorkbench, ROOT } from '../test/editor/harness/workbench.mjs';

const FOLDER = join(ROOT, 'media/screenshots');
const settings = { 'workbench.activityBar.location': 'hidden', 'breadcrumbs.enabled': false, 'editor.wordWrap': 'on' };
const editor = await openWorkbench(copyOf('media/examples'), { settings, viewport: { width: 1500, height: 900 } });
const { page, webview: view } = editor;

async function simulate(file, headline) {
  // A file would open over the panel while that has the focus.
  await editor.command('View: Focus First Editor Group');
  await editor.openFile(file);
  await editor.command('Drydock: Simulate Apply');
  await view.getByRole('heading', { level: 1, name: headline }).waitFor();
  await view.locator('.lane').first().waitFor();
}

async function scrubTo(share) {
  const ruler = view.getByRole('slider');
  const { width } = await ruler.boundingBox();
  await ruler.click({ position: { x: width * share, y: 30 } });
}

async function shoot(name) {
  await page.mouse.move(0, 0);
  await view.getByText('Updating').waitFor({ state: 'detached' });
  await page.screenshot({ path: join(FOLDER, `${name}.png`), animations: 'disabled' });
}

/** Gives the preview most of the window, which puts its panes beside the lanes. */
async function widenPreview() {
  const { x, y } = await page.locator('.editor-group-container').last().boundingBox();
  await page.mouse.move(x, y + 10);
  await page.mouse.down();
  await page.mouse.move(400, y + 10, { steps: 4 });
  await page.mouse.up();
  await view.locator('.workbench.wide').waitFor();
}

try {
  mkdirSync(FOLDER, { recursive: true });
  await editor.command('View: Toggle Primary Side Bar Visibility');

  await simulate('4-terminating-pods/as-asked/rollout.drydock', 'Applies cleanly');
  await editor.openFile('4-terminating-pods/as-asked/deployment.yaml');
  await widenPreview();
  await scrubTo(0.66);
  await view
    .getByRole('treeitem', { name: /^Pod .*Terminating/ })
    .first()
    .locator('.name')
    .click();
  await view.locator('.causes').getByText('is told to stop').first().waitFor();
  await shoot('rollout');

  await editor.theme('Light Modern');
  await view.locator('body.vscode-light').waitFor();
  await simulate('2-node-port-for-each-pod/solved/replace-a-pod.drydock', 'has no backends');
  await view.getByRole('list', { name: 'Concerns' }).getByRole('button').first().click();
  await view.locator('.card.selected').getByText('No backends').waitFor();
  await view.locator('.causes').getByText('loses its last backend').waitFor();
  await shoot('outage');

  await simulate('2-node-port-for-each-pod/as-asked/service.yaml', 'is refused');
  await editor.squiggles('error').first().waitFor();
  await shoot('refusal');
} finally {
  await editor.close();
}
