import { expect, test } from 'vitest';
import { DENY_ALL, served } from '../../support/network';
import {
  converted,
  FROM_ALL,
  gateway,
  grant,
  INGRESS,
  labelled,
  monitor,
  route,
  WEB,
  webhook,
} from '../../support/routes';
import { fleet, inShop, told, toldAfter, within } from './support';

const STOCK = labelled(served('stock'));
const PARENT = 'name: front-door, namespace: infra, sectionName: web';
const edge = (listener = `${WEB}, ${FROM_ALL}`, name?: string) => within('infra', gateway(listener, undefined, name));
const routed = (parent = PARENT, options = {}) => inShop(STOCK + route(parent, options));
const UNATTACHED = 'shop warning route-unattached';

test("a route is judged by another set's Gateway", () => {
  expect(told(fleet({ edge: edge(), shop: routed() }))).toEqual([]);
  expect(told(fleet({ edge: edge(WEB), shop: routed() }))).toEqual([UNATTACHED]);
  expect(told(fleet({ edge: edge(), shop: routed(PARENT.replace('door', 'dor')) }))).toEqual([UNATTACHED]);
  expect(told(fleet({ edge: edge(), shop: routed('name: front-door') }))).toEqual([UNATTACHED]);
});

test('a change to the Gateway is told in its own set too', () => {
  const files = fleet({ edge: edge(), shop: routed() });
  expect(toldAfter(files, { 'edge/all.yaml': edge(WEB) })).toEqual(['edge warning route-unattached', UNATTACHED]);
  expect(toldAfter(files, { 'edge/all.yaml': edge(undefined, 'entrance') })).toContain(UNATTACHED);
});

test('a placeholder in a host name may be any', () => {
  const named = (hostname: string) => edge(`${WEB}, ${FROM_ALL}, hostname: "${hostname}"`);
  const asking = (hostnames: string) => routed(PARENT, { hostnames });
  expect(told(fleet({ edge: named('*.${DOMAIN}'), shop: asking('a.example.org') }))).not.toContain(UNATTACHED);
  expect(told(fleet({ edge: named('*.example.org'), shop: asking('"a.${DOMAIN}"') }))).not.toContain(UNATTACHED);
});

test("a grant is sought in the backend's set", () => {
  const child = within('infra', route(undefined, { backend: 'name: stock, namespace: shop, port: 80' }));
  const allowing = grant('kind: HTTPRoute, namespace: infra', 'kind: Service', '');
  expect(told(fleet({ edge: child, shop: inShop(STOCK) }))).toEqual(['edge warning reference-not-granted']);
  expect(told(fleet({ edge: child, shop: inShop(STOCK + allowing) }))).toEqual([]);
});

test.each([INGRESS, monitor('Service', 'metrics: stock', ['web'])])(
  "a policy that closes a third set's way in: %#",
  (way) =>
    expect(told(fleet({ way: inShop(way), shop: inShop(STOCK), policies: inShop(DENY_ALL) }))).toEqual([
      'policies warning connection-blocked',
    ]),
);

test("a monitor and a webhook are judged by another set's Service", () => {
  const beside = (text: string) => told(fleet({ way: text, shop: inShop(STOCK) }));
  const scraping = (labels: string, port: string) => beside(inShop(monitor('Service', labels, [port])));
  expect(scraping('metrics: stock', 'web')).toEqual([]);
  for (const [labels, port] of [
    ['metrics: stokc', 'web'],
    ['app: stock', 'web'],
    ['metrics: stock', 'http'],
  ])
    expect(scraping(labels, port)).toEqual(['way warning monitor-scrapes-nothing']);
  expect(beside(webhook('name: stock').replace('default', 'shop'))).toEqual(['way error api-backend-missing']);
});

test("a definition's conversion webhook leads to another set's pods", () => {
  const definitions = (port: number) => converted(`name: stock, port: ${port}`, 'v1', 'v2').replace('default', 'shop');
  expect(told(fleet({ crds: definitions(443), shop: inShop(STOCK) }))).toEqual(['crds error api-backend-missing']);
  expect(told(fleet({ crds: definitions(80), shop: inShop(STOCK + DENY_ALL) }))).toEqual([
    'shop warning connection-blocked',
  ]);
});
