import { expect, test } from 'vitest';
import { object, service, workload } from '../../support/manifests';
import { served } from '../../support/network';
import { converted, webhook } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark, summariesOf, upgrade } from '../fixture';

const STOCK = served('stock');
const MISSING = 'warning: api-backend-missing';
const MISSPELT = 'name: stokc, port: 80';

test('a webhook whose Service nearly exists, unless it fails open', () => {
  checkFindings(STOCK + mark(webhook(MISSPELT), 'stokc', MISSING));
  expect(mendedBy(STOCK + webhook(MISSPELT))).toEqual(['Change to stock']);
  checkFindings(STOCK + webhook(MISSPELT, undefined, 'failurePolicy: Ignore'));
  checkFindings(STOCK + webhook('name: policy-agent'));
});

test('the port is 443 unless another is written', () => {
  expect(summariesOf(STOCK + webhook('name: stock'))).toEqual([
    expect.stringMatching(/^error api-backend-missing .*has no port `443`, the default/),
  ]);
  expect(mendedBy(STOCK + webhook('name: stock'))).toEqual(['Change to 80']);
});

test('a Service that this change removes', () =>
  expect(
    summariesOf(upgrade(STOCK + webhook(), workload('stock') + webhook()), { delivery: { prune: true } }),
  ).toContainEqual(expect.stringMatching(/api-backend-missing .*Service `stock` is deleted/)));

test('a Service without pods', () => {
  const alone = service('stock', 'app: stock');
  const marked = mark(webhook(), 'stock', MISSING);
  checkFindings(alone + workload('till') + marked);
  checkFindings(alone + workload('stock', { spec: 'replicas: 0' }) + marked);
  checkFindings(alone + webhook());
  checkFindings(`${alone}${workload('till')}${webhook()}#- other/a.yaml\n${workload('stock')}`);
});

test('a selector that nearly matches is told of once, on the Service', () =>
  void checkFindings(
    workload('stock') + mark(service('stock', 'app: stokc'), 'stokc', 'warning: service-selects-nothing') + webhook(),
  ));

test('an APIService', () => {
  const spec = `spec: { group: sums.example.test, version: v1, groupPriorityMinimum: 50, versionPriority: 50, insecureSkipTLSVerify: true, service: { namespace: default, ${MISSPELT} } }`;
  const api = object('apiregistration.k8s.io/v1', 'APIService', 'v1.sums.example.test', spec);
  expect(checkFindings(STOCK + mark(api, 'stokc', MISSING))[0].message).toMatch(
    /`sums.example.test\/v1` is unavailable/,
  );
});

test("a definition's conversion webhook, if it has versions to convert", () => {
  checkFindings(STOCK + mark(converted(MISSPELT, 'v1', 'v2'), 'stokc', MISSING));
  checkFindings(STOCK + converted(MISSPELT, 'v1'));
});
