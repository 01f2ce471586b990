import { expect, test } from 'vitest';
import { service, workload } from '../../support/manifests';
import { checkFindings, summariesOf } from '../fixture';

const headless = (name = 'db') => service(name, 'app: db', { spec: 'clusterIP: None' });

test('told once: serviceName is not the headless Service', () =>
  expect(
    summariesOf(headless('db-headless') + workload('db', { kind: 'StatefulSet', spec: 'serviceName: db' })),
  ).toEqual([
    'warning governing-service-missing at spec.serviceName: The pods get no DNS names of their own: Service `db` is not in the workspace. Did you mean `db-headless`?',
  ]));

test('of several headless Services, it suggests the one that holds the name', () =>
  expect(
    summariesOf(
      headless('all-peers') + headless('shop-db') + workload('db', { kind: 'StatefulSet', spec: 'serviceName: db' }),
    ),
  ).toEqual([expect.stringContaining('Did you mean `shop-db`?')]));

test('silent: a serviceName that nobody serves', () =>
  expect(summariesOf(workload('db', { kind: 'StatefulSet', spec: 'serviceName: db' }), { exact: true })).toEqual([]));

test('silent when it names the headless Service', () =>
  void checkFindings(
    headless('db-headless') + workload('db', { kind: 'StatefulSet', spec: 'serviceName: db-headless' }),
  ));
