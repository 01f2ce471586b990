import type { batch, Draft } from '../../../../kube';
import type { Field } from '../../validation/field';
import type { DraftOf } from '../drafts';
import { dropDisabledTemplateFields } from '../shared/workload';
import type { Drops } from '../strategy';

/** `scheduling` is newer than the types that this is compiled with. */
type Spec = Draft<batch.IJobSpec> & { scheduling?: object };

const GATED = [
  ['managedBy', 'JobManagedBy'],
  ['successPolicy', 'JobSuccessPolicy'],
  ['scheduling', 'WorkloadWithJob'],
] as const;

export function dropDisabledJobFields(job: Field<DraftOf<'Job'>>, drops: Drops, old: DraftOf<'Job'> | undefined): void {
  dropDisabledTemplateFields(job, drops);
  // An update keeps `managedBy`, and is then refused for changing it.
  const dropsOwn: Drops = (at, gate) => !(old && gate === 'JobManagedBy') && drops(at, gate);
  for (const key of disabledIn(job.to('spec'), dropsOwn)) Reflect.deleteProperty(job.value?.spec ?? {}, key);
}

/** A CronJob keeps the fields of a Job that have a gate. Each Job that it creates then loses them. */
export function dropDisabledJobTemplateFields(template: Field<Draft<batch.IJobTemplateSpec>>, drops: Drops): void {
  dropDisabledTemplateFields(template, drops);
  disabledIn(template.to('spec'), drops);
}

function disabledIn(at: Field<Spec>, drops: Drops): string[] {
  return GATED.flatMap(([key, gate]) => (drops(at.to(key), gate) ? key : []));
}
