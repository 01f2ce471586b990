import { code, deepEqual } from '../../../base';
import { type apps, type Draft, TEMPLATE_GENERATION_ANNOTATION } from '../../../kube';
import type { Field } from '../validation/field';
import { validateSelector } from '../validation/labels';
import { amountOf, countOrPercentUpTo100, notNegative } from '../validation/numbers';
import { oneOf } from '../validation/text';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import { defaultTemplate } from './pod-spec/defaults';
import { podSpecWarnings } from './pod-spec/warnings';
import {
  dropDisabledTemplateFields,
  NO_SURGE_OR_UNAVAILABLE,
  notEmptySelector,
  validateLongRunningTemplate,
  validateTemplateMatches,
} from './shared/workload';
import type { Strategy } from './strategy';

const strategyType = oneOf('RollingUpdate', 'OnDelete');

/** Models pkg/registry/apps/daemonset/strategy.go. */
export const daemonSetStrategy: Strategy<'DaemonSet'> = {
  initialStatus: { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 },
  applyDefaults: defaultDaemonSet,
  dropDisabledFields: dropDisabledTemplateFields,
  prepare: prepareDaemonSet,
  validate: validateDaemonSet,
  warnings: podSpecWarnings,
};

function defaultDaemonSet(set: DraftOf<'DaemonSet'>): void {
  const spec = (set.spec ??= {});
  const strategy = (spec.updateStrategy ??= {});
  spec.revisionHistoryLimit ??= 10;
  strategy.type ??= 'RollingUpdate';
  if (strategy.type === 'RollingUpdate')
    strategy.rollingUpdate = { maxUnavailable: 1, maxSurge: 0, ...strategy.rollingUpdate };
  defaultTemplate((spec.template ??= {}));
}

function prepareDaemonSet(set: DraftOf<'DaemonSet'>, old: DraftOf<'DaemonSet'> | undefined): void {
  const previous = Math.max(1, Number((old ?? set).metadata?.annotations?.[TEMPLATE_GENERATION_ANNOTATION]) || 1);
  const generation = old && !deepEqual(set.spec?.template, old.spec?.template) ? previous + 1 : previous;
  const metadata = (set.metadata ??= {});
  metadata.annotations = { ...metadata.annotations, [TEMPLATE_GENERATION_ANNOTATION]: String(generation) };
}

function validateDaemonSet(set: Field<DraftOf<'DaemonSet'>>, old?: DraftOf<'DaemonSet'>): void {
  const at = set.to('spec');
  const selector = at.to('selector');
  if (at.passes(() => validateSelector(selector))) validateTemplateMatches(at.to('template'), selector.value);
  selector.ifSet(notEmptySelector);
  validateLongRunningTemplate(at.to('template'));
  notNegative(at.to('minReadySeconds'));
  notNegative(at.to('revisionHistoryLimit'));
  strategyType(at.to('updateStrategy').to('type').printedAsParent());
  if (at.value?.updateStrategy?.type === 'RollingUpdate')
    validateDaemonRollout(at.to('updateStrategy').to('rollingUpdate'));
  if (old) immutable(selector, old.spec?.selector);
}

function validateDaemonRollout(at: Field<Draft<apps.IRollingUpdateDaemonSet>>): void {
  const [unavailable, surge] = [at.to('maxUnavailable'), at.to('maxSurge')];
  countOrPercentUpTo100(unavailable);
  countOrPercentUpTo100(surge);
  if (amountOf(unavailable.value) === 0 && amountOf(surge.value) === 0) unavailable.required(NO_SURGE_OR_UNAVAILABLE);
  if (amountOf(unavailable.value) !== 0 && amountOf(surge.value) !== 0)
    surge.invalid(`A DaemonSet can surge only with \`maxUnavailable: 0\`, and it is ${code(unavailable.value ?? 0)}.`);
}
