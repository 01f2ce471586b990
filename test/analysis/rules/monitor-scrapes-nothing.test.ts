import { expect, test } from 'vitest';
import { namespace, service } from '../../support/manifests';
import { served } from '../../support/network';
import { labelled, monitor } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark, upgrade } from '../fixture';

const STOCK = labelled(served('stock'));
const IDLE = 'warning: monitor-scrapes-nothing';
const SELECT = 'Select Service stock';

test.each([
  [monitor('Service', 'metrics: stokc', ['web']), 'stokc', /Service `stock` has `metrics: stock`/, SELECT],
  [monitor('Service', 'app: stock', ['web']), 'app: «stock»', /labels of the pods behind Service `stock`/, SELECT],
  [monitor('Service', 'metrics: inventory', ['web']), 'inventory', /Service `stock` has/, SELECT],
  [monitor('Service', 'metrics: stock', ['http']), 'http', /that is its name in the pods/, 'Change to web'],
  [monitor('Service', 'metrics: stock', ['"80"']), '"80"', /There is `web` \(80\)/, 'Change to web'],
  [monitor('Service', 'metrics: stock', ['telemetry']), 'telemetry', /^Scrapes nothing/, 'Change to web'],
  [monitor('Pod', 'app: stokc', ['http']), 'stokc', /no pod in namespace/, 'Select Deployment stock'],
  [monitor('Pod', 'metrics: stock', ['http']), 'metrics: «stock»', /labels of a Service/, 'Select Deployment stock'],
  [monitor('Pod', 'app: stock', ['web']), 'web', /that is its name in the Service/, 'Change to http'],
])('a near miss is marked and mended: %#', (text, target, cause, title) => {
  expect(checkFindings(STOCK + mark(text, target, IDLE))[0].message).toMatch(cause);
  expect(mendedBy(STOCK + text)).toEqual([title]);
});

test('a Service with no labels gets those that are asked for', () =>
  expect(mendedBy(served('stock') + monitor('Service', 'app: stock', ['web']))).toEqual(['Label Service stock']));

test('a monitor reads its own namespace, unless it names others', () => {
  const away = (more = '') =>
    namespace('monitoring') + STOCK + monitor('Service', 'metrics: stock', ['web'], more, 'namespace: monitoring');
  expect(mendedBy(away())).toEqual(['Scrape namespace default']);
  checkFindings(away('namespaceSelector: { matchNames: [default] }'));
  checkFindings(away('namespaceSelector: { any: true }'));
  // The chart may be installed in `monitoring`.
  checkFindings(away(), { delivery: { tool: 'helm', method: 'helm' } });
});

test('a label that this change takes away', () => {
  const text = monitor('Service', 'metrics: stock', ['web']).replace('name: stock', 'name: all');
  const [{ message }] = checkFindings(upgrade(STOCK + text, served('stock') + mark(text, 'selector', IDLE)));
  expect(message).toMatch(/Before this change it selected Service `stock`/);
});

test('silent for what is unknown, for a spare endpoint, and for the port of a sidecar that is injected', () => {
  checkFindings(STOCK + monitor('Service', 'app: kubelet', ['https-metrics']));
  checkFindings(STOCK + monitor('Service', 'metrics: stock', ['web', 'exporter']));
  checkFindings(STOCK + monitor('Pod', 'app: stock', ['http-envoy-prom']));
  const other = service('exporter', undefined, { metadata: 'labels: { app: stock }' });
  checkFindings(`${STOCK}${monitor('Service', 'app: stock', ['web'])}#- other/a.yaml\n${other}`);
});
