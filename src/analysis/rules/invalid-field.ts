import { reportErrors } from '../facts/refusals';
import { verdictRule } from './rule';

export const invalidField = verdictRule('invalid-field', (outcome) =>
  reportErrors(outcome, (type) => type !== 'unknown field' && type !== 'wrong type'),
);
