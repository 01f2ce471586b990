import * as vscode from 'vscode';

/** Opens a copy of an example, so that a quick fix can be tried without editing the installed extension. */
export async function openExample(context: vscode.ExtensionContext, path = 'README.md'): Promise<void> {
  const { fs } = vscode.workspace;
  const copy = vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), 'examples');
  const file = vscode.Uri.joinPath(copy, path);
  const originals = vscode.Uri.joinPath(context.extensionUri, 'media/examples');
  // An earlier version may have made the copy, whose pages are out of date. The examples keep the user's edits.
  for (const [name, type] of await fs.readDirectory(originals)) {
    const [from, to] = [vscode.Uri.joinPath(originals, name), vscode.Uri.joinPath(copy, name)];
    if (type !== vscode.FileType.Directory) await fs.copy(from, to, { overwrite: true });
    else if (!(await exists(path.startsWith(`${name}/`) ? file : to))) await copyMissing(from, to);
  }
  if (path.endsWith('.md')) await vscode.commands.executeCommand('markdown.showPreview', file);
  else {
    await vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.Beside });
    void offerOriginals(vscode.Uri.joinPath(file, '..'), vscode.Uri.joinPath(originals, path, '..'));
  }
}

/** Once its quick fix is taken, which may edit several files, an example no longer shows what the walkthrough describes. */
async function offerOriginals(folder: vscode.Uri, originals: vscode.Uri): Promise<void> {
  const { workspace } = vscode;
  const edited: { document: vscode.TextDocument; text: string }[] = [];
  for (const [name, type] of await workspace.fs.readDirectory(originals)) {
    const file = vscode.Uri.joinPath(folder, name);
    if (type !== vscode.FileType.File || !(await exists(file))) continue;
    const text = new TextDecoder().decode(await workspace.fs.readFile(vscode.Uri.joinPath(originals, name)));
    const document = await workspace.openTextDocument(file);
    if (document.getText() !== text) edited.push({ document, text });
  }
  if (edited.length === 0) return;
  if (!(await vscode.window.showInformationMessage('This example has been edited.', 'Start Afresh'))) return;
  // An edit, unlike a new copy, also replaces unsaved text, and can be undone.
  const edit = new vscode.WorkspaceEdit();
  for (const { document, text } of edited)
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if (!(await workspace.applyEdit(edit))) return;
  for (const { document } of edited) await workspace.save(document.uri);
}

async function copyMissing(from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const { fs } = vscode.workspace;
  if (!(await exists(to))) return fs.copy(from, to);
  if ((await fs.stat(from)).type !== vscode.FileType.Directory) return;
  for (const [name] of await fs.readDirectory(from))
    await copyMissing(vscode.Uri.joinPath(from, name), vscode.Uri.joinPath(to, name));
}

function exists(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(Boolean, () => false);
}
