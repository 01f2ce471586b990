import { code, count, duration, list } from '../../base';
import {
  CANARY_PATH,
  describeStep,
  isRolling,
  type KubeObject,
  objectAt,
  replicasOf,
  type Rolling,
  rolloutBoundsOf,
} from '../../kube';
import { type Draining, drainingOf } from '../forecast/draining';
import { Fork } from '../forecast/fork';
import { containerTimesOf, forecastRollout, type RolloutForecast } from '../forecast/rollout';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { freesNodeFirst, isPaced, strategyPathOf } from '../workloads/rollouts';
import { bullets, paragraphs, type FieldHover } from './text';

/** Forecasts are made on each save for the files that are open, so the work for one file is bounded. */
const FORECASTS_MAX = 100;
const FORECAST_PODS_MAX = 1000;

/** Forecasts the rollouts of some objects, one after the other on a single fork. */
export function forecastsOf(trial: Trial, objects: readonly KubeObject[]): Map<KubeObject, RolloutForecast> {
  const forecasts = new Map<KubeObject, RolloutForecast>();
  let fork: Fork | undefined;
  let room = FORECAST_PODS_MAX;
  for (const workload of objects.filter(isRolling).slice(0, FORECASTS_MAX)) {
    const pods = replicasOf(workload).ready;
    if (pods === 0 || pods > room) continue;
    room -= pods;
    const forecast = forecastRollout((fork ??= new Fork(trial.cluster)), workload);
    if (forecast?.peaks.created || forecast?.stall) forecasts.set(workload, forecast);
    // A stalled rollout holds on to quota and nodes that the next one may need.
    if (!forecast || forecast.stall) fork = undefined;
  }
  return forecasts;
}

export function* rolloutHovers(trial: Trial, workload: Rolling, forecast: RolloutForecast): Iterable<FieldHover> {
  const markdown = describe(trial, workload, forecast);
  const strategy = strategyPathOf(workload);
  const fields = [
    [],
    ['type'],
    ['rollingUpdate'],
    ['blueGreen'],
    ['canary'],
    ...['steps', 'maxSurge', 'maxUnavailable'].map((field) => ['canary', field]),
    ...['maxSurge', 'maxUnavailable', 'partition'].map((field) => ['rollingUpdate', field]),
  ];
  for (const path of [...fields.map((field) => [...strategy, ...field]), ['spec', 'minReadySeconds']])
    yield { path, markdown };
  if (trial.written(workload, ...strategy) === undefined) yield { path: ['spec', 'replicas'], markdown };
  for (const { index, updated, old } of forecast.steps) {
    const path = [...CANARY_PATH, 'steps', index];
    const pods = `**In step ${index + 1} it runs ${updated} new and ${count(old, 'old pod')}**`;
    for (const key of Object.keys(objectAt(workload, ...path))) yield { path: [...path, key], markdown: pods };
  }
}

function describe(trial: Trial, workload: Rolling, forecast: RolloutForecast): string {
  const { peaks, stall, needsNode } = forecast;
  const { startsMs, stopsMs, isAssumed } = containerTimesOf(trial.cluster, workload);
  const bounds = isPaced(workload) ? rolloutBoundsOf(workload) : undefined;
  const { pods, terminating, ready } = peaks.counts;
  const facts = [
    `at most ${count(pods.most.value, 'pod')} at once`,
    `at most ${terminating.most.value} terminating`,
    peaks.downMs > 0 ? `none ready for ${duration(peaks.downMs)}` : `at least ${ready.least.value} ready`,
  ];
  return paragraphs(
    stall
      ? `**A rollout stalls:** ${stall.text}`
      : `**A rollout of ${count(peaks.created, 'pod')} takes ${duration(peaks.lengthMs)}**`,
    bullets(facts, String),
    describeSteps(workload, forecast),
    bounds &&
      terminating.most.value > Math.max(1, bounds.surge + bounds.unavailable) &&
      'Terminating pods count towards neither `maxSurge` nor `maxUnavailable`, so they pile up when pods stop more slowly than they start. `minReadySeconds` spaces the rounds out.',
    peaks.downMs === 0 && describeDraining(drainingOf(trial, workload)),
    needsNode && !freesNodeFirst(workload) && 'It needs one node more than the steady state.',
    `Assumes that a container starts in ${duration(startsMs)} and stops in ${duration(stopsMs)}${isAssumed ? ', as the `assume` lines say' : '. An `assume` line sets other times'}.`,
    forecast.assumptions.length > 0 && `Also assumed: ${[...new Set(forecast.assumptions)].join(' ')}`,
  );
}

/** Load balancers take about this long to drop a pod. */
const DRAIN_MS = 5000;

function describeDraining(draining: Draining | undefined): string | undefined {
  if (!draining) return undefined;
  const { abrupt, balancers, sleepMs, graceSeconds } = draining;
  const behind = `the load balancer of ${names(balancers)}`;
  if (abrupt.length > 0)
    return `**Requests may fail while it rolls.** An old pod gets SIGTERM before ${behind} has taken it out. Unless ${list(abrupt.map(({ container }) => code(container.name)))} goes on serving for some seconds after that, it needs a \`preStop\` sleep.`;
  if (sleepMs === 0)
    return `Its \`preStop\` hook must last until ${behind} has taken the pod out, which takes some seconds.`;
  if (sleepMs >= 1000 * graceSeconds)
    return `**Its \`preStop\` sleep of ${duration(sleepMs)} uses up the grace period of ${graceSeconds}s**, so the program is killed with next to no time to finish its requests.`;
  return `Its \`preStop\` sleep gives ${behind} ${duration(sleepMs)} to take an old pod out${sleepMs < DRAIN_MS ? ', which is often too short' : ''}.`;
}

function describeSteps(workload: Rolling, { steps }: RolloutForecast): string {
  const written = workload.kind === 'Rollout' ? workload.spec.strategy?.canary?.steps : undefined;
  return steps
    .map(
      ({ index, updated, old }) => `${index + 1}. ${describeStep(written?.[index] ?? {})}: ${updated} new, ${old} old`,
    )
    .join('\n');
}
