import { dropDisabledPodFields } from '../pod-spec/feature-gates';
import { podSpecWarnings } from '../pod-spec/warnings';
import type { Strategy } from '../strategy';
import { defaultPod } from './defaults';
import { preparePod } from './prepare';
import { validatePod } from './validation';

/** Models pkg/registry/core/pod/strategy.go. What a pod shares with a template is in `../pod-spec`. */
export const podStrategy: Strategy<'Pod'> = {
  applyDefaults: defaultPod,
  dropDisabledFields: (at, drops) => dropDisabledPodFields(at.to('spec'), drops),
  prepare: preparePod,
  validate: validatePod,
  warnings: podSpecWarnings,
};
