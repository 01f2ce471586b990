// A tool stops at a stage that fails. What it then never sends is told in the finding that says why the stage fails.

import { holds, type Origin } from '../kube';
import type { Finding } from './finding';
import { consequenceOf, stageNeverHealthy } from './rules/stage-never-healthy';
import type { Trial } from './trial';

/** The rules that say why an object is refused, or why it never becomes healthy. */
const CAUSES = new Set([
  ...['created-too-late', 'immutable-field', 'invalid-field', 'merge-refused', 'object-refused', 'removed-api'],
  ...['too-large-for-client-side', 'unknown-field', 'unknown-kind', 'wrong-type', 'claim-never-binds'],
  ...['deployment-paused', 'missing-key', 'missing-object', 'peers-hidden', 'pod-never-ready', 'pod-unschedulable'],
  ...['pods-refused', 'probe-kills-slow-start', 'probe-port-missing', 'rollout-stalls', stageNeverHealthy.name],
  ...['crds-not-upgraded', 'not-owned-by-release', 'rollout-invalid'],
]);

/** One root cause gives one finding: where another rule has told why a stage fails, its finding says what follows. */
export function withStopsTold(findings: readonly Finding[], trials: readonly Trial[]): Finding[] {
  const consequences = new Map<Finding, string>();
  for (const trial of trials) {
    const [failure] = trial.firstAttempt.failures ?? [];
    if (!failure || failure.unsent.length === 0) continue;
    const culprits = [
      ...failure.refused.map(({ origin }) => origin),
      ...failure.unhealthy.map(({ object }) => trial.at(object)),
    ];
    const causes = causesAmong(findings, culprits);
    const [cause] = causes;
    if (cause && !consequences.has(cause) && !causes.some(({ rule }) => rule === stageNeverHealthy.name))
      consequences.set(cause, consequenceOf(failure));
  }
  return findings.map((finding) => {
    const consequence = consequences.get(finding);
    return consequence ? { ...finding, message: `${finding.message} ${consequence}` } : finding;
  });
}

/** The findings that say why one of these objects is refused or never healthy. */
export function causesAmong(findings: readonly Finding[], culprits: readonly (Origin | undefined)[]): Finding[] {
  return findings.filter(({ rule, at }) => CAUSES.has(rule) && culprits.some((each) => each && holds(each, at)));
}
