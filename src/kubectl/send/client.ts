import { type ApiServer, type Cluster, type Ending, type Response, warningOf } from '../../cluster';
import { type FieldError, refOf, type Refusal, type RefusalReason, unicodeEscape } from '../../kube';
import type { Outcome, StageRecord, Step } from '../run';

/** Ends a command, as a fatal error ends kubectl. */
export class CommandError extends Error {}

/** The part of an outcome that is known before the API server answers. */
export type PendingOutcome = Pick<Outcome, 'ref' | 'origin' | 'written'>;

/** One command's connection to a cluster, with its outcomes and its output. */
export class Client {
  readonly api: ApiServer;
  stdout = '';
  stderr = '';
  exitCode = 0;
  readonly outcomes: Outcome[] = [];
  readonly stages: StageRecord[] = [];
  readonly startMs: number;
  #isBatching = false;

  constructor(
    readonly cluster: Cluster,
    user?: string,
  ) {
    this.api = cluster.connect(user);
    this.startMs = cluster.nowMs;
  }

  print(line: string): void {
    this.stdout += `${line}\n`;
  }

  printError(line: string): void {
    this.stderr += `${line}\n`;
  }

  warn(message: string): void {
    this.printError(`Warning: ${message}`);
  }

  /** The command goes on, but will exit with 1. */
  fail(message: string): void {
    this.exitCode = 1;
    this.printError(`error: ${message}`);
  }

  /** A `CommandError` ends only this piece of work, and fails the command. */
  attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      this.fail(error.message);
    }
  }

  /** Prints a refusal and fails the command, with no outcome. */
  printRefusal(refusal: Refusal, source?: string): void {
    this.exitCode = 1;
    this.printError(formatRefusal(refusal, source));
  }

  /** `printed` is the API server's own answer, where that says less than is known. */
  refuse(pending: PendingOutcome, refusal: Refusal, printed = refusal): Outcome {
    const before = this.cluster.store.find(pending.ref);
    for (const { message } of refusal.warnings ?? []) this.warn(message);
    for (const violation of refusal.violations ?? [])
      if (violation.action === 'Warn') this.warn(warningOf(violation).message);
    this.printRefusal(printed, pending.origin?.source);
    return this.#keep({ ...pending, result: 'refused', before, refusal, warnings: [] });
  }

  /** Records the answer to a write, and lets controllers run before the next write. */
  record(pending: PendingOutcome, result: Outcome['result'], response: Response): Outcome {
    if (response.refusal) return this.refuse(pending, response.refusal);
    const { object, before, warnings } = response;
    for (const { message } of warnings) this.warn(message);
    const ref = pending.ref.name ? pending.ref : { ...pending.ref, name: refOf(object).name };
    if (!this.#isBatching) this.cluster.runDue();
    return this.#keep({
      ref,
      origin: pending.origin,
      written: pending.written,
      result,
      before,
      after: object,
      warnings,
    });
  }

  /** Leaves the work that these writes cause for a later `runDue`. */
  batch<T>(write: () => T): T {
    this.#isBatching = true;
    try {
      return write();
    } finally {
      this.#isBatching = false;
    }
  }

  /** Ends the cluster's step too. */
  toStep(command: string, ending: Ending): Step {
    const { cluster, exitCode, stdout, stderr, outcomes, stages, startMs } = this;
    return {
      command,
      exitCode,
      stdout,
      stderr,
      outcomes,
      stages,
      startMs,
      endMs: cluster.nowMs,
      ending,
      ...cluster.endStep(),
    };
  }

  #keep(outcome: Outcome): Outcome {
    this.outcomes.push(outcome);
    return outcome;
  }
}

const STATUS_OF: Partial<Record<RefusalReason, string>> = {
  'unknown-kind': 'NotFound',
  'removed-api': 'NotFound',
  'not-found': 'NotFound',
  'namespace-missing': 'NotFound',
  'too-large': 'RequestEntityTooLarge',
  malformed: 'BadRequest',
  invalid: 'Invalid',
  'already-exists': 'AlreadyExists',
  conflict: 'Conflict',
  'disruption-budget': 'TooManyRequests',
};

const CLIENTS_OWN: readonly RefusalReason[] = ['not-owned', 'faulty-list', 'no-namespace', 'encrypted'];

function formatRefusal({ reason, message, errors }: Refusal, source: string | undefined): string {
  const speaker = CLIENTS_OWN.includes(reason) ? 'error' : `Error from server (${STATUS_OF[reason] ?? 'Forbidden'})`;
  const head = `${speaker}: ${message}${source ? ` (${source})` : ''}`;
  return [head, ...errors.map((error) => `* ${formatFieldError(error)}`)].join('\n');
}

/** Invisible characters, such as a no-break space, are escaped. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[^\P{Z} ]|\p{Cf}/gu, unicodeEscape);
}

function formatFieldError({ type, field, explanation }: FieldError): string {
  if (type === 'unknown field') return `unknown field ${quoted(field)}: ${explanation}`;
  if (type === 'wrong type') return `${field} has the wrong type. ${explanation}`;
  return `${field}: ${type}: ${explanation}`;
}
