// The editor as a user drives it, with mouse and keyboard.
import { cpSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { PATIENCE_MS, startEditor, temporaryFolder } from './editor.mjs';

export const ROOT = resolve(import.meta.dirname, '../../..');
const SCREENSHOTS = process.env.SCREENSHOTS ?? join(ROOT, 'out/screenshots');

/** A copy of a folder that a test may edit. A relative path starts at the repository's root. */
export function copyOf(folder) {
  const copy = join(temporaryFolder(), basename(folder));
  cpSync(resolve(ROOT, folder), copy, { recursive: true });
  return copy;
}

/** For what is shown once and not kept up to date. Each try may wait twice as long as the last. */
async function retried(attempt) {
  for (let timeout = 2000; ; timeout *= 2) {
    try {
      return await attempt(timeout);
    } catch (error) {
      if (error.name !== 'TimeoutError' || timeout > PATIENCE_MS / 2) throw error;
    }
  }
}

/**
 * Opens `folder` in a fresh editor. Drydock is installed from `vsix`, by default the one that the VSIX variable names,
 * or else loaded from dist/. The other options are those of `startEditor`.
 */
export async function openWorkbench(folder, { vsix = process.env.VSIX && resolve(process.env.VSIX), ...options } = {}) {
  const editor = await startEditor({ vsix, ...options });
  const { page } = editor;
  const consoleErrors = [];
  page.on('console', (message) => {
    if (message.type() === 'error') consoleErrors.push({ text: message.text(), url: message.location().url });
  });
  await editor.open(folder, vsix ? {} : { extensionDevelopmentPath: ROOT });
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();

  const input = page.locator('.quick-input-box input');
  const activeEditor = page.locator('.editor-group-container.active .monaco-editor').first();

  async function quickOpen(text) {
    await page.locator('.part.statusbar').focus(); // A webview would swallow the key.
    await page.keyboard.press('F1');
    await input.fill(text);
  }

  const workbench = {
    ...editor,
    consoleErrors,
    webview: page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),

    /** Picks the row with exactly this label in the open quick pick. */
    async pick(label) {
      await page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first().click();
      await page.mouse.move(0, 0); // Left where it is, it would raise a tooltip.
    },

    async command(title) {
      await quickOpen(`>${title}`);
      await workbench.pick(title);
    },

    /** `path` is relative to the folder. */
    async openFile(path) {
      await quickOpen(join(folder, path));
      await workbench.pick(basename(path));
      await page
        .locator(`.editor-group-container.active .monaco-editor[data-uri$="${path}"] .view-line`)
        .first()
        .waitFor();
    },

    /** Both count from 1. */
    async goTo(line, column = 1) {
      await quickOpen(`:${line}:${column}`);
      await page.locator('.quick-input-list').getByText(`line ${line}`).waitFor();
      await page.keyboard.press('Enter');
      await input.waitFor({ state: 'hidden' });
    },

    /** Replaces the rest of a line, from `column` on. */
    async retype(line, column, text) {
      await workbench.goTo(line, column);
      await page.keyboard.press('Shift+End');
      await page.keyboard.insertText(text);
    },

    /** Takes the first code action at the cursor, once it has this title. */
    async action(title) {
      await retried(async (timeout) => {
        await page.keyboard.press('Escape');
        await page.keyboard.press('Control+.');
        await page.locator('.action-widget .monaco-list-row.focused', { hasText: title }).waitFor({ timeout });
      });
      await page.keyboard.press('Enter');
    },

    async save() {
      await page.keyboard.press('Control+S');
      await page.locator('.editor-group-container.active .tab.active:not(.dirty)').waitFor();
    },

    /** `severity` is `error`, `warning` or `info`. */
    squiggles: (severity) => activeEditor.locator(`.squiggly-${severity}`),

    /** Returns the hover at a position once it holds `text`. An open hover never updates, so it is shown anew. */
    async hover(line, column, text) {
      const hover = page.locator('.monaco-hover:not(.hidden)', { hasText: text });
      await retried(async (timeout) => {
        await workbench.goTo(line, column);
        await page.keyboard.press('Control+K');
        await page.keyboard.press('Control+I');
        await hover.waitFor({ timeout });
      });
      return hover;
    },

    /** `Dark Modern`, `Light Modern` or `Dark High Contrast`. */
    async theme(name) {
      await workbench.command('Preferences: Color Theme');
      await page.getByPlaceholder(/Select Color Theme/).fill(name);
      await workbench.pick(name);
    },

    async screenshot(name) {
      mkdirSync(SCREENSHOTS, { recursive: true });
      await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), animations: 'disabled' });
    },
  };
  return workbench;
}
