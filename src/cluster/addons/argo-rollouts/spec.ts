// A Rollout's spec as its controller reads it: decoded, defaulted and validated.
// Models ValidateRolloutSpec() in pkg/apis/rollouts/validation/validation.go of argoproj/argo-rollouts.

import { code, type JsonObject, memoize } from '../../../base';
import {
  DEFAULT_RELEASE,
  type FieldError,
  fits,
  type KubeObject,
  objectAt,
  ROLLOUT_SPEC,
  type RolloutSpec,
} from '../../../kube';
import { isEmpty } from '../../api/kinds/drafts';
import { defaultTemplate } from '../../api/kinds/pod-spec/defaults';
import {
  dropDisabledTemplateFields,
  validateLongRunningTemplate,
  validateProgressDeadline,
  validateWorkloadSelector,
} from '../../api/kinds/shared/workload';
import { Field } from '../../api/validation/field';
import { notNegative } from '../../api/validation/numbers';
import { decodeRolloutSpec } from '../../api/versions/argo-rollout';
import { unlessZero } from '../../controllers/workloads/conditions';
import { validateStrategy } from './strategy-validation';

/** The built-in kinds whose template a Rollout may run, with the `apiVersion` of each. */
export const LENDERS = new Map([
  ['Deployment', 'apps/v1'],
  ['ReplicaSet', 'apps/v1'],
  ['PodTemplate', 'v1'],
]);

/** It has no spec if a value is of the wrong type. The controller then skips the Rollout, and writes no status. */
export interface Reading {
  readonly spec?: RolloutSpec;
  readonly errors: readonly FieldError[];
}

export function readSpec(rollout: KubeObject): Reading {
  return readingOf(objectAt(rollout, 'spec'));
}

/** Why Argo Rollouts would do nothing for a Rollout that the API server took, whatever else the cluster holds. */
export function specFaultsOf(rollout: KubeObject): readonly FieldError[] {
  return readSpec(rollout).errors;
}

/** The controller has Kubernetes' types and rules built in, whatever the cluster's version. */
const readingOf = memoize((written: JsonObject): Reading => {
  const { spec: decoded, faults } = decodeRolloutSpec(written, DEFAULT_RELEASE);
  const value: unknown = decoded;
  if (faults.wrongTypes.length > 0 || !fits(value, ROLLOUT_SPEC)) return { errors: faults.wrongTypes };
  const spec = {
    revisionHistoryLimit: 10,
    progressDeadlineSeconds: 600,
    ...value,
    minReadySeconds: unlessZero(value.minReadySeconds ?? 0),
  };
  if (spec.template) defaultTemplate(spec.template);
  const root = Field.root<{ spec: RolloutSpec }>({ spec });
  dropDisabledTemplateFields(root, (at, gate) => at.value !== undefined && !at.release.enables(gate));
  validateSpec(root.to('spec'), spec);
  return { spec, errors: root.errors };
});

function validateSpec(at: Field<RolloutSpec>, spec: RolloutSpec): void {
  notNegative(at.to('replicas'));
  notNegative(at.to('minReadySeconds'));
  notNegative(at.to('revisionHistoryLimit'));
  validateProgressDeadline(at);
  if (spec.workloadRef) validateWorkloadRef(at, spec);
  else if (!spec.template) at.to('template').required('It needs a `template` or a `workloadRef`.');
  else if (!spec.selector) at.to('selector').required();
  else if (validateWorkloadSelector(at)) validateLongRunningTemplate(at.to('template'));
  validateStrategy(at.to('strategy'), spec);
}

/** Models Resolve() in rollout/templateref.go. */
function validateWorkloadRef(at: Field<RolloutSpec>, { template, workloadRef }: RolloutSpec): void {
  const { apiVersion, kind = '' } = workloadRef ?? {};
  const ref = at.to('workloadRef');
  const served = LENDERS.get(kind);
  if (!isEmpty(template?.metadata?.labels) || !isEmpty(template?.metadata?.annotations))
    at.to('template').forbidden('A Rollout with a `workloadRef` has no `template` of its own.');
  ref.to('name').require();
  if (!served) ref.to('kind').invalid('Only a Deployment, a ReplicaSet or a PodTemplate can lend its template.');
  else if (apiVersion !== served)
    ref.to('apiVersion').invalid(`A ${kind} is found only through ${code(served)}.`, {
      remedy: apiVersion === undefined ? undefined : { action: 'replace', with: served },
    });
}
