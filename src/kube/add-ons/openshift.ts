// After route/v1 of openshift/api.
import { valueAt } from '../../base';
import type { Reference } from '../traits/traits';
import type { Named } from '../written';
import type { AddOn } from './add-on';
import { naming } from './fields';

const TARGET_PORT = ['spec', 'port', 'targetPort'];

const backendsOf = naming(
  { use: 'backend', kind: 'Service', at: 'spec.to.name' },
  { use: 'backend', kind: 'Service', at: 'spec.alternateBackends.*.name' },
);

/** A name is that of the Service's port. A number is the pods', which no backend's port can stand for. */
function referencesOf(route: Named): Reference[] {
  const value = valueAt(route, TARGET_PORT);
  const port = typeof value === 'string' && !/^\d+$/.test(value) ? { value, path: TARGET_PORT } : undefined;
  return backendsOf(route).map((backend) => ({ ...backend, port }));
}

export const openShift: AddOn = {
  name: 'OpenShift',
  kinds: { 'Route.route.openshift.io': { references: referencesOf } },
};
