import { code } from '../../../../base';
import { type batch, DNS_LABEL_LENGTH_MAX, type Draft } from '../../../../kube';
import type { Field } from '../../validation/field';
import { validateSelector } from '../../validation/labels';
import { domainPrefixedPath } from '../../validation/names';
import { between, notNegative } from '../../validation/numbers';
import { atMostBytes, oneOf } from '../../validation/text';
import { immutable } from '../../validation/updates';
import type { Container, DraftOf, Template } from '../drafts';
import { validateTemplate } from '../pod-spec/validation';
import { withNodeAffinityOf } from '../pod-spec/validation/placement';
import { selects, validateTemplateMatches } from '../shared/workload';
import { validateFailurePolicy, validateSuccessPolicy } from './policy-validation';
import { generatedJobLabels } from './prepare';

// Models pkg/apis/batch/validation/validation.go.

type Job = DraftOf<'Job'>;
type Spec = Draft<batch.IJobSpec>;

const COUNTS = [
  ...(['parallelism', 'completions', 'activeDeadlineSeconds', 'ttlSecondsAfterFinished'] as const),
  ...(['backoffLimit', 'backoffLimitPerIndex', 'maxFailedIndexes'] as const),
];
const IMMUTABLE_FIELDS = [
  'selector',
  'completionMode',
  'podFailurePolicy',
  'successPolicy',
  'backoffLimitPerIndex',
  'managedBy',
] as const;
const INDEXES_MAX = 100_000;

const completionMode = oneOf('NonIndexed', 'Indexed');
const replacementPolicy = oneOf('TerminatingOrFailed', 'Failed');
const replacementAfterFailure = oneOf('Failed');
const finiteRestarts = oneOf('OnFailure', 'Never');
const withinIndexes = between(0, INDEXES_MAX);
const withinHugeJob = between(0, 10_000);

export function validateJob(job: Field<Job>, old?: Job): void {
  const at = job.to('spec');
  const selector = at.to('selector');
  validateJobSpec(at);
  if (!selector.value)
    selector.required('The Job needs a `selector`. Only a new Job without `manualSelector` is given one.');
  const isWellFormed = at.passes(() => validateSelector(selector));
  if (isWellFormed) validateTemplateMatches(at.to('template'), selector.value);
  if (selector.value && !at.value?.manualSelector) validateGeneratedSelector(job, old, isWellFormed);
  validateIndexedHostnames(job);
  if (old) validateUpdate(at, old);
}

/** The rules that hold for a CronJob's template too. */
export function validateJobSpec(at: Field<Spec>): void {
  const spec = at.value ?? {};
  for (const key of COUNTS) notNegative(at.to(key));
  if (spec.maxFailedIndexes !== undefined && spec.backoffLimitPerIndex === undefined)
    at.to('backoffLimitPerIndex').required('`maxFailedIndexes` needs `backoffLimitPerIndex`.');
  at.to('managedBy').ifSet((controller) => {
    controller.require(domainPrefixedPath);
    atMostBytes(controller, 63);
  });
  at.to('completionMode').ifSet(completionMode);
  if (spec.completionMode === 'Indexed') validateIndexing(at, spec);
  else at.to('successPolicy').ifSet(needsIndexes);
  if ((spec.completionMode ?? 'NonIndexed') === 'NonIndexed') {
    at.to('backoffLimitPerIndex').ifSet(needsIndexes);
    at.to('maxFailedIndexes').ifSet(needsIndexes);
  }
  at.to('podFailurePolicy').ifSet((policy) => validateFailurePolicy(policy, spec));
  at.to('podReplacementPolicy').ifSet(spec.podFailurePolicy ? replacementAfterFailure : replacementPolicy);
  validateTemplate(at.to('template'));
  validateRestartPolicy(at.to('template').to('spec').to('restartPolicy'), spec);
}

function needsIndexes<T>(at: Field<T>): void {
  at.invalid(`${at.name} needs \`completionMode: Indexed\`.`);
}

function validateIndexing(at: Field<Spec>, { completions, maxFailedIndexes, backoffLimitPerIndex }: Spec): void {
  const failed = at.to('maxFailedIndexes');
  const isHuge = (completions ?? 0) > INDEXES_MAX && backoffLimitPerIndex !== undefined;
  if (completions === undefined) at.to('completions').required('An indexed Job needs `completions`.');
  else if (maxFailedIndexes !== undefined && maxFailedIndexes > completions)
    failed.invalid(`${maxFailedIndexes} indexes cannot fail in a Job that has ${completions}.`);
  if (isHuge && maxFailedIndexes === undefined)
    failed.required(`Above ${INDEXES_MAX} completions, \`backoffLimitPerIndex\` needs \`maxFailedIndexes\`.`);
  for (const count of [at.to('parallelism'), failed])
    if ((count.value ?? 0) > 0) (isHuge ? withinHugeJob : withinIndexes)(count);
  at.to('successPolicy').ifSet((policy) => validateSuccessPolicy(policy, completions ?? 0));
}

function validateRestartPolicy(at: Field<string>, { podFailurePolicy }: Spec): void {
  if (at.value === 'Always')
    return at.required(
      "A Job's pods need `restartPolicy: Never` or `OnFailure`. The default, `Always`, never finishes.",
    );
  finiteRestarts(at);
  if (podFailurePolicy && at.value === 'OnFailure')
    at.invalid('A `podFailurePolicy` needs `restartPolicy: Never`.', { remedy: { action: 'replace', with: 'Never' } });
}

function validateGeneratedSelector(job: Field<Job>, old: Job | undefined, isWellFormed: boolean): void {
  const { metadata = {}, spec } = job.value ?? {};
  const generated = generatedJobLabels(metadata);
  const labels = job.to('spec').to('template').to('metadata').to('labels');
  for (const [key, value] of Object.entries(generated)) {
    // A stored Job may be older than the labels that have a prefix.
    if (old && key.includes('/') && old.spec?.template?.metadata?.labels?.[key] === undefined) continue;
    const label = labels.entry(key);
    if (label.value === undefined)
      label.required(`The Job's label ${code(key)} cannot be removed.`, { immutable: true });
    else if (label.value !== value)
      label.invalid(`Kubernetes sets the label ${code(key)} itself. Remove it, or set \`manualSelector: true\`.`);
  }
  const selector = job.to('spec').to('selector');
  if (isWellFormed && spec?.selector && !selects(spec.selector, generated))
    selector.invalid("Kubernetes generates a Job's selector. Remove this one, or set `manualSelector: true`.");
}

function validateIndexedHostnames(job: Field<Job>): void {
  const { metadata: { name = '' } = {}, spec: { completionMode, completions = 0 } = {} } = job.value ?? {};
  const hostname = `${name}-${completions - 1}`;
  if (completionMode !== 'Indexed' || completions <= 0) return;
  if (hostname.length > DNS_LABEL_LENGTH_MAX || name.includes('.'))
    job
      .to('metadata')
      .to('name')
      .invalid(`A pod would be named ${code(hostname)}, which has a dot or over 63 characters.`);
}

function validateUpdate(at: Field<Spec>, { spec: old = {}, status }: Job): void {
  const { completionMode, completions, parallelism, template = {} } = at.value ?? {};
  for (const key of IMMUTABLE_FIELDS) immutable(at.to(key), old[key]);
  if (completionMode !== 'Indexed') immutable(at.to('completions'), old.completions);
  else if (completions !== undefined && completions !== old.completions && completions !== parallelism)
    at.to('completions').invalid('`completions` can change only together with an equal `parallelism`.', {
      immutable: true,
    });
  const { release } = at;
  const isIdle = release.enables('MutableSchedulingDirectivesForSuspendedJobs') ? !status?.active : !status?.startTime;
  const moved = old.suspend && isIdle ? withSchedulingOf(template, old.template ?? {}) : undefined;
  const isResizable = release.enables('MutablePodResourcesForSuspendedJobs');
  immutable(at.to('template'), moved && isResizable ? withResourcesOf(template, moved) : (moved ?? old.template));
}

function withResourcesOf({ spec = {} }: Template, old: Template): Template {
  const resized = (list: 'containers' | 'initContainers'): Container[] | undefined =>
    old.spec?.[list]?.map((container, i) => ({ ...container, resources: spec[list]?.[i]?.resources }));
  return {
    ...old,
    spec: { ...old.spec, containers: resized('containers'), initContainers: resized('initContainers') },
  };
}

/** A suspended Job may still be told where to run. */
function withSchedulingOf({ metadata, spec = {} }: Template, old: Template): Template {
  const { nodeSelector, tolerations, schedulingGates } = spec;
  const affinity = withNodeAffinityOf(spec.affinity, old.spec?.affinity);
  return {
    metadata: { ...old.metadata, labels: metadata?.labels, annotations: metadata?.annotations },
    spec: { ...old.spec, nodeSelector, tolerations, schedulingGates, affinity },
  };
}
