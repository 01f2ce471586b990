import { code, ensure } from '../../../base';
import { isDeleting, isFinished } from '../../../kube';
import { disruptedStatus } from '../../api/pod-status';
import { wakeAt } from '../../clock/wake';
import { controller, watch } from '../../controller';
import { podsByNode } from '../../store/indexes';
import { Slot } from '../../store/memory';

/** By pod uid: when it is garbage collected. */
const collectionTimes = new Slot<number>();
const GC_PERIOD_MS = 20_000;
/** A missing node is first quarantined for 40 s. On a real cluster its pods were deleted after this long. */
const ORPHAN_MS = 66_000;

/**
 * Fails and deletes the pods that have no kubelet to do so: those of a node that is gone, and terminating ones that
 * were never scheduled.
 * Models gcOrphaned() and gcUnscheduledTerminating() in pkg/controller/podgc/gc_controller.go.
 */
export const podGC = controller(
  'pod-collector',
  {
    kind: 'Pod',
    cares: (pod, before) => (pod.spec.nodeName ? !before : isDeleting(pod)),
    wakesOn: [
      watch('Node', ({ object, after }, store) => (after ? undefined : podsByNode.get(store, object.metadata.name))),
      watch('Pod', ({ after }, store) =>
        after && isDeleting(after) && !store.get('Node', undefined, after.spec.nodeName ?? '') ? [after] : undefined,
      ),
    ],
  },
  (pod, api) => {
    const { nodeName: name } = pod.spec;
    const { uid } = pod.metadata;
    const isOrphan = name && !api.store.get('Node', undefined, name) && api.knowledge.knows({ kind: 'Node', name });
    if (name ? !isOrphan : isFinished(pod)) return undefined;
    const atMs = ensure(api.memory(collectionTimes), uid, () => api.nowMs + (name ? ORPHAN_MS : GC_PERIOD_MS));
    if (api.nowMs < atMs) return wakeAt(atMs, isDeleting(pod) ? 'alive' : 'background');
    const text = name ? `Node ${code(name)} does not exist.` : 'The pod was deleted before it had a node.';
    const why = { reason: 'collected', text };
    const status = name ? disruptedStatus(pod, 'DeletionByPodGC', text, api.now) : pod.status;
    if (!isFinished(pod)) api.writeStatus(pod, { ...status, phase: 'Failed' }, why);
    api.delete(pod, why, { gracePeriodSeconds: 0 });
    return undefined;
  },
);
