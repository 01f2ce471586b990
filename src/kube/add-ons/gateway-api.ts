import { backendsAt } from '../traits/reference-fields';
import { EACH } from '../written';
import type { AddOn, AddOnKind } from './add-on';

const ROUTE: AddOnKind = { references: (route) => backendsAt(route, ['spec', 'rules', EACH, 'backendRefs', EACH]) };

export const gatewayApi: AddOn = {
  name: 'the Gateway API',
  kinds: {
    'HTTPRoute.gateway.networking.k8s.io': ROUTE,
    'GRPCRoute.gateway.networking.k8s.io': ROUTE,
  },
};
