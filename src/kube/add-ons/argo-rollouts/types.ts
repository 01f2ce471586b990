// The fields of a Rollout that Drydock reads, from pkg/apis/rollouts/v1alpha1/types.go of argoproj/argo-rollouts.

import { isJsonObject, memoize } from '../../../base';
import { asJson, kindOf } from '../../object';
import {
  BOOLEAN,
  embedded,
  fits,
  INT_OR_STRING,
  INTEGER,
  listOf,
  mapOf,
  structOf,
  TEXT,
  type TypeOf,
} from '../../typed-shape';
import type { apps, KubeObject, LabelSelector, PodTemplateSpec } from '../../types';

/** The kind id. */
export const ARGO_ROLLOUT = 'Rollout.argoproj.io';
export const ROLLOUT_API_VERSION = 'argoproj.io/v1alpha1';

const NAMED = structOf({ name: TEXT });
const POD_METADATA = structOf({ labels: mapOf(TEXT), annotations: mapOf(TEXT) });
const STRING_MATCH = structOf({ exact: TEXT, prefix: TEXT, regex: TEXT });
const ARGUMENTS = listOf(structOf({ name: TEXT, valueFrom: structOf({ fieldRef: structOf({ fieldPath: TEXT }) }) }));
const ANALYSIS = structOf({
  templates: listOf(structOf({ templateName: TEXT, clusterScope: BOOLEAN })),
  args: ARGUMENTS,
});

const STEP = structOf({
  setWeight: INTEGER,
  pause: structOf({ duration: INT_OR_STRING }),
  analysis: ANALYSIS,
  experiment: structOf({
    duration: TEXT,
    templates: listOf(structOf({ weight: INTEGER, metadata: POD_METADATA })),
    analyses: listOf(structOf({ args: ARGUMENTS })),
  }),
  setCanaryScale: structOf({ replicas: INTEGER, weight: INTEGER, matchTrafficWeight: BOOLEAN }),
  setHeaderRoute: structOf({ name: TEXT, match: listOf(structOf({ headerValue: STRING_MATCH })) }),
  setMirrorRoute: structOf({ name: TEXT, match: listOf(structOf({ method: STRING_MATCH, path: STRING_MATCH })) }),
  plugin: NAMED,
});

const UNREAD = structOf({});
const VIRTUAL_SERVICE = structOf({ name: TEXT, routes: listOf(TEXT) });
const TRAFFIC_ROUTING = structOf({
  alb: structOf({ ingress: TEXT, ingresses: listOf(TEXT), rootService: TEXT }),
  nginx: structOf({ stableIngress: TEXT, stableIngresses: listOf(TEXT) }),
  istio: structOf({
    virtualService: VIRTUAL_SERVICE,
    virtualServices: listOf(VIRTUAL_SERVICE),
    destinationRule: structOf({ canarySubsetName: TEXT, stableSubsetName: TEXT }),
  }),
  ambassador: UNREAD,
  apisix: UNREAD,
  appMesh: UNREAD,
  smi: UNREAD,
  traefik: UNREAD,
  plugins: UNREAD,
  managedRoutes: listOf(NAMED),
  maxTrafficWeight: INTEGER,
});

const ANTI_AFFINITY = structOf({
  preferredDuringSchedulingIgnoredDuringExecution: structOf({ weight: INTEGER }),
  requiredDuringSchedulingIgnoredDuringExecution: UNREAD,
});

const EITHER_STRATEGY = {
  antiAffinity: ANTI_AFFINITY,
  maxUnavailable: INT_OR_STRING,
  scaleDownDelaySeconds: INTEGER,
  scaleDownDelayRevisionLimit: INTEGER,
};

const CANARY = structOf({
  ...EITHER_STRATEGY,
  steps: listOf(STEP),
  maxSurge: INT_OR_STRING,
  canaryService: TEXT,
  stableService: TEXT,
  pingPong: structOf({ pingService: TEXT, pongService: TEXT }),
  canaryMetadata: POD_METADATA,
  stableMetadata: POD_METADATA,
  analysis: ANALYSIS,
  trafficRouting: TRAFFIC_ROUTING,
  dynamicStableScale: BOOLEAN,
  minPodsPerReplicaSet: INTEGER,
  replicaProgressThreshold: structOf({ type: TEXT, value: INTEGER }),
});

const BLUE_GREEN = structOf({
  ...EITHER_STRATEGY,
  activeService: TEXT,
  previewService: TEXT,
  activeMetadata: POD_METADATA,
  previewMetadata: POD_METADATA,
  previewReplicaCount: INTEGER,
  autoPromotionEnabled: BOOLEAN,
  autoPromotionSeconds: INTEGER,
  prePromotionAnalysis: ANALYSIS,
  postPromotionAnalysis: ANALYSIS,
});

export const ROLLOUT_SPEC = structOf({
  replicas: INTEGER,
  selector: embedded<LabelSelector>('meta.LabelSelector'),
  template: embedded<PodTemplateSpec>('core.PodTemplateSpec'),
  workloadRef: structOf({ apiVersion: TEXT, kind: TEXT, name: TEXT, scaleDown: TEXT }),
  strategy: structOf({ canary: CANARY, blueGreen: BLUE_GREEN }),
  minReadySeconds: INTEGER,
  revisionHistoryLimit: INTEGER,
  rollbackWindow: structOf({ revisions: INTEGER }),
  progressDeadlineSeconds: INTEGER,
  progressDeadlineAbort: BOOLEAN,
  paused: BOOLEAN,
  restartAt: TEXT,
});

const ANALYSIS_RUN = structOf({ name: TEXT, status: TEXT });
const DESTINATION = structOf({ weight: INTEGER, serviceName: TEXT, podTemplateHash: TEXT });

const STATUS = structOf({
  observedGeneration: TEXT,
  phase: TEXT,
  conditions: listOf(embedded<apps.IDeploymentCondition>('apps.DeploymentCondition')),
  replicas: INTEGER,
  updatedReplicas: INTEGER,
  readyReplicas: INTEGER,
  availableReplicas: INTEGER,
  HPAReplicas: INTEGER,
  selector: TEXT,
  collisionCount: INTEGER,
  currentPodHash: TEXT,
  stableRS: TEXT,
  currentStepIndex: INTEGER,
  controllerPause: BOOLEAN,
  pauseConditions: listOf(structOf({ reason: TEXT, startTime: TEXT })),
  abort: BOOLEAN,
  promoteFull: BOOLEAN,
  restartedAt: TEXT,
  canary: structOf({ stablePingPong: TEXT, weights: structOf({ canary: DESTINATION, stable: DESTINATION }) }),
  blueGreen: structOf({
    activeSelector: TEXT,
    previewSelector: TEXT,
    scaleUpPreviewCheckPoint: BOOLEAN,
    prePromotionAnalysisRunStatus: ANALYSIS_RUN,
    postPromotionAnalysisRunStatus: ANALYSIS_RUN,
  }),
});

export type RolloutSpec = TypeOf<typeof ROLLOUT_SPEC>;
export type RolloutStatus = TypeOf<typeof STATUS>;
export type Canary = TypeOf<typeof CANARY>;
export type CanaryStep = TypeOf<typeof STEP>;
export type BlueGreen = TypeOf<typeof BLUE_GREEN>;
export type PodMetadata = TypeOf<typeof POD_METADATA>;

/** As the API server stores a custom object: its template has no defaults, and has not been validated. */
export interface ArgoRollout extends KubeObject {
  readonly kind: 'Rollout';
  readonly spec: RolloutSpec;
  readonly status?: RolloutStatus;
}

const isSpec = memoize((spec: object) => fits(spec, ROLLOUT_SPEC));
const isStatus = memoize((status: object) => fits(status, STATUS));

/** A definition need not check types, so this does. */
export function isArgoRollout(object: KubeObject | undefined): object is ArgoRollout {
  if (object?.kind !== 'Rollout' || kindOf(object) !== ARGO_ROLLOUT) return false;
  const { spec, status } = asJson(object);
  return isJsonObject(spec) && isSpec(spec) && (status === undefined || (isJsonObject(status) && isStatus(status)));
}

/** The status of an object of the kind, whatever its spec holds. */
export function rolloutStatusOf(object: KubeObject): RolloutStatus {
  const status: unknown = asJson(object).status;
  return fits(status, STATUS) ? status : {};
}
