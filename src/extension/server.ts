import * as vscode from 'vscode';
import { LanguageClient, State, TransportKind, type Middleware } from 'vscode-languageclient/node';
import {
  AskRequest,
  type Choice,
  DidChangeStatus,
  DidChangeTabs,
  DidChoose,
  type Expectations,
  ExpectationsRequest,
  type FileStatus,
  type InitializationOptions,
  PREVIEW_METHOD,
  type PreviewRequest,
  type PreviewResponse,
  StatusRequest,
} from '../protocol';
import { ask } from './quick-pick';

const LANGUAGES = ['yaml', 'json', 'helm', 'drydock'];
const CHOICES_KEY = 'choices';

export const DOCUMENTS = [
  ...['file', 'untitled'].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
  // Extensions for Spring Boot, Ansible, Compose and others give YAML files a language of their own, by name or folder.
  { scheme: 'file', pattern: '**/*.{yaml,yml,json,tpl,drydock}' },
  { scheme: 'file', pattern: '**/Kustomization' },
];

const middleware: Middleware = {
  // The palette passes no argument, and a menu passes a `Uri`.
  executeCommand(command, [target = vscode.window.activeTextEditor?.document.uri, ...rest]: unknown[], next): unknown {
    return next(command, [target instanceof vscode.Uri ? target.toString() : target, ...rest]);
  },
};

/** The language server, as the rest of the extension sees it. The client starts it again if it dies. */
export class Server {
  private readonly client: LanguageClient;
  private readonly statusChanged = new vscode.EventEmitter<void>();

  /** An edit made results stale, or a run began or ended. */
  readonly onDidChangeStatus = this.statusChanged.event;

  constructor(context: vscode.ExtensionContext) {
    const initializationOptions = (): InitializationOptions => ({
      companion: true,
      trusted: vscode.workspace.isTrusted,
      // The first run starts before the server's own request for them is answered.
      settings: vscode.workspace.getConfiguration().get<InitializationOptions['settings']>('drydock'),
      choices: context.workspaceState.get<Choice[]>(CHOICES_KEY),
    });
    this.client = new LanguageClient(
      'drydock',
      'Drydock',
      { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
      { documentSelector: DOCUMENTS, initializationOptions, middleware },
    );
    context.subscriptions.push(
      this.statusChanged,
      this.client.onRequest(AskRequest, ask),
      this.client.onNotification(DidChangeStatus, () => this.statusChanged.fire()),
      this.client.onNotification(DidChoose, ({ choices }) => void context.workspaceState.update(CHOICES_KEY, choices)),
      this.client.onDidChangeState(() => this.sendTabs()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.sendTabs()),
    );
  }

  start(): Promise<void> {
    return this.client.start();
  }

  async stop(): Promise<void> {
    if (this.client.state === State.Running) await this.client.stop();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  status(uri: vscode.Uri | string): Promise<FileStatus> {
    return this.client.sendRequest(StatusRequest, { uri: uri.toString() });
  }

  expectations(uri: vscode.Uri, play: boolean): Promise<Expectations> {
    return this.client.sendRequest(ExpectationsRequest, { uri: uri.toString(), play });
  }

  preview(request: PreviewRequest): Promise<PreviewResponse> {
    return this.client.sendRequest(PREVIEW_METHOD, request);
  }

  /** A server that is down gets the tabs when it is back. */
  private sendTabs(): void {
    if (this.client.state === State.Running)
      this.client.sendNotification(DidChangeTabs, { uris: filesInTabs() }).catch(() => undefined);
  }
}

/** The files that have a text editor's tab, whether or not it has been shown since the window was loaded. */
function filesInTabs(): string[] {
  const uris = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) =>
      input instanceof vscode.TabInputText ? input.uri : input instanceof vscode.TabInputTextDiff ? input.modified : [],
    );
  return [...new Set(uris.filter(({ scheme }) => scheme === 'file').map(String))];
}
