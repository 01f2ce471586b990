import { groupBy } from '../../base';
import type { Wait } from '../../cluster';
import {
  type ArgoRollout,
  type Deployment,
  isArgoRollout,
  isKind,
  kindOf,
  type KubeObject,
  objectKey,
  type ObjectRef,
  type Origin,
  within,
} from '../../kube';
import type { Run } from '../../kubectl';
import { inventoryOf, ownerChainOf, type RunObject } from './inventory';
import { stateOf } from './object-state';
import type { Instant } from './steps';

/** An object without an owner that is held up, or has failed, when the run ends. */
export interface Stuck {
  readonly ref: ObjectRef;
  /** The object itself, or the pod or other part of it that holds it up. */
  readonly part: ObjectRef;
  readonly origin: Origin | undefined;
  /** What the part waits for, in a sentence, or the status in which the object has failed. */
  readonly cause: { readonly waits: string } | { readonly status: string };
}

/** Waits that the manifest asks for. */
const INTENDED: ReadonlySet<Wait['reason']> = new Set(['paused', 'suspended', 'on-delete', 'partition', 'no-nodes']);

/** Of an owner's parts that wait, the deepest has the real cause. A run that stops in mid-flight has nothing stuck. */
export function stuckIn(run: Run): Stuck[] {
  const { final, steps } = run;
  if (steps.at(-1)?.ending.type === 'running') return [];
  const waiting = final.waiting().filter(({ wait }) => !INTENDED.has(wait.reason));
  const waitsByUid = groupBy(waiting, ({ subject }) => subject.metadata.uid);
  const objects = [...inventoryOf(run).byKey.values()];
  const deepest = new Map<RunObject, { readonly depth: number; readonly stuck: Stuck }>();
  for (const object of objects) {
    const { ref, last, owner, isGone, isPlumbing } = object;
    if (!last || isGone || isPlumbing) continue;
    const wait = waitsByUid.get(last.metadata.uid)?.[0]?.wait;
    const cause = wait ? { waits: wait.text } : owner ? undefined : failureOf(last);
    if (!cause) continue;
    const chain = ownerChainOf(object);
    const top = chain.at(-1) ?? object;
    if (chain.length <= (deepest.get(top)?.depth ?? 0)) continue;
    const whole = final.originOf(last);
    const origin = whole && within(whole, ...(wait?.path ?? []));
    deepest.set(top, { depth: chain.length, stuck: { ref: top.ref, part: ref, origin, cause } });
  }
  return objects.flatMap((object) => deepest.get(object)?.stuck ?? []);
}

function failureOf(object: KubeObject): Stuck['cause'] | undefined {
  const { state, label } = stateOf(object);
  return state === 'failed' ? { status: label } : undefined;
}

/** A workload that passes its progress deadline and then recovers. Whatever waits for it has failed by then. */
export interface MissedDeadline {
  readonly ref: ObjectRef;
  readonly at: Instant;
  readonly origin: Origin | undefined;
  readonly deadlineMs: number;
}

export function missedDeadlinesIn(run: Run, stuck: readonly Stuck[]): MissedDeadline[] {
  const reported = new Set(stuck.map(({ ref }) => objectKey(ref)));
  const missed: MissedDeadline[] = [];
  run.steps.forEach(({ changes }, step) => {
    for (const { object, before, atMs } of changes) {
      if (!hasDeadline(object) || !isPastDeadline(object) || isPastDeadline(before)) continue;
      const ref = { kind: kindOf(object), namespace: object.metadata.namespace, name: object.metadata.name };
      if (reported.has(objectKey(ref))) continue;
      reported.add(objectKey(ref));
      const whole = run.final.originOf(object);
      const origin = whole && within(whole, 'spec', 'progressDeadlineSeconds');
      missed.push({ ref, at: { step, atMs }, origin, deadlineMs: 1000 * (object.spec.progressDeadlineSeconds ?? 600) });
    }
  });
  return missed;
}

function hasDeadline(object: KubeObject | undefined): object is Deployment | ArgoRollout {
  return isKind(object, 'Deployment') || isArgoRollout(object);
}

function isPastDeadline(object: KubeObject | undefined): boolean {
  const conditions = hasDeadline(object) ? object.status?.conditions : undefined;
  return conditions?.some(({ reason }) => reason === 'ProgressDeadlineExceeded') ?? false;
}
