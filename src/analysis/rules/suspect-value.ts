import { reportWarnings } from '../facts/refusals';
import { verdictRule } from './verdict-rule';

export const suspectValue = verdictRule('suspect-value', (outcome) => [
  ...reportWarnings(outcome, 'suspect-value'),
  ...reportWarnings(outcome, 'pruned-field'),
]);
