// As little of an editor as it takes to time the language server.
import { spawn } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver-protocol/node';
import { CLI } from './measure.mjs';

const PATIENCE_MS = 300_000;

/** Starts a server on a folder, with one file open. */
export async function edit(folder, name) {
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  // A message may still be on its way when the server is stopped.
  const outgoing = new PassThrough();
  outgoing.pipe(server.stdin).on('error', () => undefined);
  const connection = createMessageConnection(server.stdout, outgoing);
  const published = new EventEmitter();
  const path = join(folder, name);
  const uri = pathToFileURL(path).href;
  let text = readFileSync(path, 'utf8');
  let version = 1;
  let diagnostics;
  connection.onNotification('textDocument/publishDiagnostics', (params) => {
    if (params.uri === uri) published.emit('diagnostics', (diagnostics = params.diagnostics));
  });
  connection.onRequest(() => null);
  connection.listen();
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: pathToFileURL(folder).href,
    capabilities,
  });
  await connection.sendNotification('initialized', {});
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'yaml', version, text },
  });

  return {
    type(pattern, replacement) {
      text = text.replace(pattern, replacement);
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: ++version },
        contentChanges: [{ text }],
      });
    },
    save() {
      writeFileSync(path, text);
      connection.sendNotification('textDocument/didSave', { textDocument: { uri } });
    },
    /** Resolves once a diagnostic of the file holds this text. */
    async told(needle) {
      const holds = (list) => list?.some(({ message }) => message.includes(needle));
      if (holds(diagnostics)) return;
      for await (const [list] of on(published, 'diagnostics', { signal: AbortSignal.timeout(PATIENCE_MS) }))
        if (holds(list)) return;
    },
    hover(needle) {
      const lines = text.slice(0, text.lastIndexOf(needle)).split('\n');
      return connection.sendRequest('textDocument/hover', {
        textDocument: { uri },
        position: { line: lines.length - 1, character: lines.at(-1).length },
      });
    },
    /** Resident memory, on Linux. */
    megabytes: () =>
      Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]) / 1024),
    close() {
      connection.dispose();
      server.kill();
    },
  };
}
