import { expect, test } from 'vitest';
import { certificateDefinition } from '../support/add-ons';
import { connect, eventually, folderOf } from './client';

const TLS = 'apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: { name: a }\nspec:\n  dnsNames: [a.test]\n';

test("an add-on's misspelt field is marked as one types, and has its fix", async () => {
  const client = await connect(folderOf({ 'tls.yaml': TLS }));
  client.open('tls.yaml');
  await client.settled('tls.yaml');
  client.type('tls.yaml', 'dnsNames', 'dnsName');
  await eventually(() => client.marks('tls.yaml')).toEqual(['warning: dnsName']);
  const [fix] = await client.actions('tls.yaml', 'dnsName');
  client.apply(fix.edit);
  expect(client.text('tls.yaml')).toBe(TLS);
});

test("the workspace's definition wins as one types too", async () => {
  const list = '{ type: array, items: { type: string } }';
  const definition = certificateDefinition(`dnsName: ${list}, dnsNames: ${list}`);
  const client = await connect(folderOf({ 'app/tls.yaml': TLS, 'definitions/certificate.yaml': definition }));
  client.open('app/tls.yaml');
  await client.settled('app/tls.yaml');
  client.type('app/tls.yaml', 'dnsNames', 'dnsName');
  client.type('app/tls.yaml', '{ name: a }', '{ name: A_ }');
  await eventually(() => client.marks('app/tls.yaml')).toEqual(['error: A_']);
});
