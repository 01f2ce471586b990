import { reportsOf } from '../admission/in-simulation';
import { rule } from './rule';

export const admissionWarning = rule('admission-warning', 'both', (trial, simulation) =>
  reportsOf('Warn', trial, simulation),
);
