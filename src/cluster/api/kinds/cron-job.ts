import { code } from '../../../base';
import { isTimeZone, parseSchedule } from '../../../kube';
import type { Field } from '../validation/field';
import { notNegative } from '../validation/numbers';
import { oneOf } from '../validation/text';
import type { DraftOf } from './drafts';
import { defaultJobTemplate } from './job/defaults';
import { dropDisabledJobTemplateFields } from './job/feature-gates';
import { validateJobSpec } from './job/validation';
import { podSpecWarnings } from './pod-spec/warnings';
import type { Strategy } from './strategy';

/** A Job's name is its CronJob's plus 11 characters, and must fit in a label. */
const NAME_LENGTH_MAX = 52;

const concurrencyPolicy = oneOf('Allow', 'Forbid', 'Replace');

/** Models pkg/registry/batch/cronjob/strategy.go. */
export const cronJobStrategy: Strategy<'CronJob'> = {
  initialStatus: {},
  applyDefaults: defaultCronJob,
  dropDisabledFields: (at, drops) => dropDisabledJobTemplateFields(at.to('spec').to('jobTemplate'), drops),
  validate: validateCronJob,
  warnings: podSpecWarnings,
};

function defaultCronJob(cronJob: DraftOf<'CronJob'>): void {
  const spec = (cronJob.spec ??= {});
  const template = (spec.jobTemplate ??= {});
  spec.concurrencyPolicy ??= 'Allow';
  spec.suspend ??= false;
  spec.successfulJobsHistoryLimit ??= 3;
  spec.failedJobsHistoryLimit ??= 1;
  template.metadata ??= {};
  defaultJobTemplate((template.spec ??= {}));
}

function validateCronJob(cronJob: Field<DraftOf<'CronJob'>>, old?: DraftOf<'CronJob'>): void {
  const at = cronJob.to('spec');
  const job = at.to('jobTemplate').to('spec');
  const name = cronJob.to('metadata').to('name');
  const { length } = name.value ?? '';
  if (!old && length > NAME_LENGTH_MAX)
    name.invalid(`The name has ${length} characters, and a CronJob's may have at most ${NAME_LENGTH_MAX}.`);
  if (!old || at.value?.schedule !== old.spec?.schedule) at.to('schedule').require(validateSchedule);
  at.to('timeZone').ifSet((zone, text) => {
    if (text !== old?.spec?.timeZone && !isTimeZone(text))
      zone.invalid(`${code(text)} is not a time zone. Names look like \`Europe/Paris\` or \`Etc/UTC\`.`);
  });
  concurrencyPolicy(at.to('concurrencyPolicy'));
  notNegative(at.to('startingDeadlineSeconds'));
  notNegative(at.to('successfulJobsHistoryLimit'));
  notNegative(at.to('failedJobsHistoryLimit'));
  validateJobSpec(job);
  job.to('selector').ifSet((selector) => selector.invalid("Each of a CronJob's Jobs gets a selector of its own."));
  if (job.value?.manualSelector)
    job.to('manualSelector').report('Unsupported value', "A CronJob's Jobs cannot have a manual selector.");
}

function validateSchedule(at: Field<string>, schedule: string): void {
  const { fault } = parseSchedule(schedule);
  if (schedule.includes('TZ')) at.invalid('A schedule cannot name a time zone. Set `timeZone` instead.');
  else if (fault) at.invalid(`${code(schedule)} is not a schedule. ${fault}`);
}
