import { code, type JsonObject, withoutKeys } from '../../base';
import type { Cluster, Resource } from '../../cluster';
import { type KubeObject, objectAt, textAt } from '../../kube';
import type { EventLog } from '../events';
import type { SourceReader } from '../files';
import { kindAndName, objectPrinter } from '../print/objects';
import type { Client } from '../send/client';
import type { TargetNamespace, WriteOptions } from '../send/items';
import type { RemoveOptions } from '../send/remove';
import { SELECTOR } from './common-flags';
import type { WorkBudget } from './budget';
import type { Flag, Flags } from './flags';
import type { Invocation } from './invocation';

/** What lasts from one command of a scenario to the next. */
export interface Terminal {
  readonly cluster: Cluster;
  readonly reader: SourceReader;
  readonly events: EventLog;
  readonly budget: WorkBudget;
  /** The namespace of the current kubeconfig context. */
  namespace: string;
}

/** What it takes to read a command line of kubectl, or of a program whose flags are written in the same way. */
export interface VerbSyntax {
  /** As typed after the program: `apply`, `set image`. */
  readonly name: string;
  readonly summary: string;
  readonly flags: readonly Flag[];
  /** Why this use of the verb is not simulated, if it is not. */
  readonly unsimulated?: (invocation: Pick<Command, 'args' | 'trailing' | 'flags'>) => string | undefined;
}

export interface Verb extends VerbSyntax {
  readonly run: (command: Command) => void;
  /** Called before the scenario starts, to tell the cluster which objects this command will bring. */
  readonly announce?: (command: Command) => void;
}

export interface Stdin {
  readonly source: string;
  readonly text: string;
}

/** One run of kubectl: what was typed, and where its requests and output go. */
export class Command {
  readonly args: readonly string[];
  readonly trailing: readonly string[];
  readonly flags: Flags;
  readonly cluster: Cluster;
  readonly targetNamespace: TargetNamespace;
  /** What `-l` says. Some verbs have a `--selector` that is for the object they make. */
  readonly selector: string | undefined;
  readonly #verb: string;
  #hasPrinted = false;

  constructor(
    { verb, args, trailing, flags }: Invocation,
    readonly terminal: Terminal,
    readonly client: Client,
    readonly stdin: Stdin | undefined,
  ) {
    this.#verb = verb.name;
    this.args = args;
    this.trailing = trailing;
    this.flags = flags;
    this.selector = verb.flags.includes(SELECTOR) ? flags.text('selector') : undefined;
    this.cluster = terminal.cluster;
    const namespace = flags.text('namespace');
    this.targetNamespace = { namespace: namespace ?? terminal.namespace, isEnforced: namespace !== undefined };
  }

  get namespace(): string {
    return this.targetNamespace.namespace;
  }

  get dryRun(): WriteOptions['dryRun'] {
    const value = this.flags.text('dry-run');
    return value === 'server' ? value : value === 'client' || value === 'true' ? 'client' : undefined;
  }

  get sendsNothing(): boolean {
    return this.dryRun === 'client' || this.flags.isOn('local');
  }

  /** What `--record` adds to an object's annotations. */
  get changeCause(): Record<string, string> {
    if (!this.flags.isOn('record')) return {};
    const flags = [...this.flags.given].flatMap(([name, values]) => values.map((value) => `--${name}=${value}`));
    return { [CHANGE_CAUSE]: ['kubectl', this.#verb, ...this.args, ...flags].join(' ') };
  }

  writeOptions(manager = `kubectl-${this.#verb.split(' ')[0] ?? ''}`): WriteOptions {
    const validate = this.flags.text('validate');
    return {
      // The cause leaves out the arguments, since they can hold a Secret's values.
      why: { reason: this.#verb.replaceAll(' ', '-'), text: `${code(`kubectl ${this.#verb}`)} asked for it.` },
      manager: this.flags.text('field-manager') ?? manager,
      dryRun: this.dryRun,
      fieldValidation:
        validate === 'warn' ? 'Warn' : validate === 'ignore' || validate === 'false' ? 'Ignore' : 'Strict',
    };
  }

  /** `--timeout`, of which zero means no limit. */
  get timeoutMs(): number | undefined {
    const timeoutMs = this.flags.durationMs('timeout') ?? 0;
    return timeoutMs > 0 ? timeoutMs : undefined;
  }

  get removeOptions(): RemoveOptions {
    const cascade = this.flags.text('cascade');
    const grace = this.flags.integer('grace-period') ?? -1;
    // Only `--force` skips the grace period; asking for none without it gives one second.
    const forced = this.flags.isOn('force') && grace <= 0;
    return {
      propagation:
        cascade === 'foreground' ? 'Foreground' : cascade === 'orphan' || cascade === 'false' ? 'Orphan' : 'Background',
      gracePeriodSeconds: forced ? 0 : grace < 0 ? undefined : Math.max(grace, 1),
      timeoutMs: this.timeoutMs,
    };
  }

  get dryRunSuffix(): string {
    // `kubectl patch` and `kubectl taint` print no dry-run suffix.
    if (this.#verb === 'patch' || this.#verb === 'taint') return '';

    return this.dryRun === 'server' ? ' (server dry run)' : this.dryRun ? ' (dry run)' : '';
  }

  serve(object: KubeObject, resource: Resource): JsonObject {
    const served = this.client.api.serve(object, resource, { managedFields: this.flags.isOn('show-managed-fields') });
    if (resource.id !== 'Service' || textAt(served, 'spec', 'type') !== 'ExternalName') return served;
    // The API server hides this field from reads, though not from watches.
    return { ...served, spec: withoutKeys(objectAt(served, 'spec'), 'internalTrafficPolicy') };
  }

  /** Says what became of an object: `deployment.apps/web scaled`, or whatever `-o` asks for. */
  report(object: JsonObject, operation: string): void {
    const format = this.flags.text('output');
    const print = objectPrinter(format);
    if (print) this.client.stdout += `${format === 'yaml' && this.#hasPrinted ? '---\n' : ''}${print(object)}`;
    else this.client.print(`${kindAndName(object)}${format ? '' : ` ${operation}${this.dryRunSuffix}`}`);
    this.#hasPrinted = true;
  }
}

export const CHANGE_CAUSE = 'kubernetes.io/change-cause';
