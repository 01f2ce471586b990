import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis';
import { pod, quota, workload } from '../../support/manifests';
import { checkFindings, load, mark } from '../fixture';

test('a bare pod over quota', () =>
  void checkFindings(
    quota('few', 'pods: "1"') +
      pod('a', 'app: a') +
      mark(pod('extra', 'app: b'), 'name: «extra»', 'error: object-refused'),
  ));

test('`generateName`, which only `kubectl create` takes', () => {
  const text = workload('seed', { kind: 'Job' }).replace('name: seed', 'generateName: seed-');
  const severities = (declared) =>
    findingsOf(load(text, { declared }).simulation).findings.map(({ severity }) => severity);
  expect([{}, { delivery: true }].map(severities)).toEqual([['warning'], ['error']]);
});

test.each([
  ['kind: ConfigMap, data: { a: null }', 'warning object-refused', 'error object-refused'],
  ['kind: ConfigMap, dat: { a: b }', 'error unknown-field', 'error unknown-field'],
  ['kind: Secret, stringData: { "pin:hunter2": null }', 'warning object-refused', 'error object-refused'],
])('kubectl checks the items of a List itself: %s', (fields, byDefault, ifDeclared) => {
  const text = `apiVersion: v1\nkind: List\nitems: [{ apiVersion: v1, metadata: { name: a }, ${fields} }]\n`;
  const found = (declared) => findingsOf(load(text, { declared }).simulation).findings;
  const all = [...found({}), ...found({ delivery: true })];
  expect(all.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([byDefault, ifDeclared]);
  expect(all.map(({ message }) => message).join()).not.toContain('hunter2');
});

test('a missing namespace, once', () => {
  const inside = (name: string) => pod(name, 'app: a', { metadata: 'namespace: nowhere' });
  checkFindings(mark(inside('a'), 'nowhere', 'error: object-refused') + inside('b'), { exact: true });
});

test('silent for a namespace that may exist', () =>
  void checkFindings(pod('a', 'app: a', { metadata: 'namespace: nowhere' })));
