import { expect, test } from 'vitest';
import { env, service, workload } from '../../support/manifests';
import { dialling, served } from '../../support/network';
import { checkFindings, mark } from '../fixture';

const FINDING = 'warning: host-port-missing';
const till = (...variables: string[]) => workload('till', { container: env(...variables) });

test("the pods' port is not the Service's", () => {
  const [{ message, proposals }] = checkFindings(
    served('stock') + mark(dialling('till', 'http://stock:8080/a'), '"http://stock:8080/a"', FINDING),
  );
  expect(message).toBe(
    'Deployment `till` dials `stock:8080`, but Service `stock` has no port 8080; that is the port of its pods. It has 80.',
  );
  expect(proposals).toMatchObject([{ edits: [{ value: 'http://stock:80/a' }] }]);
});

test("a port may be the scheme's, or that of a variable beside it", () => {
  checkFindings(served('stock') + mark(dialling('till', 'https://stock'), '"https://stock"', FINDING));
  checkFindings(served('stock') + mark(till('DB_HOST=stock', 'DB_PORT="5432"'), 'stock', FINDING));
  checkFindings(served('stock') + till('DB_HOST=stock', 'DB_PORT="80"'));
  checkFindings(served('stock') + till('API_URL=https://stock', 'OTHER_PORT="80"'));
});

test('an image is no address, and a headless Service has no ports to miss', () => {
  checkFindings(served('stock') + till('HELPER="stock:7"'));
  checkFindings(
    workload('db') + service('db', 'app: db', { spec: 'clusterIP: None' }) + till('DB_ADDR="db-0.db:5432"'),
  );
});
