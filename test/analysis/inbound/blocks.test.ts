import { expect, test } from 'vitest';
import { object, workload } from '../../support/manifests';
import { DENY_ALL, letIn, pods, served } from '../../support/network';
import { INGRESS, istio, labelled, monitor, route, virtualService, webhook } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark, upgrade } from '../fixture';

const STOCK = labelled(served('stock'));
const BLOCKED = 'warning: connection-blocked';

test.each([
  ['Ingress `stock`', INGRESS],
  ['HTTPRoute `stock`', route()],
  ['VirtualService `stock`', virtualService()],
  ['ValidatingWebhookConfiguration `checks` (the API server)', webhook()],
  ['ServiceMonitor `stock`', monitor('Service', 'metrics: stock', ['web'])],
  ['PodMonitor `stock`', monitor('Pod', 'app: stock', ['http'])],
])('%s is blocked only if nobody is admitted on the port', (caller, way) => {
  expect(checkFindings(STOCK + way + mark(DENY_ALL, 'policyTypes', BLOCKED))[0].message).toContain(
    `${caller} cannot reach`,
  );
  checkFindings(STOCK + way + DENY_ALL + letIn(pods('proxy')));
});

test("the Service's port in a policy is told of once, and mended", () =>
  expect(mendedBy(STOCK + INGRESS + letIn(pods('proxy'), 'port: 80'))).toEqual(['Change to 8080']));

test('a load balancer counts only if this change closes its port', () => {
  const exposed = STOCK.replace('ports: [{ name: web', 'type: LoadBalancer, $&');
  checkFindings(exposed + DENY_ALL);
  const [{ message }] = checkFindings(upgrade(exposed, exposed + mark(DENY_ALL, 'policyTypes', BLOCKED)));
  expect(message).toMatch(/^Service `stock` \(from outside\) can no longer reach/);
});

test("peers decide for the pods of Istio's Gateway, and for those of the Prometheus that takes a monitor", () => {
  const edge =
    workload('proxy') +
    istio(
      'Gateway',
      'public',
      'selector: { app: proxy }, servers: [{ port: { number: 80, name: http, protocol: HTTP }, hosts: ["*"] }]',
    ) +
    virtualService(undefined, 'hosts: ["*"], gateways: [public]');
  checkFindings(STOCK + edge + letIn(pods('proxy')));
  checkFindings(STOCK + edge + mark(letIn(pods('other')), 'from', BLOCKED));

  const scraper =
    object('monitoring.coreos.com/v1', 'Prometheus', 'main', 'spec: { serviceMonitorSelector: {} }') +
    monitor('Service', 'metrics: stock', ['web']);
  checkFindings(STOCK + scraper + letIn('{ podSelector: { matchLabels: { prometheus: main } } }'));
  checkFindings(STOCK + scraper + mark(letIn(pods('other')), 'from', BLOCKED));
});
