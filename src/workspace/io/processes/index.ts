// Runs programs and makes temporary folders, none of which outlives Drydock.
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import spawn from 'cross-spawn';
import type { Command, Exit, HttpResponse } from '../host';
import { child, normalize, parentOf } from '../paths';
import { Pending } from '../pending';
import { SupervisorClient, UNAVAILABLE } from './client';
import { findProgram } from './find-program';
import {
  codeOf,
  exitOf,
  type Launch,
  OUTPUT_SIZE_MAX,
  type Request,
  RUNNING_MAX,
  unfinished,
  unstarted,
} from './protocol';

/** Helm gives up on a request after 32 seconds, and may then render without the answer. */
const NEGLECT_MS = 10_000;

const supervisor = new SupervisorClient();

export function startProgram(command: Command): Pending<Exit> {
  const program = findProgram(command.program);
  if (program === undefined) return Pending.of(unfinished('not-found'));
  // Without `NoDefaultCurrentDirectoryInExePath`, a `.cmd` shim would run a program from the working directory.
  const launch = {
    ...command,
    program,
    env: { NoDefaultCurrentDirectoryInExePath: '1', ...process.env, ...command.env },
  };
  return command.mode === 'brief' ? Pending.of(runHere(launch)) : supervised(launch);
}

function supervised(launch: Launch): Pending<Exit> {
  const id = supervisor.begin({ type: 'run', launch });
  const wait = (): Exit => {
    supervisor.tell({ type: 'promote', id });
    // Programs that run together share the clock.
    return supervisor.await(id, launch.timeoutMs * (RUNNING_MAX + 1)).exit ?? unfinished('broken');
  };
  return new Pending({ wait, close: () => supervisor.end(id) });
}

/** A new, empty folder. It is deleted by `close`, or else when Drydock ends. */
export function openScratch(parent: string): { folder: string; close: () => void } {
  const folder = unusedPathIn(parent);
  supervisor.await(supervisor.begin({ type: 'add', folder }));
  mkdirSync(folder, { mode: 0o700 });
  const close = (): void => {
    rmSync(folder, { recursive: true, force: true });
    supervisor.tell({ type: 'delete', folder });
  };
  return { folder, close };
}

function unusedPathIn(parent: string): string {
  return child(parent, `drydock-${randomUUID()}`);
}

export function withScratch<T>(
  files: ReadonlyMap<string, Uint8Array>,
  use: (folder: string) => Pending<T>,
): Pending<T> {
  const parent = normalize(tmpdir());
  if (files.size === 0) return use(unusedPathIn(parent));
  const { folder, close } = openScratch(parent);
  return Pending.closing(close, () => {
    for (const [name, bytes] of files) {
      mkdirSync(parentOf(child(folder, name)), { recursive: true });
      writeFileSync(child(folder, name), bytes);
    }
    return use(folder);
  });
}

/** Requests are answered only while this thread waits. A program that it kept waiting for long is run once more. */
export function withServer<T>(get: (url: string) => HttpResponse, use: (address: string) => Pending<T>): Pending<T> {
  let isNeglected = false;
  const timed = ({ url, askedMs }: Request): HttpResponse => {
    isNeglected ||= Date.now() - askedMs > NEGLECT_MS;
    return get(url);
  };
  return served(timed, use).map((result) => (isNeglected ? served(timed, use).result() : result));
}

function served<T>(get: (request: Request) => HttpResponse, use: (address: string) => Pending<T>): Pending<T> {
  const id = supervisor.begin({ type: 'listen' });
  const { address, exit } = supervisor.await(id);
  if (address === undefined) throw new Error(`No port on loopback could be opened: ${exit?.stderr ?? ''}`);
  const faults: unknown[] = [];
  // A request may come while another program is awaited, so a throw is kept for whoever wants this one's result.
  supervisor.servers.set(id, (request) => {
    try {
      return get(request);
    } catch (error) {
      faults.push(error);
      return UNAVAILABLE;
    }
  });
  return Pending.closing(
    () => supervisor.end(id),
    () => use(address),
  ).map((result) => {
    if (faults.length > 0) throw faults[0];
    return result;
  });
}

function runHere({ program, args, folder, timeoutMs, input = '', env }: Launch): Exit {
  const { error, status, stdout, stderr } = spawn.sync(program, args, {
    cwd: folder,
    env,
    input,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    maxBuffer: OUTPUT_SIZE_MAX,
    windowsHide: true,
  });
  return error && codeOf(error) !== 'EPIPE' ? unstarted(error) : exitOf(status, stdout, stderr.toString());
}
