// A Rollout that runs another workload's template. Models rollout/templateref.go of argoproj/argo-rollouts.

import { count, named } from '../../../base';
import {
  isKind,
  type KubeObject,
  matches,
  refOf,
  revisionOf,
  type RolloutSpec,
  WORKLOAD_REF_PATH,
  workloadRefOf,
} from '../../../kube';
import type { SpecFault } from '../../journal/workload-notes';
import { CONTROLLER_NAME } from './services';
import type { Update } from './update';

export function withTemplateOf(lender: KubeObject, spec: RolloutSpec): RolloutSpec {
  if (isKind(lender, 'PodTemplate')) return { ...spec, template: lender.template };
  if (!isKind(lender, 'Deployment') && !isKind(lender, 'ReplicaSet')) return spec;
  return { ...spec, selector: spec.selector ?? lender.spec.selector, template: lender.spec.template };
}

/** The API server has checked the lender's template, but not against the Rollout's selector. */
export function selectorFaultsOf(lender: KubeObject, { selector, template }: RolloutSpec): SpecFault[] {
  if (matches(selector, template?.metadata?.labels)) return [];
  return [
    {
      text: `It needs a selector that matches the template of ${named(lender)}.`,
      path: ['spec', 'selector'],
      party: { ref: refOf(lender) },
    },
  ];
}

/**
 * Takes the Deployment's pods away during a migration, which is the Rollout's first revision.
 * Models the calls of scaleDeployment() in rollout/replicaset.go and rollout/sync.go.
 */
export function scaleDownLender({ api, owner, newSet, status, wanted }: Update): void {
  const ref = workloadRefOf(owner);
  const deployment = ref && api.store.find(ref);
  const { scaleDown } = owner.spec.workloadRef ?? {};
  if (!isKind(deployment, 'Deployment') || !newSet || revisionOf(newSet) !== 1) return;
  const { readyReplicas = 0, phase } = status;
  const isHealthy = phase === 'Healthy';
  if (scaleDown === 'progressively' ? !isHealthy && readyReplicas === 0 : scaleDown !== 'onsuccess' || !isHealthy)
    return;
  const replicas = isHealthy ? 0 : Math.max(0, wanted - readyReplicas);
  const text = `${named(owner)} takes over from ${named(deployment)}, and has ${count(readyReplicas, 'pod')} ready.`;
  const why = { reason: 'migration', text, field: [...WORKLOAD_REF_PATH, 'scaleDown'] };
  if (replicas !== deployment.spec.replicas)
    api.updateAs(CONTROLLER_NAME, { ...deployment, spec: { ...deployment.spec, replicas } }, why);
}
