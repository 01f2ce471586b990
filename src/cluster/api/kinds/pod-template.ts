import { defaultTemplate } from './pod-spec/defaults';
import { dropDisabledPodFields } from './pod-spec/feature-gates';
import { validateTemplate } from './pod-spec/validation';
import type { Strategy } from './strategy';

/** Models pkg/registry/core/podtemplate/strategy.go. */
export const podTemplateStrategy: Strategy<'PodTemplate'> = {
  applyDefaults: (object) => defaultTemplate((object.template ??= {})),
  dropDisabledFields: (at, drops) => dropDisabledPodFields(at.to('template').to('spec'), drops),
  validate: (at) => validateTemplate(at.to('template')),
};
