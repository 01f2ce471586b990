import { reportWarnings } from '../facts/refusals';
import { verdictRule } from './rule';

export const newerKubernetes = verdictRule('newer-kubernetes', (outcome) =>
  reportWarnings(outcome, 'newer-kubernetes'),
);
