import { code } from '../../../base';
import type { Field } from '../validation/field';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import { preemptionPolicy } from './pod-spec/validation';
import type { Strategy } from './strategy';

const USER_PRIORITY_MAX = 1_000_000_000;
export const SYSTEM_PRIORITIES: ReadonlyMap<string, number> = new Map([
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
]);

/** Models pkg/registry/scheduling/priorityclass/strategy.go. */
export const priorityClassStrategy: Strategy<'PriorityClass'> = {
  applyDefaults: defaultPriorityClass,
  validate: validatePriorityClass,
  isUndeletable: ({ metadata }) => metadata.name.startsWith('system-'),
};

function defaultPriorityClass(priorityClass: DraftOf<'PriorityClass'>): void {
  priorityClass.value ??= 0;
  priorityClass.preemptionPolicy ??= 'PreemptLowerPriority';
}

function validatePriorityClass(at: Field<DraftOf<'PriorityClass'>>, old?: DraftOf<'PriorityClass'>): void {
  const { metadata: { name = '' } = {}, value = 0, globalDefault } = at.value ?? {};
  if (name.startsWith('system-')) {
    if (SYSTEM_PRIORITIES.get(name) !== value || globalDefault)
      at.to('metadata').to('name').forbidden("Names that start with `system-` are kept for Kubernetes' own classes.");
  } else if (value > USER_PRIORITY_MAX) {
    at.to('value').forbidden(`A priority may be at most ${USER_PRIORITY_MAX}, not ${code(value)}.`);
  }
  at.to('preemptionPolicy').require(preemptionPolicy);
  if (!old) return;
  immutable(at.to('value'), old.value, 'Forbidden');
  immutable(at.to('preemptionPolicy'), old.preemptionPolicy);
}
