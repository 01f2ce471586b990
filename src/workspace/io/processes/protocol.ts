import { availableParallelism } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import type { Command, Exit, HttpResponse } from '../host';

export const OUTPUT_SIZE_MAX = 256 * 1024 * 1024;
/** Past eight, playing the renders takes longer than making them. */
export const RUNNING_MAX = Math.min(availableParallelism(), 8);

/** The supervisor thread's first message. It increments `answered` after each reply, which wakes the caller. */
export interface Channel {
  readonly port: MessagePort;
  readonly answered: Int32Array;
}

/** `program` is a path, and `env` the whole environment. */
export interface Launch extends Omit<Command, 'env'> {
  readonly env: NodeJS.ProcessEnv;
}

/** What the supervisor answers with `Done`. */
export type Task =
  | { readonly type: 'run'; readonly launch: Launch }
  /** Adds a folder to those that the janitor removes when Drydock ends. */
  | { readonly type: 'add'; readonly folder: string }
  /** Starts a loopback server. */
  | { readonly type: 'listen' };

export type Message =
  | (Task & { readonly id: number })
  /** Starts a task's program out of turn, or stops its program or server. */
  | { readonly type: 'promote' | 'end'; readonly id: number }
  /** Takes a folder off the janitor's list. */
  | { readonly type: 'delete'; readonly folder: string }
  /** The answer to a `get`. */
  | { readonly type: 'served'; readonly id: number; readonly response: HttpResponse };

export interface Done {
  readonly type: 'done';
  readonly id: number;
  readonly exit?: Exit;
  readonly address?: string;
}

/** While a program runs, its requests to a loopback server come back to the caller. */
export interface Request {
  readonly type: 'get';
  readonly id: number;
  readonly server: number;
  readonly url: string;
  /** By `Date.now()`. */
  readonly askedMs: number;
}

export type Reply = Done | Request;

/** The exit statuses of a shell, and so of a shim, that cannot start the real program. */
const UNSTARTED = [126, 127];

export function exitOf(status: number | null, stdout: Uint8Array, stderr: string): Exit {
  if (status === 0) return { ending: 'succeeded', stdout, stderr };
  if (status === null) return unfinished('broken', 'it was killed by a signal.');
  return { ending: UNSTARTED.includes(status) || /^mise ERROR/m.test(stderr) ? 'broken' : 'failed', stdout, stderr };
}

export function unstarted(error: unknown): Exit {
  const code = codeOf(error);
  const ending = code === 'ENOENT' ? 'not-found' : code === 'ETIMEDOUT' ? 'timed-out' : 'broken';
  return unfinished(ending, `the system says ${code}.`);
}

export function unfinished(ending: Exit['ending'], stderr = ''): Exit {
  return { ending, stdout: new Uint8Array(), stderr };
}

export function codeOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : 'unknown';
}
