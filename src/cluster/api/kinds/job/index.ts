import { podSpecWarnings } from '../pod-spec/warnings';
import type { Strategy } from '../strategy';
import { defaultJob } from './defaults';
import { dropDisabledJobFields } from './feature-gates';
import { prepareJob } from './prepare';
import { validateJob } from './validation';

/** Models pkg/registry/batch/job/strategy.go. */
export const jobStrategy: Strategy<'Job'> = {
  initialStatus: {},
  applyDefaults: defaultJob,
  dropDisabledFields: dropDisabledJobFields,
  prepare: prepareJob,
  validate: validateJob,
  warnings: podSpecWarnings,
};
