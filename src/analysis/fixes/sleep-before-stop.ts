import { valueAt } from '../../base';
import { isRolling, listAt, type ManifestEdit, type Release, type Rolling, within } from '../../kube';
import { explainedTrialOf, objectsIn } from '../explain/explained';
import type { Fix, Place } from '../finding';
import { drainingOf } from '../forecast/draining';
import { containerTimesOf } from '../forecast/rollout';
import type { SimulateOptions, Simulation } from '../simulate';
import type { Trial } from '../trial';
import { strategyIn } from '../workloads/rollouts';
import { findingsWith } from './prove';

/** Enough for kube-proxy and the common ingress controllers. A cloud's load balancer may need more. */
const SLEEP_SECONDS = 10;

/** A change that mends no finding. It is offered on a field, and proved only on request. */
export interface Rewrite {
  readonly at: Place;
  readonly fix: Fix;
}

export function sleepOffersOf(simulation: Simulation, source: string): Rewrite[] {
  const trial = explainedTrialOf(simulation);
  return objectsIn(trial, source)
    .filter(isRolling)
    .flatMap((workload) => {
      const edits = editsFor(trial, workload);
      const at = edits.length > 0 && strategyIn(trial, workload);
      return at
        ? { at, fix: { title: `Sleep ${SLEEP_SECONDS}s before stopping, to drain the load balancer`, edits } }
        : [];
    });
}

export function causesNoFinding(simulation: Simulation, { fix }: Rewrite, options?: SimulateOptions): boolean {
  return findingsWith(simulation, fix, options) !== undefined;
}

/** The `sleep` action is on by default since 1.30, which also stands in for any older version that is named. */
const hasSleepAction = (release: Release): boolean => release.atLeast(31) || !release.isAssumed;

/** Every container sleeps, since the one that takes the requests may pass them on to another. */
function editsFor(trial: Trial, workload: Rolling): ManifestEdit[] {
  const draining = drainingOf(trial, workload);
  if (!draining || draining.abrupt.length === 0) return [];
  const { pods, graceSeconds } = draining;
  const path = [...pods.path, 'spec'];
  const at = trial.outcomeOf(pods.object) && trial.at(pods.object, ...path);
  if (!at) return [];
  const value = hasSleepAction(trial.input.release)
    ? { sleep: { seconds: SLEEP_SECONDS } }
    : { exec: { command: ['sleep', String(SLEEP_SECONDS)] } };
  // The stored list may be in another order than the written one.
  const written = listAt(trial.written(pods.object, ...path, 'containers'));
  const edits = written.flatMap((container, i): ManifestEdit[] =>
    valueAt(container, ['lifecycle', 'preStop'])
      ? []
      : [{ action: 'set', at: within(at, 'containers', i, 'lifecycle', 'preStop'), value }],
  );
  // The sleep counts towards the grace period, and must not take what the program was given or needs.
  const grace = 'terminationGracePeriodSeconds';
  const isTight = containerTimesOf(trial.cluster, workload).stopsMs > 1000 * (graceSeconds - SLEEP_SECONDS);
  if (isTight || trial.written(pods.object, ...path, grace) !== undefined)
    edits.push({ action: 'set', at: within(at, grace), value: graceSeconds + SLEEP_SECONDS });
  return edits;
}
