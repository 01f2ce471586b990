import { describe, expect, test } from 'vitest';
import { namespace, object } from '../../support/manifests';
import { served } from '../../support/network';
import { FROM_ALL, gateway, GATEWAY_API, istio, route, virtualService, WEB } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark, upgrade } from '../fixture';

const UNATTACHED = 'warning: route-unattached';
const STOCK = served('stock');
const TLS = 'name: secure, port: 443, protocol: HTTPS';
const INFRA = 'namespace: infra';
const TO_INFRA = `name: front-door, ${INFRA}`;
const serving = (hostname: string) => gateway(`${WEB}, hostname: "${hostname}"`);
const asking = (hostnames: string) => route(undefined, { hostnames });

test.each([
  [gateway(), route('name: front-dor'), 'front-dor', /Did you mean `front-door`/, 'front-door'],
  [gateway([WEB, TLS]), route('name: front-door, sectionName: wbe'), 'wbe', /no listener `wbe`, only `web` and/, 'web'],
  [gateway([WEB, TLS]), route('name: front-door, sectionName: https'), 'https', /no listener/, 'secure'],
  [gateway(), route('name: front-door, port: 8000'), '8000', /is on port 80, and not on 8000/, 80],
  [gateway([WEB, TLS]), route('name: front-door, sectionName: web, port: 443'), '443', /`web` is on port 80/, 80],
  [serving('*.example.org'), asking('a.exmaple.org'), 'a.exmaple.org', /serves `\*.example.org`/, 'a.example.org'],
])('a slip is marked on the route, and mended: %#', (parent, child, target, cause, meant) => {
  expect(checkFindings(STOCK + parent + mark(child, target, UNATTACHED))[0].message).toMatch(cause);
  expect(mendedBy(STOCK + parent + child)).toEqual([`Change to ${meant}`]);
});

test.each([
  ['*.example.org', 'a.b.example.org', true],
  ['a.example.org', '"*.example.org"', true],
  ['*.a.example.org', '"*.example.org"', true],
  ['a.example.org', 'b.example.org, a.example.org', true],
  ['a.example.org', '', true],
  ['*.example.org', 'example.org', false],
  ['*.example.org', 'anexample.org', false],
])('a listener for %s and a route for %s', (hostname, hostnames, meet) => {
  const child = asking(hostnames);
  checkFindings(STOCK + serving(hostname) + (meet ? child : mark(child, hostnames, UNATTACHED)));
});

test('a listener takes only the kinds of its protocol, and of its list', () => {
  const tcp = route(undefined, { kind: 'TCPRoute' });
  checkFindings(STOCK + gateway() + mark(tcp, 'front-door', UNATTACHED));
  checkFindings(STOCK + gateway([WEB, 'name: db, port: 5432, protocol: TCP']) + tcp);
  checkFindings(STOCK + gateway('name: own, port: 1, protocol: example.test/own') + tcp);
  const onlyGrpc = gateway(`${WEB}, allowedRoutes: { kinds: [{ kind: GRPCRoute }] }`);
  expect(checkFindings(STOCK + onlyGrpc + mark(route(), 'front-door', UNATTACHED))[0].message).toMatch(/kinds/);
  checkFindings(STOCK + onlyGrpc + route(undefined, { kind: 'GRPCRoute' }));
});

describe('allowedRoutes', () => {
  const base = namespace('infra') + STOCK;
  const bySelector = gateway(
    `${WEB}, allowedRoutes: { namespaces: { from: Selector, selector: { matchLabels: { exposed: "true" } } } }`,
    INFRA,
  );
  const inShop = route(TO_INFRA, { metadata: 'namespace: shop', backend: 'name: other, port: 80' });

  test("admits the Gateway's own namespace by default", () => {
    const [{ message }] = checkFindings(base + gateway(WEB, INFRA) + mark(route(TO_INFRA), 'front-door', UNATTACHED));
    expect(message).toMatch(/`allowedRoutes` admits namespace `infra`, which leaves out `default`/);
    checkFindings(base + gateway(`${WEB}, ${FROM_ALL}`, INFRA) + route(TO_INFRA));
  });

  test('a selector decides only for a namespace whose labels are known', () => {
    checkFindings(base + bySelector + inShop);
    checkFindings(base + namespace('shop') + bySelector + mark(inShop, 'front-door', UNATTACHED));
    checkFindings(base + object('v1', 'Namespace', 'shop', '', 'labels: { exposed: "true" }') + bySelector + inShop);
  });
});

test('silent for a parent that is unknown, and for one of several that the host name leaves out', () => {
  checkFindings(STOCK + route('name: mesh-gateway, sectionName: https'));
  const both = route('name: front-door }, { name: side', { hostnames: 'a.example.org' });
  checkFindings(STOCK + serving('*.internal') + gateway(WEB, undefined, 'side') + both);
});

test('a Gateway elsewhere in the workspace counts only if each version of it turns the route away', () => {
  const child = route('name: front-door, sectionName: secure');
  checkFindings(`${STOCK}${mark(child, 'secure', UNATTACHED)}#- other/a.yaml\n${gateway()}`);
  checkFindings(`${STOCK}${child}#- other/a.yaml\n${gateway()}#- other/b.yaml\n${gateway(TLS)}`);
});

test('a change to the Gateway is told once, on the field that it edits', () => {
  const parent = 'name: front-door, sectionName: web';
  const routes = STOCK + route(parent) + route(parent, { name: 'docs' });
  const renamed = mark(gateway([TLS, WEB.replace('web', 'plain')]), 'plain', UNATTACHED);
  const [{ message, related }] = checkFindings(upgrade(routes + gateway([TLS, WEB]), routes + renamed));
  expect(message).toMatch(/^HTTPRoute `stock` and HTTPRoute `docs` no longer attach to Gateway `front-door`/);
  expect(related).toHaveLength(2);
});

test("in a mesh, a route attaches to a Service's port", () => {
  const toService = (port: number) => route(`group: "", kind: Service, name: stock, port: ${port}`);
  checkFindings(STOCK + toService(80));
  checkFindings(STOCK + mark(toService(81), '81', UNATTACHED));
});

test('a Gateway takes a ListenerSet only if it says so', () => {
  const set = object(
    GATEWAY_API,
    'ListenerSet',
    'more',
    `spec: { parentRef: { name: front-door }, listeners: [{ ${TLS} }] }`,
  );
  const open = gateway().replace('spec: {', 'spec: { allowedListeners: { namespaces: { from: Same } },');
  const child = (section: string) => route(`kind: ListenerSet, name: more, sectionName: ${section}`);
  checkFindings(STOCK + gateway() + mark(set, 'front-door', UNATTACHED) + child('secure'));
  checkFindings(STOCK + open + set + child('secure'));
  checkFindings(STOCK + open + set + mark(child('web'), 'web', UNATTACHED));
});

describe('Istio', () => {
  const edge = (host: string, metadata?: string) =>
    istio(
      'Gateway',
      'public',
      `servers: [{ port: { number: 80, name: http, protocol: HTTP }, hosts: ["${host}"] }]`,
      metadata,
    );
  const through = (name: string) => virtualService(undefined, `hosts: [shop.example.org], gateways: [${name}]`);

  test('a server takes the hosts and the namespaces that it lists', () => {
    for (const host of ['*', '*.example.org', './shop.example.org', 'default/*'])
      checkFindings(STOCK + edge(host) + through('public'));
    checkFindings(STOCK + edge('*.example.net') + mark(through('public'), 'shop.example.org', UNATTACHED));
    checkFindings(STOCK + edge('infra/*') + mark(through('public'), 'public', UNATTACHED));
  });

  test("a fix keeps the Gateway's namespace in its name", () => {
    const base = namespace('infra') + STOCK + edge('*', INFRA);
    expect(mendedBy(base + through('infra/pubilc'))).toEqual(['Change to infra/public']);
    expect(mendedBy(base + through('public'))).toEqual(['Change to infra/public']);
  });
});

test("a parent in another namespace is mended in the route's reference", () =>
  expect(mendedBy(namespace('infra') + STOCK + gateway(`${WEB}, ${FROM_ALL}`, INFRA) + route())).toEqual([
    'Set namespace to infra',
  ]));
