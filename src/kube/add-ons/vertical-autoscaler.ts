// After vertical-pod-autoscaler/pkg/apis of kubernetes/autoscaler. It sets requests, never the number of replicas.
import type { AddOn } from './add-on';
import { naming } from './fields';

const TARGET_KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'Job',
  'CronJob',
];

export const verticalAutoscaler: AddOn = {
  name: 'the vertical autoscaler',
  kinds: {
    'VerticalPodAutoscaler.autoscaling.k8s.io': {
      shortNames: ['vpa'],
      references: naming({ use: 'scale-target', kinds: TARGET_KINDS, at: 'spec.targetRef.name' }),
    },
    'VerticalPodAutoscalerCheckpoint.autoscaling.k8s.io': { shortNames: ['vpacheckpoint'] },
  },
};
