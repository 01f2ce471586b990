import { test } from 'vitest';
import { object, workload } from '../../support/manifests';
import { checkAlone, mark } from '../fixture';

test('unknown-field, in a run and alone', () =>
  void checkAlone(mark(workload('web', { spec: 'replica: 1' }), '«replica»:', 'error: unknown-field')));

test('silent for a key of a map that takes any', () =>
  void checkAlone(workload('web', { spec: 'replicas: 1', metadata: 'labels: { replica: a }' })));

test('a field of `metadata` at the top of a custom object', () => {
  const widget = (rest: string) => object('example.com/v1', 'Widget', 'w', `namespace: shop\n${rest}`);
  checkAlone(mark(widget('spec: {}'), '«namespace»:', 'warning: unknown-field'));
  checkAlone(widget(''));
});

test('an item of which no field is known lacks a level', () => {
  const text = object('external-secrets.io/v1', 'ExternalSecret', 'a', 'spec:\n  dataFrom:\n    - key: a');
  checkAlone(mark(text, '«key»:', 'warning: unknown-field'));
});
