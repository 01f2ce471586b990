// After pkg/provider/kubernetes/crd/traefikio/v1alpha1 of traefik/traefik.
import { textAt } from '../written';
import type { AddOn, AddOnKind } from './add-on';
import { naming } from './fields';

function routeWith(middleware: string | undefined): AddOnKind {
  const all = naming(
    { use: 'backend', kind: 'Service', at: 'spec.routes.*.services.*.name' },
    { use: 'provider', kind: middleware && `${middleware}.traefik.io`, at: 'spec.routes.*.middlewares.*.name' },
    { use: 'certificate', kind: 'Secret', at: 'spec.tls.secretName' },
  );
  return {
    // `api@internal` belongs to another of Traefik's providers, and a TraefikService is no Service.
    references: (route) =>
      all(route).filter(
        ({ ref, path }) => !ref.name.includes('@') && textAt(route, ...path.with(-1, 'kind')) !== 'TraefikService',
      ),
  };
}

export const traefik: AddOn = {
  name: 'Traefik',
  kinds: {
    'IngressRoute.traefik.io': routeWith('Middleware'),
    'IngressRouteTCP.traefik.io': routeWith('MiddlewareTCP'),
    'IngressRouteUDP.traefik.io': routeWith(undefined),
  },
};
