import { expect, test } from 'vitest';
import { served } from '../../support/network';
import { webhook } from '../../support/routes';
import { mendedBy } from '../fixes/support';
import { checkFindings, mark } from '../fixture';

const STOCK = served('stock');

test.each(['pods', '*', '*/*'])('a webhook for %s must admit the pods that serve it', (resource) => {
  checkFindings(STOCK + mark(webhook(undefined, resource), 'checks.example.test', 'warning: webhook-blocks-own-pods'));
  expect(mendedBy(STOCK + webhook(undefined, resource))).toEqual(['Leave namespace default out']);
});

test.each([
  ['pods/exec', ''],
  ['pods', 'failurePolicy: Ignore'],
  ['pods', 'objectSelector: { matchExpressions: [{ key: app, operator: NotIn, values: [stock] }] }'],
  ['pods', 'namespaceSelector: { matchLabels: { checked: "true" } }'],
  ['pods', `matchConditions: [{ name: others, expression: "request.namespace != 'default'" }]`],
])('silent for %s with %s', (resource, more) => void checkFindings(STOCK + webhook(undefined, resource, more)));
