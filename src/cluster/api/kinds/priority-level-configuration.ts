import type * as flowcontrol from 'kubernetes-models/flowcontrol.apiserver.k8s.io/v1';
import type { Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { between, notNegative, positive } from '../validation/numbers';
import { oneOf } from '../validation/text';
import { forbidAll } from '../validation/unions';
import type { DraftOf } from './drafts';
import type { Strategy } from './strategy';

type Level = DraftOf<'PriorityLevelConfiguration'>;

const levelType = oneOf('Exempt', 'Limited');
const responseType = oneOf('Queue', 'Reject');
const percent = between(0, 100);

/** Models pkg/registry/flowcontrol/prioritylevelconfiguration/strategy.go. */
export const priorityLevelConfigurationStrategy: Strategy<'PriorityLevelConfiguration'> = {
  initialStatus: {},
  applyDefaults: defaultLevel,
  validate: validateLevel,
};

function defaultLevel({ spec: { limited } = {} }: Level): void {
  if (!limited) return;
  limited.nominalConcurrencyShares ??= 30;
  limited.lendablePercent ??= 0;
  const { queuing } = limited.limitResponse ?? {};
  if (!queuing) return;
  queuing.handSize ||= 8;
  queuing.queues ||= 64;
  queuing.queueLengthLimit ||= 50;
}

function validateLevel(level: Field<Level>): void {
  const at = level.to('spec');
  const type = at.value?.type;
  if ((level.value?.metadata?.name === 'exempt') !== (type === 'Exempt'))
    at.to('type').invalid('The level named `exempt` has the type `Exempt`, and no other has.');
  levelType(at.to('type'));
  if (type === 'Exempt') forbidAll(at, ['limited'], 'with `type: Exempt`');
  if (type !== 'Limited') return;
  forbidAll(at, ['exempt'], 'with `type: Limited`');
  at.to('limited').require(validateLimits);
}

function validateLimits(at: Field<Draft<flowcontrol.ILimitedPriorityLevelConfiguration>>): void {
  const response = at.to('limitResponse');
  notNegative(at.to('nominalConcurrencyShares'));
  percent(at.to('lendablePercent'));
  notNegative(at.to('borrowingLimitPercent'));
  responseType(response.to('type'));
  if (response.value?.type === 'Reject') forbidAll(response, ['queuing'], 'with `type: Reject`');
  if (response.value?.type === 'Queue') response.to('queuing').require(validateQueuing);
}

function validateQueuing(at: Field<Draft<flowcontrol.IQueuingConfiguration>>): void {
  positive(at.to('queueLengthLimit'));
  positive(at.to('queues'));
  between(1, at.value?.queues ?? 0)(at.to('handSize'));
}
