import { code, count, duration, type Json, leavesOf } from '../../base';
import {
  type ArgoRollout,
  type Deployment,
  isKind,
  type KubeObject,
  type ManifestEdit,
  type Origin,
  podShapeOf,
  within,
} from '../../kube';
import { explainedTrialOf, objectsIn } from '../explain/explained';
import type { Fix, Place } from '../finding';
import { type ForkAction, Fork } from '../forecast/fork';
import { containerTimesOf, forecastRollout, type RolloutForecast } from '../forecast/rollout';
import type { SimulateOptions, Simulation } from '../simulate';
import type { Trial } from '../trial';
import { templateHolderOf } from '../workloads/lenders';
import { isPaced, strategyIn } from '../workloads/rollouts';
import { findingsWith } from './prove';

/** Where "Keep terminating pods to at most N" is offered, and the times to suggest. */
export interface TerminationOffer {
  /** The Deployment's `strategy`, or `replicas` if it has none. */
  readonly at: Place;
  readonly startsMs: number;
  readonly stopsMs: number;
  /** Where the times come from, as a phrase. */
  readonly basis: string;
}

export interface TerminationGoal {
  readonly max: number;
  readonly startsMs: number;
  readonly stopsMs: number;
}

/** A proved fix with a sentence on what it costs, or a sentence on why there is none. */
export type TerminationAnswer =
  { readonly fix: Fix; readonly cost: string } | { readonly fix?: undefined; readonly reason: string };

/** Real pods do not keep time exactly, so a setting must also hold if they stop this much later. */
const MARGIN_MS = 1000;

type Paceable = Deployment | ArgoRollout;

/** A Deployment that recreates its pods can be made to roll them. A Rollout keeps its kind of strategy. */
const isPaceable = (object: KubeObject): object is Paceable => isKind(object, 'Deployment') || isPaced(object);

export function terminationOffersOf(simulation: Simulation, source: string): TerminationOffer[] {
  const trial = explainedTrialOf(simulation);
  return objectsIn(trial, source).flatMap((object) => {
    if (!isPaceable(object) || (object.spec.replicas ?? 1) < 2) return [];
    const at = strategyIn(trial, object);
    return at ? [{ at, ...suggestedTimes(trial, object) }] : [];
  });
}

function suggestedTimes({ cluster }: Trial, deployment: Paceable): Omit<TerminationOffer, 'at'> {
  const { startsMs, stopsMs, isAssumed } = containerTimesOf(cluster, deployment);
  if (isAssumed) return { startsMs, stopsMs, basis: 'the assume lines' };
  const { containers = [], terminationGracePeriodSeconds = 30 } =
    podShapeOf(templateHolderOf(cluster.store, deployment))?.spec ?? {};
  const delays = containers.flatMap(({ startupProbe, readinessProbe }) =>
    [startupProbe, readinessProbe].map((probe) => probe?.initialDelaySeconds ?? 0),
  );
  return {
    startsMs: Math.max(startsMs, 1000 * Math.max(0, ...delays)),
    stopsMs: 1000 * terminationGracePeriodSeconds,
    basis: 'the probes and the grace period',
  };
}

/** Searches for the surge and `minReadySeconds` that keep to the goal in the shortest time. */
export function limitTerminating(
  simulation: Simulation,
  at: Origin,
  goal: TerminationGoal,
  options: SimulateOptions = {},
): TerminationAnswer {
  const trial = explainedTrialOf(simulation);
  const deployment = objectsIn(trial, at.source)
    .filter(isPaceable)
    .find((object) => trial.at(object)?.document === at.document);
  const origin = deployment && trial.at(deployment);
  if (!deployment || !origin)
    return { reason: 'The Deployment is not part of the last run. Save the file and try again.' };

  const play = (spec?: Record<string, Json>, lateMs = 0): RolloutForecast | undefined => {
    const behaviour = { startsMs: goal.startsMs, stopsMs: goal.stopsMs + lateMs };
    const { containers = [] } = podShapeOf(templateHolderOf(trial.store, deployment))?.spec ?? {};
    const setup = containers.map(({ image = '' }): ForkAction => ({
      type: 'assume',
      rule: { glob: image, behaviour },
    }));
    if (spec) setup.push({ type: 'patch', object: deployment, spec });
    const forecast = forecastRollout(new Fork(trial.cluster, options), deployment, setup);
    return forecast?.stall || !forecast?.peaks.created ? undefined : forecast;
  };
  const today = play();
  if (!today) return { reason: `A rollout of this ${deployment.kind} does not finish, so there is nothing to pace.` };
  if (mostTerminatingIn(today) <= goal.max)
    return { reason: `With these times, no more than ${mostTerminatingIn(today)} terminate at once already.` };

  const [best] = [...new Set([goal.max, Math.ceil(goal.max / 2), 1])]
    .flatMap((surge) => {
      const keepsTo = (seconds: number): boolean =>
        mostTerminatingIn(play(specFor(deployment, surge, seconds), MARGIN_MS)) <= goal.max;
      // Waiting longer than a pod takes to stop always meets the goal. The extra seconds cover rounded timestamps.
      const seconds = leastThat(keepsTo, Math.ceil((goal.stopsMs + MARGIN_MS) / 1000) + 2);
      if (seconds === undefined) return [];
      const spec = specFor(deployment, surge, seconds);
      const forecast = play(spec);
      return forecast ? [{ ...forecast, surge, seconds, spec }] : [];
    })
    .sort((a, b) => a.peaks.lengthMs - b.peaks.lengthMs);
  if (!best) return { reason: 'No setting of `maxSurge` and `minReadySeconds` that was tried keeps to that.' };

  const edits = leavesOf(best.spec, ['spec'])
    .filter(([path, value]) => value !== (trial.written(deployment, ...path) ?? 'RollingUpdate'))
    .map(([path, value = null]): ManifestEdit => ({ action: 'set', at: within(origin, ...path), value }));
  const fix = { title: `Keep terminating pods to at most ${goal.max}`, edits };
  if (!findingsWith(simulation, fix, options))
    return { reason: 'The setting that would do it causes another finding.' };
  const settings = `${code(`maxSurge: ${best.surge}`)} and ${code(`minReadySeconds: ${best.seconds}`)}`;
  const peak = `${count(mostTerminatingIn(best), 'pod')} terminating at once instead of ${mostTerminatingIn(today)}`;
  return {
    fix,
    cost: `With ${settings}, a rollout has ${peak}, and takes ${duration(best.peaks.lengthMs)} instead of ${duration(today.peaks.lengthMs)}.`,
  };
}

/** A rollout that does not finish counts as unbounded, so that it meets no goal. */
function mostTerminatingIn(forecast: RolloutForecast | undefined): number {
  return forecast?.peaks.counts.terminating.most.value ?? Infinity;
}

/** Finds by bisection the least whole number up to `most` that passes. */
function leastThat(passes: (n: number) => boolean, most: number): number | undefined {
  if (!passes(most)) return undefined;
  let [failing, passing] = [-1, most];
  while (passing - failing > 1) {
    const middle = Math.floor((failing + passing) / 2);
    if (passes(middle)) passing = middle;
    else failing = middle;
  }
  return passing;
}

function specFor(
  { kind, spec: { progressDeadlineSeconds = 600 } }: Paceable,
  maxSurge: number,
  minReadySeconds: number,
): Record<string, Json> {
  const bounds = { maxSurge, maxUnavailable: 0 };
  return {
    minReadySeconds,
    strategy: kind === 'Rollout' ? { canary: bounds } : { type: 'RollingUpdate', rollingUpdate: bounds },
    // The progress deadline must outlast the wait for one batch of pods.
    ...(progressDeadlineSeconds < 2 * minReadySeconds && { progressDeadlineSeconds: 2 * minReadySeconds }),
  };
}
