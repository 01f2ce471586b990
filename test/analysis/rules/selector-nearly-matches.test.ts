import { expect, test } from 'vitest';
import { findingsOf, fixesFor } from '../../../src/analysis';
import { namespace, workload } from '../../support/manifests';
import { letIn, pods, served } from '../../support/network';
import { checkFindings, load, mark } from '../fixture';

const FINDING = 'warning: selector-nearly-matches';
const apart = (selector: string) =>
  workload('web', {
    pod: `affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname, labelSelector: ${selector} }] } }`,
  });
const spread = (labels: string) =>
  workload('web', {
    pod: `topologySpreadConstraints: [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: { matchLabels: { ${labels} } } }]`,
  });

test.each([
  [apart('{ matchLabels: { app: wbe } }'), 'wbe', 'web'],
  [apart('{ matchLabels: { role: web } }'), 'role: «web»', 'app'],
  [apart('{ matchExpressions: [{ key: role, operator: In, values: [web] }] }'), 'role', 'app'],
  [spread('app: shop'), 'app: «shop»', 'web'],
  [served('stock') + workload('till') + letIn(pods('tlil')), 'tlil', 'till'],
  [
    namespace('monitoring') +
      served('stock') +
      letIn('{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitorng } } }'),
    'monitorng',
    'monitoring',
  ],
])('a slip is marked, and mended: %#', (text, target, meant) => {
  checkFindings(mark(text, target, FINDING));
  const { simulation } = load(text);
  expect(fixesFor(simulation, findingsOf(simulation).findings[0])).toMatchObject([{ title: `Change to ${meant}` }]);
});

test('a namespace is asked for by a label that it lacks', () => {
  const policy = letIn('{ namespaceSelector: { matchLabels: { name: monitoring } } }');
  checkFindings(namespace('monitoring') + served('stock') + mark(policy, 'name: «monitoring»', FINDING));
  checkFindings(served('stock') + policy);
});

test.each([
  ['keeps away from pods that are deployed from elsewhere', apart('{ matchLabels: { app: postgres } }')],
  ['spreads among other pods', spread('app: shop') + workload('shop')],
  ['lets in pods that are deployed from elsewhere', served('stock') + letIn(pods('prometheus'))],
  [
    'lets in pods of another folder',
    `${served('stock') + workload('till') + letIn(pods('tilt'))}#- other/a.yaml\n${workload('tilt')}`,
  ],
])('one that %s is silent', (_, text) => {
  checkFindings(text);
});
