// An LSP client for tests. It talks to the built server, about files in a temporary folder.
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');
/** The server as the extension starts it, which is quicker than through the command line. */
const SERVER = ['--require', join(import.meta.dirname, 'compile-cache.cjs'), join(ROOT, 'dist/server.js')];
export const DRYDOCK_LSP = [CLI, 'lsp', '--stdio'];
/** Waits end on a condition, so this only bounds a failure. */
const PATIENCE = { timeout: Number(process.env.SERVER_PATIENCE_MS ?? 90_000), interval: 20 };

export const eventually = (read, message?) => expect.poll(read, { ...PATIENCE, message });

export function folderOf(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'drydock test é ')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [path, text] of Object.entries(files)) write(folder, path, text);
  return folder;
}

export function example(name) {
  const folder = folderOf({});
  cpSync(join(ROOT, 'media/examples', name), folder, { recursive: true });
  return folder;
}

export function write(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** The path of a shell script that stands in for a program. */
export function program(script) {
  const path = join(folderOf({}), 'program');
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

export function git(folder, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'pipe', encoding: 'utf8' });
}

export function commit(folder) {
  git(folder, 'init');
  git(folder, 'add', '.');
  git(folder, 'commit', '--no-gpg-sign', '--allow-empty', '--message', 'Test');
}

export const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };

const CODE_ACTIONS = { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } };

/** By default the client has no capability but code actions. `answers` are picked in turn, by how their titles start. */
export async function connect(
  folder,
  { capabilities = {}, options, folders = [folder], env, answers = [], initializes = true, args = SERVER } = {},
) {
  const server = spawn(process.execPath, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...env },
  });
  // A test may end with a message still on its way, which the stopped server cannot take.
  const outgoing = new PassThrough();
  outgoing.pipe(server.stdin).on('error', () => undefined);
  const connection = createMessageConnection(server.stdout, outgoing);
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });

  const uri = (path) => (path.startsWith('untitled:') ? path : pathToFileURL(join(folder, path)).href);
  const documents = new Map();
  const published = new Map();
  const messages = [];
  const history = [];
  const textOf = (target) => documents.get(target)?.getText() ?? readFileSync(new URL(target), 'utf8');
  const documentOf = (target) => TextDocument.create(target, '', 0, textOf(target));

  const client = {
    connection,
    server,
    uri,
    messages,
    /** Every `publishDiagnostics`, in order. */
    history,
    text: (path) => textOf(uri(path)),
    diagnostics: (path) => published.get(uri(path)) ?? [],
    /** Each diagnostic as `severity: marked text`. */
    marks: (path) =>
      client
        .diagnostics(path)
        .map(
          ({ severity, range }) =>
            `${['error', 'warning', 'information'][severity - 1]}: ${documentOf(uri(path)).getText(range)}`,
        ),

    /** The range of the last `needle` in the document. */
    find(path, needle) {
      const document = documentOf(uri(path));
      const start = document.getText().lastIndexOf(needle);
      expect(start, `${needle} in ${path}`).not.toBe(-1);
      return { start: document.positionAt(start), end: document.positionAt(start + needle.length) };
    },

    open(path, text = client.text(path), languageId = path.endsWith('.drydock') ? 'drydock' : 'yaml') {
      documents.set(uri(path), TextDocument.create(uri(path), languageId, 1, text));
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uri(path), languageId, version: 1, text },
      });
    },
    change(target, contentChanges) {
      const document = documents.get(target);
      TextDocument.update(document, contentChanges, document.version + 1);
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: target, version: document.version },
        contentChanges,
      });
    },
    type: (path, needle, text) => client.change(uri(path), [{ range: client.find(path, needle), text }]),
    save(path) {
      write(folder, path, client.text(path));
      connection.sendNotification('textDocument/didSave', { textDocument: { uri: uri(path) } });
    },
    close(path) {
      documents.delete(uri(path));
      connection.sendNotification('textDocument/didClose', { textDocument: { uri: uri(path) } });
    },
    /** As an editor's watcher does. `type` is 1 for created, 2 for changed and 3 for deleted. */
    report(type, ...paths) {
      const changes = paths.map((path) => ({ uri: uri(path), type }));
      connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
    },
    tabs: (...paths) => connection.sendNotification('drydock/didChangeTabs', { uris: paths.map(uri) }),
    apply({ changes }) {
      for (const [target, edits] of Object.entries(changes)) {
        const text = TextDocument.applyEdits(documentOf(target), edits);
        if (documents.has(target)) client.change(target, [{ text }]);
        else writeFileSync(new URL(target), text);
      }
    },

    async initialize() {
      await connection.sendRequest('initialize', {
        processId: process.pid,
        rootUri: null,
        capabilities: { textDocument: CODE_ACTIONS, ...capabilities },
        initializationOptions: options,
        workspaceFolders: folders?.map((path) => ({ uri: pathToFileURL(path).href, name: path })) ?? null,
      });
      connection.sendNotification('initialized', {});
    },

    ask: (method, path, params) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(path) }, ...params }),
    askAt: (method, path, needle, params) =>
      client.ask(method, path, { position: client.find(path, needle).start, ...params }),
    hover: async (path, needle) => (await client.askAt('hover', path, needle))?.contents.value,
    actions: (path, needle) =>
      client.ask('codeAction', path, { range: client.find(path, needle), context: { diagnostics: [] } }),
    execute: (command, ...args) => connection.sendRequest('workspace/executeCommand', { command, arguments: args }),
    status: (path) => connection.sendRequest('drydock/status', { uri: uri(path) }),
    settled: (path) => eventually(async () => (await client.status(path)).state).toBe('current'),
  };

  connection.onNotification('textDocument/publishDiagnostics', (params) => {
    history.push(params);
    published.set(params.uri, params.diagnostics);
  });
  connection.onRequest('client/registerCapability', () => null);
  connection.onRequest('workspace/applyEdit', ({ edit }) => (client.apply(edit), { applied: true }));
  connection.onRequest('window/showMessageRequest', ({ message, actions = [] }) => {
    messages.push(message);
    const answer = actions.length > 0 ? answers.shift() : undefined;
    return actions.find(({ title }) => answer !== undefined && title.startsWith(answer)) ?? null;
  });
  connection.onNotification('window/showMessage', ({ message }) => messages.push(message));
  connection.listen();

  if (initializes) await client.initialize();
  return client;
}
