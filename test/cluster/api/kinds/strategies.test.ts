import { describe, expect, test } from 'vitest';
import { applyDefaults, refusalToDelete, validate } from '../../../../src/cluster/api/kinds';
import { DEFAULT_RELEASE } from '../../../../src/kube';

const object = (apiVersion, kind, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'web', uid: 'uid', ...metadata },
});
const fieldsOf = (refused) => validate(refused, undefined, DEFAULT_RELEASE).map(({ field }) => field);

describe('an object gets the strategy of its group and kind', () => {
  test('a custom kind that is named like a built-in one gets neither its defaults nor its rules', () => {
    const knative = object('serving.knative.dev/v1', 'Service', { name: '1.web' });
    applyDefaults(knative);
    expect(knative).not.toHaveProperty('spec');
    expect(fieldsOf(knative)).toEqual([]);
  });

  test('a built-in kind without a strategy has its metadata checked', () => {
    expect(fieldsOf(object('apps/v1', 'ControllerRevision', { name: 'Web' }))).toEqual(['metadata.name']);
  });

  test.each([
    ['v1', 'ConfigMap', ['metadata.finalizers[0]']],
    ['apps/v1', 'ControllerRevision', ['metadata.finalizers[0]']],
    ['coordination.k8s.io/v1', 'Lease', []],
    ['example.com/v1', 'ConfigMap', []],
  ])('a finalizer without a domain on %s %s', (apiVersion, kind, fields) => {
    expect(fieldsOf(object(apiVersion, kind, { finalizers: ['clean-up'] }))).toEqual(fields);
  });
});

test.each([
  ['v1', 'Namespace', 'kube-system', 'forbidden'],
  ['v1', 'Namespace', 'system-tools', undefined],
  ['scheduling.k8s.io/v1', 'PriorityClass', 'system-node-critical', 'forbidden'],
  ['scheduling.k8s.io/v1', 'PriorityClass', 'default', undefined],
  ['example.com/v1', 'Namespace', 'default', undefined],
])('deleting %s %s %s', (apiVersion, kind, name, reason) => {
  expect(refusalToDelete(object(apiVersion, kind, { name }))?.reason).toBe(reason);
});
