import { type FieldPath, type JsonObject, memoize } from '../../base';
import { isKind, type KubeObject, type Rolling } from '../../kube';
import { lowerFirst } from '../reports/phrases';
import { explanationOf } from '../reports/refusals';
import type { Blocked, Trial } from '../trial';
import { rolledIn } from '../workloads/rollouts';
import { Fork } from './fork';

/** Why a rollout cannot go on, and the field behind it. */
export interface Stall {
  readonly subject: KubeObject;
  readonly path: FieldPath;
  readonly text: string;
  /** What the new pod lacks, the old ones may be holding: quota, a node or a disk. */
  readonly lacks?: 'quota' | 'node' | 'disk';
}

export function stallOf(blocked: readonly Pick<Blocked, 'subject' | 'wait'>[]): Stall | undefined {
  for (const { subject, wait } of blocked) {
    const path = wait.path ?? [];
    switch (wait.reason) {
      case 'create-refused':
        return {
          subject,
          path: [...path, ...(wait.refusal.path ?? [])],
          text: `a new pod is refused, since ${explanationOf(wait.refusal)}`,
          lacks: wait.refusal.reason === 'quota' ? 'quota' : undefined,
        };
      case 'unschedulable':
        return { subject, path, text: `a new pod stays Pending. ${wait.text}`, lacks: 'node' };
      case 'volume-in-use':
        return { subject, path, text: `a new pod cannot start, since ${lowerFirst(wait.text)}`, lacks: 'disk' };
      case 'image':
      case 'crash-loop':
      case 'unready':
      case 'runs-as-root':
      case 'missing-key':
      case 'missing-object':
        return { subject, path, text: lowerFirst(wait.text) };
      default:
    }
  }
  return undefined;
}

/**
 * The rollouts that stall only because old and new pods cannot exist side by side. To tell them from those whose new
 * pods would not fit anyway, a fork of the cluster stops their old pods first.
 */
export const stalledByOldPodsIn: (trial: Trial) => ReadonlyMap<KubeObject, Stall> = memoize((trial) => {
  const stalled = new Map<Rolling, Stall>();
  for (const workload of rolledIn(trial)) {
    const stall = stallOf(trial.blockedIn(workload));
    if (stall?.lacks && !isKind(workload, 'StatefulSet')) stalled.set(workload, stall);
  }
  if (stalled.size === 0) return stalled;
  const fork = new Fork(trial.cluster);
  fork.play([...stalled.keys()].map((object) => ({ type: 'patch', object, spec: oldPodsFirst(object) })));
  const stuck = fork.cluster.waiting().filter((blocked) => stallOf([blocked])?.lacks);
  const stuckRoots = new Set(stuck.map(({ subject }) => fork.cluster.origins.rootOf(subject.metadata.uid)));
  return new Map([...stalled].filter(([{ metadata }]) => !stuckRoots.has(metadata.uid)));
});

/** `Recreate` would not do: it stops once it finds new pods, and the stalled rollout has some. */
function oldPodsFirst(workload: Rolling): JsonObject {
  const bounds = { maxSurge: 0, maxUnavailable: '100%' };
  if (workload.kind === 'Rollout') {
    // A merge patch keeps what it does not set to null.
    const unset = Object.keys(workload.spec.strategy?.canary ?? {}).map((key) => [key, null] as const);
    return { strategy: { blueGreen: null, canary: { ...Object.fromEntries(unset), ...bounds } } };
  }
  const strategy = { type: 'RollingUpdate', rollingUpdate: bounds };
  return isKind(workload, 'Deployment') ? { strategy } : { updateStrategy: strategy };
}
