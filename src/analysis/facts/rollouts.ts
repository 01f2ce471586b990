import type { Journal } from '../../cluster/journal/journal';
import { ensure, memoize } from '../../kube/collections';
import { deepEqual, valueAt } from '../../kube/json';
import { isKind } from '../../kube/object';
import { isActive, isReady, isTerminating } from '../../kube/pod';
import type { DaemonSet, Deployment, KubeObject, Pod, StatefulSet } from '../../kube/types';
import type { Run } from '../../kubectl/run';
import type { Place } from '../finding';
import type { Trial } from './trial';

export type Rolling = Deployment | StatefulSet | DaemonSet;

export function isRolling(object: KubeObject | undefined): object is Rolling {
  return isKind(object, 'Deployment') || isKind(object, 'StatefulSet') || isKind(object, 'DaemonSet');
}

/** Whether this apply gave a workload that was there another template. */
export function isRolledBy(trial: Trial, workload: KubeObject): boolean {
  const { before, after } = trial.outcomeOf(workload) ?? {};
  return isRolling(before) && isRolling(after) && !deepEqual(before.spec.template, after.spec.template);
}

export function rolledIn(trial: Trial): Rolling[] {
  return trial.objects.filter(isRolling).filter((workload) => isRolledBy(trial, workload));
}

export function replicasOf(workload: KubeObject): { readonly ready: number; readonly wanted: number } {
  const numberAt = (...path: string[]): number => Number(valueAt(workload, path) ?? 0);
  return isKind(workload, 'DaemonSet')
    ? { ready: numberAt('status', 'numberReady'), wanted: numberAt('status', 'desiredNumberScheduled') }
    : { ready: numberAt('status', 'readyReplicas'), wanted: numberAt('spec', 'replicas') };
}

export function strategyPathOf(workload: KubeObject): string[] {
  return ['spec', isKind(workload, 'Deployment') ? 'strategy' : 'updateStrategy'];
}

/** Where a workload says how it rolls or, if it leaves that to the default, how many pods it has. */
export function strategyIn(trial: Trial, workload: KubeObject): Place | undefined {
  const path = strategyPathOf(workload);
  return trial.at(workload, ...(trial.written(workload, ...path) === undefined ? ['spec', 'replicas'] : path));
}

/** The extremes of one workload's pods over a run. */
export interface Peaks {
  /** Terminating ones included. */
  mostPods: number;
  mostTerminating: number;
  readyAtStart: number;
  fewestReady: number;
  /** How long it had no ready pod, after having had some. */
  downMs: number;
  created: number;
  /** From the start of the run to the last change to a pod. */
  lengthMs: number;
}

interface Census extends Peaks {
  pods: number;
  terminating: number;
  ready: number;
}

const EMPTY_CENSUS: Census = {
  pods: 0,
  terminating: 0,
  ready: 0,
  created: 0,
  downMs: 0,
  lengthMs: 0,
  mostPods: 0,
  mostTerminating: 0,
  readyAtStart: 0,
  fewestReady: 0,
};

/** By the uid of the object that the user wrote. */
export const peaksOf: (
  run: Omit<Run, 'steps'> & { readonly steps: readonly Journal[] },
) => ReadonlyMap<string, Readonly<Peaks>> = memoize((run) => {
  const censuses = new Map<string, Census>();
  const censusOf = (pod: Pod): Census =>
    ensure(censuses, run.final.state.origins.rootOf(pod.metadata.uid), () => ({ ...EMPTY_CENSUS }));
  for (const object of run.start) if (isKind(object, 'Pod')) tally(censusOf(object), object, 1);
  for (const census of censuses.values())
    Object.assign(census, { readyAtStart: census.ready, fewestReady: census.ready, mostPods: census.pods });

  for (const { type, object, before, atMs } of run.steps.flatMap(({ changes }) => changes)) {
    if (!isKind(object, 'Pod')) continue;
    const census = censusOf(object);
    if (census.ready === 0 && census.readyAtStart > 0) census.downMs += atMs - run.startMs - census.lengthMs;
    if (isKind(before, 'Pod')) tally(census, before, -1);
    if (type !== 'DELETED') tally(census, object, 1);
    if (type === 'ADDED') census.created++;
    census.mostPods = Math.max(census.mostPods, census.pods);
    census.mostTerminating = Math.max(census.mostTerminating, census.terminating);
    census.fewestReady = Math.min(census.fewestReady, census.ready);
    census.lengthMs = atMs - run.startMs;
  }
  return censuses;
});

function tally(census: Census, pod: Pod, sign: 1 | -1): void {
  if (isActive(pod) || isTerminating(pod)) census.pods += sign;
  if (isTerminating(pod)) census.terminating += sign;
  if (isActive(pod) && isReady(pod)) census.ready += sign;
}

const uidsAtStart = memoize(({ start }: Run) => new Set(start.map(({ metadata }) => metadata.uid)));

/** Whether a pod was there before this apply gave its workload another template. */
export function isOutdated(trial: Trial, pod: KubeObject): boolean {
  return isKind(pod, 'Pod') && isRolledBy(trial, trial.rootOf(pod)) && uidsAtStart(trial.run).has(pod.metadata.uid);
}
