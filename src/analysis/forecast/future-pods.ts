import { memoize } from '../../base';
import { controllerOf, type Pod } from '../../kube';
import type { Step } from '../../kubectl';
import { Trial } from '../trial';
import { type ForkAction, Fork } from './fork';

const LIMITING_KINDS = ['ResourceQuota', 'LimitRange'];

/**
 * The same apply with the pods that come only later: each CronJob has made a Job, and the pods that were admitted before
 * their ResourceQuota or LimitRange existed have been replaced. It is undefined if there are no such pods.
 */
export const withFuturePods = (trial: Trial): Trial | undefined => futureOf(trial)?.trial;

/** That trial, and the step in which those pods were made. */
export const futureOf: (trial: Trial) => { trial: Trial; step: Step } | undefined = memoize((trial) => {
  const isLimited = (namespace?: string): boolean =>
    trial.cluster.hasPolicies || LIMITING_KINDS.some((kind) => trial.store.count(kind, namespace) > 0);
  const cronJobs = trial
    .all('CronJob')
    .filter(({ metadata, spec }) => !spec.suspend && (trial.knowsAll('Node') || isLimited(metadata.namespace)));
  const pods = podsAheadOfLimits(trial);
  if (cronJobs.length + pods.length === 0 || trial.step.ending.type === 'budget') return undefined;
  const fork = new Fork(trial.cluster);
  const step = fork.play([
    ...pods.map((object): ForkAction => ({ type: 'delete', object })),
    ...cronJobs.map((cronJob): ForkAction => ({ type: 'trigger', cronJob })),
  ]);
  if (step.ending.type === 'budget') return undefined;
  return { trial: new Trial(trial.input, { ...trial.run, final: fork.cluster }), step };
});

function podsAheadOfLimits(trial: Trial): Pod[] {
  const limits = LIMITING_KINDS.flatMap((kind) => trial.all(kind));
  if (limits.length === 0) return [];
  const { changes } = trial.firstAttempt;
  const createdIn = new Map(
    changes.filter(({ type }) => type === 'ADDED').map((each) => [each.object.metadata.uid, each.revision]),
  );
  const limitedFrom = new Map<string | undefined, number>();
  for (const {
    metadata: { namespace, uid },
  } of limits)
    limitedFrom.set(namespace, Math.max(createdIn.get(uid) ?? -1, limitedFrom.get(namespace) ?? -1));
  return trial.store.list('Pod').filter((pod) => {
    const { uid, namespace } = pod.metadata;
    return controllerOf(pod) && (createdIn.get(uid) ?? 0) < (limitedFrom.get(namespace) ?? -1);
  });
}
