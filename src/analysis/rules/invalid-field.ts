import type { FieldErrorType } from '../../kube';
import { reportErrors } from '../reports/refusals';
import { omissionsIn, withShapes } from '../reports/shapes';
import { responseRule } from './response-rule';
import type { Rule } from './rule';

const isInvalid = (type: FieldErrorType): boolean => type !== 'unknown field' && type !== 'wrong type';

const ofWritten = withShapes(
  responseRule('invalid-field', (outcome) => reportErrors(outcome, isInvalid)),
  isInvalid,
);

export const invalidField: Rule = {
  ...ofWritten,
  check: (trial, simulation) => [...ofWritten.check(trial, simulation), ...omissionsIn(trial)],
};
