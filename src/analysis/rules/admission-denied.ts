import { reportsOf } from '../admission/in-simulation';
import { rule } from './rule';

export const admissionDenied = rule('admission-denied', 'both', (trial, simulation) =>
  reportsOf('Deny', trial, simulation),
);
