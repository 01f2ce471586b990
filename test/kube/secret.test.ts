import { expect, test } from 'vitest';
import { LAST_APPLIED, REDACTED, withoutSecretValues } from '../../src/kube/secret';

test('a Secret keeps its keys and loses its values, wherever they are', () => {
  const annotations = { [LAST_APPLIED]: '{"stringData": {"b": "hunter2"}}', team: 'red' };
  const secret = {
    kind: 'Secret',
    metadata: { annotations },
    data: { a: 'aHVudGVyMg==' },
    stringData: { b: 'hunter2' },
  };
  expect(withoutSecretValues(secret)).toEqual({
    kind: 'Secret',
    metadata: { annotations: { team: 'red' } },
    data: { a: REDACTED },
    stringData: { b: REDACTED },
  });
});

test('values of the wrong shape go too', () =>
  expect(
    JSON.stringify(withoutSecretValues({ kind: 'Secret', data: ['hunter2'], stringData: 'hunter2' })),
  ).not.toContain('hunter2'));

test('another kind is left as it is', () => {
  const configMap = { kind: 'ConfigMap', data: { a: 'b' } };
  expect(withoutSecretValues(configMap)).toBe(configMap);
});
