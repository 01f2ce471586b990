import { isJsonArray, valueAt } from '../../base';
import { servicePerPod } from '../fixes/service-per-pod';
import { reportErrors } from '../reports/refusals';
import { withShapes } from '../reports/shapes';
import { responseRule } from './response-rule';
import type { Rule } from './rule';

/** A list of node ports suggests that the author wants one for each pod. */
const ONE_PORT_FOR_EACH_POD =
  ' A Service has one node port for each of its ports, and balances it over all its pods. For a port of its own, each pod of a StatefulSet needs its own Service.';

const byApiServer = responseRule('wrong-type', (outcome) =>
  reportErrors(outcome, (type) => type === 'wrong type').map((report) => {
    const path = report.at?.path.slice(outcome.origin?.path.length) ?? [];
    const listsNodePorts = path.at(-1) === 'nodePort' && isJsonArray(valueAt(outcome.written, path));
    return listsNodePorts ? { ...report, message: report.message + ONE_PORT_FOR_EACH_POD } : report;
  }),
);

export const wrongType: Rule = {
  ...withShapes(byApiServer, (type) => type === 'wrong type'),
  proposalsFor: servicePerPod,
};
