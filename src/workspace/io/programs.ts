import { code } from '../../base';
import type { Command, Exit, Host } from './host';
import { Pending } from './pending';

export type ProgramName = 'git' | 'helm' | 'kubectl' | 'kustomize';

/** A name on PATH, or a path, for each program that is not found by its usual name. */
export type ProgramPaths = Readonly<Partial<Record<ProgramName, string>>>;

const TIME_LIMIT_MS = 20_000;
const NOT_FOUND: Exit = { ending: 'not-found', stdout: new Uint8Array(), stderr: '' };

/** Nothing can listen on port 0. */
const DEAD_PROXY = 'http://127.0.0.1:0';
/**
 * An environment that blocks downloads. Go uses no proxy for a loopback address, so callers also look for URLs first.
 */
const OFFLINE = {
  ...Object.fromEntries(
    ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY']
      .flatMap((name) => [name, name.toLowerCase()])
      .map((name) => [name, DEAD_PROXY]),
  ),
  NO_PROXY: '',
  no_proxy: '',
  GIT_ALLOW_PROTOCOL: 'none',
};

/** For a Go program that ends in a moment. With fewer collections Helm takes a third less time, and a few MB more. */
export const SHORT_GO_RUN = { GOGC: '400', GOMEMLIMIT: '512MiB' };

/** Whether a program failed because it was kept from the network. */
export function wantedNetwork(stderr: string): boolean {
  return /proxyconnect tcp|transport '\w+' not allowed/.test(stderr);
}

export type ProgramResult =
  | { readonly ending: 'succeeded'; readonly stdout: Uint8Array; readonly stderr: string }
  /** `message` is a sentence. */
  | {
      readonly ending: Exclude<Exit['ending'], 'succeeded'> | 'untrusted';
      readonly message: string;
      readonly stderr: string;
    };

export type ProgramFailure = Exclude<ProgramResult, { ending: 'succeeded' }>;

export interface ProgramOptions extends Pick<Command, 'folder' | 'input' | 'env' | 'mode'> {
  /** Lets the program reach the network. */
  readonly isOnline?: boolean;
  /** Takes Secret values out of the program's error before any of it goes into a message. */
  readonly redact?: (stderr: string) => string;
}

/** The only way in which a program is started: never in an untrusted workspace, and never without a time limit. */
export class Programs {
  readonly host: Host;
  readonly #trusted: boolean;
  readonly #paths: ProgramPaths;
  /** The programs that were not found. A failed start is as slow as a good one, and a thousand sets may ask again. */
  readonly #absent = new Set<string>();

  constructor(host: Host, trusted: boolean, paths: ProgramPaths = {}) {
    this.host = host;
    this.#trusted = trusted;
    this.#paths = paths;
  }

  run(name: ProgramName, args: readonly string[], invocation: ProgramOptions, timeoutMs?: number): ProgramResult {
    return this.start(name, args, invocation, timeoutMs).result();
  }

  start(
    name: ProgramName,
    args: readonly string[],
    invocation: ProgramOptions,
    timeoutMs = TIME_LIMIT_MS,
  ): Pending<ProgramResult> {
    const program = this.#paths[name] || name;
    if (!this.#trusted) {
      const message = `${code(name)} runs only in a trusted workspace.`;
      return Pending.of({ ending: 'untrusted', message, stderr: '' });
    }
    const { isOnline, redact, env, ...rest } = invocation;
    const command = { ...rest, program, args, timeoutMs, env: isOnline ? env : { ...env, ...OFFLINE } };
    const started = this.#absent.has(program) ? Pending.of(NOT_FOUND) : this.host.start(command);
    return started.map(({ ending, stdout, stderr }) => {
      // A start in a folder that has just been deleted ends the same way.
      if (ending === 'not-found' && this.host.list(invocation.folder)) this.#absent.add(program);
      if (ending === 'succeeded') return { ending, stdout, stderr };
      const errorLine = errorLineOf(redact?.(stderr) ?? stderr);
      const message = {
        'not-found': `${code(program)} was not found. Install it, or put it on PATH.`,
        'timed-out': `${code(name)} was stopped at Drydock's limit of ${timeoutMs / 1000} seconds.`,
        broken: `${code(program)} could not be run: ${errorLine}`,
        failed: `${code(name)} failed: ${errorLine}`,
      }[ending];
      return { ending, message, stderr };
    });
  }

  /** Call this when a program may have been installed. */
  forgetAbsent(): void {
    this.#absent.clear();
  }
}

const ERROR_LINE_LENGTH_MAX = 400;

/** The error itself on one line, without the warnings before it and the advice after. */
function errorLineOf(stderr: string): string {
  const start = Math.max(0, stderr.search(/^(?:error|fatal)\b/im));
  const [paragraph = ''] = stderr
    .slice(start)
    .trim()
    .split(/\r?\n\r?\n/, 1);
  const gist = paragraph.replace(/^(?:error|fatal): /i, '').replace(/[\s\p{Cc}]+/gu, ' ') || 'it gave no reason.';
  // A chain of causes ends with the one that matters.
  return gist.length > ERROR_LINE_LENGTH_MAX ? `…${gist.slice(-ERROR_LINE_LENGTH_MAX)}` : gist;
}
