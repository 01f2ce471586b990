import { code } from '../../base';
import { type HorizontalPodAutoscaler, isKind, missedApiVersionOf, SCALE_TARGET_PATH, scaleTargetOf } from '../../kube';
import { changeTo } from '../fixes/proposals';
import { danglingIn, reportDangling } from '../near-miss/dangling';
import type { Trial } from '../trial';
import { rule, type Report } from './rule';

export const autoscalerTargetMissing = rule('autoscaler-target-missing', 'install', function* (trial) {
  for (const autoscaler of trial.all('HorizontalPodAutoscaler')) yield* unscalableTargets(trial, autoscaler);
  for (const dangling of danglingIn(trial, ({ use }) => use === 'scale-target')) {
    if (isKind(dangling.holder, 'HorizontalPodAutoscaler') && missedApiVersionOf(dangling.holder)) continue;
    yield* reportDangling(trial, dangling, 'Scales nothing');
  }
});

/** Targets that no cluster could scale. */
function* unscalableTargets(trial: Trial, autoscaler: HorizontalPodAutoscaler): Iterable<Report> {
  const { kind } = scaleTargetOf(autoscaler);
  if (kind === 'DaemonSet') {
    const message = 'Scales nothing: a DaemonSet has one pod for each node, and no number of replicas.';
    yield { at: trial.at(autoscaler, ...SCALE_TARGET_PATH, 'kind'), effect: 'fails', message };
  }
  const apiVersion = missedApiVersionOf(autoscaler);
  if (apiVersion) {
    const at = trial.at(autoscaler, ...SCALE_TARGET_PATH, 'apiVersion');
    const message = `Scales nothing: a ${kind} is found only through ${code(apiVersion)}.`;
    yield { at, effect: 'fails', message, proposals: changeTo(apiVersion, at) };
  }
}
