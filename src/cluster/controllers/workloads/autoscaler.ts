import { code, count, named, valueAt } from '../../../base';
import {
  type HorizontalPodAutoscaler,
  isCustom,
  isWorkload,
  kindOf,
  type KubeObject,
  missedApiVersionOf,
  objectKey,
  refOf,
  SCALABLE_KINDS,
  scaleTargetOf,
  SCALE_TARGET_PATH as TARGET,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import { type Wake, wakeAt } from '../../clock/wake';
import { controller, watch } from '../../controller';
import { index } from '../../store/indexes';
import { Slot } from '../../store/memory';
import { requeueWithBackoff, resetBackoff } from '../backoff';

/** An autoscaler polls, so a workload is out of bounds for a moment before it is brought back. */
const RESCALE_DELAY_MS = 1000;
const RESCALES_PER_STEP_MAX = 3;
const REPLICAS = ['spec', 'replicas'];

type Scalable = KubeObject & { readonly spec: { readonly replicas?: number } };

/** By uid: when the autoscaler acts on a target that it found out of bounds. */
const rescaleTimes = new Slot<number>();

const byTarget = index(
  'HorizontalPodAutoscaler',
  ({ spec }) => spec,
  (_, autoscaler) => [objectKey(scaleTargetOf(autoscaler))],
);

const targetScaled = SCALABLE_KINDS.map((kind) =>
  watch(kind, ({ object, before, after }, store) =>
    valueAt(before, REPLICAS) === valueAt(after, REPLICAS) ? undefined : byTarget.get(store, objectKey(refOf(object))),
  ),
);

/**
 * Keeps a workload between `minReplicas` and `maxReplicas`. There are no metrics, so within those it is left alone.
 * Models reconcileAutoscaler() in pkg/controller/podautoscaler/horizontal.go.
 */
export const autoscalers = controller(
  'horizontal-pod-autoscaler',
  { kind: 'HorizontalPodAutoscaler', wakesOn: targetScaled },
  reconcile,
);

function reconcile(autoscaler: HorizontalPodAutoscaler, api: Api): Wake | undefined {
  const { uid } = autoscaler.metadata;
  const dueMs = api.memory(rescaleTimes).get(uid) ?? api.nowMs + RESCALE_DELAY_MS;
  api.memory(rescaleTimes).delete(uid);
  const target = findTarget(api, autoscaler);
  if (!target) return undefined;
  const { minReplicas = 1, maxReplicas } = autoscaler.spec;
  const from = target.spec.replicas ?? 1;
  // Scaling a workload to zero turns its autoscaler off.
  const to = from === 0 ? 0 : Math.min(maxReplicas, Math.max(minReplicas, from));
  if (to === from) {
    api.waitsFor(undefined);
    resetBackoff(api, autoscaler);
    const status = { ...autoscaler.status, currentReplicas: from || undefined, desiredReplicas: from };
    if (status.currentReplicas !== autoscaler.status?.currentReplicas)
      api.writeStatus(autoscaler, status, {
        reason: 'status',
        text: `${named(target)} has ${count(from, 'replica')}.`,
      });
    return undefined;
  }
  if (api.countInStep('rescales', 0) >= RESCALES_PER_STEP_MAX) {
    const text = `${named(autoscaler)} scales ${named(target)} to ${to} again and again, and something else scales it back to ${from}.`;
    api.waitsFor({ reason: 'contested', ref: refOf(target), text, path: TARGET });
    return requeueWithBackoff(api, autoscaler, text);
  }
  if (dueMs > api.nowMs) {
    api.memory(rescaleTimes).set(uid, dueMs);
    return wakeAt(dueMs);
  }
  rescale(api, autoscaler, target, from, to);
  return undefined;
}

function findTarget(api: Api, autoscaler: HorizontalPodAutoscaler): Scalable | undefined {
  const ref = scaleTargetOf(autoscaler);
  const apiVersion = missedApiVersionOf(autoscaler);
  if (apiVersion) {
    failGetScale(api, autoscaler, `its target needs \`apiVersion\` ${code(apiVersion)}`, [...TARGET, 'apiVersion']);
    return undefined;
  }
  const { state, object } = api.lookUp(ref, TARGET);
  // Where only the control plane is played, nothing reports a custom object's scale.
  if (isScalable(object) && api.current(object) && !(api.knowledge.exact && isCustom(object))) return object;
  // A custom kind may have a `scale` subresource; no other built-in one has.
  const isUnscalable = !ref.kind.includes('.') && !SCALABLE_KINDS.includes(ref.kind);
  if (state !== 'absent' && !isUnscalable) {
    api.waitsFor(undefined);
    return undefined;
  }
  failGetScale(api, autoscaler, `${named(ref)} ${isUnscalable ? 'cannot be scaled' : 'does not exist'}`);
  return undefined;
}

function failGetScale(api: Api, autoscaler: HorizontalPodAutoscaler, because: string, path = TARGET): void {
  const text = `${named(autoscaler)} does nothing, because ${because}.`;
  api.event('Warning', 'FailedGetScale', text);
  api.waitsFor({ reason: 'missing-target', ref: scaleTargetOf(autoscaler), text, path });
}

function rescale(api: Api, autoscaler: HorizontalPodAutoscaler, target: Scalable, from: number, to: number): void {
  const [bound, key] = to > from ? ['at least', 'minReplicas'] : ['at most', 'maxReplicas'];
  const path = ['spec', key];
  const text = `${named(autoscaler)} scales ${named(target)} from ${from} to ${to}: it allows ${bound} ${count(to, 'replica')}.`;
  const why = { reason: 'autoscaled', text, field: path };
  const scaled = { ...target, spec: { ...target.spec, replicas: to } };
  api.countInStep('rescales');
  api.update<KubeObject>(scaled, why, 'scale');
  api.writeStatus(
    autoscaler,
    { ...autoscaler.status, lastScaleTime: api.now, currentReplicas: to, desiredReplicas: to },
    why,
  );
  api.event('Normal', 'SuccessfulRescale', `New size: ${to}, which is ${key}.`);
  api.report({ reason: 'autoscaled', ref: refOf(target), from, to, text, path });
}

function isScalable(object: KubeObject | undefined): object is Scalable {
  return object !== undefined && SCALABLE_KINDS.includes(kindOf(object)) && isWorkload(object);
}
