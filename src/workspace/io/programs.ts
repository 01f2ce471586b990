import { code } from '../../kube/wording';
import type { Command, Exit, Host } from './host';

export type ProgramName = 'git' | 'helm' | 'kubectl' | 'kustomize';

/** A name on PATH, or a path, for each program that is not found by its usual name. */
export type ProgramPaths = Readonly<Partial<Record<ProgramName, string>>>;

const TIME_LIMIT_MS = 20_000;

export type Outcome =
  | { readonly ending: 'succeeded'; readonly stdout: Uint8Array }
  /** `message` is a sentence. */
  | {
      readonly ending: Exclude<Exit['ending'], 'succeeded'> | 'untrusted';
      readonly message: string;
      readonly stderr: string;
    };

export type Invocation = Pick<Command, 'folder' | 'input' | 'env'>;

/** The only way in which a program is started: never in an untrusted workspace, and never without a time limit. */
export class Programs {
  readonly host: Host;
  readonly #trusted: boolean;
  readonly #paths: ProgramPaths;

  constructor(host: Host, trusted: boolean, paths: ProgramPaths = {}) {
    this.host = host;
    this.#trusted = trusted;
    this.#paths = paths;
  }

  run(name: ProgramName, args: readonly string[], invocation: Invocation, timeoutMs = TIME_LIMIT_MS): Outcome {
    const program = this.#paths[name] || name;
    if (!this.#trusted) {
      return { ending: 'untrusted', message: `${code(name)} runs only in a trusted workspace.`, stderr: '' };
    }
    const { ending, stdout, stderr } = this.host.run({ ...invocation, program, args, timeoutMs });
    if (ending === 'succeeded') return { ending, stdout };
    const message = {
      'not-found': `${code(program)} was not found. Install it, or put it on PATH.`,
      'timed-out': `${code(name)} was stopped at Drydock's limit of ${timeoutMs / 1000} seconds.`,
      failed: `${code(name)} failed: ${gistOf(stderr)}`,
    }[ending];
    return { ending, message, stderr };
  }
}

const GIST_LENGTH_MAX = 400;

/** The error itself on one line, without the warnings before it and the advice after. */
function gistOf(stderr: string): string {
  const start = Math.max(0, stderr.search(/^(?:error|fatal)\b/im));
  const [paragraph = ''] = stderr
    .slice(start)
    .trim()
    .split(/\r?\n\r?\n/, 1);
  const gist = paragraph.replace(/^(?:error|fatal): /i, '').replace(/[\s\p{Cc}]+/gu, ' ') || 'it gave no reason.';
  // A chain of causes ends with the one that matters.
  return gist.length > GIST_LENGTH_MAX ? `…${gist.slice(-GIST_LENGTH_MAX)}` : gist;
}
