import { reportWarnings } from '../reports/refusals';
import { responseRule } from './response-rule';

export const droppedField = responseRule('dropped-field', (outcome) => reportWarnings(outcome, 'dropped-field'));
