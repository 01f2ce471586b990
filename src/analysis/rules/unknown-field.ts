import { mayApplyOnClient } from '../../delivery';
import { reportErrors } from '../reports/refusals';
import { withShapes } from '../reports/shapes';
import { responseRule } from './response-rule';
import type { Rule } from './rule';

const OR_DROPPED = 'A release that Flux installed before 2.8 drops the field instead.';

const byApiServer = responseRule('unknown-field', (outcome) =>
  reportErrors(outcome, (type) => type === 'unknown field'),
);

const byAnyTool: Rule = {
  ...byApiServer,
  check(trial, simulation) {
    const reports = [...byApiServer.check(trial, simulation)];
    if (!mayApplyOnClient(trial.input.delivery)) return reports;
    return reports.map((report) => ({ ...report, assumes: true, message: `${report.message} ${OR_DROPPED}` }));
  },
};

export const unknownField = withShapes(byAnyTool, (type) => type === 'unknown field');
