import { expect, test } from 'vitest';
import { workload } from '../../support/manifests';
import { memoryWorkspace } from '../../support/memory-host';
import { atMost, BY_PARAMETER, limits } from '../../support/policies';
import { dependsOn, diagnosticsOf, fleet, inShop, told } from './support';

const WEB = inShop(workload('web', { spec: 'replicas: 9' }));

test("another folder's policy counts, as a warning that leads to it", () => {
  const files = { 'policy/a.yaml': BY_PARAMETER + limits(4), 'web/a.yaml': WEB };
  expect(diagnosticsOf(files)).toMatchObject([
    {
      rule: 'admission-denied',
      severity: 'warning',
      file: '/repo/web/a.yaml',
      related: [{ file: '/repo/policy/a.yaml' }],
    },
  ]);
  expect(told(files, { exact: true })).not.toContain('web warning admission-denied');
});

test.each(['examples', 'prod'])('one under `%s` does not', (folder) => {
  expect(told({ [`${folder}/a.yaml`]: atMost(4), 'web/a.yaml': WEB })).toEqual([]);
});

test('of two versions of a policy neither counts, and that is said', () => {
  const { workspace } = memoryWorkspace({ 'a/a.yaml': atMost(4), 'b/a.yaml': atMost(9), 'web/a.yaml': WEB });
  const { diagnostics, notSimulated } = workspace.check(workspace.editor.activeSet('/repo/web/a.yaml'));
  expect([diagnostics, notSimulated]).toMatchObject([
    [],
    [{ name: 'few', reason: expect.stringMatching(/different versions/) }],
  ]);
});

test('in a cluster, the policy of a set that comes first refuses', () => {
  const policies = BY_PARAMETER;
  expect(told(fleet({ web: [WEB, dependsOn('policy', 'limits')], policy: policies, limits: limits(4) }))).toEqual([
    'web error admission-denied',
  ]);
  expect(told(fleet({ web: WEB, policy: [atMost(4), dependsOn('web')] }))).toEqual(['web warning admission-denied']);
  expect(told({ ...fleet({ web: WEB }), 'unused/a.yaml': atMost(4) })).toEqual([]);
});

test('so does one that `after` names', () => {
  const config = 'sets:\n  - { name: policy, path: policy }\n  - { name: web, path: web, after: [policy] }\n';
  expect(told({ '.drydockrc': config, 'policy/a.yaml': atMost(4), 'web/a.yaml': WEB })).toEqual([
    'web error admission-denied',
  ]);
});
