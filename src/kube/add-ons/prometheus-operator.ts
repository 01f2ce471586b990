// After pkg/apis/monitoring of prometheus-operator/prometheus-operator, and the statefulset.go of each of its operators.
import { valueAt } from '../../base';
import { refFrom } from '../traits/reference-fields';
import type { Made, MadeService, SelectorField } from '../traits/traits';
import type { Labels } from '../types';
import { POD_NAME_LABEL } from '../well-known';
import { labelsAt, type Named, textAt, textsAt } from '../written';
import type { AddOn, AddOnKind } from './add-on';
import { keySelectorsIn, NAME_PATH, naming, ordinalsAt, pathsAt, secretsAt, selectorAt } from './fields';

const NAME = 'the Prometheus operator';
const APP_LABEL = 'app.kubernetes.io/name';

function scrapedBy(monitor: Named, endpoints: string): SelectorField | undefined {
  const path = ['spec', 'selector'];
  const selector = selectorAt(monitor, ...path);
  const isAnywhere = valueAt(monitor, ['spec', 'namespaceSelector', 'any']) === true;
  const names = textsAt(monitor, 'spec', 'namespaceSelector', 'matchNames');
  const ports = pathsAt(monitor, `spec.${endpoints}.*.port`).map((at) => ({ name: textAt(monitor, ...at), path: at }));
  const scope = isAnywhere ? { namespaceSelector: {} } : names.length > 0 ? { namespaces: names } : {};
  return selector && { role: 'monitor', path, selector, ports, ...scope };
}

/** A kind for which the operator runs a StatefulSet. */
interface Server {
  /** Its pods' `app.kubernetes.io/name`, and the start of the names of what is made. */
  readonly app: string;
  readonly prefix?: string;
  readonly webPort: number;
  readonly otherPorts?: (object: Named) => MadeService['ports'];
  readonly serviceLabel: string;
  readonly ownLabels: (name: string) => Labels;
}

function running(server: Server): AddOnKind {
  const references = naming(
    { use: 'subject', kind: 'ServiceAccount', at: 'spec.serviceAccountName' },
    { use: 'subject', kind: 'Service', at: 'spec.serviceName' },
    { use: 'subject', kind: 'Service', at: 'spec.alerting.alertmanagers.*.name' },
    { use: 'credentials', kind: 'ConfigMap', at: 'spec.configMaps.*' },
    ...secretsAt('spec.secrets.*', 'spec.configSecret', 'spec.imagePullSecrets.*.name'),
  );
  return {
    references: (object) => [...references(object), ...keySelectorsIn(object)],
    makes: (object) => governingServiceOf(object, server),
    podLabels: (object) => podLabelsOf(object, server),
  };
}

/** All of a kind in one namespace share it, unless they name their own. */
function governingServiceOf(object: Named, { app, webPort, otherPorts, serviceLabel }: Server): Made[] {
  if (textAt(object, 'spec', 'serviceName') !== '') return [];
  const name = textAt(object, 'spec', 'portName') || 'web';
  const ports = [{ name, port: webPort, targetPort: name }, ...(otherPorts?.(object) ?? [])];
  const service = { labels: { [serviceLabel]: 'true' }, selector: { [APP_LABEL]: app }, ports };
  return [{ ref: refFrom(object, 'Service', `${app}-operated`), by: NAME, path: NAME_PATH, service }];
}

function podLabelsOf(object: Named, { app, prefix = app, ownLabels }: Server): Labels[] {
  const { name } = object.metadata;
  const version = textAt(object, 'spec', 'version').replace(/^v/, '');
  const labels = {
    ...(version && { 'app.kubernetes.io/version': version }),
    ...labelsAt(object, 'spec', 'podMetadata', 'labels'),
    [APP_LABEL]: app,
    'app.kubernetes.io/instance': name,
    'app.kubernetes.io/managed-by': 'prometheus-operator',
    ...ownLabels(name),
  };
  return ordinalsAt(object, 'spec', 'replicas').map((i) => ({ ...labels, [POD_NAME_LABEL]: `${prefix}-${name}-${i}` }));
}

const THANOS_PORT = { name: 'grpc', port: 10901, targetPort: 'grpc' };
const PROMETHEUS = { webPort: 9090, serviceLabel: 'operated-prometheus' };
const firstShardOf = (name: string): Labels => ({
  'operator.prometheus.io/name': name,
  'operator.prometheus.io/shard': '0',
});

export const prometheusOperator: AddOn = {
  name: NAME,
  kinds: {
    'ServiceMonitor.monitoring.coreos.com': {
      shortNames: ['smon'],
      references: keySelectorsIn,
      serviceSelector: (monitor) => scrapedBy(monitor, 'endpoints'),
    },
    'PodMonitor.monitoring.coreos.com': {
      shortNames: ['pmon'],
      references: keySelectorsIn,
      otherSelectors: (monitor) => [scrapedBy(monitor, 'podMetricsEndpoints') ?? []].flat(),
    },
    'Probe.monitoring.coreos.com': { shortNames: ['prb'], references: keySelectorsIn },
    'ScrapeConfig.monitoring.coreos.com': { shortNames: ['scfg'], references: keySelectorsIn },
    'AlertmanagerConfig.monitoring.coreos.com': { shortNames: ['amcfg'], references: keySelectorsIn },
    'PrometheusRule.monitoring.coreos.com': { shortNames: ['promrule'] },
    'Prometheus.monitoring.coreos.com': {
      shortNames: ['prom'],
      ...running({
        ...PROMETHEUS,
        app: 'prometheus',
        otherPorts: (server) => (valueAt(server, ['spec', 'thanos']) ? [THANOS_PORT] : []),
        ownLabels: (name) => ({ prometheus: name, ...firstShardOf(name) }),
      }),
    },
    'PrometheusAgent.monitoring.coreos.com': {
      shortNames: ['promagent'],
      ...running({ ...PROMETHEUS, app: 'prometheus-agent', prefix: 'prom-agent', ownLabels: firstShardOf }),
    },
    'Alertmanager.monitoring.coreos.com': {
      shortNames: ['am'],
      unsettled: ['spec.alertmanagerConfiguration.global.httpConfig.proxyURL'],
      ...running({
        app: 'alertmanager',
        webPort: 9093,
        otherPorts: () =>
          ['tcp', 'udp'].map((protocol) => ({ name: `${protocol}-mesh`, port: 9094, targetPort: `mesh-${protocol}` })),
        serviceLabel: 'operated-alertmanager',
        ownLabels: (name) => ({ alertmanager: name }),
      }),
    },
    'ThanosRuler.monitoring.coreos.com': {
      shortNames: ['ruler'],
      ...running({
        app: 'thanos-ruler',
        webPort: 10902,
        otherPorts: () => [THANOS_PORT],
        serviceLabel: 'operated-thanos-ruler',
        ownLabels: (name) => ({ 'thanos-ruler': name }),
      }),
    },
  },
};
