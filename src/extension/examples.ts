import * as vscode from 'vscode';

/** Opens a copy of an example, so that a quick fix can be tried without editing the installed extension. */
export async function openExample(context: vscode.ExtensionContext, path = 'README.md'): Promise<void> {
  const { fs } = vscode.workspace;
  const copy = vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), 'examples');
  const file = vscode.Uri.joinPath(copy, path);
  await fs
    .stat(file)
    .then(undefined, () =>
      fs.copy(vscode.Uri.joinPath(context.extensionUri, 'media/examples'), copy, { overwrite: true }),
    );
  if (path.endsWith('.md')) await vscode.commands.executeCommand('markdown.showPreview', file);
  else await vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.Beside });
}
