import type { FieldErrorType } from '../../kube';
import { reportErrors } from '../reports/refusals';
import { withShapes } from '../reports/shapes';
import { responseRule } from './response-rule';

const isInvalid = (type: FieldErrorType): boolean => type !== 'unknown field' && type !== 'wrong type';

export const invalidField = withShapes(
  responseRule('invalid-field', (outcome) => reportErrors(outcome, isInvalid)),
  isInvalid,
);
