import { deepEqual } from '../../../kube/json';
import { byName } from '../../../kube/object';
import { controller, watch } from '../../controller';
import { index, selected } from '../../store/indexes';

const aggregatingRoles = index(
  'ClusterRole',
  ({ aggregationRule }) => aggregationRule,
  (rule) => (rule ? [''] : []),
);

export const roleAggregator = controller(
  'clusterrole-aggregation-controller',
  {
    kind: 'ClusterRole',
    cares: () => false,
    wakesOn: [watch('ClusterRole', (_, store) => aggregatingRoles.get(store, ''))],
  },
  (role, api) => {
    const rules = (role.aggregationRule?.clusterRoleSelectors ?? [])
      .flatMap((selector) => selected(api.store, 'ClusterRole', undefined, selector).sort(byName))
      .flatMap((part) => (part === role ? [] : (part.rules ?? [])))
      .filter((rule, i, all) => all.findIndex((other) => deepEqual(other, rule)) === i);
    const why = {
      reason: 'aggregation',
      text: 'It gathers the rules of the roles that it selects.',
      field: ['aggregationRule'],
    };
    api.update({ ...role, rules: rules.length > 0 ? rules : undefined }, why);
    return undefined;
  },
);
