// After networking/v1alpha3 of istio/api.
import { isJsonObject, valueAt } from '../../base';
import { portAt } from '../traits/reference-fields';
import type { Reference, SelectorField } from '../traits/traits';
import { labelsAt, type Named, textAt } from '../written';
import type { AddOn } from './add-on';
import { naming, pathsAt, selectorAt } from './fields';

const GATEWAY = 'Gateway.networking.istio.io';
export const VIRTUAL_SERVICE = 'VirtualService.networking.istio.io';

/** Istio completes a name only if it has no dot, and then with the namespace of the rule. */
const SERVICE_HOST = /^([a-z0-9-]+)(?:\.([a-z0-9-]+)\.svc\.cluster\.local)?$/;
/** In `gateways`, it stands for every sidecar. */
const MESH = 'mesh';

function hostsAt(holder: Named, ...patterns: string[]): Reference[] {
  return patterns
    .flatMap((pattern) => pathsAt(holder, pattern))
    .flatMap((path) => {
      const [, name, namespace = holder.metadata.namespace] = SERVICE_HOST.exec(textAt(holder, ...path)) ?? [];
      if (name === undefined) return [];
      const port = portAt(holder, path.slice(0, -1));
      return { ref: { kind: 'Service', name, namespace }, use: 'host', path, optional: false, keys: [], port };
    });
}

/** Each is `name`, `namespace/name`, or in an older form a host name. */
function gatewaysOf(service: Named): Reference[] {
  return ['spec.gateways.*', ...['http', 'tls', 'tcp'].map((protocol) => `spec.${protocol}.*.match.*.gateways.*`)]
    .flatMap((pattern) => pathsAt(service, pattern))
    .flatMap((path) => {
      const text = textAt(service, ...path);
      const [name = '', written = '.'] = text.includes('/') ? text.split('/').reverse() : text.split('.');
      const namespace = written === '.' ? service.metadata.namespace : written;
      return text === MESH
        ? []
        : { ref: { kind: GATEWAY, name, namespace }, use: 'parent', path, optional: false, keys: [] };
    });
}

function workloadsOf(rule: Named): SelectorField[] {
  const path = ['spec', 'workloadSelector'];
  const selector = selectorAt(rule, ...path);
  return selector ? [{ role: 'mesh', path, selector }] : [];
}

/** A plain map of labels. */
function labelsSelecting(holder: Named, path: string[], scope?: Partial<SelectorField>): SelectorField[] {
  if (!isJsonObject(valueAt(holder, path))) return [];
  return [{ role: 'mesh', path, labelsPath: path, selector: { matchLabels: labelsAt(holder, ...path) }, ...scope }];
}

export const istio: AddOn = {
  name: 'Istio',
  kinds: {
    [VIRTUAL_SERVICE]: {
      shortNames: ['vs'],
      references: (service) => [
        ...gatewaysOf(service),
        ...hostsAt(service, ...['http', 'tls', 'tcp'].map((protocol) => `spec.${protocol}.*.route.*.destination.host`)),
        ...hostsAt(service, 'spec.http.*.mirror.host', 'spec.http.*.mirrors.*.destination.host'),
        ...naming({ use: 'provider', kind: VIRTUAL_SERVICE, at: 'spec.http.*.delegate.name' })(service),
      ],
    },
    'DestinationRule.networking.istio.io': {
      shortNames: ['dr'],
      references: (rule) => hostsAt(rule, 'spec.host'),
      otherSelectors: workloadsOf,
    },
    // Its `credentialName` is a Secret beside the pods that it selects, wherever those are.
    [GATEWAY]: {
      shortNames: ['gw'],
      otherSelectors: (gateway) => labelsSelecting(gateway, ['spec', 'selector'], { namespaceSelector: {} }),
    },
    'Sidecar.networking.istio.io': {
      otherSelectors: (sidecar) => labelsSelecting(sidecar, ['spec', 'workloadSelector', 'labels']),
    },
    'ServiceEntry.networking.istio.io': { shortNames: ['se'] },
    'WorkloadEntry.networking.istio.io': { shortNames: ['we'] },
    'WorkloadGroup.networking.istio.io': { shortNames: ['wg'] },
    'EnvoyFilter.networking.istio.io': {},
    'ProxyConfig.networking.istio.io': {},
    'AuthorizationPolicy.security.istio.io': { shortNames: ['ap'] },
    'PeerAuthentication.security.istio.io': { shortNames: ['pa'] },
    'RequestAuthentication.security.istio.io': { shortNames: ['ra'] },
    'Telemetry.telemetry.istio.io': {},
    'WasmPlugin.extensions.istio.io': {},
  },
};
