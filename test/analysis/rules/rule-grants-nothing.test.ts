import { expect, test } from 'vitest';
import { widgetDefinition } from '../../support/deployers';
import { clusterRole, READ_PODS, role } from '../../support/rbac';
import { expectSilence, warningOf } from '../access/support';
import { checkFindings, mark } from '../fixture';

const rule = (groups: string, resources: string, verbs = 'get', more = '') =>
  `{ apiGroups: [${groups}], resources: [${resources}], verbs: [${verbs}]${more} }`;
const WIDGETS = `#- other/widgets.yaml\n${widgetDefinition()}`;
const found = (rules: string) => warningOf('rule-grants-nothing', clusterRole('reader', rules) + WIDGETS);

test('a resource in the wrong group', () =>
  expect(found(rule('""', 'deployments, statefulsets'))).toEqual({
    marked: '""',
    message:
      'The rule grants nothing on `deployments` or `statefulsets`: `deployments` and `statefulsets` are in the group `apps`.',
    fix: 'Change to apps',
  }));

test.each([
  [rule('""', 'pods, deployments'), 'deployments', 'Move deployments to a rule for apps'],
  [rule('apps', 'deployments, pods/log'), 'pods/log', 'Move pods/log to a rule for the core group'],
  [rule('extensions', 'ingresses'), 'extensions', 'Change to networking.k8s.io'],
  [rule('extensions, apps', 'deployments, ingresses'), 'ingresses', 'Move ingresses to a rule for networking.k8s.io'],
  [rule('apps/v1', 'deployments'), 'apps/v1', 'Change to apps'],
  [rule('v1', 'pods'), 'v1', 'Change to ""'],
  [rule('core', '"*"'), 'core', 'Change to ""'],
  [rule('networking', 'Ingress'), 'networking', 'Change to networking.k8s.io'],
  [rule('example.org/v1', 'gadgets'), 'example.org/v1', 'Change to example.org'],
  [rule('exmaple.com', 'widgets'), 'exmaple.com', 'Change to example.com'],
  [rule('""', 'widgets'), '""', 'Change to example.com'],
  [rule('""', 'ConfigMap'), 'ConfigMap', 'Change to configmaps'],
  [rule('""', 'secrets, ConfigMap'), 'ConfigMap', 'Change to configmaps'],
  [rule('""', 'Pods'), 'Pods', 'Change to pods'],
  [rule('"*"', 'pod'), 'pod', 'Change to pods'],
  [rule('""', 'pvc'), 'pvc', 'Change to persistentvolumeclaims'],
  [rule('apps', 'deployment/scale'), 'deployment/scale', 'Change to deployments/scale'],
  [rule('apps', 'deployments.apps'), 'deployments.apps', 'Change to deployments'],
  [rule('apps', 'deploymnets'), 'deploymnets', 'Change to deployments'],
  [rule('""', 'pods/logs'), 'pods/logs', 'Change to pods/log'],
  [rule('example.com', 'Widget'), 'Widget', 'Change to widgets'],
  [rule('cert-manager.io', 'certificate'), 'certificate', 'Change to certificates'],
  [rule('""', 'pods', 'get, wacth'), 'wacth', 'Change to watch'],
  [rule('""', 'pods', 'GET'), 'GET', 'Change to get'],
  [rule('""', 'pods', 'read'), 'read', 'Change to get'],
  [rule('""', 'secrets', 'get', ', resourceNames: ["*"]'), '"*"', 'Remove resourceNames'],
  [rule('""', 'secrets', 'get', ', resourceNames: [db, "tls-*"]'), '"tls-*"', undefined],
])('%s', (rules, marked, fix) => expect(found(rules)).toMatchObject({ marked, fix }));

test('a Role for what is in no namespace', () =>
  expect(warningOf('rule-grants-nothing', role('reader', rule('""', 'nodes'))).message).toBe(
    'The rule grants nothing: `nodes` is in no namespace. It takes a ClusterRole with a ClusterRoleBinding.',
  ));

test('beside a rule that works, that is information', () =>
  void checkFindings(
    mark(role('reader', `${READ_PODS}, ${rule('""', 'nodes')}`), 'nodes', 'information: rule-grants-nothing'),
  ));

test('so is a misspelling beside a resource that the rule grants', () =>
  void checkFindings(
    mark(role('reader', rule('""', 'pods, pods/logs')), 'pods/logs', 'information: rule-grants-nothing'),
  ));

test.each([
  rule('"*"', '"*"', '"*"'),
  rule('"", apps, batch', 'pods, deployments, jobs, "*/scale"'),
  rule('extensions, apps', 'deployments'),
  `${rule('extensions', 'ingresses', 'get, update')}, ${rule('networking.k8s.io', 'ingresses')}`,
  `${rule('extensions', 'deployments, ingresses')}, ${rule('apps', 'deployments')}`,
  rule('extensions, policy', 'podsecuritypolicies', 'use'),
  rule('""', 'users, groups, serviceaccounts', 'impersonate'),
  rule('certificates.k8s.io', 'signers', 'approve, sign', ', resourceNames: [example.com/*]'),
  rule('rbac.authorization.k8s.io', 'clusterroles', 'bind, escalate'),
  rule('metrics.k8s.io', 'pods, nodes'),
  rule('serving.knative.dev', 'services'),
  rule('example.com', 'widgets, widgets/status, gadgets', 'get, frobnicate'),
  rule('"*"', 'rules'),
  rule('""', 'nodes/metrics, nodes/spec, pods/finalizers, services/proxy'),
  rule('""', 'pods, pod', 'get, describe, list, lists'),
  rule('certificates.k8s.io', 'clustertrustbundles'),
  rule('"${GROUP}"', 'deployments'),
  '{ nonResourceURLs: [/metrics], verbs: [get, head, list] }',
])('silent for %s', (rules) => expectSilence(clusterRole('reader', rules) + WIDGETS));

test('silent for a Role that lists a namespace, or nodes beside pods', () =>
  expectSilence(
    role(
      'reader',
      `${rule('""', 'namespaces')}, ${rule('""', 'pods, nodes')}, ${rule('authorization.k8s.io', 'selfsubjectrulesreviews', 'create')}`,
    ),
  ));
