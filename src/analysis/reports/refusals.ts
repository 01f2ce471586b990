import { type FieldPath, firstOfEach, formatPath, valueAt } from '../../base';
import { type ApiWarning, type FieldError, type FieldErrorType, within } from '../../kube';
import type { Outcome } from '../../kubectl';
import { dryRun } from '../dry-run';
import type { Place } from '../finding';
import type { Report } from '../rules/rule';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { lowerFirst } from './phrases';

export function placeIn({ origin }: Outcome, path: FieldPath = ['metadata', 'name'], inKey = false): Place | undefined {
  return origin && { ...within(origin, ...path), part: inKey ? 'key' : undefined };
}

/** Whether an update was found invalid only because of what it was merged with. */
export function isMergeFault({ store }: Trial, { input, install }: Simulation, outcome: Outcome): boolean {
  const { refusal, ref, written, origin } = outcome;
  if (!refusal?.errors.length || !written || !origin || !store.find(ref)) return false;
  // A dry run knows no definitions, so a custom object is at fault if the file writes the refused field.
  const isCustom = ref.kind.includes('.');
  if (isCustom && refusal.errors.some(({ path }) => valueAt(written, path) !== undefined)) return false;
  return !install?.wasRefused(ref) && dryRun({ body: written, origin }, input.release).refusal === undefined;
}

/** One report for each field of a refused object that has an error of this sort. */
export function reportErrors(outcome: Outcome, isWanted: (type: FieldErrorType) => boolean): Report[] {
  const { errors: listed = [], schemaErrors = listed } = outcome.refusal ?? {};
  const errors = schemaErrors.filter(({ type, immutable }) => isWanted(type) && !immutable);
  return withoutRepeats(outcome, errors).map(({ type, path, inKey, explanation, remedy, ...error }) => ({
    at: placeIn(outcome, path, inKey ?? type === 'unknown field'),
    ...ruleBehind(outcome, error),
    effect: 'fails',
    message: `Refused: ${lowerFirst(explanation)}`,
    remedy,
    invalidValue: type !== 'unknown field',
  }));
}

/** What a finding says of the definition's CEL rule that an error comes from, if it comes from one. */
export function ruleBehind(
  outcome: Outcome,
  { source, reads }: Pick<FieldError, 'source' | 'reads'>,
): Pick<Report, 'related' | 'restsOn'> {
  const related = [{ at: source, message: 'The rule in its definition' }];
  return reads ? { related, restsOn: reads.flatMap((path) => placeIn(outcome, path) ?? []) } : {};
}

/** Kubernetes often reports one mistake twice on one field, or again in a field that took it as a default. */
export function withoutRepeats({ written }: Outcome, errors: readonly FieldError[]): FieldError[] {
  const isWritten = ({ path }: FieldError): boolean => valueAt(written, path) !== undefined;
  const parentOf = ({ path }: FieldError): string => formatPath(path.slice(0, -1));
  const faulty = new Set(errors.filter(isWritten).map(parentOf));
  const isDefaulted = (error: FieldError): boolean =>
    error.type === 'Invalid value' && !isWritten(error) && faulty.has(parentOf(error));
  return firstOfEach(errors, ({ path }) => JSON.stringify(path)).filter((error) => !isDefaulted(error));
}

export function reportWarnings(outcome: Outcome, reason: ApiWarning['reason']): Report[] {
  const isAboutKey = ['pruned-field', 'dropped-field', 'newer-kubernetes'].includes(reason);
  return outcome.warnings
    .filter((warning) => warning.reason === reason)
    .map(({ path, message, remedy }) => ({
      at: placeIn(outcome, path, isAboutKey && path?.[0] !== 'apiVersion'),
      effect: 'harms',
      message,
      remedy,
    }));
}

/** The refusal in one or two sentences. */
export function explanationOf({ message, errors }: { message: string; errors: readonly FieldError[] }): string {
  return lowerFirst(errors[0]?.explanation ?? message);
}
