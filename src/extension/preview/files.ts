import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { PreviewResponse, Subject } from '../../protocol/preview';
import type { Server } from '../server';

const { fs } = vscode.workspace;

export async function exportHtml(server: Server, subject: Subject): Promise<void> {
  const response = await server.preview({ ...subject, type: 'export' });
  if (response.type !== 'html') {
    complain('There is nothing to export.', response);
    return;
  }
  const folder = folderOf(subject);
  const target = await vscode.window.showSaveDialog({
    title: 'Export the preview',
    defaultUri: folder && vscode.Uri.joinPath(folder, `${stemOf(subject)}.html`),
    filters: { HTML: ['html'] },
  });
  if (!target) return;
  await fs.writeFile(target, Buffer.from(response.html));
  void vscode.window.showInformationMessage(`Exported ${posix.basename(target.path)}. It holds no Secret value.`);
}

/** Beside the previewed file, because a scenario's paths are relative to it. */
export async function saveScenario(server: Server, subject: Subject): Promise<vscode.Uri | undefined> {
  const folder = folderOf(subject);
  if (!folder) {
    void vscode.window.showWarningMessage('Save the file first: the scenario goes beside it.');
    return undefined;
  }
  const taken = (await fs.readDirectory(folder)).map(([name]) => name);
  const name = await vscode.window.showInputBox({
    title: 'Save as scenario',
    prompt: `A name for the .drydock file in ${vscode.workspace.asRelativePath(folder)}`,
    value: `${stemOf(subject)}-what-if`,
    validateInput(typed) {
      if (!/^\w[\w.-]*$/.test(typed)) return 'Use letters, digits, dots and dashes.';
      const clash = ['drydock', 'baseline.rendered', 'set.rendered'].find((end) => taken.includes(`${typed}.${end}`));
      return clash && `${typed}.${clash} exists already.`;
    },
  });
  if (name === undefined) return undefined;
  const response = await server.preview({ ...subject, type: 'scenario', name });
  if (response.type !== 'files') {
    complain('There is nothing to save.', response);
    return undefined;
  }
  for (const file of response.files) await fs.writeFile(vscode.Uri.joinPath(folder, file.name), Buffer.from(file.text));
  return vscode.Uri.joinPath(folder, `${name}.drydock`);
}

function complain(lead: string, response: PreviewResponse): void {
  const isEmpty = response.type === 'opened' && response.result.status === 'empty';
  // A notification would turn a link in the cause into a live one, so the panel tells the cause.
  const advice = isEmpty ? 'The file is in no apply set.' : '"Drydock: Simulate Apply" shows why.';
  void vscode.window.showWarningMessage(`${lead} ${advice}`);
}

function folderOf({ uri }: Subject): vscode.Uri | undefined {
  const file = vscode.Uri.parse(uri);
  return file.scheme === 'untitled' ? undefined : vscode.Uri.joinPath(file, '..');
}

function stemOf({ uri }: Subject): string {
  return posix.parse(vscode.Uri.parse(uri).path).name.replace(/[^\w.-]+/g, '-');
}
