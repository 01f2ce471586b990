import { describe, expect, test } from 'vitest';
import { borrower, object, rollout, service, workload } from '../../support/manifests';
import { checkAlone, checkFindings, mark } from '../fixture';

const INVALID = 'error: rollout-invalid';
const SPLIT = 'stableService: live, canaryService: next';
const SERVICES = service('live', 'app: web') + service('next', 'app: web');

describe('by itself', () => {
  test.each([
    ['', '«strategy»'],
    ['canary: {}, blueGreen: { activeService: a }', 'blueGreen'],
    ['canary: { maxSurge: 0, maxUnavailable: 0% }', 'maxSurge: «0»'],
    ['canary: { steps: [{ setWeight: 120 }] }', '120'],
    ['canary: { steps: [{ setWeight: 20, pause: {} }] }', 'pause'],
    ['canary: { steps: [{ pause: { duration: 1d } }] }', '1d'],
    ['canary: { steps: [{ setCanaryScale: { weight: 5 } }] }', 'setCanaryScale'],
    ['canary: { steps: [{ setHeaderRoute: { name: a } }] }', 'setHeaderRoute'],
    ['canary: { scaleDownDelaySeconds: 60 }', '60'],
    ['canary: { stableService: a, canaryService: a }', 'canaryService: «a»'],
    ['canary: { stableService: a, trafficRouting: { smi: {} } }', 'canary'],
    [`canary: { ${SPLIT}, trafficRouting: { nginx: {} } }`, 'nginx'],
    [`canary: { ${SPLIT}, trafficRouting: { smi: {}, maxTrafficWeight: 1000 } }`, '1000'],
    ['blueGreen: { activeService: a, previewService: a }', 'previewService: «a»'],
    ['blueGreen: { activeService: a, scaleDownDelayRevisionLimit: 11 }', '11'],
    ['blueGreen: { activeService: a, antiAffinity: {} }', 'antiAffinity'],
  ])('%s', (strategy, target) => void checkAlone(mark(rollout('web', strategy), target, INVALID)));

  test.each([
    'canary: { maxSurge: 0, steps: [{ setWeight: 0 }, { pause: { duration: "30" } }, { pause: { duration: 1h30m } }] }',
    `canary: { ${SPLIT}, trafficRouting: { nginx: { stableIngress: a }, maxTrafficWeight: 1000 }, steps: [{ setWeight: 500 }] }`,
    'canary: { trafficRouting: { plugins: { a/b: {} }, managedRoutes: [{ name: a }] }, steps: [{ setHeaderRoute: { name: a } }] }',
    'canary: { fieldOfALaterVersion: true }',
  ])('silent on %s', (strategy) => void checkAlone(rollout('web', strategy)));

  test('a pause that is null leaves an empty step', () => {
    const [{ message }] = checkAlone(
      mark(rollout('web', 'canary: { steps: [{ pause: null }] }'), '{ pause: null }', INVALID),
    );
    expect(message).toContain('`pause: {}`');
  });

  test('a template that the selector misses is one finding', () => {
    const text = rollout('web').replace('labels: { app: web }', 'labels: { app: wbe }');
    checkFindings(service('web', 'app: web') + mark(text, 'wbe', INVALID));
  });

  test('the definition lets a malformed quantity through', () => {
    const text = rollout('web', undefined, { container: 'resources: { limits: { cpu: 0.5, memory: 1GB } }' });
    expect(checkAlone(mark(text, '1GB', INVALID))[0].message).toMatch(/^Argo Rollouts cannot read it/);
  });

  test('but not a wrong type or an unknown field', () => {
    checkAlone(
      mark(rollout('web', undefined, { container: 'ports: [{ containerPort: http }]' }), 'http', 'error: wrong-type'),
    );
    checkAlone(mark(rollout('web', undefined, { container: 'colour: red' }), 'colour', 'error: unknown-field'));
    checkAlone(mark(rollout('web', 'blueGreen: {}'), 'blueGreen', 'error: invalid-field'));
  });

  test('an unknown field in a volume is only ignored', () => {
    const text = rollout('web', undefined, { pod: 'volumes: [{ name: a, configMpa: { name: b } }]' });
    checkAlone(mark(text, 'configMpa', 'warning: suspect-value'));
  });

  test('a misspelt field is the only finding', () => {
    checkAlone(mark(rollout('web', 'canary: { steps: [{ setWieght: 5 }] }'), 'setWieght', 'warning: unknown-field'));
    checkAlone(mark(rollout('web', 'cannary: {}'), 'cannary', 'warning: unknown-field'));
  });

  test("a Deployment's strategy is refused", () =>
    void checkAlone(
      mark(
        rollout('web', 'type: RollingUpdate, rollingUpdate: { maxSurge: 1 }'),
        'rollingUpdate',
        'error: unknown-field',
      ),
    ));

  test('nulls are pruned', () => void checkAlone(rollout('web', undefined, { container: 'env: null, ports: null' })));
});

describe('with what it names', () => {
  const ACTIVE = 'blueGreen: { activeService: live }';
  const blueGreen = rollout('web', ACTIVE);

  test("a Service that selects another label than the template's", () => {
    checkFindings(blueGreen + mark(service('live', 'app: web, tier: front'), 'front', INVALID));
    checkFindings(
      `${mark(blueGreen, 'live', 'warning: rollout-invalid')}#- other/a.yaml\n${service('live', 'app: api')}`,
    );
  });

  test('a Service of another Rollout', () =>
    void checkFindings(
      service('live', 'shop: a') +
        rollout('web', ACTIVE, { labels: 'shop: a, app: web' }) +
        mark(rollout('api', ACTIVE, { labels: 'shop: a, app: api' }), 'live', INVALID),
    ));

  test('a Service that nearly exists', () =>
    void checkFindings(
      SERVICES + mark(rollout('web', 'canary: { canaryService: nxet }'), 'nxet', 'warning: missing-object'),
    ));

  test('silent on one that is unknown', () => void checkFindings(blueGreen));

  test('an Ingress that does not lead to the stable Service', () => {
    const ingress = (to: string) =>
      object(
        'networking.k8s.io/v1',
        'Ingress',
        'front',
        `spec: { rules: [{ http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: ${to}, port: { number: 80 } } } }] } }] }`,
      );
    const routed = rollout('web', `canary: { ${SPLIT}, trafficRouting: { nginx: { stableIngress: front } } }`);
    checkFindings(SERVICES + ingress('live') + routed);
    checkFindings(SERVICES + ingress('next') + mark(routed, 'front', INVALID));
  });

  test('a VirtualService without the route, or without a destination', () => {
    const mesh = (...hosts: string[]) =>
      object(
        'networking.istio.io/v1',
        'VirtualService',
        'mesh',
        `spec: { http: [{ name: main, route: [${hosts.map((host) => `{ destination: { host: ${host} } }`).join()}] }] }`,
      );
    const routed = (route: string) =>
      rollout(
        'web',
        `canary: { ${SPLIT}, trafficRouting: { istio: { virtualService: { name: mesh, routes: [${route}] } } } }`,
      );
    checkFindings(SERVICES + mesh('live', 'next.default.svc.cluster.local') + routed('main'));
    checkFindings(SERVICES + mesh('live', 'next') + mark(routed('primary'), 'primary', INVALID));
    checkFindings(SERVICES + mesh('live') + mark(routed('main'), '[«main»]', INVALID));
  });

  test('an AnalysisTemplate that lacks an argument, or never ends', () => {
    const template = (spec: string) => object('argoproj.io/v1alpha1', 'AnalysisTemplate', 'rate', `spec: { ${spec} }`);
    const analysis = (args = '') => `analysis: { templates: [{ templateName: rate }], args: [${args}] }`;
    const inStep = (args?: string) => rollout('web', `canary: { steps: [{ ${analysis(args)} }] }`);
    const [needy, endless] = [
      template('args: [{ name: host }]'),
      template('metrics: [{ name: a, interval: 1m, provider: {} }]'),
    ];
    checkFindings(needy + mark(inStep(), 'templateName: «rate»', INVALID));
    checkFindings(needy + inStep('{ name: host, value: a }'));
    checkFindings(endless + mark(inStep(), 'templateName: «rate»', INVALID));
    checkFindings(endless + rollout('web', `canary: { ${analysis()} }`));
  });

  test('a workloadRef', () => {
    const lender = workload('web', { spec: 'replicas: 0' });
    checkFindings(lender + borrower('web', 'selector: { matchLabels: { app: web } }'));
    checkFindings(lender + mark(borrower('web', 'selector: { matchLabels: { app: api } }'), 'selector', INVALID));
    checkAlone(mark(borrower('web').replace('kind: Deployment', 'kind: StatefulSet'), 'StatefulSet', INVALID));
  });
});
