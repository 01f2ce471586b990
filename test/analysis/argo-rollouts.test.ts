// A Rollout is a workload to every rule, hover and lens.

import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis';
import { completionsAt } from '../../src/analysis/explain/completions';
import { lensesOf } from '../../src/analysis/explain/lenses';
import { impactOf } from '../../src/analysis/impact/impact';
import { unplayedIn } from '../../src/analysis/not-simulated';
import { formatPath } from '../../src/base';
import {
  autoscaler,
  borrower,
  budget,
  claim,
  configMap,
  cpu,
  namespace,
  object,
  pod,
  quota,
  rollout,
  service,
  workload,
} from '../support/manifests';
import { hover } from './explain/support';
import { APART, assuming, checkFindings, load, mark, NEXT, summariesOf, THREE_NODES, upgrade } from './fixture';

const SERVICES = service('live', 'app: web') + service('next', 'app: web');
const BLUE_GREEN = 'blueGreen: { activeService: live, previewService: next, autoPromotionEnabled: false }';
const STEPS = 'canary: { steps: [{ setWeight: 25 }, { pause: {} }, { setWeight: 50 }, { pause: { duration: 48h } }] }';
const FOUR = { spec: 'replicas: 4' };
const PORT = 'ports: [{ name: http, containerPort: 8080 }]';
const READS = { container: 'envFrom: [{ configMapRef: { name: settings } }]' };
const scaler = (kind: string) =>
  autoscaler('web', 'web', 'minReplicas: 2, maxReplicas: 9', kind).replace(
    'apps/v1',
    kind === 'Rollout' ? 'argoproj.io/v1alpha1' : '$&',
  );
const rolled = (strategy: string, options: object, beside = '') =>
  upgrade(beside + rollout('web', strategy, options), beside + rollout('web', strategy, { ...options, ...NEXT }));

describe('gets the finding that a Deployment gets', () => {
  type Case = (web: (options?: object) => string, kind: string) => string;
  const CASES: [string, Case, object?][] = [
    ['service-selects-nothing', (web) => web() + service('web', 'app: wbe')],
    [
      'target-port-missing',
      (web) => web({ container: PORT }) + service('web', 'app: web', { ports: '{ port: 80, targetPort: web }' }),
    ],
    [
      'target-port-undeclared',
      (web) => web({ container: PORT }) + service('web', 'app: web', { ports: '{ port: 80, targetPort: 8008 }' }),
    ],
    ['probe-port-missing', (web) => web({ container: `${PORT}, readinessProbe: { httpGet: { port: web } }` })],
    ['probe-port-undeclared', (web) => web({ container: `${PORT}, readinessProbe: { httpGet: { port: 8008 } }` })],
    [
      'probe-kills-slow-start',
      (web) => web({ container: 'livenessProbe: { tcpSocket: { port: 80 } }' }),
      assuming('*', { startsMs: 90_000 }),
    ],
    ['missing-object', (web) => web(READS) + configMap('setings')],
    [
      'missing-key',
      (web) =>
        web({ container: 'env: [{ name: A, valueFrom: { configMapKeyRef: { name: a, key: MOD } } }]' }) +
        configMap('a'),
    ],
    ['variable-not-expanded', (web) => web({ container: 'env: [{ name: A, value: $(B) }, { name: B, value: b }]' })],
    ['suspect-value', (web) => web({ container: 'resources: { limits: { memory: 100m } }' })],
    ['pods-refused', (web) => quota('few', 'pods: "2"') + web(FOUR)],
    ['pods-refused', (web) => namespace('shop', 'restricted') + web({ metadata: 'namespace: shop' })],
    [
      'pods-refused',
      (web) => namespace('shop', 'restricted') + web({ metadata: 'namespace: shop', spec: 'replicas: 0' }),
    ],
    ['pod-unschedulable', (web) => web({ container: cpu(64) }), { nodes: THREE_NODES }],
    ['budget-blocks-drain', (web) => web(FOUR) + budget('web', 'minAvailable: 4')],
    ['policy-selects-nothing', (web) => web() + budget('web', 'minAvailable: 1', 'wbe')],
    ['replicas-fight-autoscaler', (web, kind) => web(FOUR) + scaler(kind)],
    ['autoscaler-target-missing', (web, kind) => web() + scaler(kind).replace(/name: web }/g, 'name: wbe }')],
    ['selectors-overlap', (web) => workload('api', { labels: 'app: web, part: api' }) + web()],
    ['pod-not-adopted', (web) => web() + pod('stray', 'app: web')],
    ['deployment-paused', (web) => web({ spec: 'paused: true' })],
    ['replicas-dropped', (web) => upgrade(web(FOUR), web())],
    [
      'config-restarts-nothing',
      (web) => upgrade(configMap('settings') + web(READS), configMap('settings', 'MODE: dev') + web(READS)),
    ],
    [
      'rollout-stalls',
      (web) =>
        upgrade(
          quota('few', 'pods: "1"') + web({ spec: 'replicas: 1' }),
          quota('few', 'pods: "1"') + web({ spec: 'replicas: 1', ...NEXT }),
        ),
    ],
    ['rollout-needs-node', (web) => upgrade(web(APART), web({ ...APART, ...NEXT }))],
  ];

  test.each(CASES)('%s', (rule, make, settings = {}) => {
    const [expected, actual] = [
      make((options) => workload('web', options), 'Deployment'),
      make((options) => rollout('web', undefined, options), 'Rollout'),
    ].map((text) => {
      const { findings, faults } = findingsOf(load(text, settings).simulation);
      // Only the Rollout has a `strategy` to mark.
      const pathOf = ({ path }) => formatPath(path).replace('spec.strategy', 'spec.replicas');
      return [...faults, ...findings.map((each) => `${each.rule} ${each.severity} ${pathOf(each.at)}`)];
    });
    expect(expected.join()).toContain(rule);
    expect(actual).toEqual(expected);
  });
});

describe('an update', () => {
  test.each([STEPS, BLUE_GREEN])('is silent, and loses no traffic: %s', (strategy) => {
    const text = rolled(strategy, FOUR, SERVICES);
    checkFindings(text);
    for (const tool of ['argocd', 'flux'])
      expect(summariesOf(text, { delivery: { tool, method: 'server-side' } })).toEqual([]);
    const { outages, stuck, missedDeadlines } = impactOf(load(text).simulation.shown);
    expect([outages, stuck, missedDeadlines]).toEqual([[], [], []]);
  });

  test('is checked beyond a manual promotion', () => {
    const [summary] = summariesOf(
      rolled(BLUE_GREEN.replace(' }', ', previewReplicaCount: 1 }'), FOUR, SERVICES + quota('few', 'pods: "6"')),
    );
    expect(summary).toMatch(/^warning rollout-stalls at spec.strategy: .*until all the new ones are ready/);
  });

  test('stalls on a disk that the old pod holds', () => {
    const disk = {
      pod: 'volumes: [{ name: a, persistentVolumeClaim: { claimName: data } }]',
      container: 'volumeMounts: [{ name: a, mountPath: /a }]',
    };
    expect(summariesOf(rolled(BLUE_GREEN, disk, SERVICES + claim('data'))).join()).toContain('rollout-stalls');
  });

  test('that stops every pod is an outage', () => {
    const [summary] = summariesOf(rolled('canary: { maxSurge: 0, maxUnavailable: 100% }', FOUR, SERVICES));
    expect(summary).toMatch(/^warning rollout-outage at spec.strategy.canary.maxUnavailable/);
  });

  test('of the selector leaves the old pods running', () =>
    expect(summariesOf(upgrade(rollout('web'), rollout('web', undefined, { labels: 'app: shop' }))).join()).toContain(
      'orphans-keep-running',
    ));

  test('names what it leaves out', () => {
    const routed =
      'canary: { stableService: live, canaryService: next, trafficRouting: { smi: {} }, steps: [{ setWeight: 5 }] }';
    const omittedIn = (text: string) => unplayedIn(load(text).simulation).map(({ at }) => formatPath(at.path));
    expect(omittedIn(rolled(routed, FOUR, SERVICES))).toEqual(['spec.strategy.canary.trafficRouting']);
    expect(omittedIn(borrower('web'))).toEqual(['spec.workloadRef']);
    expect(omittedIn(rolled(STEPS, FOUR))).toEqual([]);
  });
});

describe('Services', () => {
  test('are silent where the Rollout has no pod', () =>
    void checkFindings(SERVICES + rollout('web', BLUE_GREEN, { spec: 'replicas: 0' })));

  test('may select a label that pods have only on trial', () => {
    const roles =
      'canary: { canaryMetadata: { labels: { role: canary } }, stableMetadata: { labels: { role: stable } } }';
    checkFindings(
      rollout('web', roles) + service('a', 'app: web, role: canary') + service('b', 'app: web, role: stable'),
    );
  });

  test('conflict with a server-side apply that is not forced', () => {
    const [summary] = summariesOf(rolled(BLUE_GREEN, FOUR, SERVICES), {
      delivery: { tool: 'helm', method: 'helm', helmMajor: 4 },
    });
    expect(summary).toMatch(/^warning object-refused at spec.selector: Refused: Argo Rollouts adds a hash/);
  });

  test("may select an experiment's pods", () => {
    const templates = '[{ name: a, specRef: canary, metadata: { labels: { app: web-preview } } }]';
    checkFindings(
      rollout('web', `canary: { steps: [{ experiment: { templates: ${templates} } }] }`) +
        service('a', 'app: web-preview'),
    );
  });

  test('in a later sync wave never let the Rollout become healthy', () => {
    const late = service('live', 'app: web', { metadata: 'annotations: { argocd.argoproj.io/sync-wave: "1" }' });
    const text = mark(rollout('web', 'blueGreen: { activeService: live }'), 'live', 'warning: stage-never-healthy');
    checkFindings(text + late, { delivery: { tool: 'argocd' } });
  });
});

describe('left over from a Deployment', () => {
  test("an autoscaler's kind", () =>
    void checkFindings(
      rollout('web') + mark(scaler('Deployment'), 'Deployment', 'warning: autoscaler-target-missing'),
    ));

  test("an autoscaler's apiVersion", () => {
    const text = autoscaler('web', 'web', 'maxReplicas: 9', 'Rollout');
    checkFindings(rollout('web') + mark(text, 'apps/v1', 'error: autoscaler-target-missing'));
  });
});

describe('a borrowed template', () => {
  const lender = (options: object) => workload('web', { ...options, spec: 'replicas: 0' });

  test('has its faults marked where it is written', () => {
    const text = mark(lender({ container: cpu(64) }), 'cpu: «64»', 'error: pod-unschedulable');
    checkFindings(text + borrower('web'), { nodes: THREE_NODES });
  });

  test('keeps old settings', () => {
    const files = (data: string) => configMap('settings', data) + lender(READS) + borrower('web');
    expect(summariesOf(upgrade(files('A: a'), files('A: b'))).join()).toMatch(
      /Rollout `web` keep .* `kubectl argo rollouts restart`/,
    );
  });

  test('is forecast', () =>
    expect(hover(lender({}) + borrower('web', 'replicas: 2'), 'spec.strategy')).toMatch(/^\*\*A rollout of 2 pods/));
});

describe('explains', () => {
  const text = rollout('web', STEPS, FOUR);

  test('its steps', () => {
    expect(hover(text, 'spec.strategy.canary.steps')).toMatchInlineSnapshot(`
      "**A rollout of 4 pods takes 48h**

      - at most 6 pods at once
      - at most 1 terminating
      - at least 3 ready

      1. weight 25: 1 new, 3 old
      2. pause until promoted: 1 new, 3 old
      3. weight 50: 2 new, 2 old
      4. pause for 48h: 2 new, 2 old

      Assumes that a container starts in 0.4s and stops in 0.4s. An \`assume\` line sets other times.

      Also assumed: Somebody promotes Rollout \`web\` after 30s."
    `);
    expect(hover(text, 'spec.strategy.canary.steps[2].setWeight')).toBe('**In step 3 it runs 2 new and 2 old pods**');
  });

  test('its selector and labels', () => {
    const all = SERVICES + rollout('web', BLUE_GREEN, FOUR);
    expect(hover(all, 'spec.selector')).toMatch(/^\*\*Owns 4 pods/);
    expect(hover(all, 'spec.template.metadata.labels.app')).toContain('Service `live` · captures these pods');
  });

  test('its fate in a lens', () => {
    const lensOf = (yaml: string) => lensesOf(load(yaml).simulation, 'main.yaml')[0].text;
    expect(lensOf(text)).toBe('4 pods ready');
    expect(lensOf(rolled(STEPS, FOUR))).toMatch(/^rolls 4 pods/);
    expect(lensOf(rollout('web', ''))).toBe('rejected by Argo Rollouts');
  });

  test('which Services it could name', () => {
    const { simulation } = load(SERVICES + object('v1', 'ConfigMap', 'other'));
    const completions = completionsAt(simulation, { kind: 'Rollout' }, [
      'spec',
      'strategy',
      'blueGreen',
      'activeService',
    ]);
    expect(completions.map(({ label }) => label)).toEqual(expect.arrayContaining(['live', 'next']));
  });
});
