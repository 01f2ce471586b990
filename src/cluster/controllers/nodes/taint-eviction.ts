import { code, duration, ensure } from '../../../base';
import { type core, formatTaint, isDeleting, type Node, tolerationOf } from '../../../kube';
import { disrupt } from '../../api/pod-status';
import { expiresAt } from '../../clock/wake';
import { controller, watch } from '../../controller';
import { podsByNode } from '../../store/indexes';
import { Slot } from '../../store/memory';

/** By pod: since when its node has had a NoExecute taint that it tolerates only for a while. */
const toleratedSince = new Slot<number>();

function evictingTaints(node: Node | undefined): core.ITaint[] {
  return node?.spec.taints?.filter(({ effect }) => effect === 'NoExecute') ?? [];
}

/** Models processPodOnNode() in pkg/controller/tainteviction/taint_eviction.go. */
export const taintEviction = controller(
  'taint-eviction',
  {
    kind: 'Pod',
    cares: ({ spec }, before) => !before && Boolean(spec.nodeName),
    wakesOn: [
      watch('Node', ({ before, after, object }, store) =>
        evictingTaints(before).length + evictingTaints(after).length > 0
          ? podsByNode.get(store, object.metadata.name)
          : undefined,
      ),
      watch('Pod', ({ before, after }, store) => {
        const nodeName = after?.spec === before?.spec ? undefined : after?.spec.nodeName;
        return nodeName && evictingTaints(store.get('Node', undefined, nodeName)).length > 0 ? [after] : undefined;
      }),
    ],
  },
  (pod, api) => {
    const { nodeName = '', tolerations } = pod.spec;
    const { uid } = pod.metadata;
    const [soonest] = evictingTaints(api.store.get('Node', undefined, nodeName))
      .map((taint) => {
        const toleration = tolerationOf(tolerations, taint);
        return { taint, seconds: toleration ? (toleration.tolerationSeconds ?? Infinity) : 0 };
      })
      .filter(({ seconds }) => seconds < Infinity)
      .sort((a, b) => a.seconds - b.seconds);
    if (!soonest || isDeleting(pod)) {
      api.memory(toleratedSince).delete(uid);
      return undefined;
    }
    const untilMs = ensure(api.memory(toleratedSince), uid, () => api.nowMs) + 1000 * soonest.seconds;
    if (api.nowMs < untilMs) return expiresAt(untilMs, soonest.seconds);
    const how = soonest.seconds > 0 ? `tolerates for only ${duration(1000 * soonest.seconds)}` : 'does not tolerate';
    const text = `Node ${code(nodeName)} has the taint ${code(formatTaint(soonest.taint))}, which the pod ${how}.`;
    const path = ['spec', 'tolerations'];
    api.event('Normal', 'TaintManagerEviction', text);
    api.report({ reason: 'evicted-by-taint', text, path });
    disrupt(api, pod, 'DeletionByTaintManager', { reason: 'evicted-by-taint', text, field: path });
    return undefined;
  },
);
