import type { FieldPath, JsonObject } from '../base';
import type { Cluster, Ending, Journal } from '../cluster';
import type { ApiWarning, KubeObject, Manifest, ObjectRef, Origin, Refusal } from '../kube';

/** What became of one object that a command sent or deleted. */
export interface Outcome {
  readonly ref: ObjectRef;
  readonly result: 'created' | 'configured' | 'unchanged' | 'replaced' | 'deleted' | 'pruned' | 'refused';
  readonly origin?: Origin;
  /** The object as the user wrote it. */
  readonly written?: JsonObject;
  readonly before?: KubeObject;
  /** As the API server answered, before any controller touched it. */
  readonly after?: KubeObject;
  readonly refusal?: Refusal;
  readonly warnings: readonly ApiWarning[];
}

/** What is wrong with an object for which a command waits. */
export interface Unhealthy {
  /** It follows the object's name: `never finishes`. */
  readonly text: string;
  /** The field that causes it, if one does. */
  readonly path?: FieldPath;
  /** No more waiting would mend it. */
  readonly isFinal?: boolean;
  /** A sentence for a command that timed out on it. */
  readonly advice?: string;
}

/** A stage of a delivery at which its tool stops. */
export interface StageFailure {
  /** The names of the tool and of the stage, for a sentence. */
  readonly tool: string;
  readonly stage: string;
  readonly refused: readonly Outcome[];
  readonly unhealthy: readonly (Unhealthy & { readonly object: KubeObject })[];
  /** The objects of the later stages. */
  readonly unsent: readonly Manifest[];
}

/** What became of one stage of a delivery. */
export interface StageRecord {
  readonly title: string;
  readonly result: 'done' | 'failed' | 'unsent';
  readonly manifests: readonly Manifest[];
  readonly outcomes: readonly Outcome[];
  /** The objects that make it fail. */
  readonly faulty?: readonly ObjectRef[];
  /** The tool waits until `endMs`. */
  readonly startMs: number;
  readonly endMs: number;
}

/** One command, and all that followed until the next. */
export interface Step extends Journal {
  readonly command: string;
  /** In the scenario, from 1. */
  readonly line?: number;
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly outcomes: readonly Outcome[];
  /** On the cluster's clock, like every `atMs`. */
  readonly startMs: number;
  readonly endMs: number;
  readonly ending: Ending;
  /** For a delivery: those that send, delete or wait for something. */
  readonly stages?: readonly StageRecord[];
  /** For a delivery. There are several only if it was told to keep going. */
  readonly failures?: readonly StageFailure[];
  /** For a delivery: the answers to the objects that it checked but did not send. */
  readonly dryRuns?: readonly Outcome[];
  /** For an `expect` line: whether it held. */
  readonly expectation?: 'met' | 'failed';
}

/** What happened, step by step. Findings, hovers and the timeline are all read from it. */
export interface Run {
  readonly startMs: number;
  /** Every object before the first step. */
  readonly start: readonly KubeObject[];
  readonly steps: readonly Step[];
  /** The cluster after the last step. Fork it to go on. */
  readonly final: Cluster;
}
