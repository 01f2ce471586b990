import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../support/folder';
import { slipsOf } from '../helm/slips-support';

const FOLLOWS = '{{ .Values.namespaceOverride | default .Release.Namespace }}';
const object = (name: string, namespace: string) =>
  `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: ${namespace}\n`;

describe.runIf(isInstalled('helm'))('namespace-override-ignored', () => {
  test.each([
    [3, [['namespace-override-ignored', 6, undefined]]],
    [2, []],
  ])('an object that stays while %d others move', (count, expected) => {
    const others = Array.from({ length: count }, (_, i) => object(`b${i}`, FOLLOWS)).join('');
    const found = slipsOf(object('c', '{{ .Release.Namespace }}'), 'namespaceOverride: ""', {
      'templates/b.yaml': others,
    });
    expect(found).toEqual(expected);
  });

  test.each([
    ['ConfigMap', [['namespace-override-ignored', 3, undefined]]],
    ['ClusterRole', []],
  ])('a %s that names no namespace', (kind, expected) => {
    const others = { 'templates/b.yaml': ['b', 'c', 'd'].map((name) => object(name, FOLLOWS)).join('') };
    const version = kind === 'ConfigMap' ? 'v1' : 'rbac.authorization.k8s.io/v1';
    const template = `apiVersion: ${version}\nkind: ${kind}\nmetadata:\n  name: e`;
    expect(slipsOf(template, 'namespaceOverride: ""', others)).toEqual(expected);
  });
});
