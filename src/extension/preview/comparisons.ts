import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { ObjectTexts } from '../../protocol';

export const COMPARISON_SCHEME = 'drydock-object';

/** Shows an object before and after in the editor's diff view. The texts stay in memory, while they are open. */
export class Comparisons implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #listeners = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(COMPARISON_SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.#texts.get(query) ?? '# Open this difference from the preview again.\n',
    }),
    vscode.workspace.onDidCloseTextDocument(
      ({ uri }) => uri.scheme === COMPARISON_SCHEME && this.#texts.delete(uri.query),
    ),
  );

  async show({ title, before, after }: ObjectTexts, viewColumn: vscode.ViewColumn): Promise<void> {
    const sides = [before, after].map((text) => {
      const query = randomUUID();
      this.#texts.set(query, text);
      return vscode.Uri.from({ scheme: COMPARISON_SCHEME, path: `/${title.replace(/[^\w.-]+/g, '-')}.yaml`, query });
    });
    const options: vscode.TextDocumentShowOptions = { viewColumn, preview: true, preserveFocus: true };
    await vscode.commands.executeCommand('vscode.diff', ...sides, `${title}: before ↔ after`, options);
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
