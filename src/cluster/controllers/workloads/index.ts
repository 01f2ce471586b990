import type { Controller } from '../../controller';
import { autoscalers } from './autoscaler';
import { cronJobs } from './cron-job';
import { daemonSets } from './daemon-set';
import { deployments } from './deployment';
import { jobs } from './job';
import { orphanedJobPods } from './job/tracking';
import { ttlAfterFinished } from './job/ttl';
import { replicaSets, replicationControllers } from './replica-set';
import { statefulSets } from './stateful-set';

export const WORKLOAD_CONTROLLERS: readonly Controller[] = [
  ...[replicaSets, replicationControllers, deployments, statefulSets, daemonSets],
  ...[jobs, orphanedJobPods, ttlAfterFinished, cronJobs, autoscalers],
];
