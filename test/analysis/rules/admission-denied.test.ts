import { describe, expect, test } from 'vitest';
import { unplayedIn } from '../../../src/analysis';
import { Source } from '../../../src/manifest';
import { autoscaler, configMap, cronJob, object, secret, service, workload } from '../../support/manifests';
import { apply } from '../../support/play';
import { atMost, BY_PARAMETER, limits, NO_LATEST, policy, rules } from '../../support/policies';
import { checkFindings, load, mark, snapshotAfter, summariesOf, upgrade } from '../fixture';

const under = (policies: string) => ({ admission: new Source('policies.yaml', policies).manifests });
const web = (replicas: number) => workload('web', { spec: `replicas: ${replicas}` });
const DENIED = 'error: admission-denied';
const LIKELY = 'warning: admission-denied';
const unplayed = (text: string, settings) => unplayedIn(load(text, settings).simulation).map(({ reason }) => reason);
const places = (text: string, policies: string) =>
  summariesOf(text, under(policies)).map((line) => line.split(': ')[0]);

test("a denial is marked on the field, with the policy's message and its line", () => {
  const policies = atMost(4, { validation: { messageExpression: "'at most 4, not ' + string(object.spec.replicas)" } });
  const [{ message, related }] = checkFindings(
    mark(web(9), 'replicas: «9»', DENIED) + service('web', 'app: web'),
    under(policies),
  );
  expect(message).toBe('Refused by ValidatingAdmissionPolicy `few`: “at most 4, not 9”.');
  expect(related[0].at).toEqual({
    source: 'policies.yaml',
    document: 0,
    path: ['spec', 'validations', 0, 'expression'],
  });
  checkFindings(web(4), under(policies));
});

test.each([
  ['before', (text: string) => atMost(4) + text],
  ['after', (text: string) => text + atMost(4)],
])("the set's own policy, written %s the object, lets only a first install through", (_, withPolicy) => {
  const [{ message }] = checkFindings(withPolicy(mark(web(9), 'replicas: «9»', LIKELY)));
  expect(message).toMatch(/Only a first install/);
  checkFindings(upgrade(withPolicy(web(2)), withPolicy(mark(web(9), 'replicas: «9»', DENIED))), {
    declared: { baseline: true },
  });
});

test('a policy that the same change relaxes still refuses it, and says why', () => {
  const [{ message }] = checkFindings(upgrade(atMost(4) + web(2), atMost(9) + mark(web(9), 'replicas: «9»', LIKELY)));
  expect(message).toMatch(/still in force/);
});

test("a snapshot's policy refuses, and judges only the operations that it names", () => {
  const running = (policies: string) => snapshotAfter(apply(web(2)) + apply(policies));
  checkFindings(mark(web(9), 'replicas: «9»', DENIED), running(atMost(4)));
  checkFindings(web(9), running(atMost(4, { operations: ['CREATE'] })));
});

test('a new policy is tried on what runs unchanged', () => {
  checkFindings(atMost(4) + mark(web(9), 'replicas: «9»', LIKELY), snapshotAfter(apply(web(9))));
});

describe("controllers' requests", () => {
  test.each([
    ['Deployment', workload('web', { image: 'web:latest', spec: 'replicas: 3' })],
    ['CronJob', cronJob('web', { image: 'web:latest' })],
  ])("a %s's pods are judged, once, at their template", (kind, text) => {
    const [{ message }] = checkFindings(mark(text, '"web:latest"', DENIED), under(NO_LATEST));
    expect(message).toMatch(`${kind} \`web\` is accepted, but its pods are refused by`);
  });

  test('what is held against a workload is not told again of its pods', () => {
    const labelled = policy('owned', 'has(object.metadata.labels.team)', {
      resources: ['deployments', 'replicasets', 'pods'],
    });
    expect(summariesOf(labelled + web(2))).toHaveLength(1);
  });

  test('a deletion that is denied holds the rollout up', () => {
    const kept = policy('kept', 'false', { resources: ['pods'], operations: ['DELETE'] });
    const text = upgrade(workload('web'), workload('web', { image: 'web:2' }));
    expect(summariesOf(text, under(kept))).toEqual([expect.stringMatching(/its pods cannot be deleted/)]);
  });

  test('an autoscaler goes through the scale subresource', () => {
    const text = workload('web') + autoscaler('web', 'web', 'minReplicas: 6, maxReplicas: 9');
    expect(summariesOf(text, under(atMost(4)))).toEqual([]);
    expect(summariesOf(text, under(atMost(4, { resources: ['deployments/scale'] })))).toHaveLength(1);
  });

  test('a policy can tell a controller from a client', () => {
    const fromControllers = policy(
      'managed',
      "request.userInfo.username.startsWith('system:serviceaccount:kube-system:')",
      {
        resources: ['pods'],
      },
    );
    expect(summariesOf(web(1), under(fromControllers))).toEqual([]);
    expect(places(object('v1', 'Pod', 'a', 'spec: { containers: [{ name: a, image: a }] }'), fromControllers)).toEqual([
      'error admission-denied at metadata.name',
    ]);
  });
});

test.each([
  ['all', "C.all(c, c.image != 'b:latest')", 'containers[1].image'],
  ['filter', "size(C.filter(c, c.image == 'b:latest')) == 0", 'containers[1].image'],
  ['map', "!('b:latest' in C.map(c, c.image))", 'containers[1].image'],
  ['exists', "C.exists(c, c.name == 'proxy')", 'containers'],
  ['has', 'C.all(c, has(c.ports))', 'containers[1].ports'],
  ['an exemption', "C[2].image == 'x' || object.metadata.namespace == 'infra'", 'containers[2].image'],
  ['an error', 'size(object.spec.template.spec.volumes) < 3', 'volumes'],
])('the field is told through %s', (_, expression, field) => {
  const ports = [{ containerPort: 80 }];
  const containers = [
    { name: 'a', image: 'a:1', ports },
    { name: 'b', image: 'b:latest' },
    { name: 'c', image: 'c:1', ports: [{ containerPort: 81 }] },
  ];
  const policies = policy('p', expression.replace('C', 'variables.containers'), {
    spec: { variables: [{ name: 'containers', expression: 'object.spec.template.spec.containers' }] },
  });
  expect(places(workload('web', { pod: { containers } }), policies)).toEqual([
    `error admission-denied at spec.template.spec.${field}`,
  ]);
});

test('an error refuses nothing under `failurePolicy: Ignore`', () => {
  checkFindings(web(1), under(policy('p', 'object.nope == 1', { spec: { failurePolicy: 'Ignore' } })));
});

test('parameters come from the other sets, from the set itself, or from elsewhere', () => {
  const denied = mark(web(9), 'replicas: «9»', DENIED);
  checkFindings(denied, under(BY_PARAMETER + limits(4)));
  checkFindings(denied + limits(4), under(BY_PARAMETER));
  checkFindings(web(9) + limits(9), under(BY_PARAMETER + limits(4)));
  checkFindings(`${mark(web(9), 'replicas: «9»', LIKELY)}#- other/limits.yaml\n${limits(4)}`, under(BY_PARAMETER));
});

describe('what Drydock cannot tell is named, and refuses nothing', () => {
  const forGold = { binding: { matchResources: { namespaceSelector: { matchLabels: { tier: 'gold' } } } } };

  test.each([
    ['the sender', policy('p', "request.userInfo.username == 'ana'"), /who sends/],
    ['a permission', policy('p', "authorizer.requestResource.check('escalate').allowed()"), /may do/],
    [
      'a condition',
      atMost(4, { spec: { matchConditions: [{ name: 'a', expression: "'ops' in request.userInfo.groups" }] } }),
      /who sends/,
    ],
    ['parameters', BY_PARAMETER, /ConfigMap `limits`, are not at hand/],
    ["a namespace's labels", atMost(4, forGold), /those of `default` are unknown/],
    ['a namespace', policy('p', "namespaceObject.metadata.labels.tier == 'gold'"), /Namespace `default`/],
    ['a placeholder', policy('p', "object.spec.template.spec.containers[0].image.startsWith('a/')"), /real value/],
  ])('%s', (_, policies, reason) => {
    const text = workload('web', { spec: 'replicas: 9', image: '${IMAGE}' });
    checkFindings(text, under(policies));
    expect(unplayed(text, under(policies))).toEqual([expect.stringMatching(reason)]);
  });

  test('unless the object passes either way', () => {
    const policies = atMost(4, forGold) + policy('p', "object.spec.replicas < 4 || request.userInfo.username == 'ana'");
    expect(unplayed(web(2), under(policies))).toEqual([]);
  });

  test('a declared namespace settles it', () => {
    const namespace = (tier: string) => object('v1', 'Namespace', 'default', '', `labels: { tier: ${tier} }`);
    checkFindings(namespace('gold') + mark(web(9), 'replicas: «9»', DENIED), under(atMost(4, forGold)));
    expect(unplayed(namespace('tin') + web(9), under(atMost(4, forGold)))).toEqual([]);
  });
});

test.each([
  [
    'a label could exempt its namespace',
    atMost(4, {
      binding: {
        matchResources: { namespaceSelector: { matchExpressions: [{ key: 'exempt', operator: 'DoesNotExist' }] } },
      },
    }),
  ],
  [
    'a webhook may change it first',
    atMost(4) +
      object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'sizer', {
        webhooks: [
          {
            name: 'a.example.com',
            rules: rules(['deployments']),
            sideEffects: 'None',
            admissionReviewVersions: ['v1'],
            clientConfig: { service: { name: 'a', namespace: 'a' } },
          },
        ],
      }),
  ],
])('it is a warning if %s', (_, policies) => {
  checkFindings(mark(web(9), 'replicas: «9»', LIKELY), under(policies));
});

test('an exemption of the control plane does not leave a client in doubt', () => {
  const matchConditions = [{ name: 'a', expression: '!("system:nodes" in request.userInfo.groups)' }];
  checkFindings(mark(web(9), 'replicas: «9»', DENIED), under(atMost(4, { spec: { matchConditions } })));
});

test('a pruned object that may not be deleted is told', () => {
  const kept = policy('kept', 'false', { resources: ['configmaps'], operations: ['DELETE'] });
  expect(summariesOf(upgrade(web(1) + configMap('a'), web(1)), { ...under(kept), delivery: { prune: true } })).toEqual([
    expect.stringMatching(/The deletion of ConfigMap `a` is refused by/),
  ]);
});

test.each([
  ['a message', 'false', { messageExpression: "'is ' + object.data.password" }],
  ['an error', 'int(object.data.password) > 0', {}],
])("%s shows no Secret's value", (_, expression, validation) => {
  const found = summariesOf(secret('db'), under(policy('p', expression, { resources: ['secrets'], validation })));
  expect(found).toEqual([expect.not.stringMatching(/hunter2|aHVudGVyMg/)]);
});
