import type { Field } from '../validation/field';
import { notNegative } from '../validation/numbers';
import { type DraftOf, isEmpty } from './drafts';
import { defaultTemplate } from './pod-spec/defaults';
import { podSpecWarnings } from './pod-spec/warnings';
import {
  dropDisabledTemplateFields,
  inheritLabels,
  validateLongRunningTemplate,
  validateTemplateMatches,
} from './shared/workload';
import type { Strategy } from './strategy';

/** Models pkg/registry/core/replicationcontroller/strategy.go. */
export const replicationControllerStrategy: Strategy<'ReplicationController'> = {
  initialStatus: { replicas: 0 },
  applyDefaults: defaultReplicationController,
  dropDisabledFields: dropDisabledTemplateFields,
  validate: validateReplicationController,
  warnings: podSpecWarnings,
};

function defaultReplicationController(controller: DraftOf<'ReplicationController'>): void {
  const spec = (controller.spec ??= {});
  spec.replicas ??= 1;
  if (!spec.template) return;
  const labels = spec.template.metadata?.labels;
  if (labels && isEmpty(spec.selector)) spec.selector = { ...labels };
  inheritLabels(controller, spec.template);
  defaultTemplate(spec.template);
}

function validateReplicationController(controller: Field<DraftOf<'ReplicationController'>>): void {
  const at = controller.to('spec');
  const { selector } = at.value ?? {};
  notNegative(at.to('replicas'));
  notNegative(at.to('minReadySeconds'));
  if (isEmpty(selector)) at.to('selector').required('Set a `selector`, or give the template labels.');
  at.to('template').require((template) => {
    validateTemplateMatches(template, { matchLabels: selector });
    validateLongRunningTemplate(template);
  });
}
