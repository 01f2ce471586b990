import { code, ensure } from '../../base';
import { formatTaint, type Node, type Pod, podCondition, untoleratedTaint } from '../../kube';
import type { Api } from '../api/controller-api';
import { type Wake, wakeAt } from '../clock/wake';
import { schedulerCacheOf } from '../scheduler/cache';
import { domainOf, type FilterFailure } from '../scheduler/cycle';
import { firstFailure, insufficientResourcesOf, nodeAffinityFilters, portFilters } from '../scheduler/filters';
import { Slot } from '../store/memory';

interface Rejection extends Pick<FilterFailure, 'text' | 'path'> {
  readonly reason: string;
}

/**
 * The kubelet's admission check. It matters for a pod that sets `nodeName` and so bypasses the scheduler.
 * Models Admit() in pkg/kubelet/lifecycle/predicate.go.
 */
export function rejectionOf(pod: Pod, node: Node, api: Api): Rejection | undefined {
  const { spec } = pod;
  const os = domainOf(node, 'kubernetes.io/os') ?? 'linux';
  if (spec.os && spec.os.name !== os)
    return { reason: 'PodOSNotSupported', text: `the operating system ${code(os)}`, path: ['spec', 'os', 'name'] };
  if (podCondition(pod, 'PodScheduled')?.status === 'True') return undefined;
  const cache = schedulerCacheOf(api.store);
  const nodeInfo = cache.nodeInfoOf(node);
  return cache.withDeltas([{ pod, nodeName: node.metadata.name, sign: -1 }], (): Rejection | undefined => {
    // A device plugin may yet offer a resource that the node does not list.
    const shortage = insufficientResourcesOf(spec, nodeInfo).find(
      ({ detail = '' }) => !detail.includes('/') || nodeInfo.allocatable.has(detail),
    );
    if (shortage) return { ...shortage, reason: `OutOf${shortage.detail ?? ''}` };
    const failure = firstFailure([...nodeAffinityFilters(spec), ...portFilters(spec)], nodeInfo);
    if (failure) return { ...failure, reason: failure.reason === 'host-port' ? 'NodePorts' : 'NodeAffinity' };
    const taint = untoleratedTaint(spec, node, ['NoExecute']);
    return (
      taint && {
        reason: 'TaintToleration',
        text: `the taint ${code(formatTaint(taint))}`,
        path: ['spec', 'tolerations'],
      }
    );
  });
}

/** By pod: when it is rejected. */
const rejectionTimes = new Slot<number>();
const REJECTION_MS = 100;

/** Models rejectPod() in pkg/kubelet/kubelet.go. */
export function reject(pod: Pod, { reason, text: failure, path }: Rejection, api: Api): Wake | undefined {
  const atMs = ensure(api.memory(rejectionTimes), pod.metadata.uid, () => api.nowMs + REJECTION_MS);
  if (api.nowMs < atMs) return wakeAt(atMs);
  const text = `Node ${code(pod.spec.nodeName ?? '')} rejects the pod, as it has ${failure}.`;
  api.event('Warning', reason, text);
  api.report({ reason: 'rejected-by-node', text, path });
  const status: Pod['status'] = {
    phase: 'Failed',
    reason,
    message: text,
    qosClass: pod.status?.qosClass,
    startTime: api.now,
  };
  api.writeStatus(pod, status, { reason: 'rejected-by-node', text, field: path });
  return undefined;
}
