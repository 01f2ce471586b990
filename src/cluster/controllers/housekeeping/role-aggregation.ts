import { unlessEmpty } from '../../../base';
import { controller, watch } from '../../controller';
import { gatheredRulesOf } from '../../rbac/aggregation';
import { index } from '../../store/indexes';
import { Slot } from '../../store/memory';

/** By uid: the roles whose rules the controller has written. */
const ownsRules = new Slot<true>();

const aggregatingRoles = index(
  'ClusterRole',
  ({ aggregationRule }) => aggregationRule,
  (rule) => (rule ? [''] : []),
);

export const clusterRoleAggregation = controller(
  'clusterrole-aggregation-controller',
  {
    kind: 'ClusterRole',
    cares: () => false,
    wakesOn: [watch('ClusterRole', (_, store) => aggregatingRoles.get(store, ''))],
  },
  (role, api) => {
    const rules = gatheredRulesOf(role, api.clusterRoles).map(({ rule }) => rule);
    // It writes by server-side apply, so an empty list removes only what it wrote itself.
    if (rules.length > 0) api.memory(ownsRules).set(role.metadata.uid, true);
    if (!api.memory(ownsRules).has(role.metadata.uid)) return undefined;
    const why = {
      reason: 'aggregation',
      text: 'It gathers the rules of the roles that it selects.',
      field: ['aggregationRule'],
    };
    api.update({ ...role, rules: unlessEmpty(rules) }, why);
    return undefined;
  },
);
