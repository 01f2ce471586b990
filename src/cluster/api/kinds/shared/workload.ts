import { code } from '../../../../base';
import { hasLabels, type Labels, meets } from '../../../../kube';
import type { Field } from '../../validation/field';
import { type Requirement, type Selector, validateSelector } from '../../validation/labels';
import type { Metadata } from '../../validation/metadata';
import { notNegative } from '../../validation/numbers';
import { oneOf } from '../../validation/text';
import { forbidAll } from '../../validation/unions';
import { isEmpty, type PodSpec, type Template } from '../drafts';
import { dropDisabledPodFields } from '../pod-spec/feature-gates';
import { validateTemplate } from '../pod-spec/validation';
import type { Volumes } from '../pod-spec/validation/mounts';
import type { Drops } from '../strategy';

// What the kinds that make pods from a template have in common.

export interface WorkloadSpec {
  selector?: Selector;
  template?: Template;
}

const alwaysRestarts = oneOf('Always');

export const NO_SURGE_OR_UNAVAILABLE = 'With `maxUnavailable` and `maxSurge` both 0, no pod could ever be replaced.';

/**
 * An owner without labels takes its template's. They share one map, as upstream, so the labels generated for a Job's
 * template show on the Job too.
 */
export function inheritLabels(owner: { metadata?: Metadata }, template: Template | undefined): void {
  const labels = template?.metadata?.labels;
  if (labels && isEmpty(owner.metadata?.labels)) (owner.metadata ??= {}).labels = labels;
}

export function dropDisabledTemplateFields(at: Field<{ spec?: { template?: Template } }>, drops: Drops): void {
  dropDisabledPodFields(at.to('spec').to('template').to('spec'), drops);
}

/** False if the selector is malformed, and Kubernetes then leaves the template unchecked. */
export function validateWorkloadSelector(at: Field<WorkloadSpec>): boolean {
  const selector = at.to('selector');
  const isWellFormed = at.passes(() => validateSelector(selector));
  selector.require(notEmptySelector);
  if (isWellFormed) validateTemplateMatches(at.to('template'), selector.value);
  else selector.invalid('The selector is malformed, so it cannot select the pods.');
  return isWellFormed;
}

export function notEmptySelector(at: Field<Selector>, { matchLabels, matchExpressions }: Selector): void {
  if (isEmpty(matchLabels) && isEmpty(matchExpressions))
    at.invalid('An empty selector would claim every pod in the namespace. Add `matchLabels`.');
}

export function selects(selector: Selector, labels: Labels | undefined): boolean {
  const isMet = ({ key = '', operator = '', values }: Requirement) => meets({ key, operator, values }, labels);
  return hasLabels(selector.matchLabels, labels) && (selector.matchExpressions?.every(isMet) ?? true);
}

export function validateTemplateMatches(template: Field<Template>, selector: Selector | undefined): void {
  const labels = template.to('metadata').to('labels');
  if (!selector) return labels.invalid('Without a selector, nothing selects the pods of this template.');
  if (selects(selector, labels.value)) return;
  const [key, wanted] =
    Object.entries(selector.matchLabels ?? {}).find(([name, value]) => labels.entry(name).value !== value) ?? [];
  if (key === undefined || wanted === undefined)
    return labels.invalid("The template's labels do not meet the selector's `matchExpressions`.");
  const label = labels.entry(key).printedAs(labels);
  const needs = `The selector needs the label ${code(`${key}=${wanted}`)}, and the template`;
  if (label.value === undefined) label.invalid(`${needs} has no ${code(key)}.`);
  else label.invalid(`${needs} has ${code(label.value)} instead.`);
}

/** The template of pods that are meant to run until they are replaced. */
export function validateLongRunningTemplate(at: Field<Template>, volumes?: Volumes): void {
  validateTemplate(at, volumes);
  validateKeepsRunning(at.to('spec'));
}

export function validateKeepsRunning(at: Field<PodSpec>): void {
  alwaysRestarts(at.to('restartPolicy'));
  forbidAll(at, ['activeDeadlineSeconds'], 'on pods that are meant to keep running. A Job can have one');
}

export function validateProgressDeadline(
  at: Field<{ minReadySeconds?: number; progressDeadlineSeconds?: number }>,
): void {
  const { minReadySeconds = 0, progressDeadlineSeconds = 0 } = at.value ?? {};
  notNegative(at.to('progressDeadlineSeconds'));
  if (progressDeadlineSeconds <= minReadySeconds)
    at.to('progressDeadlineSeconds').invalid(
      `The deadline, ${progressDeadlineSeconds}s, must be longer than \`minReadySeconds\`, ${minReadySeconds}s.`,
    );
}
