// The `expect` lines of scenarios, in the Testing view.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageserver-protocol';
import type { Expectation } from '../protocol/messages';
import type { Server } from './server';

const SCENARIOS = '**/*.drydock';

function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

class ScenarioTests {
  readonly controller = vscode.tests.createTestController('drydock', 'Drydock');

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discoverAll();
    this.controller.createRunProfile('Play', vscode.TestRunProfileKind.Run, (request, token) =>
      this.run(request, token),
    );
  }

  async discover(uri: vscode.Uri): Promise<void> {
    this.list(uri, (await this.server.expectations(uri, false)).expectations);
  }

  private async discoverAll(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(SCENARIOS, '**/node_modules/**')) await this.discover(uri);
  }

  /** Gives a scenario one child for each expectation. A scenario with none is no test. */
  private list(uri: vscode.Uri, expectations: readonly Expectation[]): vscode.TestItem[] {
    const { controller } = this;
    const id = uri.toString();
    if (expectations.length === 0) {
      controller.items.delete(id);
      return [];
    }
    const path = vscode.workspace.asRelativePath(uri);
    const file = controller.items.get(id) ?? controller.createTestItem(id, posix.basename(path), uri);
    file.description = posix.dirname(path);
    file.sortText = path;
    const tests = expectations.map(({ text, range }, index) => {
      const test = file.children.get(String(index)) ?? controller.createTestItem(String(index), text, uri);
      test.label = text;
      test.range = toRange(range);
      return test;
    });
    file.children.replace(tests);
    controller.items.add(file);
    return tests;
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    if (!request.include) await this.discoverAll();
    const run = this.controller.createTestRun(request);
    const asked = request.include ?? [...this.controller.items].map(([, file]) => file);
    const among = (tests: readonly vscode.TestItem[] | undefined, test: vscode.TestItem): boolean =>
      tests?.some((each) => each === test || each === test.parent) ?? false;
    try {
      for (const { uri } of new Set(asked.map((test) => test.parent ?? test))) {
        if (!uri || token.isCancellationRequested) continue;
        const { expectations, obstacle } = await this.server.expectations(uri, true);
        for (const [index, test] of this.list(uri, expectations).entries()) {
          if (!among(asked, test) || among(request.exclude, test)) continue;
          const verdict = expectations[index]?.verdict;
          if (verdict) run.appendOutput(`${verdict.passed ? '✓' : '✗'} ${test.label}: ${verdict.message}\r\n`);
          if (verdict?.passed) run.passed(test);
          else if (verdict) run.failed(test, messageAt(uri, test.range, verdict.message));
          else if (obstacle) run.errored(test, messageAt(uri, toRange(obstacle.range), obstacle.message));
          else run.skipped(test);
        }
      }
    } finally {
      run.end();
    }
  }
}

function messageAt(uri: vscode.Uri, range: vscode.Range | undefined, text: string): vscode.TestMessage {
  const message = new vscode.TestMessage(text);
  message.location = range && new vscode.Location(uri, range);
  return message;
}

export function registerTesting(context: vscode.ExtensionContext, server: Server): void {
  const tests = new ScenarioTests(server);
  const watcher = vscode.workspace.createFileSystemWatcher(SCENARIOS);
  // If the server is down, a refresh of the view finds them later.
  const discover = (uri: vscode.Uri): void => void tests.discover(uri).catch(() => undefined);
  const opened = ({ languageId, uri }: vscode.TextDocument): void => {
    if (languageId === 'drydock' && uri.scheme === 'file') discover(uri);
  };
  context.subscriptions.push(
    tests.controller,
    watcher,
    watcher.onDidCreate(discover),
    watcher.onDidChange(discover),
    watcher.onDidDelete((uri) => tests.controller.items.delete(uri.toString())),
    vscode.workspace.onDidOpenTextDocument(opened),
  );
  vscode.workspace.textDocuments.forEach(opened);
}
