import {
  type ArgoRollout,
  asJson,
  isArgoRollout,
  isDeleting,
  isKind,
  isReady,
  isRejectedRollout,
  isTerminating,
  isWorkload,
  type Job,
  type KubeObject,
  type Pod,
  podSummaryOf,
  replicasOf,
  type Workload,
} from '../../kube';
import type { Span } from '../../timeline';
import { updateStageOf } from './update-stage';

/** How an object is doing, with a label much like the STATUS column of `kubectl get`. */
export type ObjectState = Pick<Span, 'state' | 'label' | 'node'>;

const PRESENT: ObjectState = { state: 'present', label: '' };
const UNSCHEDULED: ObjectState = { state: 'pending', label: 'Pending' };
const UNDER_WAY = /^(Pending|ContainerCreating|PodInitializing|Running|NotReady|Completed|Init:\d+\/\d+)$/;

export function stateOf(object: KubeObject): ObjectState {
  if (isKind(object, 'Pod')) return podState(object);
  if (isDeleting(object)) return { state: 'terminating', label: 'Deleting' };
  if (isKind(object, 'Job')) return jobState(object);
  if (isArgoRollout(object)) return rolloutState(object);
  if (isWorkload(object)) return workloadState(object);
  if (isKind(object, 'Node')) return object.spec.unschedulable ? { state: 'empty', label: 'Cordoned' } : PRESENT;
  if (isKind(object, 'PersistentVolumeClaim') || isKind(object, 'PersistentVolume')) {
    const phase = object.status?.phase ?? 'Pending';
    return { state: phase === 'Pending' ? 'pending' : 'present', label: phase };
  }
  return PRESENT;
}

function podState(pod: Pod): ObjectState {
  const node = pod.spec.nodeName;
  if (isTerminating(pod)) return { state: 'terminating', label: 'Terminating', node };
  if (isReady(pod)) return { state: 'ready', label: 'Ready', node };
  if (node === undefined && !pod.status?.conditions) return UNSCHEDULED;
  if (node !== undefined && isBeingCreated(pod)) return { state: 'starting', label: 'Starting', node };
  const { status, restarts } = podSummaryOf(pod);
  if (pod.status?.phase === 'Succeeded') return { state: 'completed', label: status, node };
  if (pod.status?.phase === 'Failed') return { state: 'failed', label: status, node };
  if (node === undefined) return { state: 'pending', label: status, node };
  if (!UNDER_WAY.test(status)) return { state: 'failed', label: status, node };
  const label =
    status === 'Running' || status === 'NotReady' ? 'Not ready' : status.startsWith('Init') ? status : 'Starting';
  return { state: 'starting', label: restarts > 0 ? 'Restarting' : label, node };
}

/** A fast path: it holds for most versions of most pods, and saves working out their kubectl status. */
function isBeingCreated({ spec, status }: Pod): boolean {
  if (status?.phase !== 'Pending' || spec.initContainers) return false;
  return status.containerStatuses?.every(({ state }) => state?.waiting?.reason === 'ContainerCreating') ?? true;
}

function hasCondition({ status }: Workload, type: string, value: 'True' | 'False'): boolean {
  return status?.conditions?.some((condition) => condition.type === type && condition.status === value) ?? false;
}

function jobState(job: Job): ObjectState {
  if (hasCondition(job, 'Complete', 'True')) return { state: 'completed', label: 'Complete' };
  if (hasCondition(job, 'Failed', 'True')) return { state: 'failed', label: 'Failed' };
  if (job.spec.suspend) return { state: 'pending', label: 'Suspended' };
  return { state: 'starting', label: `${job.status?.succeeded ?? 0}/${job.spec.completions ?? 1} done` };
}

/** It has no phase until its controller has taken it on. */
function rolloutState(rollout: ArgoRollout): ObjectState {
  if (!rollout.status?.phase) return PRESENT;
  if (isRejectedRollout(rollout)) return { state: 'failed', label: 'Invalid spec' };
  const [counted, stage] = [workloadState(rollout), updateStageOf(rollout)];
  if (!stage || counted.state === 'failed') return counted;
  return { state: stage.isHeld ? 'pending' : 'starting', label: stage.label };
}

function workloadState(workload: Workload): ObjectState {
  const { ready, wanted } = replicasOf(workload);
  const status = asJson(workload.status ?? {});
  const counted = (key: string, daemonSetKey: string): number => Number(status[key] ?? status[daemonSetKey] ?? 0);
  const updated = counted('updatedReplicas', 'updatedNumberScheduled');
  // A StatefulSet's terminating pod is not counted as updated, even if it is.
  const rollsOut = isKind(workload, 'StatefulSet')
    ? workload.status?.currentRevision !== workload.status?.updateRevision
    : /^(Deployment|DaemonSet)$/.test(workload.kind);
  const isRolling = rollsOut && updated < counted('replicas', 'currentNumberScheduled');
  const label = isRolling ? `${updated}/${wanted} updated` : `${ready}/${wanted} ready`;
  if (hasCondition(workload, 'Progressing', 'False')) return { state: 'failed', label: 'Stalled' };
  if (hasCondition(workload, 'ReplicaFailure', 'True')) return { state: 'failed', label: 'Pods refused' };
  if (wanted === 0) return { state: 'present', label: '0 replicas' };
  return { state: ready >= wanted && !isRolling ? 'ready' : 'starting', label };
}
