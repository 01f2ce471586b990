import { count, named } from '../../../../base';
import { type batch, isActive, isDeleting, isReady, isTerminating, type Job, type Pod } from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { earliest, expiresAt, type Wake } from '../../../clock/wake';
import { conditionOf, unlessZero, withCondition } from '../conditions';
import { Creation } from '../creation';
import { PODS } from '../ownership';
import { deletePod } from '../pods';
import { updateBackoffRecords } from './backoff';
import { countsOf, failureOf, type JobCounts } from './counts';
import { completion, deadlineMs, earlyInterimCondition, type InterimCondition } from './interim-condition';
import { manageJob } from './manage';
import { isIndexed, isTracked, outstandingPodsOf, track, untrack } from './tracking';

type Status = batch.IJobStatus;

/** Retries beyond this many are not simulated: the Job counts as being in a hot loop. */
const RETRIES_PLAYED_MAX = 20;

/**
 * Counts the pods that finished, and then either ends the Job or creates and deletes pods to meet its spec.
 * Models syncJob() in pkg/controller/job/job_controller.go.
 */
export function sync(api: Api, stored: Job): Wake | undefined {
  for (const pod of PODS.claim(api, stored)) track(api, pod, `${named(stored)} counts the pods that it adopts.`);
  const job = { ...stored, status: withSuspension(api, stored) };
  const pods = outstandingPodsOf(api.store, job);
  let counts = countsOf(job, pods);
  updateBackoffRecords(api, job, counts);
  for (const pod of [...counts.successes, ...counts.failures.map((failure) => failure.pod)])
    untrack(api, pod, `${named(job)} has counted this pod.`);

  const creation = creationFor(api, job);
  let interim = earlyInterimCondition(job, counts, pods, api.nowMs);
  let backoffEnd: Wake | undefined;
  if (interim) counts = deleteActivePods(api, job, counts, interim);
  else if (!isDeleting(job)) backoffEnd = manageJob(api, job, pods, counts, creation);
  const left = outstandingPodsOf(api.store, job);
  if (!left.some(isActive)) interim ??= completion(job, counts);

  const status = withCounts(job, counts, left);
  const text = `It has ${count(status.active ?? 0, 'active pod')}: ${counts.succeeded} succeeded and ${counts.failed} failed.`;
  const why = { reason: 'status', text: interim?.message ?? text, field: interim?.field };
  api.writeStatus(job, interim ? withInterimCondition(api, job, status, interim) : status, why);

  const isSuspended = job.spec.suspend === true && !interim;
  const retry = creation.finish(
    isSuspended ? { reason: 'suspended', text: `${named(job)} is suspended.`, path: ['spec', 'suspend'] } : undefined,
  );
  const dueMs = interim ? NaN : deadlineMs(job);
  return earliest(retry, backoffEnd, dueMs ? expiresAt(dueMs, job.spec.activeDeadlineSeconds ?? 0) : undefined);
}

function creationFor(api: Api, job: Job): Creation {
  const { completions, parallelism = 1, backoffLimit = 0, backoffLimitPerIndex } = job.spec;
  const retries = Math.min(backoffLimitPerIndex ?? backoffLimit, RETRIES_PLAYED_MAX);
  const pods = completions ?? parallelism;
  return new Creation(api, job, pods, retries * (backoffLimitPerIndex === undefined ? 1 : pods));
}

/**
 * Stops what still runs. Those pods count as failed unless the Job has succeeded.
 * Models deleteActivePods() in pkg/controller/job/job_controller.go.
 */
function deleteActivePods(
  api: Api,
  job: Job,
  counts: JobCounts,
  { type, message, field }: InterimCondition,
): JobCounts {
  const outcome = `${named(job)} has ${type === 'FailureTarget' ? 'failed' : 'succeeded'}`;
  let { failed } = counts;
  for (const pod of outstandingPodsOf(api.store, job)) {
    if (type === 'FailureTarget' && isTracked(pod) && failureOf(job, pod).action !== 'Ignore') failed++;
    untrack(api, pod, `${outcome}, and counts no more pods.`);
    if (isActive(pod)) deletePod(api, pod, { reason: 'job-ended', text: `${outcome}. ${message}`, field });
  }
  return { ...counts, failed };
}

function condition(
  api: Api,
  type: string,
  status: string,
  { reason, message }: { reason?: string; message?: string },
): batch.IJobCondition {
  return { type, status, lastProbeTime: api.now, lastTransitionTime: api.now, reason, message };
}

/** The clock of `activeDeadlineSeconds` starts again on each resumption. */
function withSuspension(api: Api, { spec, status = {} }: Job): Status {
  const { suspend = false, completions } = spec;
  // A Job with nothing to do is complete before it can be suspended.
  if (suspend && completions === 0) return status;
  if (suspend === (conditionOf(status.conditions, 'Suspended')?.status === 'True'))
    return suspend || status.startTime ? status : { ...status, startTime: api.now };
  const [reason, value] = suspend ? ['Suspended', 'True'] : ['Resumed', 'False'];
  const message = `The Job was ${reason.toLowerCase()}.`;
  api.event('Normal', reason, message);
  const conditions = withCondition(
    status.conditions,
    condition(api, 'Suspended', value, { reason: `Job${reason}`, message }),
  );
  return { ...status, conditions, startTime: suspend ? status.startTime : api.now };
}

function withCounts(job: Job, counts: JobCounts, pods: readonly Pod[]): Status {
  const active = pods.filter(isActive);
  return {
    ...job.status,
    active: unlessZero(active.length),
    succeeded: unlessZero(counts.succeeded),
    failed: unlessZero(counts.failed),
    terminating: pods.filter(isTerminating).length,
    completedIndexes: (isIndexed(job) && counts.completedIndexes.toString()) || undefined,
    failedIndexes: job.spec.backoffLimitPerIndex === undefined ? undefined : counts.failedIndexes.toString(),
    uncountedTerminatedPods: {},
    ready: active.filter(isReady).length,
  };
}

/**
 * Adds the interim condition at once, and Complete or Failed when no pod is terminating any longer. 1.30 ends a Job at
 * once, and has an interim condition only for a failure policy.
 * Models enactJobFinished() in pkg/controller/job/job_controller.go.
 */
function withInterimCondition(api: Api, job: Job, status: Status, interim: InterimCondition): Status {
  const { type, reason, message, field } = interim;
  const waitsForPods = api.release.atLeast(31);
  const announced = withCondition(status.conditions, condition(api, type, 'True', interim));
  const conditions = waitsForPods || reason === 'PodFailurePolicy' ? announced : status.conditions;
  const hasFailed = type === 'FailureTarget';
  if (hasFailed && announced !== status.conditions)
    api.report({ reason: 'job-failed', cause: reason, text: `${named(job)} fails. ${message}`, path: field });
  if (status.terminating && waitsForPods) return { ...status, conditions };
  // In 1.30, Complete has no reason.
  const final = waitsForPods || hasFailed ? interim : {};
  api.event(hasFailed ? 'Warning' : 'Normal', hasFailed ? reason : 'Completed', message);
  return {
    ...status,
    conditions: withCondition(conditions, condition(api, hasFailed ? 'Failed' : 'Complete', 'True', final)),
    completionTime: hasFailed ? undefined : api.now,
  };
}
