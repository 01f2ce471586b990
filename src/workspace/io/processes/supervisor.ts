// The thread that starts programs. `spawnSync` tells a program's id only once it has ended, which is too late to stop it.
import { spawn as spawnNode } from 'node:child_process';
import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { parentPort } from 'node:worker_threads';
import spawn from 'cross-spawn';
import type { Exit, HttpResponse } from '../host';
import { installed } from '../installation';
import { killTree } from './kill';
import { listen } from './loopback';
import {
  type Channel,
  exitOf,
  type Launch,
  type Message,
  OUTPUT_SIZE_MAX,
  type Reply,
  RUNNING_MAX,
  unfinished,
  unstarted,
} from './protocol';
import { type Job, Queue } from './queue';

/** kubectl's own errors and logs, which Drydock reports in its own way. The rest is a credential plugin's prompt. */
const KUBECTL_LINE = /^(?:error\b|Error from server|Warning:|Unable to connect|The connection to|[EWI]\d{4} ).*\n?/gm;
/** How long a pipe is read after the program has ended. Something that it left running may keep the pipe open. */
const DRAIN_MS = 500;

const janitor = spawnNode(process.execPath, [installed('janitor.js')], {
  cwd: installed('.'),
  detached: true,
  env: { ELECTRON_RUN_AS_NODE: '1', ...process.env, NODE_OPTIONS: '' },
  stdio: ['pipe', 'ignore', 'ignore'],
  windowsHide: true,
});
// The janitor is only a fallback, so its errors are ignored: a run that ends normally cleans up by itself.
for (const emitter of [janitor, janitor.stdin]) emitter.on('error', () => undefined);

function tellJanitor(change: 'add' | 'delete', type: 'process' | 'folder', name: string | number): void {
  janitor.stdin.write(`${change} ${type} ${encodeURI(String(name))}\n`);
}

/** Calls `onEnd` once. It returns the way to stop the program. */
function run(
  { program, args, folder, env, input = '', mode }: Launch,
  onEnd: (exit: Exit) => void,
): (exit: Exit) => void {
  // A prompt for a password needs the terminal, which a process group of its own would not have.
  const hasTerminal = mode === 'interactive' && isatty(0);
  const isGroup = !hasTerminal && process.platform !== 'win32';
  const stdio = [hasTerminal ? 'inherit' : 'pipe', 'pipe', 'pipe'] as const;
  const child = spawn(program, args, { cwd: folder, env, detached: isGroup, stdio: [...stdio], windowsHide: true });
  const id = child.pid && (isGroup ? -child.pid : child.pid);
  if (id) tellJanitor('add', 'process', id);

  const stdout: Buffer[] = [];
  let [stderr, size] = ['', 0];
  let interruption: Exit | undefined;
  let drain: NodeJS.Timeout | undefined;
  const stop = (exit: Exit): void => {
    interruption ??= exit;
    if (id) killTree(id);
  };
  const count = ({ length }: Buffer | string): void => {
    if ((size += length) > OUTPUT_SIZE_MAX)
      stop(unfinished('broken', "it printed more than Drydock's limit of 256 MB."));
  };
  child.stdin?.on('error', () => undefined).end(input);
  child.stdout?.on('data', (chunk: Buffer) => {
    stdout.push(chunk);
    count(chunk);
  });
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
    count(text);
    if (mode === 'interactive') show(text.replace(KUBECTL_LINE, ''));
  });

  child.on('error', (error) => (interruption ??= unstarted(error)));
  child.on('exit', () => {
    // An interactive program's children are spared: a sign-in may have started the user's browser.
    if (id && isGroup && mode !== 'interactive') killTree(id);
    drain = setTimeout(
      () => setImmediate(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy())),
      DRAIN_MS,
    );
  });
  child.on('close', (status) => {
    clearTimeout(drain);
    if (id) tellJanitor('delete', 'process', id);
    onEnd(interruption ?? exitOf(status, Buffer.concat(stdout), stderr));
  });
  return (exit) => (drain ? undefined : stop(exit));
}

function show(text: string): void {
  try {
    writeSync(2, text);
  } catch {
    // Standard error is closed.
  }
}

const queue = new Queue(RUNNING_MAX);
/** The programs and servers that have not ended, by the id of their task. */
const open = new Map<number, { readonly end: () => void; readonly job?: Job }>();
/** The requests that the caller has not yet answered. */
const asked = new Map<number, (response: HttpResponse) => void>();
let requests = 0;

function enqueue(id: number, launch: Launch, reply: (message: Reply) => void): void {
  const finish = (exit: Exit): void => {
    open.delete(id);
    reply({ type: 'done', id, exit });
    queue.remove(job);
  };
  let stop = finish;
  const job: Job = {
    timeoutMs: launch.timeoutMs,
    timeOut: () => stop(unfinished('timed-out')),
    start() {
      try {
        stop = run(launch, finish);
      } catch (error) {
        finish(unstarted(error));
      }
    },
  };
  open.set(id, { job, end: () => stop(unfinished('broken')) });
  queue.add(job);
}

async function serve(server: number, reply: (message: Reply) => void): Promise<void> {
  const get = (url: string): Promise<HttpResponse> =>
    new Promise((resolve) => {
      asked.set(++requests, resolve);
      reply({ type: 'get', id: requests, server, url, askedMs: Date.now() });
    });
  try {
    const loopback = await listen(get);
    open.set(server, { end: () => open.delete(server) && loopback.close() });
    reply({ type: 'done', id: server, address: loopback.address });
  } catch (error) {
    reply({ type: 'done', id: server, exit: unstarted(error) });
  }
}

function take(message: Message, reply: (message: Reply) => void): void {
  switch (message.type) {
    case 'run':
      return enqueue(message.id, message.launch, reply);
    case 'promote': {
      const job = open.get(message.id)?.job;
      return job && queue.promote(job);
    }
    case 'end':
      return open.get(message.id)?.end();
    case 'listen':
      return void serve(message.id, reply);
    case 'served':
      asked.get(message.id)?.(message.response);
      return void asked.delete(message.id);
    case 'add':
      tellJanitor('add', 'folder', message.folder);
      return reply({ type: 'done', id: message.id });
    case 'delete':
      return tellJanitor('delete', 'folder', message.folder);
  }
}

parentPort?.once('message', ({ port, answered }: Channel) => {
  const reply = (message: Reply): void => {
    port.postMessage(message);
    Atomics.add(answered, 0, 1);
    Atomics.notify(answered, 0);
  };
  port.on('message', (message: Message) => take(message, reply));
});
