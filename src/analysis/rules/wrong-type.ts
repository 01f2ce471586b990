import { reportErrors } from '../facts/refusals';
import { verdictRule } from './verdict-rule';

export const wrongType = verdictRule('wrong-type', (outcome) => reportErrors(outcome, (type) => type === 'wrong type'));
