// After apis/keda/v1alpha1 and controllers/keda/hpa.go of kedacore/keda.
import type { ObjectRef } from '../object';
import { refFrom } from '../traits/reference-fields';
import type { Made, ReplicaRange } from '../traits/traits';
import { labelsAt, type Named, numberAt, textAt } from '../written';
import type { AddOn } from './add-on';
import { keySelectorsIn, NAME_PATH, type NameField, naming } from './fields';

const NAME = 'KEDA';
const [AUTHENTICATION, CLUSTER_AUTHENTICATION] = [
  'TriggerAuthentication.keda.sh',
  'ClusterTriggerAuthentication.keda.sh',
];
const DEFAULT_MAX_REPLICAS = 100;

const TARGET: NameField = { use: 'scale-target', kind: 'Deployment', at: 'spec.scaleTargetRef.name' };
const TRIGGERS: NameField = {
  use: 'provider',
  kind: AUTHENTICATION,
  kinds: [AUTHENTICATION, CLUSTER_AUTHENTICATION],
  at: 'spec.triggers.*.authenticationRef.name',
};

function targetOf(scaled: Named): ObjectRef {
  return naming(TARGET)(scaled)[0]?.ref ?? refFrom(scaled, 'Deployment', '');
}

function rangeOf(scaled: Named): ReplicaRange | undefined {
  const annotation = (name: string): string[] => ['metadata', 'annotations', `autoscaling.keda.sh/${name}`];
  const held = Number.parseInt(textAt(scaled, ...annotation('paused-replicas')));
  if (held >= 0) return { min: held, max: held, minPath: annotation('paused-replicas') };
  if (textAt(scaled, ...annotation('paused')) === 'true') return undefined;
  const minPath = ['spec', 'minReplicaCount'];
  const max = numberAt(scaled, 'spec', 'maxReplicaCount') ?? DEFAULT_MAX_REPLICAS;
  return { min: numberAt(scaled, ...minPath) ?? 0, max, minPath };
}

function autoscalerOf(scaled: Named): Made[] {
  const path = ['spec', 'advanced', 'horizontalPodAutoscalerConfig', 'name'];
  const given = textAt(scaled, ...path);
  const ref = refFrom(scaled, 'HorizontalPodAutoscaler', given || `keda-hpa-${scaled.metadata.name}`);
  return [{ ref, by: NAME, path: given ? path : NAME_PATH }];
}

export const keda: AddOn = {
  name: NAME,
  kinds: {
    'ScaledObject.keda.sh': {
      shortNames: ['so'],
      references: naming(TARGET, TRIGGERS),
      scaleTarget: targetOf,
      replicaRange: rangeOf,
      makes: autoscalerOf,
    },
    'ScaledJob.keda.sh': {
      shortNames: ['sj'],
      references: (job) => [...naming(TRIGGERS)(job), ...keySelectorsIn(job)],
      podLabels: (job) => [
        {
          ...labelsAt(job, 'spec', 'jobTargetRef', 'template', 'metadata', 'labels'),
          'scaledjob.keda.sh/name': job.metadata.name,
        },
      ],
    },
    [AUTHENTICATION]: { shortNames: ['ta', 'triggerauth'], references: keySelectorsIn },
    [CLUSTER_AUTHENTICATION]: { isClusterScoped: true, shortNames: ['cta', 'clustertriggerauth'] },
    'CloudEventSource.eventing.keda.sh': {},
    'ClusterCloudEventSource.eventing.keda.sh': { isClusterScoped: true },
  },
};
