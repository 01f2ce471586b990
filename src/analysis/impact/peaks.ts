// Counts each workload's pods through a run: how many start and stop, and how far the counts go.
import { ensure, sum } from '../../base';
import {
  PodCounts,
  controllerOf,
  isKind,
  type KubeObject,
  objectKey,
  type ObjectRef,
  type Sample,
  refOf,
  replicasOf,
  type PodAvailability,
  availabilityOf,
} from '../../kube';
import type { Run } from '../../kubectl';
import { recoveredDowntimeMs } from './outages';
import { type Instant, instantOf, record, startOf } from './steps';

export interface Extreme {
  readonly value: number;
  /** When it is first reached. */
  readonly at: Instant;
}

export interface Peaks {
  readonly counts: {
    /** The highs count after each write, as a watch on the pods sees them and as `expect` does. */
    readonly pods: { readonly most: Extreme };
    readonly terminating: { readonly most: Extreme };
    /** Every workload begins and ends with none, so this counts only from the first fall, and while pods are wanted. */
    readonly ready: { readonly least: Extreme };
  };
  readonly readyAtStart: number;
  /** How long it had no ready pod before it recovered. */
  readonly downMs: number;
  /** How many pods were created. In a rollout, these are the restarts. */
  readonly created: number;
  /** From the start of the run to the last change to a pod. */
  readonly lengthMs: number;
}

export interface PodSample extends Instant, Readonly<Record<PodAvailability, number>> {}

/** How far one step took a workload's numbers. */
export interface StepPeaks {
  readonly created: number;
  readonly mostActive: number;
  readonly mostTerminating: number;
  readonly leastReady: number;
}

export interface WorkloadImpact extends Peaks {
  readonly ref: ObjectRef;
  /** By the index of each step that changed its pods. */
  readonly steps: Readonly<Record<number, StepPeaks>>;
  /** The state before the run, and then a sample for each instant at which a count changes. */
  readonly series: readonly PodSample[];
}

/** By the workload's uid. `start` need hold only the pods to count. */
export function peaksOf(run: Run): ReadonlyMap<string | undefined, Peaks> {
  return new Map(Object.values(workloadsIn(run)).map((workload) => [workload.ref.uid, workload]));
}

interface StepTally {
  readonly counts: PodCounts;
  created: number;
}

interface Tally {
  readonly ref: ObjectRef;
  /** The `at` of each extreme is an index into `series`. */
  readonly counts: PodCounts;
  readonly series: PodSample[];
  readonly steps: Map<number, StepTally>;
  lastChangeMs: number;
}

/** By `objectKey`, so that a workload which is deleted and created again is one. */
export function workloadsIn(run: Run): Record<string, WorkloadImpact> {
  const start = startOf(run);
  const tallies = new Map<string, Tally>();
  const workloadOf = workloadFinderFor(run);
  const byController = new Map<string | undefined, Tally | undefined>();
  const tallyFor = (ref: ObjectRef): Tally =>
    ensure(tallies, objectKey(ref), () => ({
      ref,
      counts: new PodCounts(),
      series: [{ ...start, ready: 0, starting: 0, terminating: 0 }],
      steps: new Map(),
      lastChangeMs: start.atMs,
    }));
  const tallyOf = (pod: KubeObject): Tally | undefined =>
    ensure(byController, controllerOf(pod)?.uid, () => {
      const workload = workloadOf(pod);
      return workload && tallyFor(refOf(workload));
    });

  for (const pod of run.start) if (isKind(pod, 'Pod')) move(tallyOf(pod), undefined, availabilityOf(pod), start);
  run.steps.forEach(({ changes }, step) => {
    for (const { type, object, before, atMs } of changes) {
      if (!isKind(object, 'Pod')) continue;
      const tally = tallyOf(object);
      const hasSameOwners = !before || before.metadata.ownerReferences === object.metadata.ownerReferences;
      const former = hasSameOwners ? tally : tallyOf(before);
      const from = availabilityOf(before);
      const to = type === 'DELETED' ? undefined : availabilityOf(object);
      // A pod that is adopted or released leaves one count and joins another.
      if (former !== tally) inStep(former, step)?.counts.move(from, undefined, atMs);
      const current = inStep(tally, step);
      current?.counts.move(former === tally ? from : undefined, to, atMs);
      if (former !== tally) move(former, from, undefined, { step, atMs });
      move(tally, former === tally ? from : undefined, to, { step, atMs });
      if (!tally || !current) continue;
      if (type === 'ADDED') current.created++;
      tally.lastChangeMs = atMs;
    }
  });
  return Object.fromEntries([...tallies].map(([key, tally]) => [key, impactOn(tally, run)]));
}

/** A pod counts for its controller, or for the Deployment or CronJob above that. An orphan counts for none. */
function workloadFinderFor({ steps, final }: Run): (pod: KubeObject) => KubeObject | undefined {
  // These may be gone or orphaned by the end, so the last version that had an owner is kept.
  const changed = new Map<string, KubeObject>();
  for (const { changes } of steps) {
    for (const { object, before = object } of changes) {
      if (object.kind === 'Pod') continue;
      const owned = controllerOf(object) ? object : before;
      if (controllerOf(owned) || !changed.has(object.metadata.uid)) changed.set(object.metadata.uid, owned);
    }
  }
  const ownerOf = (object: KubeObject): KubeObject | undefined => {
    const uid = controllerOf(object)?.uid;
    return uid === undefined ? undefined : (changed.get(uid) ?? final.store.byUid(uid));
  };
  return (pod) => {
    const owner = ownerOf(pod);
    return (isKind(owner, 'ReplicaSet') || isKind(owner, 'Job') ? ownerOf(owner) : undefined) ?? owner;
  };
}

/** It starts from the counts as they are, so ask for it before the step's first change. */
function inStep(tally: Tally | undefined, step: number): StepTally | undefined {
  return tally && ensure(tally.steps, step, () => ({ counts: new PodCounts(tally.counts), created: 0 }));
}

function move(
  tally: Tally | undefined,
  from: PodAvailability | undefined,
  to: PodAvailability | undefined,
  at: Instant,
): void {
  if (!tally || from === to) return;
  const { counts, series } = tally;
  const last = series.at(-1);
  counts.move(from, to, series.length - Number(last?.step === at.step && last.atMs === at.atMs));
  const [ready, terminating] = [counts.ready.now, counts.terminating.now];
  record(series, { step: at.step, atMs: at.atMs, ready, starting: counts.active.now - ready, terminating });
}

function impactOn({ ref, counts, series, steps, lastChangeMs }: Tally, run: Run): WorkloadImpact {
  const present = run.final.store.get(ref.kind, ref.namespace, ref.name);
  const extremeOf = ({ value, at }: Sample): Extreme => ({ value, at: instantOf(series[at] ?? startOf(run)) });
  const wantsPods = !!present && replicasOf(present).wanted > 0;
  return {
    ref: present ? refOf(present) : ref,
    counts: {
      pods: { most: extremeOf(counts.pods.most) },
      terminating: { most: extremeOf(counts.terminating.most) },
      ready: { least: extremeOf(fewestReadyIn(series, wantsPods)) },
    },
    readyAtStart: series[0]?.ready ?? 0,
    downMs: recoveredDowntimeMs(series),
    created: sum(steps.values(), ({ created }) => created),
    steps: Object.fromEntries([...steps].map(([step, tally]) => [step, stepPeaksOf(tally)])),
    lengthMs: lastChangeMs - run.startMs,
    series,
  };
}

function stepPeaksOf({ created, counts: { active, terminating, ready } }: StepTally): StepPeaks {
  return {
    created,
    mostActive: active.most.value,
    mostTerminating: terminating.most.value,
    leastReady: ready.least.value,
  };
}

/** The count at the start, unless a fall takes it to as few or there were none at the start. */
function fewestReadyIn(series: readonly PodSample[], wantsPods: boolean): Sample {
  const atStart = { value: series[0]?.ready ?? 0, at: 0 };
  const lastWanted = wantsPods ? series.length : series.findLastIndex(({ ready, starting }) => ready + starting > 0);
  let least: Sample | undefined;
  series.forEach(({ ready, starting, terminating }, i) => {
    // Pods that all leave at once without terminating have finished, or were orphaned and still run.
    const haveLeft = ready + starting + terminating === 0 && i < series.length - 1;
    const hasFallen = ready < (series[i - 1]?.ready ?? 0) && !haveLeft;
    if (hasFallen && i <= lastWanted && ready < (least?.value ?? Infinity)) least = { value: ready, at: i };
  });
  return least && (atStart.value === 0 || least.value <= atStart.value) ? least : atStart;
}
