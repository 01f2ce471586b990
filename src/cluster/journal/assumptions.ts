import type { FieldPath } from '../../base';
import type { ObjectRef, Origin } from '../../kube';
import type { FitFailure } from './pod-notes';

/** A free volume that nearly suits a claim. `path` is the claim's field that rules it out. */
export interface VolumeMiss {
  readonly volume: ObjectRef;
  readonly text: string;
  readonly path: FieldPath;
}

/** What the run took for granted in order to go on. `path` is the subject's field that needed it. */
export type Assumption = { readonly text: string; readonly path?: FieldPath } & (
  | { readonly reason: 'exists'; readonly ref: ObjectRef }
  | { readonly reason: 'found-elsewhere'; readonly ref: ObjectRef; readonly origin: Origin }
  /** A custom kind whose definition is unknown. */
  | { readonly reason: 'kind-served'; readonly kind: string }
  /** One more node, because the subject fitted none. `failedFilters` names the filters that rejected the others. */
  | { readonly reason: 'node'; readonly node: string; readonly failedFilters: readonly FitFailure['reason'][] }
  /** The node on which the subject must run, as a DaemonSet's pod must, is large enough. */
  | { readonly reason: 'node-size' }
  /** The pods that the subject's required affinity asks for are there. */
  | { readonly reason: 'neighbours' }
  /** The pods that share this ReadWriteOnce claim happen to land on one node. */
  | { readonly reason: 'same-node'; readonly ref: ObjectRef }
  /** A volume or a default StorageClass serves the claim. */
  | { readonly reason: 'volume'; readonly miss?: VolumeMiss }
  /** A tool replaces an image name such as `${IMAGE}` before it is applied. */
  | { readonly reason: 'placeholder' }
  /** An Argo Rollout's analysis passes, somebody promotes it, or its long pause is over `skippedMs` early. */
  | { readonly reason: 'update-goes-on'; readonly skippedMs?: number }
  /** The subject does something that is not played. `omitted` says what, and `advice` what a user can do about it. */
  | { readonly reason: 'not-played'; readonly omitted: string; readonly advice: string }
  /** Something outside the control plane does its part: a provisioner, another scheduler, a readiness gate's owner. */
  | { readonly reason: 'outside-controller' }
);
