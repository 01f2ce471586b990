import { posix } from 'node:path';
import * as vscode from 'vscode';
import {
  type Freshness,
  type FromWebview,
  type Result,
  SERVER_COMMANDS,
  type PreviewTarget,
  type TextPosition,
  type ToWebview,
} from '../../protocol';
import type { Server } from '../server';
import type { Comparisons } from './comparisons';
import { exportHtml, saveScenario } from './files';
import { loadPage } from './page';

export const VIEW_TYPE = 'drydock.preview';

const CURSOR_DELAY_MS = 120;

/** Carries messages between the webview and the server, and keeps the webview current. */
export class Panel {
  #result: Result | undefined;
  /** Counts refreshes, so that a slow one does not overwrite a later one. */
  #turn = 0;
  /** A position in the target's file, to select once there is a result. */
  #wanted: TextPosition | undefined;
  #cursorTimer: NodeJS.Timeout | undefined;
  /**
   * The range that the panel last revealed. That cursor move must not change the selection from a pod to its
   * Deployment.
   */
  #revealed: vscode.Range | undefined;
  #isReady = false;

  constructor(
    private readonly view: vscode.WebviewPanel,
    extension: vscode.Uri,
    private readonly server: Server,
    private readonly comparisons: Comparisons,
    public target: PreviewTarget,
  ) {
    const listeners = vscode.Disposable.from(
      view.webview.onDidReceiveMessage((message: FromWebview) => void this.#receive(message).catch(report)),
      // A hidden webview is unloaded, and says when it is ready again.
      view.onDidChangeViewState(() => (this.#isReady &&= view.visible)),
      server.onDidChangeStatus(() => void this.#refresh()),
      vscode.window.onDidChangeTextEditorSelection((event) => this.#followCursor(event)),
    );
    view.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.#cursorTimer);
      this.#isReady = false;
    });
    view.iconPath = vscode.Uri.joinPath(extension, 'media', 'icon.png');
    loadPage(view.webview, extension);
  }

  show(target: PreviewTarget, position: TextPosition | undefined): void {
    if (target.uri !== this.target.uri) this.#result = undefined;
    this.target = target;
    this.#wanted = position;
    this.view.title = `Simulate ${posix.basename(vscode.Uri.parse(target.uri).path)}`;
    const wouldCoverEditor = this.view.viewColumn === vscode.window.activeTextEditor?.viewColumn;
    this.view.reveal(wouldCoverEditor ? vscode.ViewColumn.Beside : undefined, true);
    void this.#refresh(true);
  }

  /** A result that an edit made stale stays, marked, until the next run, unless the user asks for a new one. */
  async #refresh(isAsked = false): Promise<void> {
    if (!this.#isReady) return;
    const turn = ++this.#turn;
    const { target } = this;
    const show = (freshness: Freshness): void => this.#post({ type: 'show', target, result: this.#result, freshness });
    try {
      if (isAsked) show('running');
      const { state } = await this.server.status(target.uri);
      if (turn !== this.#turn) return;
      if (state !== 'current' && this.#result && !isAsked) {
        show(state);
        return;
      }
      const response = await this.server.preview({ ...target, type: 'open' });
      if (turn !== this.#turn || response.type !== 'opened') return;
      this.#result = response.result;
      show(state);
      if (this.#wanted) await this.#select(target.uri, this.#wanted);
      this.#wanted = undefined;
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#result = { status: 'failed', message: `The Drydock server did not answer: ${messageOf(error)}` };
      show('current');
    }
  }

  async #receive(message: FromWebview): Promise<void> {
    const { server, target } = this;
    switch (message.type) {
      case 'ready':
        this.#isReady = true;
        return this.#refresh(true);
      case 'retry':
        return this.#refresh(true);
      case 'what-if':
        this.target = { ...target, whatIf: message.whatIf };
        return this.#refresh(true);
      case 'ask': {
        const { id, question } = message;
        const response = await server.preview({ ...target, type: 'ask', question }).catch(() => undefined);
        this.#post({ type: 'answer', id, answer: response?.type === 'answer' ? response.answer : undefined });
        return;
      }
      case 'reveal': {
        const response = await server.preview({ ...target, type: 'locate', place: message.place });
        if (response.type === 'location')
          await this.#reveal(vscode.Uri.parse(response.uri), response.start, response.end);
        return;
      }
      case 'compare': {
        const response = await server.preview({ ...target, ...message });
        if (response.type === 'versions') await this.comparisons.show(response, this.#columnFor());
        return;
      }
      case 'reveal-line':
        return this.#reveal(vscode.Uri.parse(target.uri), { line: message.line - 1, character: 0 });
      case 'switch-set':
        return vscode.commands.executeCommand(SERVER_COMMANDS.switchApplySet, target.uri);
      case 'switch-baseline':
        return vscode.commands.executeCommand(SERVER_COMMANDS.switchBaseline, target.uri);
      case 'export':
        return exportHtml(server, target);
      case 'save-scenario': {
        const saved = await saveScenario(server, target);
        if (saved) await this.#reveal(saved, { line: 0, character: 0 });
      }
    }
  }

  async #reveal(uri: vscode.Uri, start: TextPosition, end = start): Promise<void> {
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    this.#revealed = selection;
    await vscode.window.showTextDocument(uri, { viewColumn: this.#columnFor(uri), selection });
  }

  /** A column that does not cover the panel: the one that shows the file already, if any does. */
  #columnFor(uri?: vscode.Uri): vscode.ViewColumn {
    const others = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn !== this.view.viewColumn);
    const editor = others.find(({ document }) => document.uri.toString() === uri?.toString()) ?? others[0];
    const fallback = this.view.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    return editor?.viewColumn ?? fallback;
  }

  #followCursor({ textEditor, selections: [selection] }: vscode.TextEditorSelectionChangeEvent): void {
    clearTimeout(this.#cursorTimer);
    if (!selection || !this.#isReady || this.#revealed?.isEqual(selection)) return;
    const { line, character } = selection.active;
    const file = textEditor.document.uri.toString();
    // If the server is down, the next refresh says so.
    this.#cursorTimer = setTimeout(
      () => void this.#select(file, { line, character }).catch(() => undefined),
      CURSOR_DELAY_MS,
    );
  }

  async #select(file: string, position: TextPosition): Promise<void> {
    const response = await this.server.preview({ ...this.target, type: 'identify', file, position });
    if (response.type === 'lane') this.#post({ type: 'select', lane: response.lane });
  }

  #post(message: ToWebview): void {
    if (this.#isReady) void this.view.webview.postMessage(message);
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function report(error: unknown): void {
  void vscode.window.showErrorMessage('Drydock could not do that.', { modal: true, detail: messageOf(error) });
}
