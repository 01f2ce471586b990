import { code, formatPath, type JsonObject, memoize } from '../../base';
import { addOnShapeOf, type FieldErrorType, kindServedBy, textAt, writtenRefOf } from '../../kube';
import type { Outcome } from '../../kubectl';
import { shapeErrorsOf, strayMetadataIn } from '../near-miss/fields';
import { omittedFrom } from '../near-miss/omissions';
import { podTemplateShapeOf } from '../near-miss/pod-templates';
import type { Report, Rule } from '../rules/rule';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { lowerFirst } from './phrases';
import { placeIn } from './refusals';
import { errorsBehindRemovedVersions } from './removed-versions';

function isDefined({ cluster }: Trial, body: JsonObject): boolean {
  return cluster.connect().resolve(textAt(body, 'apiVersion'), textAt(body, 'kind')).resource?.source === 'custom';
}

const shapedIn = memoize(({ step }: Trial) =>
  step.outcomes.flatMap((outcome) => {
    const { ref, written } = outcome;
    const isJudged = (body: JsonObject): boolean =>
      !!(addOnShapeOf(body) ?? podTemplateShapeOf(body)) || strayMetadataIn(body).length > 0;
    return written && ref.kind.includes('.') && isJudged(written) ? { outcome, written } : [];
  }),
);

/** The objects that only a built-in shape can judge, and that it finds fault with. A definition always wins. */
const faultyIn = memoize((trial: Trial) =>
  shapedIn(trial).flatMap(({ outcome, written }) =>
    shapeErrorsOf(written).length > 0 && !isDefined(trial, written) ? outcome : [],
  ),
);

/** The kinds that the cluster is seen to define, so that a check without a run must not judge them by a built-in shape. */
export function definedKindsIn({ current: trial }: Simulation): string[] {
  const used = shapedIn(trial).flatMap(({ written }) => (isDefined(trial, written) ? writtenRefOf(written).kind : []));
  return [...new Set([...trial.store.list('CustomResourceDefinition').map(kindServedBy), ...used])];
}

function reportsOf(outcome: Outcome, isWanted: (type: FieldErrorType) => boolean): Report[] {
  const { written, refusal } = outcome;
  if (!written || refusal?.reason === 'unknown-kind') return [];
  const isTold = (field: string): boolean =>
    (refusal?.schemaErrors ?? refusal?.errors ?? []).some((each) => each.field === field);
  return shapeErrorsOf(written)
    .filter(({ type, field }) => isWanted(type) && !isTold(field))
    .map(({ type, path, inKey, explanation, remedy }) => ({
      at: placeIn(outcome, path, inKey),
      effect: 'fails',
      // The cluster's release may have this field or choice after all.
      assumes: type === 'unknown field' || type === 'Unsupported value',
      message: `${type === 'unknown field' ? 'Refused or dropped' : 'Refused'}: ${lowerFirst(explanation)}`,
      remedy,
      invalidValue: type !== 'unknown field',
    }));
}

/** Any other set may be a base that something patches, so only what a deployer sends must be whole. */
export function* omissionsIn(trial: Trial): Iterable<Report> {
  for (const { outcome, written } of trial.input.delivery.deployer ? shapedIn(trial) : []) {
    // A field that is misspelt or misplaced is the cause of its own absence.
    const omitted = outcome.refusal || shapeErrorsOf(written).length > 0 ? [] : omittedFrom(written);
    for (const path of omitted.length > 0 && !isDefined(trial, written) ? omitted : []) {
      const at = placeIn(outcome, path.slice(0, -1), true);
      const message = `Refused: ${code(formatPath(path))} is required.`;
      yield { at, effect: 'fails', assumes: true, message };
    }
  }
}

/** Has a rule on the API server's errors also report those that an add-on's built-in shape foresees, or a removed version hides. */
export function withShapes(rule: Rule, isWanted: (type: FieldErrorType) => boolean): Rule {
  return {
    ...rule,
    checkByShape: (outcome) => reportsOf(outcome, isWanted),
    check: (trial, simulation) => [
      ...rule.check(trial, simulation),
      ...faultyIn(trial).flatMap((outcome) => reportsOf(outcome, isWanted)),
      ...errorsBehindRemovedVersions(trial, isWanted),
    ],
  };
}
