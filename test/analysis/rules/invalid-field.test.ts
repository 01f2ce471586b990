import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis';
import { kustomizationDelivery } from '../../../src/delivery';
import { object, service, workload } from '../../support/manifests';
import { checkAlone, checkFindings, load, mark, summariesOf, upgrade } from '../fixture';

test('invalid-field, in a run and alone', () =>
  void checkAlone(mark(workload('web', { spec: 'replicas: -1' }), '-1', 'error: invalid-field')));

test('an unknown cluster may have IPv6', () => {
  const text = service('six', 'app: x', { spec: 'ipFamilies: [IPv6]' });
  checkFindings(text);
  expect(findingsOf(load(text, { exact: true }).simulation).findings).toMatchObject([{ rule: 'invalid-field' }]);
});

test('a node port that is taken shows only in a run', () => {
  const exposed = (name: string) =>
    service(name, 'app: x', { spec: 'type: NodePort', ports: '{ port: 80, nodePort: 30080 }' });
  checkFindings(exposed('a') + mark(exposed('b'), '30080', 'error: invalid-field'));
});

test('silent for no replicas at all', () => void checkAlone(workload('web', { spec: 'replicas: 0' })));

describe('puzzles that people have reported', () => {
  const exposed = (type: string) =>
    service('web', 'app: web', { spec: `type: ${type}`, ports: '{ port: 80, nodePort: 30518 }' });
  const mode = (value: string) =>
    workload('web', { pod: `volumes: [{ name: keys, secret: { secretName: keys, defaultMode: ${value} } }]` });

  test('told once: a node port stays in a ClusterIP Service', () =>
    expect(summariesOf(upgrade(workload('web') + exposed('NodePort'), workload('web') + exposed('ClusterIP')))).toEqual(
      [
        'error invalid-field at spec.ports[0].nodePort: Refused: `nodePort` cannot be set unless the type is `NodePort` or `LoadBalancer`.',
      ],
    ));

  test('told once: Recreate keeps rollingUpdate', () =>
    expect(
      summariesOf(workload('web', { spec: 'strategy: { type: Recreate, rollingUpdate: { maxSurge: 1 } }' })),
    ).toEqual([
      'error invalid-field at spec.strategy.rollingUpdate: Refused: `rollingUpdate` cannot be set with `type: Recreate`. Remove it, or set it to `null`.',
    ]));

  test('told once: a file mode is too large in decimal', () =>
    expect(summariesOf(mode('640'))).toEqual([
      'error invalid-field at spec.template.spec.volumes[0].secret.defaultMode: Refused: `640` is read as a decimal number, which is no file mode. Write `0640` or `416`.',
    ]));

  test('told once: a port is out of range', () =>
    expect(summariesOf(service('web', 'app: web', { ports: '{ port: 99999 }' }))).toEqual([
      'error invalid-field at spec.ports[0].port: Refused: `port` must be from 1 to 65535, not `99999`.',
    ]));
});

describe("a required field of an add-on's shape", () => {
  const DEPLOYED = { delivery: kustomizationDelivery({ spec: { targetNamespace: 'shop' } }) };
  const certificate = (spec: string) =>
    summariesOf(object('cert-manager.io/v1', 'Certificate', 'a', `spec: { ${spec} }`, 'namespace: shop'), DEPLOYED);

  test('is missed', () =>
    expect(certificate('secretName: a')).toEqual([
      'warning invalid-field at spec: Refused: `spec.issuerRef` is required.',
    ]));

  test('is not missed beside a field that may stand for it', () =>
    expect(certificate('secretName: a, signerFromTomorrow: a')).toEqual([]));

  test('is not missed if it may have a default', () =>
    expect(
      summariesOf(
        object('postgresql.cnpg.io/v1', 'Cluster', 'a', 'spec: { storage: { size: 1Gi } }', 'namespace: shop'),
        DEPLOYED,
      ),
    ).toEqual([]));
});
