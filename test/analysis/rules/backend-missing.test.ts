import { describe, expect, test } from 'vitest';
import { object, service, workload } from '../../support/manifests';
import { served } from '../../support/network';
import { istio, virtualService } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark, summariesOf, upgrade } from '../fixture';

const web = workload('web', { container: 'ports: [{ name: http, containerPort: 8080 }]' });
const toWeb = (port: string) => service('web', 'app: web', { ports: `{ ${port} }` });
const base = web + toWeb('port: 80, targetPort: http').replace('name: web', 'name: front');
const ingress = (name: string, port: number) =>
  object(
    'networking.k8s.io/v1',
    'Ingress',
    'in',
    `spec: { defaultBackend: { service: { name: ${name}, port: { number: ${port} } } } }`,
  );

test('a misspelt Service', () =>
  void checkFindings(base + mark(ingress('fornt', 80), 'fornt', 'warning: backend-missing')));

test('a port that the Service lacks', () =>
  void checkFindings(base + mark(ingress('front', 81), '81', 'error: backend-missing')));

test("an HTTPRoute's port", () => {
  const route = object(
    'gateway.networking.k8s.io/v1',
    'HTTPRoute',
    'in',
    'spec: { rules: [{ backendRefs: [{ name: front, port: 81 }] }] }',
  );
  checkFindings(base + mark(route, '81', 'error: backend-missing'));
});

test('silent for a Service from elsewhere', () =>
  void checkFindings(base + ingress('grafana', 3000) + ingress('front', 80).replace('name: in', 'name: two')));

describe('a VirtualService', () => {
  const stock = served('stock');
  const subsets = istio('DestinationRule', 'stock', 'host: stock, subsets: [{ name: stable, labels: { app: stock } }]');

  test.each([
    ['host: stokc', 'stock'],
    ['host: stokc.default.svc.cluster.local', 'stock.default.svc.cluster.local'],
    ['host: stock.default', 'stock.default.svc.cluster.local'],
    ['host: stock, port: { number: 8080 }', 80],
    ['host: stock, subset: stabel', 'stable'],
  ])('%s', (destination, meant) =>
    expect(mendedBy(stock + subsets + virtualService(destination))).toEqual([`Change to ${meant}`]),
  );

  test('a subset whose rule this change takes away', () => {
    const routed = stock + virtualService('host: stock, subset: stable');
    expect(summariesOf(upgrade(routed + subsets, routed))).toContainEqual(
      expect.stringMatching(/backend-missing .*takes the last one away/),
    );
  });

  test('silent for a host that a ServiceEntry has, and for a subset with no rule at hand', () => {
    checkFindings(stock + virtualService('host: stokc') + istio('ServiceEntry', 'outside', 'hosts: [stokc]'));
    checkFindings(stock + virtualService('host: stock, subset: canary'));
    checkFindings(stock + subsets + virtualService('host: stock, subset: stable'));
  });
});
