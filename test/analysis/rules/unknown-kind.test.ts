import { expect, test } from 'vitest';
import { checkManifests } from '../../../src/analysis';
import { configMap, object, workload } from '../../support/manifests';
import { checkAlone, checkFindings, load, mark } from '../fixture';

test('unknown-kind, in a run and alone', () =>
  void checkAlone(mark(object('apps/v1', 'Deploymnet', 'web'), 'Deploymnet', 'error: unknown-kind')));

test('silent for valid objects, and for a custom kind that may be served', () => {
  const text = workload('web') + configMap('settings', 'PORT: "8080"') + object('example.com/v1', 'Widget', 'w');
  checkFindings(text);
  expect(checkManifests(load(text).simulation.input.manifests)).toEqual([]);
});

const alert = (version: string) =>
  object(
    `notification.toolkit.fluxcd.io/${version}`,
    'Alert',
    'a',
    'spec: { providerRef: { name: a }, eventSources: [] }',
  );

test('a version that the add-on does not have', () => {
  checkFindings(mark(alert('v1'), 'notification.toolkit.fluxcd.io/v1', 'warning: unknown-kind'));
  checkFindings(alert('v1beta3') + object('gateway.networking.k8s.io/v1', 'TCPRoute', 'a'));
});

test('a version that its definition in the workspace does not serve', () => {
  const versions = '[{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]';
  const spec = `spec: { group: example.com, scope: Namespaced, names: { kind: Widget, plural: widgets }, versions: ${versions} }`;
  const other = `#- other/a.yaml\n${object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', spec)}`;
  checkFindings(mark(object('example.com/v2', 'Widget', 'w'), 'example.com/v2', 'warning: unknown-kind') + other);
  checkFindings(object('example.com/v1', 'Widget', 'w') + other);
});

test('a version that was replaced, where the others have moved on', () => {
  const fetching = (version: string, name = 'a') => object(`external-secrets.io/${version}`, 'ExternalSecret', name);
  const others = (version: string) =>
    `#- other/a.yaml\n${['b', 'c', 'd'].map((name) => fetching(version, name)).join('')}`;
  checkFindings(mark(fetching('v1beta1'), 'external-secrets.io/v1beta1', 'warning: unknown-kind') + others('v1'));
  checkFindings(fetching('v1beta1') + others('v1beta1'));
});
