import { expect, test } from 'vitest';
import { DENY_ALL, dialling, letIn, pods, served } from '../../support/network';
import { fleet, inShop, told, toldAfter } from './support';

const cluster = (sets: Record<string, string>) =>
  fleet(Object.fromEntries(Object.entries(sets).map(([name, text]) => [name, inShop(text)])));
const WRONG_PORT = letIn(pods('till'), 'port: 8081');

test("a policy that blocks another set's caller is told once, in its own set", () => {
  expect(told(cluster({ till: dialling('till'), stock: served('stock') + WRONG_PORT }))).toEqual([
    'stock warning connection-blocked',
  ]);
  expect(told(cluster({ till: dialling('till'), stock: served('stock'), policies: DENY_ALL }))).toEqual([
    'policies warning connection-blocked',
  ]);
});

test('a policy of a third set may allow it', () => {
  expect(told(cluster({ till: dialling('till'), stock: served('stock') + letIn(), policies: DENY_ALL }))).toEqual([]);
});

test("a host name is sought among the other sets' Services", () => {
  expect(told(cluster({ till: dialling('till', 'http://stokc'), stock: served('stock') }))).toEqual([
    'till warning host-unresolved',
  ]);
  expect(told(cluster({ till: dialling('till', 'http://stock:81'), stock: served('stock') }))).toEqual([
    'till warning host-port-missing',
  ]);
});

test('a Service that another set renames is missed', () => {
  const files = cluster({ till: dialling('till'), stock: served('stock') });
  expect(toldAfter(files, { 'stock/all.yaml': inShop(served('inventory')) })).toEqual(['till warning host-unresolved']);
});
