import { expect, test } from 'vitest';
import { workload } from '../../support/manifests';
import { DNS, letIn, letOut, networkPolicy, pods, served } from '../../support/network';
import { checkFindings, mark } from '../fixture';

const SHOP = served('stock') + workload('till');
const FINDING = 'warning: policy-opens-service-port';

test("a rule for the Service's port is told with no known caller", () => {
  const [{ message, proposals }] = checkFindings(SHOP + mark(letIn(pods('till'), 'port: 80'), 'port: «80»', FINDING));
  expect(message).toBe(
    'This lets nothing through to Deployment `stock`: `80` is the port of Service `stock`, but a policy sees that of the pods, 8080.',
  );
  expect(proposals).toMatchObject([{ title: 'Change to 8080' }]);
  checkFindings(SHOP + mark(letIn(pods('till'), 'port: web'), 'port: «web»', FINDING));
  checkFindings(SHOP + mark(letOut(DNS, `{ to: [${pods('stock')}], ports: [{ port: 80 }] }`), 'port: «80»', FINDING));
});

test("it does no harm beside one for the pods' port, or in a rule for any destination", () => {
  checkFindings(SHOP + networkPolicy('stock', 'stock', 'ingress: [{ ports: [{ port: 80 }, { port: 8080 }] }]'));
  checkFindings(SHOP + letOut(DNS, '{ ports: [{ port: 80 }] }'));
});
