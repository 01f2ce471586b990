import { type FieldPath, own } from '../../base';
import { ARGO_ROLLOUT, type ArgoRollout } from '../add-ons/argo-rollouts/types';
import type { ObjectOf, StatefulSet } from '../types';
import { EACH } from '../written';
import { referencesAt } from './reference-fields';
import type { Traits } from './traits';

/** From a workload to the template of its pods. */
export const TEMPLATE_PATH: FieldPath = ['spec', 'template'];

/** From a CronJob to the template of its Jobs. */
export const JOB_TEMPLATE_PATH: FieldPath = ['spec', 'jobTemplate'];

/** From a CronJob to the template of its Jobs' pods. */
export const CRON_TEMPLATE_PATH: FieldPath = [...JOB_TEMPLATE_PATH, ...TEMPLATE_PATH];

const OWNS_PODS = { podTemplate: TEMPLATE_PATH, selector: { role: 'controller' } } as const;

export const REPLICATED = {
  ...OWNS_PODS,
  scale: { apiVersion: 'apps/v1' },
  health: { ready: ['status', 'readyReplicas'], wanted: ['spec', 'replicas'] },
};

/** The built-in kinds whose controller keeps the pods that their selector matches. */
export const WORKLOADS = {
  Deployment: { ...REPLICATED, rolloutStrategy: ['spec', 'strategy'] },
  StatefulSet: {
    ...REPLICATED,
    rolloutStrategy: ['spec', 'updateStrategy'],
    references: (set: StatefulSet) => [
      ...referencesAt(set, 'Service', 'governing-service', ['spec', 'serviceName']),
      ...referencesAt(set, 'StorageClass', 'storage-class', [
        'spec',
        'volumeClaimTemplates',
        EACH,
        'spec',
        'storageClassName',
      ]),
    ],
  },
  DaemonSet: {
    ...OWNS_PODS,
    rolloutStrategy: ['spec', 'updateStrategy'],
    health: { ready: ['status', 'numberReady'], wanted: ['status', 'desiredNumberScheduled'] },
  },
  ReplicaSet: REPLICATED,
  ReplicationController: {
    ...REPLICATED,
    selector: { role: 'controller', isLabelMap: true },
    scale: { apiVersion: 'v1' },
  },
  Job: { ...OWNS_PODS, isBatch: true },
} satisfies Record<string, Traits>;

type WorkloadKind = keyof typeof WORKLOADS;

type KindWith<Trait extends keyof Traits> = {
  [Kind in WorkloadKind]: Trait extends keyof (typeof WORKLOADS)[Kind] ? Kind : never;
}[WorkloadKind];

export type Workload = ObjectOf<WorkloadKind> | ArgoRollout;

/** A workload that replaces its pods when its template changes. */
export type Rolling = ObjectOf<KindWith<'rolloutStrategy'>> | ArgoRollout;

export const SCALABLE_KINDS: readonly string[] = [...Object.keys(WORKLOADS).filter(isScalable), ARGO_ROLLOUT];

function isScalable(kind: string): boolean {
  return own<Traits>(WORKLOADS, kind)?.scale !== undefined;
}
