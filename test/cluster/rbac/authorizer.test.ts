import { describe, expect, test } from 'vitest';
import { Authorizer, type ClusterOptions, rbacAmong } from '../../../src/cluster';
import { impersonated, releaseNamed } from '../../../src/kube';
import { apply, play } from '../../support/play';
import { binding, clusterBinding, clusterRole, READ_PODS, role } from '../../support/rbac';

const ANN = 'kind: User, name: ann';
const last = (scenario: string, options?: ClusterOptions) => play(scenario, {}, options).steps.at(-1);

describe('a decision', () => {
  const decide = (yaml: string, verb: string, exact: boolean) => {
    const { store, knowledge } = play(apply(yaml), {}, { exact }).final;
    const permission = { verb, group: '', resource: 'pods', namespace: 'default' };
    return new Authorizer(rbacAmong([...store.all()]), knowledge).authorize(impersonated('ann', []), permission);
  };
  const bound = binding('read', 'Role/reader', ANN);

  test('names the binding, the role and the rule that allow', () =>
    expect(decide(role('reader') + bound, 'list', false)).toMatchObject({
      answer: 'yes',
      by: {
        grant: { binding: { metadata: { name: 'read' } } },
        source: { metadata: { name: 'reader' } },
        rule: { verbs: ['get', 'list'] },
      },
    }));

  test('is no only where all bindings are known', () =>
    expect([true, false].map((exact) => decide(role('reader') + bound, 'delete', exact).answer)).toEqual([
      'no',
      'unknown',
    ]));
});

describe('kubectl auth can-i', () => {
  test('lists as kubectl 1.34 does', () => {
    const rules = `${READ_PODS}, { apiGroups: [apps], resources: [deployments/scale], resourceNames: [web], verbs: [patch] }`;
    const lines = last(
      `${apply(role('reader', rules) + binding('read', 'Role/reader', ANN))}kubectl auth can-i --list --as=ann`,
    ).stdout.split('\n');
    expect([...lines.slice(0, 6), lines.at(-2)].map((line) => line.replace(/ +/g, ' '))).toEqual([
      'Resources Non-Resource URLs Resource Names Verbs',
      'selfsubjectreviews.authentication.k8s.io [] [] [create]',
      'selfsubjectaccessreviews.authorization.k8s.io [] [] [create]',
      'selfsubjectrulesreviews.authorization.k8s.io [] [] [create]',
      'pods [] [] [get list]',
      ' [/api/*] [] [get]',
      'deployments.apps/scale [] [web] [patch]',
    ]);
  });

  test.each([
    ['get nodes', "resource 'nodes' is not namespace scoped"],
    ['get storageclasses', "resource 'storageclasses' is not namespace scoped in group 'storage.k8s.io'"],
    ['get gizmos.example.test', "the server doesn't have a resource type 'gizmos' in group 'example.test'"],
    ['lsit pods', "verb 'lsit' is not a known verb"],
  ])('warns of `%s`', (question, warning) =>
    expect(last(`kubectl auth can-i ${question}`).stderr).toBe(`Warning: ${warning}\n\n`),
  );

  test('says that a role is absent, or that its rules are unknown', () => {
    const scenario = `${apply(binding('read', 'Role/reader', ANN))}kubectl auth can-i get pods --as=ann`;
    expect(last(scenario).stdout).toBe('no - RBAC: role.rbac.authorization.k8s.io "reader" not found\n');
    expect(last(scenario, { exact: false })).toMatchObject({
      stdout: 'no\n',
      stderr: 'Warning: RoleBinding `read` may allow more: the rules of Role `reader` are unknown.\n',
    });
  });
});

describe('the built-in roles and bindings', () => {
  const SECRETS = '{ apiGroups: [""], resources: [secrets], verbs: [get] }';
  const answersAfter = (name: string, commands: string) =>
    play(
      `${apply(clusterBinding('mine', name, ANN))}${commands}\nkubectl auth can-i get secrets --as=ann\nkubectl auth can-i get pods --as=ann`,
    )
      .steps.slice(-2)
      .map(({ exitCode }) => exitCode === 0);

  test('are read without being stored', () => {
    const run = play('kubectl get clusterrole view -o jsonpath={.rules[0].verbs}');
    expect([run.steps[0].stdout, run.final.store.count('ClusterRole')]).toEqual(['["get","list","watch"]', 0]);
  });

  test('take an apply, but aggregation undoes it', () =>
    expect(['"system:heapster"', 'view'].map((name) => answersAfter(name, apply(clusterRole(name, SECRETS))))).toEqual([
      [true, false],
      [false, true],
    ]));

  test("are the API server's to a server-side apply", () =>
    expect(last(apply(clusterRole('"system:kube-dns"', SECRETS), '--server-side'))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('kube-apiserver'),
    }));

  test('stay deleted', () =>
    expect(answersAfter('"system:heapster"', 'kubectl delete clusterrole system:heapster')).toEqual([false, false]));

  test("give way to a snapshot's", () => {
    const objects = play(apply(clusterRole('"system:heapster"', SECRETS))).final.store.list('ClusterRole');
    expect(last('kubectl get clusterrole system:heapster -o jsonpath={.rules[*].resources}', { objects }).stdout).toBe(
      '["secrets"]',
    );
  });

  test('are those of the release', () =>
    expect(
      ['1.30', '1.34', '1.36'].map(
        (version) =>
          last('kubectl get clusterrole system:controller:resource-claim-controller', {
            release: releaseNamed(version),
          }).exitCode,
      ),
    ).toEqual([1, 0, 0]));
});
