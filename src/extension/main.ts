import * as vscode from 'vscode';
import { openExample } from './examples';
import { registerPreview } from './preview';
import { Server } from './server';
import { registerStatusBar } from './status-bar';
import { registerTesting } from './testing';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (running = new Server(context));
  context.subscriptions.push(
    vscode.commands.registerCommand('drydock.openExample', (path?: string) => openExample(context, path)),
    vscode.commands.registerCommand('drydock.restartServer', () => server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  registerPreview(context, server);
  await server.start();
  registerStatusBar(context, server);
  registerTesting(context, server);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
