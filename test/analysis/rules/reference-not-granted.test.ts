import { expect, test } from 'vitest';
import { namespace, object } from '../../support/manifests';
import { served } from '../../support/network';
import { apply } from '../../support/play';
import { gateway, grant, route } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark, snapshotAfter, upgrade } from '../fixture';

const IN_SHOP = 'namespace: shop';
const SHOP = namespace('shop') + served('stock', IN_SHOP);
const ROUTE = route(undefined, { backend: `name: stock, ${IN_SHOP}, port: 80` });
const MARKED = mark(ROUTE, 'shop', 'warning: reference-not-granted');
const FROM = 'kind: HTTPRoute, namespace: default';

test('a backend in another namespace needs a grant, which a fix adds', () => {
  checkFindings(SHOP + MARKED);
  expect(mendedBy(SHOP + ROUTE)).toEqual(['Add a ReferenceGrant']);
  checkFindings(SHOP + ROUTE + grant(FROM, 'kind: Service', IN_SHOP));
  checkFindings(SHOP + ROUTE + grant(FROM, 'kind: Service, name: stock', IN_SHOP));
});

test.each([
  [grant('kind: GRPCRoute, namespace: default', 'kind: Service', IN_SHOP), /has `from.kind: GRPCRoute`/],
  [grant(FROM, 'kind: Service, name: till', IN_SHOP), /has `to.name: till`/],
  [grant(FROM, 'kind: Service', 'namespace: default'), /beside the HTTPRoute, and not beside the Service/],
])('a grant that nearly does it is named: %#', (attempt, cause) =>
  expect(checkFindings(SHOP + MARKED + attempt)[0].message).toMatch(cause),
);

test('a typo in a grant is mended there', () =>
  expect(mendedBy(SHOP + ROUTE + grant('kind: HTTPRoute, namespace: defualt', 'kind: Service', IN_SHOP))).toEqual([
    'Change to default',
  ]));

test('silent for an unknown target, for a grant elsewhere in the workspace, and in a mesh', () => {
  checkFindings(ROUTE);
  checkFindings(`${SHOP}${ROUTE}#- other/grant.yaml\n${grant(FROM, 'kind: Service', IN_SHOP)}`);
  checkFindings(SHOP + ROUTE.replace('name: front-door', `group: "", kind: Service, name: stock, ${IN_SHOP}`));
});

test('a snapshot counts only if it holds the grants', () => {
  const { baseline } = snapshotAfter(apply(SHOP));
  const holding = (...kinds: string[]) => ({ baseline: { ...baseline, closed: kinds.map((kind) => ({ kind })) } });
  checkFindings(ROUTE, holding('Service'));
  checkFindings(MARKED, holding('Service', 'ReferenceGrant.gateway.networking.k8s.io'));
});

test('a grant that this change takes away', () => {
  const before = namespace('shop') + ROUTE + grant(FROM, 'kind: Service', IN_SHOP);
  const next = namespace('shop') + MARKED + grant('kind: TCPRoute, namespace: db', 'kind: Service', IN_SHOP);
  expect(checkFindings(upgrade(before, next))[0].message).toMatch(/any longer/);
});

test("a listener's certificate", () => {
  const secret = namespace('shop') + object('v1', 'Secret', 'cert', '', IN_SHOP);
  const parent = gateway(
    `name: tls, port: 443, protocol: HTTPS, tls: { certificateRefs: [{ name: cert, ${IN_SHOP} }] }`,
  );
  checkFindings(secret + mark(parent, 'shop', 'warning: reference-not-granted'));
  checkFindings(secret + parent + grant('kind: Gateway, namespace: default', 'kind: Secret', IN_SHOP));
});
