import type { Labels } from '../../../../kube';
import type { Metadata } from '../../validation/metadata';
import type { DraftOf } from '../drafts';
import { inheritLabels } from '../shared/workload';

const JOB_UID_LABEL = 'batch.kubernetes.io/controller-uid';

export function prepareJob(job: DraftOf<'Job'>, old: DraftOf<'Job'> | undefined): void {
  const { spec, metadata = {} } = job;
  if (old || !spec?.template || spec.manualSelector) return;
  const labels = ((spec.template.metadata ??= {}).labels ??= {});
  for (const [key, value] of Object.entries(generatedJobLabels(metadata))) labels[key] ??= value;
  ((spec.selector ??= {}).matchLabels ??= {})[JOB_UID_LABEL] ??= metadata.uid ?? '';
  inheritLabels(job, spec.template);
}

/** The labels that tie pods to their Job, unless it has `manualSelector`. */
export function generatedJobLabels({ name = '', uid = '' }: Metadata): Labels {
  return { 'controller-uid': uid, 'job-name': name, [JOB_UID_LABEL]: uid, 'batch.kubernetes.io/job-name': name };
}
