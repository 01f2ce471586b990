import { count, groupBy, memoize } from '../../base';
import { readyEndpointsOf } from '../../cluster';
import {
  ARGO_ROLLOUT,
  isDeleting,
  isKind,
  isWorkload,
  type KubeObject,
  objectKey,
  type ObjectRef,
  refOf,
  replicasOf,
  rolloutStatusOf,
} from '../../kube';
import type { Place } from '../finding';
import { impactOf } from '../impact/impact';
import { referencesIn } from '../relations/references';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { isRolledBy } from '../workloads/rollouts';
import { accountSummaryOf } from './access';
import { callSummaryOf } from './calls';
import { policySummaryOf } from './network-policies';
import { stateOf } from './text';
import { waySummaryOf } from './ways';

export interface Lens {
  /** The object's root. */
  readonly at: Place;
  /** One short line of plain text. */
  readonly text: string;
  readonly ref: ObjectRef;
}

export function lensesOf({ current: trial }: Simulation, source: string): Lens[] {
  return trial.step.outcomes.flatMap(({ origin, ref, after, refusal, written }) => {
    if (origin?.source !== source || !written) return [];
    if (!after || refusal) return [{ at: origin, ref, text: 'refused' }];
    if (trial.neverApplied.has(origin)) return [{ at: origin, ref, text: 'never applied' }];
    const object = trial.store.byUid(after.metadata.uid);
    const text =
      object && !isDeleting(object)
        ? (summaryOf(trial, object) ?? trial.outcomeOf(object)?.result ?? '')
        : 'created, then deleted';
    return [{ at: origin, ref: { ...ref, uid: after.metadata.uid }, text }];
  });
}

const mentionsByTarget = memoize((trial: Trial) =>
  groupBy(referencesIn(trial), ({ reference }) => trial.store.find(reference.ref)),
);

function summaryOf(trial: Trial, object: KubeObject): string | undefined {
  if (isKind(object, 'Service')) {
    return object.spec.type === 'ExternalName'
      ? undefined
      : `→ ${count(readyEndpointsOf(trial.store, object).length, 'endpoint')}`;
  }
  if (isKind(object, 'ServiceAccount')) return accountSummaryOf(trial, object);
  if (isKind(object, 'Pod')) return stateOf(object);
  if (isKind(object, 'PersistentVolumeClaim')) return object.status?.phase;
  if (isKind(object, 'PodDisruptionBudget'))
    return `allows ${count(object.status?.disruptionsAllowed ?? 0, 'disruption')}`;
  if (isKind(object, 'Job')) {
    const { succeeded = 0, failed = 0, active = 0 } = object.status ?? {};
    return [`${count(succeeded, 'pod')} succeeded`, failed > 0 && `${failed} failed`, active > 0 && `${active} active`]
      .filter(Boolean)
      .join(', ');
  }
  if (isKind(object, ARGO_ROLLOUT)) {
    if (trial.blockedIn(object).some(({ wait }) => ['invalid-spec', 'missing-part'].includes(wait.reason)))
      return 'rejected by Argo Rollouts';
    if (!rolloutStatusOf(object).phase) return 'not played';
  }
  if (isKind(object, 'NetworkPolicy')) return policySummaryOf(trial, object);
  if (isWorkload(object)) return [readinessOf(trial, object), ...callSummaryOf(trial, object)].join(' · ');
  const way = waySummaryOf(trial, object);
  if (way !== undefined) return way;
  const mentions = mentionsByTarget(trial).get(object) ?? [];
  const users = new Set(mentions.map(({ holder }) => holder)).size;
  return users > 0 ? `${trial.outcomeOf(object)?.result ?? ''}, used by ${count(users, 'object')}` : undefined;
}

function readinessOf(trial: Trial, workload: KubeObject): string {
  const { ready, wanted } = replicasOf(workload);
  const readiness = ready === wanted ? `${count(ready, 'pod')} ready` : `${ready} of ${count(wanted, 'pod')} ready`;
  if (!isRolledBy(trial, workload)) return readiness;
  if (trial.blockedIn(workload).length > 0) return `rollout held up, ${readiness}`;
  const peaks = impactOf(trial.run).workloads[objectKey(refOf(workload))];
  return peaks?.created
    ? `rolls ${count(peaks.created, 'pod')}, up to ${peaks.counts.terminating.most.value} terminating`
    : readiness;
}
