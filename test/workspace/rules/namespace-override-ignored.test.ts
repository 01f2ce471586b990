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

  const RELEASE = '{{ .Release.Namespace }}';
  const helped = (text: string, namespace = FOLLOWS) =>
    slipsOf(object('a', namespace), 'namespaceOverride: ""', {
      'templates/b.yaml': ['b', 'c', 'd'].map((name) => object(name, namespace)).join(''),
      'templates/_parts.tpl': `{{- define "part" }}\n${text}\n{{- end }}`,
    }).map(([rule]) => rule);

  test.each([
    `- name: WATCH_NAMESPACE\n  value: ${RELEASE}`,
    '- name: NAMESPACE\n  value: "{{ .Values.watched | default .Release.Namespace }}"',
    `matchNames:\n  - ${RELEASE}`,
    `- kind: ServiceAccount\n  name: {{ .Release.Name }}\n  namespace: ${RELEASE}`,
  ])('a field that names the namespace that the objects leave: %j', (text) => {
    expect(helped(text)).toEqual(['namespace-override-ignored']);
  });

  test.each([
    `- name: WATCH_NAMESPACE\n  value: ${FOLLOWS}`,
    `- name: HELM_RELEASE_NAMESPACE\n  value: ${RELEASE}`,
    `- kind: ServiceAccount\n  name: default\n  namespace: ${RELEASE}`,
    `{{- if not .Values.namespaceOverride }}\nmatchNames:\n  - ${RELEASE}\n{{- end }}`,
  ])('a field that may name it: %j', (text) => expect(helped(text)).toEqual([]));

  test('objects that follow a helper which is not at hand', () =>
    expect(helped(`matchNames:\n  - ${RELEASE}`, '{{ include "library.namespace" . }}')).not.toContain(
      'namespace-override-ignored',
    ));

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
