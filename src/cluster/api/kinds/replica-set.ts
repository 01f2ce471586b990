import type { apps, Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { notNegative } from '../validation/numbers';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import { defaultTemplate } from './pod-spec/defaults';
import { podSpecWarnings } from './pod-spec/warnings';
import {
  dropDisabledTemplateFields,
  validateLongRunningTemplate,
  validateWorkloadSelector,
  type WorkloadSpec,
} from './shared/workload';
import type { Strategy } from './strategy';

/** Models pkg/registry/apps/replicaset/strategy.go. */
export const replicaSetStrategy: Strategy<'ReplicaSet'> = {
  initialStatus: { replicas: 0 },
  applyDefaults: defaultReplicaSet,
  dropDisabledFields: dropDisabledTemplateFields,
  validate: validateReplicaSet,
  warnings: podSpecWarnings,
};

function defaultReplicaSet(set: DraftOf<'ReplicaSet'>): void {
  const spec = (set.spec ??= {});
  spec.replicas ??= 1;
  defaultTemplate((spec.template ??= {}));
}

export function validateReplicaSet(
  set: Field<{ spec?: Draft<apps.IReplicaSetSpec> }>,
  old?: { spec?: WorkloadSpec },
): void {
  const at = set.to('spec');
  notNegative(at.to('replicas'));
  notNegative(at.to('minReadySeconds'));
  if (validateWorkloadSelector(at)) validateLongRunningTemplate(at.to('template'));
  if (old) immutable(at.to('selector'), old.spec?.selector);
}
