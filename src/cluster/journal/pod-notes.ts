import type { FieldPath } from '../../base';
import type { ObjectRef } from '../../kube';
import type { ContainerLaunch } from './launch';

/** `path` is the field to change, in the waiting object. */
export interface Explained {
  readonly text: string;
  readonly path?: FieldPath;
}

/** One reason for which the scheduler's filters reject some nodes. */
export interface FitFailure extends Explained {
  readonly reason:
    | 'resource'
    | 'node-affinity'
    | 'pod-affinity'
    | 'pod-anti-affinity'
    | 'taint'
    | 'cordoned'
    | 'host-port'
    | 'spread'
    | 'volume';
  readonly nodes: readonly string[];
}

/** What holds up a pod, a claim or a disruption budget. */
export type PodWait = Explained &
  (
    | { readonly reason: 'unschedulable'; readonly failures: readonly FitFailure[] }
    | { readonly reason: 'scheduling-gate' | 'readiness-gate' | 'no-scheduler' }
    | { readonly reason: 'missing-object'; readonly ref: ObjectRef }
    | { readonly reason: 'missing-key'; readonly ref: ObjectRef; readonly key: string }
    | { readonly reason: 'unbound-claim' | 'volume-in-use'; readonly ref: ObjectRef }
    | { readonly reason: 'no-volume' | 'claim-in-use' }
    /** A disruption budget counts replicas, and its pods belong to a Job or a DaemonSet. */
    | { readonly reason: 'unscalable-owner' }
    | { readonly reason: 'image' | 'runs-as-root' | 'crash-loop' | 'unready'; readonly container: string }
  );

export type PodIncident = Explained &
  (
    | {
        readonly reason: 'killed-by-probe';
        readonly container: string;
        readonly probe: 'livenessProbe' | 'startupProbe';
      }
    /** Not a fault: it holds what `environmentOf` needs, also after the pod is gone. */
    | { readonly reason: 'container-started'; readonly launch: ContainerLaunch }
    | { readonly reason: 'missing-pull-secret'; readonly ref: ObjectRef }
    /** A volume was deleted, with its data, because its claim was. */
    | { readonly reason: 'volume-deleted'; readonly claim: ObjectRef }
    | { readonly reason: 'rejected-by-node' | 'evicted-by-taint' }
    | { readonly reason: 'preempted'; readonly by: ObjectRef }
  );
