// Whether the controller takes a Rollout on. Models newRolloutContext() in rollout/controller.go of argoproj/argo-rollouts.

import { named } from '../../../base';
import { type KubeObject, rolloutReferencesOf, rolloutStatusOf, WORKLOAD_REF_PATH } from '../../../kube';
import type { Api } from '../../api/controller-api';
import type { SpecFault, WorkloadWait } from '../../journal/workload-notes';
import { omit } from './omissions';
import { faultsBetween, type Part } from './reference-validation';
import { readSpec } from './spec';
import type { Resolved } from './update';
import { selectorFaultsOf, withTemplateOf } from './workload-ref';

/** Both fields are missing if the Rollout's template is unknown. */
export interface Resolution {
  readonly rollout?: Resolved;
  readonly rejection?: WorkloadWait;
}

export function resolve(api: Api, object: KubeObject): Resolution {
  const { spec: own, errors } = readSpec(object);
  if (!own || errors.length > 0)
    return rejectedFor(
      object,
      errors.map(({ explanation, path }) => ({ text: explanation, path })),
    );
  const parts: Part[] = [];
  for (const { ref, path } of rolloutReferencesOf(object)) {
    const found = api.lookUp(ref, path);
    if (found.state === 'absent') {
      const text = `Argo Rollouts rejects ${named(object)} until ${named(ref)} exists.`;
      return { rejection: { reason: 'missing-part', ref, text, path } };
    }
    parts.push({ path, object: found.object });
  }
  const lender = parts.find(({ path }) => path.includes('workloadRef'))?.object;
  if (own.workloadRef && !lender) {
    omit(api, object, 'template', WORKLOAD_REF_PATH);
    return {};
  }
  const spec = lender ? withTemplateOf(lender, own) : own;
  const unselected = lender ? selectorFaultsOf(lender, spec) : [];
  if (unselected.length > 0 || !hasPods(spec)) return rejectedFor(object, unselected);
  const rollout: Resolved = { ...object, kind: 'Rollout', spec, status: rolloutStatusOf(object) };
  const faults = [...faultsBetween(rollout, parts)];
  return faults.length > 0 ? rejectedFor(object, faults) : { rollout };
}

function hasPods(spec: Partial<Resolved['spec']>): spec is Resolved['spec'] {
  return spec.selector !== undefined && spec.template !== undefined;
}

function rejectedFor(rollout: KubeObject, faults: readonly SpecFault[]): Resolution {
  const text = `Argo Rollouts rejects ${named(rollout)}. ${faults[0]?.text ?? ''}`;
  return { rejection: { reason: 'invalid-spec', faults, text, path: faults[0]?.path } };
}
