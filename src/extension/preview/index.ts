import * as vscode from 'vscode';
import { SERVER_COMMANDS, SIMULATE_APPLY, type PreviewTarget, type TextPosition } from '../../protocol';
import type { Server } from '../server';
import { COMPARISON_SCHEME, Comparisons } from './comparisons';
import { exportHtml } from './files';
import { Panel, VIEW_TYPE } from './panel';

/** There is one preview, and each "Simulate Apply" points it at a file. */
export function registerPreview(context: vscode.ExtensionContext, server: Server): void {
  const comparisons = new Comparisons();
  let current: Panel | undefined;
  const adopt = (view: vscode.WebviewPanel, target: PreviewTarget): Panel => {
    const panel = new Panel(view, context.extensionUri, server, comparisons, target);
    view.onDidDispose(() => {
      if (current === panel) current = undefined;
    });
    return (current = panel);
  };
  const targetOf = (resource: vscode.Uri | string | undefined): PreviewTarget | undefined => {
    const active = vscode.window.activeTextEditor?.document.uri;
    const uri = (resource ?? (active?.scheme === COMPARISON_SCHEME ? undefined : active))?.toString();
    if (uri !== undefined)
      return uri === current?.target.uri ? current.target : { uri, whatIf: { images: [], moves: [] } };
    if (!current) void vscode.window.showInformationMessage('Open a Kubernetes manifest or a .drydock file first.');
    return current?.target;
  };

  context.subscriptions.push(
    comparisons,
    vscode.commands.registerCommand(
      SIMULATE_APPLY,
      async (resource?: vscode.Uri | string, position?: Partial<TextPosition>, set?: string) => {
        const target = targetOf(resource);
        if (!target) return;
        if (set !== undefined) await vscode.commands.executeCommand(SERVER_COMMANDS.switchApplySet, target.uri, set);
        const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
        const panel = current ?? adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Drydock', beside), target);
        // A menu passes its own context as the second argument.
        const { line, character = 0 } = position ?? {};
        panel.show(target, line === undefined ? undefined : { line, character });
      },
    ),
    vscode.commands.registerCommand('drydock.exportHtml', async (resource?: vscode.Uri | string) => {
      const target = targetOf(resource);
      if (target) await exportHtml(server, target);
    }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(view, state: { target?: PreviewTarget } | undefined) {
        if (!current && state?.target) adopt(view, state.target);
        else view.dispose();
        return Promise.resolve();
      },
    }),
  );
}
