// Takes the manual's screenshots in a real editor, into media/screenshots/.
// usage: npm run build && node scripts/screenshots/index.mjs     (needs code-server and Chromium, as the editor tests do)
import { join } from 'node:path';
import { copyOf, openWorkbench, ROOT } from '../../test/editor/harness/workbench.mjs';
import { openTab } from '../../test/editor/preview/checks.mjs';
import { changedLibrary, POLICY_FILE } from './library.mjs';

const settings = { 'workbench.activityBar.location': 'hidden', 'breadcrumbs.enabled': false, 'editor.wordWrap': 'on' };

async function inEditor(folder, file, take) {
  const editor = await openWorkbench(folder, { settings, viewport: { width: 1500, height: 800 } });
  const { page, webview: view } = editor;
  const shoot = async (name) => {
    await page.mouse.move(0, 0);
    await view.getByText('Updating').waitFor({ state: 'detached' });
    await page.screenshot({ path: join(ROOT, `media/screenshots/${name}.png`), animations: 'disabled' });
  };
  const startPreviewAt = async (left) => {
    const { x, y } = await page.locator('.editor-group-container').last().boundingBox();
    await page.mouse.move(x, y + 10);
    await page.mouse.down();
    await page.mouse.move(left, y + 10, { steps: 4 });
    await page.mouse.up();
  };
  try {
    await editor.command('View: Toggle Primary Side Bar Visibility');
    await editor.openFile(file);
    await editor.command('Drydock: Simulate Apply');
    await view.getByRole('tab', { name: 'Cluster' }).waitFor();
    await take({ editor, view, shoot, startPreviewAt });
  } finally {
    await editor.close();
  }
}

async function scrubTo(view, share) {
  const ruler = view.getByRole('slider');
  const { width } = await ruler.boundingBox();
  await ruler.click({ position: { x: width * share, y: 30 } });
}

await inEditor(changedLibrary(), POLICY_FILE, async ({ editor, view, shoot, startPreviewAt }) => {
  await startPreviewAt(340);
  await view.getByRole('button', { name: 'Hide the panes' }).click();
  await openTab(view, 'Cluster');
  await scrubTo(view, 0.25);
  await view.locator('.pod-cell.state-starting').first().waitFor();
  await shoot('cluster');

  await startPreviewAt(720);
  await editor.theme('Light Modern');
  await view.locator('body.vscode-light').waitFor();
  await openTab(view, 'Changes');
  await view.getByRole('button', { name: /^Deployment web changes/ }).dblclick();
  await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await shoot('changes');
});

const ROLLOUT = '4-terminating-pods/as-asked';
await inEditor(
  copyOf('media/examples'),
  `${ROLLOUT}/rollout.drydock`,
  async ({ editor, view, shoot, startPreviewAt }) => {
    await editor.openFile(`${ROLLOUT}/deployment.yaml`);
    await startPreviewAt(400);
    await view.locator('.workbench.wide').waitFor();
    await scrubTo(view, 0.66);
    await view
      .getByRole('treeitem', { name: /^Pod .*Terminating/ })
      .first()
      .locator('.name')
      .click();
    await view.locator('.causes').getByText('is told to stop').first().waitFor();
    await shoot('rollout');
  },
);
