import { sum } from '../../base';
import { behaviourOf, type Cluster, DEFAULT_STARTS_MS, DEFAULT_STOPS_MS, selected } from '../../cluster';
import { type KubeObject, podSelectorOf, podShapeOf, type Rolling, rolloutStatusOf } from '../../kube';
import { peaksOf, type Peaks } from '../impact/peaks';
import { templateHolderOf } from '../workloads/lenders';
import { type ForkAction, type Fork, restartOf } from './fork';
import { stallOf, type Stall } from './stalls';

export interface RolloutForecast {
  readonly peaks: Readonly<Peaks>;
  readonly stall: Stall | undefined;
  /** It had to assume a node beyond the steady state. */
  readonly needsNode: boolean;
  /** For an Argo Rollout: its pods as each canary step ends, and what was assumed for the update to go on. */
  readonly steps: readonly { readonly index: number; readonly updated: number; readonly old: number }[];
  readonly assumptions: readonly string[];
}

/** Restarts a workload on a fork, after the actions of `setup`. There is no forecast if that is refused or cut short. */
export function forecastRollout(
  fork: Fork,
  workload: Rolling,
  setup: readonly ForkAction[] = [],
): RolloutForecast | undefined {
  const { cluster } = fork;
  const { origins } = cluster;
  const { uid, namespace } = workload.metadata;
  const isItsOwn = ({ metadata }: KubeObject): boolean => origins.rootOf(metadata.uid) === uid;
  const selector = podSelectorOf(workload) ?? podSelectorOf(templateHolderOf(cluster.store, workload));
  const start = selected(cluster.store, 'Pod', namespace, selector).filter(isItsOwn);
  const step = fork.play([...setup, restartOf(cluster.store, workload)]);
  const { exitCode, ending, startMs, notes } = step;
  if (exitCode !== 0 || ending.type === 'budget' || ending.type === 'horizon') return undefined;
  const peaks = peaksOf({ startMs, start, steps: [step], final: cluster }).get(uid);
  if (!peaks) return undefined;
  const assumed = notes.flatMap((note) =>
    note.type === 'assumes' && note.assumption.reason === 'update-goes-on' ? note.assumption : [],
  );
  return {
    peaks: { ...peaks, lengthMs: peaks.lengthMs + sum(assumed, ({ skippedMs = 0 }) => skippedMs) },
    steps: step.changes.flatMap(({ object, why }) => {
      if (why.reason !== 'step' || object.metadata.uid !== uid) return [];
      const { currentStepIndex = 0, replicas = 0, updatedReplicas: updated = 0 } = rolloutStatusOf(object);
      return { index: currentStepIndex - 1, updated, old: replicas - updated };
    }),
    assumptions: assumed.filter(({ skippedMs }) => skippedMs === undefined).map(({ text }) => text),
    stall: stallOf(cluster.waiting().filter(({ subject }) => isItsOwn(subject))),
    needsNode: notes.some(
      (note) =>
        note.type === 'assumes' &&
        note.assumption.reason === 'node' &&
        note.assumption.failedFilters.some((lack) => lack === 'pod-anti-affinity' || lack === 'host-port'),
    ),
  };
}

export interface ContainerTimes {
  readonly startsMs: number;
  readonly stopsMs: number;
  /** Whether `assume` lines gave these, or they are the defaults. */
  readonly isAssumed: boolean;
}

/** How long the slowest container of a workload's pod takes to start and to stop. */
export function containerTimesOf({ imageRules, store }: Cluster, workload: Rolling): ContainerTimes {
  const containers = podShapeOf(templateHolderOf(store, workload))?.spec.containers ?? [];
  const behaviours = containers.map(({ image = '' }) => behaviourOf(imageRules, image));
  return {
    startsMs: Math.max(0, ...behaviours.map(({ startsMs = DEFAULT_STARTS_MS }) => startsMs)),
    stopsMs: Math.max(0, ...behaviours.map(({ stopsMs = DEFAULT_STOPS_MS }) => stopsMs)),
    isAssumed: behaviours.some(({ startsMs, stopsMs }) => (startsMs ?? stopsMs) !== undefined),
  };
}
