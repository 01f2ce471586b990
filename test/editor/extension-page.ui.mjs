// The extension's page, packaged for an address that serves the repository's files.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { temporaryFolder } from './harness/editor.mjs';
import { copyOf, openWorkbench, ROOT } from './harness/workbench.mjs';

/** The test answers for it. The name is reserved, so it never leads to a real host. */
const ADDRESS = 'https://drydock.invalid';

test("the extension's page shows the README's pictures", async (t) => {
  const vsix = join(temporaryFolder(), 'drydock.vsix');
  execFileSync(process.execPath, [join(ROOT, 'scripts/package.mjs'), '--out', vsix, ADDRESS]);
  const editor = await openWorkbench(copyOf('media/examples/1-service-before-pods'), { vsix });
  t.after(editor.close);
  await editor.page
    .context()
    .route(`${ADDRESS}/**`, (route) => route.fulfill({ path: join(ROOT, new URL(route.request().url()).pathname) }));

  await editor.command('View: Show Extensions');
  await editor.page.locator('.extension-list-item', { hasText: 'Drydock' }).first().click();
  await editor.webview.getByRole('heading', { name: 'What it tells you' }).waitFor();
  const pictures = await editor.webview.getByRole('img').all();
  assert.equal(pictures.length, 2);
  for (const picture of pictures) await picture.evaluate((image) => image.decode());
  await editor.screenshot('extension-page');
});
