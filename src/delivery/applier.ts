import type { FieldPath, JsonObject } from '../base';
import type { Cluster } from '../cluster';
import type { KubeObject, Manifest, ObjectRef, Refusal } from '../kube';
import type { Client, Item, Outcome, Step, Unhealthy, WriteOptions } from '../kubectl';
import type { Delivery } from './delivery';

/** All that is particular to one tool. `deliver` drives it. */
export interface Applier {
  /** For a sentence: `Argo CD`. */
  readonly name: string;
  /** Who the API server takes it for, if not kubectl. */
  readonly user?: string;
  /** It marks each object with its deployer. */
  readonly tracks?: boolean;
  /** What a user would type, and the field manager that the API server then sees. */
  invocation(
    method: Delivery['method'],
  ): { readonly command: string } & Pick<WriteOptions, 'manager' | 'fieldValidation'>;
  schedule(manifests: readonly Manifest[], target: Destination): Schedule;
  /** A hook is created anew each time, and is never pruned. */
  isHook(body: JsonObject): boolean;
  /** Whether an object that has left the files stays although pruning is on. */
  keeps(live: JsonObject): boolean;
  /** What holds up the pruning of an object until a person acts, as a clause. `manifests` are those that remain. */
  pruneObstacle?(live: JsonObject, manifests: readonly Manifest[]): string | undefined;
  /** Whether it sends this object in place of the one that runs, with no merge. */
  replaces?(body: JsonObject): boolean;
  /** For how long it lets a field differ from the file, once an autoscaler has changed it. */
  ignores?(body: JsonObject, ref: ObjectRef, path: FieldPath): 'always' | 'until-next-change' | undefined;
}

/** Where a set goes, and what was there before. */
export interface Destination {
  readonly cluster: Cluster;
  readonly delivery: Delivery;
  /** The step that delivered the set's earlier version. */
  readonly previous: Step | undefined;
  /** What that step sent, and the set no longer has. */
  readonly dropped: readonly { readonly ref: ObjectRef; readonly body: JsonObject }[];
}

export interface Schedule {
  /** In order. A stage fails if one of its objects is refused or stays unhealthy, and the tool then sends no more. */
  readonly stages: readonly Stage[];
  readonly send: Send;
  /** The hooks of other events, such as a test or an uninstall, in the order in which they would be sent. */
  readonly otherHooks?: readonly Manifest[];
  /** What it prunes, for a tool that keeps track itself. Otherwise that is what the set has dropped. */
  readonly leftovers?: () => readonly ObjectRef[];
}

/** There is no outcome if the object was only checked, or passed over. */
export type Send = (item: Item, context: SendContext) => Outcome | undefined;

export interface SendContext {
  readonly client: Client;
  readonly options: WriteOptions;
}

/** Objects that are sent together. */
export interface Stage {
  /** For a sentence: `sync wave 1`. */
  readonly name: string;
  /** For the timeline, where the name tells only what may fail. */
  readonly title?: string;
  readonly manifests: readonly Manifest[];
  /** Called before anything of the stage is sent. */
  readonly prepare?: (context: SendContext) => void;
  /** Each object is tried first, and none is sent if one is refused. */
  readonly dryRun?: (item: Item, context: SendContext) => Refusal | undefined;
  /** In place of the schedule's. */
  readonly send?: Send;
  /** Each kind is looked up when its object is sent, so a definition can serve a later object of the same stage. */
  readonly resolvesLate?: boolean;
  /** Whether this refusal holds back the rest of the stage. By default none does. */
  readonly stopsAt?: (refused: Outcome) => boolean;
  /** What has left the files is deleted once this stage is sent. */
  readonly prunes?: boolean;
  /** For a tool that prunes stage by stage: what is deleted before this one is sent. */
  readonly prunesFirst?: readonly ObjectRef[];
  /** What the tool waits for: what is wrong with an object, or nothing if it is healthy. Unset if it does not wait. */
  readonly healthCheck?: (object: KubeObject) => Unhealthy | undefined;
  /** It waits for the objects of the earlier stages too. */
  readonly awaitsAll?: boolean;
  /** Called once the tool has stopped waiting. */
  readonly cleanUp?: (client: Client, isHealthy: boolean) => void;
}
