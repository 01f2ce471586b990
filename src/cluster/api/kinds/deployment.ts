import type { apps, Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { amountOf, countOrPercent, countOrPercentUpTo100, notNegative } from '../validation/numbers';
import { oneOf } from '../validation/text';
import { forbidAll } from '../validation/unions';
import type { DraftOf } from './drafts';
import { defaultTemplate } from './pod-spec/defaults';
import { podSpecWarnings } from './pod-spec/warnings';
import { validateReplicaSet } from './replica-set';
import { dropDisabledTemplateFields, NO_SURGE_OR_UNAVAILABLE, validateProgressDeadline } from './shared/workload';
import type { Strategy } from './strategy';

const strategyType = oneOf('RollingUpdate', 'Recreate');

/** Models pkg/registry/apps/deployment/strategy.go. */
export const deploymentStrategy: Strategy<'Deployment'> = {
  // A Deployment's annotations are copied to its ReplicaSets.
  annotationsAreIntent: true,
  initialStatus: {},
  applyDefaults: defaultDeployment,
  dropDisabledFields: dropDisabledTemplateFields,
  validate: validateDeployment,
  warnings: podSpecWarnings,
};

function defaultDeployment(deployment: DraftOf<'Deployment'>): void {
  const spec = (deployment.spec ??= {});
  const strategy = (spec.strategy ??= {});
  spec.replicas ??= 1;
  spec.revisionHistoryLimit ??= 10;
  spec.progressDeadlineSeconds ??= 600;
  strategy.type ??= 'RollingUpdate';
  if (strategy.type === 'RollingUpdate')
    strategy.rollingUpdate = { maxUnavailable: '25%', maxSurge: '25%', ...strategy.rollingUpdate };
  defaultTemplate((spec.template ??= {}));
}

function validateDeployment(deployment: Field<DraftOf<'Deployment'>>, old?: DraftOf<'Deployment'>): void {
  const at = deployment.to('spec');
  validateReplicaSet(deployment, old);
  validateDeploymentStrategy(at.to('strategy'));
  notNegative(at.to('revisionHistoryLimit'));
  validateProgressDeadline(at);
}

function validateDeploymentStrategy(at: Field<Draft<apps.IDeploymentStrategy>>): void {
  const { type, rollingUpdate } = at.value ?? {};
  strategyType(at.to('type').printedAs(at));
  if (type === 'Recreate') forbidAll(at, ['rollingUpdate'], 'with `type: Recreate`. Remove it, or set it to `null`');
  if (type !== 'RollingUpdate') return;
  const unavailable = at.to('rollingUpdate').to('maxUnavailable');
  countOrPercentUpTo100(unavailable);
  countOrPercent(at.to('rollingUpdate').to('maxSurge'));
  if (amountOf(unavailable.value) === 0 && amountOf(rollingUpdate?.maxSurge) === 0)
    unavailable.invalid(NO_SURGE_OR_UNAVAILABLE);
}
