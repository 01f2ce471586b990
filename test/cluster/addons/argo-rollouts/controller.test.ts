import { describe, expect, test } from 'vitest';
import { readyEndpointsOf } from '../../../../src/cluster';
import { ARGO_ROLLOUT, revisionOf } from '../../../../src/kube';
import { autoscaler, borrower, object, rollout, service, workload } from '../../../support/manifests';
import { apply, play } from '../../../support/play';
import { assumptionsOf, podsOf } from '../../support';

const HASH = 'rollouts-pod-template-hash';
const SERVICES = service('live', 'app: web') + service('next', 'app: web');
const ROUTED = 'stableService: live, canaryService: next, trafficRouting: { smi: {} }';
const BLUE_GREEN = 'activeService: live, previewService: next';

const run = (text: string, options = {}) => play(text, {}, { exact: false, ...options });
const web = (strategy: string, version = 1, spec = '') =>
  rollout('web', strategy, { image: `web:${version}`, spec: `replicas: 4${spec && `\n${spec}`}` });
const updated = (strategy: string, then = '', spec = '') => {
  const next = apply(web(strategy, 2, spec));
  return run(apply(SERVICES + web(strategy, 1, spec)) + (then ? next.replace('<<EOF', '<<EOF &') + then : next));
};

const statusOf = ({ final }) => final.store.get(ARGO_ROLLOUT, 'default', 'web').status;
const setsOf = ({ final }) => final.store.list('ReplicaSet').toSorted((a, b) => revisionOf(a) - revisionOf(b));
const sizesOf = (played) => setsOf(played).map(({ spec }) => spec.replicas);
const serviceOf = ({ final }, name) => final.store.get('Service', 'default', name);
const secondsOf = ({ steps }) => Math.round((steps.at(-1).endMs - steps.at(-1).startMs) / 1000);
const assumedIn = (played) => assumptionsOf(played).map(({ text }) => text);

/** The image of each pod behind a Service. */
const behind = (played, name) =>
  readyEndpointsOf(played.final.store, serviceOf(played, name)).map(
    ({ targetRef }) => played.final.store.byUid(targetRef.uid).spec.containers[0].image,
  );

describe('a canary', () => {
  const STEPS = 'canary: { stableService: live, canaryService: next, steps: [{ setWeight: 25 }, { pause: {} }] }';

  test('skips its steps at first', () => {
    const played = run(apply(web(STEPS) + SERVICES));
    expect([sizesOf(played), statusOf(played).phase, secondsOf(played)]).toEqual([[4], 'Healthy', 0]);
    expect(podsOf(played)[0].metadata.labels).toEqual({ app: 'web', [HASH]: statusOf(played).stableRS });
  });

  test('stays at an indefinite pause through a sleep, with a Service for each side', () => {
    const played = updated(STEPS, 'sleep 900');
    expect([sizesOf(played), statusOf(played).phase]).toEqual([[3, 1], 'Paused']);
    expect([behind(played, 'live'), behind(played, 'next')]).toEqual([['web:1', 'web:1', 'web:1'], ['web:2']]);
  });

  test('is taken to be promoted when the run waits for rest', () => {
    const played = updated(STEPS);
    expect([sizesOf(played), statusOf(played).phase]).toEqual([[0, 4], 'Healthy']);
    expect(behind(played, 'live')).toEqual(Array(4).fill('web:2'));
    expect(assumedIn(played)).toContain('Somebody promotes Rollout `web` after 30s.');
  });

  test('is promoted by clearing its pause', () => {
    const promote = `kubectl patch rollout web --subresource=status --type=merge -p '{"status":{"pauseConditions":null}}' &`;
    expect(sizesOf(updated(STEPS, `sleep 5\n${promote}\nsleep 5`))).toEqual([0, 4]);
  });

  test('plays a short pause in full, and ten minutes of a long one', () => {
    const pausing = (length: string) => `canary: { steps: [{ setWeight: 50 }, { pause: { duration: ${length} } }] }`;
    expect(secondsOf(updated(pausing('90')))).toBe(90);
    const long = updated(pausing('72h'));
    expect([secondsOf(long), long.steps.at(-1).ending.type]).toEqual([600, 'settled']);
    expect(sizesOf(updated(pausing('2h'), 'sleep 7100'))).toEqual([2, 2]);
    expect(sizesOf(updated(pausing('2h'), 'sleep 7300'))).toEqual([0, 4]);
  });

  test('assumes that analyses and experiments pass', () => {
    const played = updated('canary: { steps: [{ analysis: {} }, { experiment: { duration: 2m, templates: [] } }] }');
    expect([sizesOf(played), secondsOf(played)]).toEqual([[0, 4], 151]);
    expect(assumedIn(played)).toEqual(
      expect.arrayContaining(['Each analysis of Rollout `web` passes.', 'Each experiment of Rollout `web` passes.']),
    );
  });

  test('goes back to the stable revision without steps', () => {
    const played = updated(STEPS, `sleep 5\n${apply(web(STEPS))}`);
    expect([sizesOf(played), secondsOf(played) < 5]).toEqual([[0, 4], true]);
  });

  test('skips its steps within the rollback window only', () => {
    const back = (spec: string) => secondsOf(run([1, 2, 1].map((n) => apply(SERVICES + web(STEPS, n, spec))).join('')));
    expect(back('rollbackWindow: { revisions: 1 }')).toBeLessThan(5);
    expect(back('')).toBeGreaterThanOrEqual(30);
  });

  test('relabels running pods for their role', () => {
    const roles = 'canaryMetadata: { labels: { role: new } }, stableMetadata: { labels: { role: old } }';
    const strategy = `canary: { ${roles}, steps: [{ setWeight: 25 }, { pause: {} }] }`;
    const rolesIn = (played) => podsOf(played).map(({ metadata }) => metadata.labels.role);
    expect(rolesIn(updated(strategy, 'sleep 5'))).toEqual(['old', 'old', 'old', 'new']);
    expect(rolesIn(updated(strategy))).toEqual(['old', 'old', 'old', 'old']);
  });

  test('waits out minReadySeconds, and keeps its history short', () => {
    const spec = 'minReadySeconds: 20\nrevisionHistoryLimit: 1';
    const played = run([1, 2, 3].map((n) => apply(web('canary: {}', n, spec))).join(''));
    expect(setsOf(played).map(revisionOf)).toEqual([2, 3]);
    expect(secondsOf(played)).toBeGreaterThanOrEqual(39);
  });

  test('misses its deadline when new pods never come up, and keeps the old ones', () => {
    const played = run(`assume web:2 fails=pull\n${apply(SERVICES + web(STEPS))}${apply(web(STEPS, 2))}`);
    expect([sizesOf(played), statusOf(played).phase]).toEqual([[3, 1], 'Degraded']);
    expect(behind(played, 'next')).toEqual(['web:1', 'web:1', 'web:1']);
  });
});

describe('behind a router', () => {
  const routed = (more: string, steps = '{ setWeight: 50 }') =>
    `canary: { ${ROUTED}, ${more} steps: [${steps}, { pause: {} }] }`;

  test('the stable revision keeps its size, until a delay after the promotion', () => {
    const paused = updated(routed(''), 'sleep 5');
    expect([sizesOf(paused), statusOf(paused).canary.weights.canary.weight]).toEqual([[4, 2], 50]);
    const played = updated(routed('scaleDownDelaySeconds: 100,'));
    expect([sizesOf(played), secondsOf(played)]).toEqual([[0, 4], 130]);
  });

  test('dynamicStableScale and setCanaryScale change the sizes', () => {
    expect(sizesOf(updated(routed('dynamicStableScale: true,'), 'sleep 5'))).toEqual([2, 2]);
    expect(sizesOf(updated(routed('dynamicStableScale: true,')))).toEqual([0, 4]);
    expect(sizesOf(updated(routed('', '{ setCanaryScale: { replicas: 3 } }, { setWeight: 5 }'), 'sleep 5'))).toEqual([
      4, 3,
    ]);
  });

  test('ping and pong take turns', () => {
    const played = updated('canary: { pingPong: { pingService: live, pongService: next }, steps: [{ pause: {} }] }');
    expect([statusOf(played).canary.stablePingPong, behind(played, 'next')]).toEqual(['pong', Array(4).fill('web:2')]);
  });
});

describe('blue-green', () => {
  const MANUAL = `blueGreen: { ${BLUE_GREEN}, autoPromotionEnabled: false, previewReplicaCount: 1 }`;

  test('shows the preview, and waits for a promotion', () => {
    const played = updated(MANUAL, 'sleep 900');
    expect([behind(played, 'live'), behind(played, 'next')]).toEqual([Array(4).fill('web:1'), ['web:2']]);
    expect(statusOf(played).pauseConditions[0].reason).toBe('BlueGreenPause');
  });

  test('switches at once, and keeps the old pods for the delay', () => {
    const played = updated(`blueGreen: { ${BLUE_GREEN} }`, 'sleep 20');
    expect([behind(played, 'live'), sizesOf(played), statusOf(played).phase]).toEqual([
      Array(4).fill('web:2'),
      [4, 4],
      'Healthy',
    ]);
    expect(sizesOf(updated(MANUAL))).toEqual([0, 4]);
  });

  test('runs both analyses and the timed pause before the delay begins', () => {
    const waits = 'prePromotionAnalysis: {}, autoPromotionSeconds: 100, postPromotionAnalysis: {}';
    expect(secondsOf(updated(`blueGreen: { ${BLUE_GREEN}, ${waits} }`))).toBe(190);
  });

  test('switches back without a pause while the old pods run', () => {
    const timed = `blueGreen: { ${BLUE_GREEN}, autoPromotionSeconds: 20 }`;
    const played = updated(timed, `sleep 25\n${apply(web(timed)).replace('<<EOF', '<<EOF &')}sleep 1`);
    expect(behind(played, 'live')).toEqual(Array(4).fill('web:1'));
  });

  test('keeps new pods off the nodes of the stable ones', () => {
    const apart = 'antiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: {} }';
    const pods = podsOf(updated(`blueGreen: { ${BLUE_GREEN}, ${apart} }`, 'sleep 5'));
    const nodesOf = (image) =>
      pods.filter(({ spec }) => spec.containers[0].image === image).map(({ spec }) => spec.nodeName);
    expect(nodesOf('web:2').filter((node) => node && !nodesOf('web:1').includes(node))).toHaveLength(4);
  });
});

describe('the hash in a Service', () => {
  const all = SERVICES + web(`blueGreen: { ${BLUE_GREEN} }`);

  test('survives a client-side apply', () => {
    expect(run(apply(all) + apply(all)).steps[1].stdout).toContain('service/live unchanged');
  });

  test('conflicts with a server-side apply, and comes back after a forced one', () => {
    const played = run(apply(all, '--server-side').repeat(2) + apply(all, '--server-side --force-conflicts'));
    expect(played.steps[1].stderr).toContain('rollouts-controller');
    expect(serviceOf(played, 'live').spec.selector[HASH]).toBe(statusOf(played).stableRS);
  });

  test('goes with the Rollout', () => {
    const played = run(`${apply(all)}kubectl delete rollout web`);
    expect([serviceOf(played, 'live').spec.selector, podsOf(played)]).toEqual([{ app: 'web' }, []]);
  });
});

describe('a workloadRef', () => {
  const lender = (version = 1, replicas = 3) =>
    workload('web', { image: `web:${version}`, spec: `replicas: ${replicas}` });

  test.each([
    ['never', 3],
    ['onsuccess', 0],
    ['progressively', 0],
  ])('with scaleDown %s leaves the Deployment %i pods', (mode, left) => {
    const played = run(apply(lender()) + apply(borrower('web', 'replicas: 2', mode)));
    expect([played.final.store.get('Deployment', 'default', 'web').spec.replicas, podsOf(played).length]).toEqual([
      left,
      left + 2,
    ]);
  });

  test("follows the Deployment's template", () => {
    const played = run(apply(borrower('web', 'replicas: 2') + lender(1, 0)) + apply(lender(2, 0)));
    expect(podsOf(played).map(({ spec }) => spec.containers[0].image)).toEqual(['web:2', 'web:2']);
  });
});

test('is scaled by kubectl and by an autoscaler', () => {
  expect(sizesOf(run(`${apply(rollout('web'))}kubectl scale rollout web --replicas=3`))).toEqual([3]);
  const scaler = autoscaler('web', 'web', 'minReplicas: 5, maxReplicas: 9', 'Rollout').replace(
    'apps/v1',
    'argoproj.io/v1alpha1',
  );
  expect(sizesOf(run(apply(rollout('web') + scaler)))).toEqual([5]);
});

test('an invalid update is stored, and leaves the old pods as they are', () => {
  const played = run(apply(web('canary: {}')) + apply(web('canary: { steps: [{ setWeight: 101 }] }', 2)));
  expect([played.steps[1].exitCode, sizesOf(played), statusOf(played).phase]).toEqual([0, [4], 'Degraded']);
});

test('an exact cluster only stores a Rollout', () => {
  const names = 'names: { kind: Rollout, plural: rollouts }';
  const schema = 'schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }';
  const spec = `spec: { group: argoproj.io, scope: Namespaced, ${names}, versions: [{ name: v1alpha1, served: true, storage: true, ${schema} }] }`;
  const text =
    apply(object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'rollouts.argoproj.io', spec)) +
    apply(web('canary: {}'));
  expect([play(text).steps[1].changes.length, podsOf(run(text)).length]).toEqual([1, 4]);
});

describe('in a snapshot', () => {
  const STEPS = 'canary: { stableService: live, steps: [{ setWeight: 25 }, { pause: {} }] }';

  /** With other hashes than ours, and pods that a webhook has changed. */
  function onSnapshotOf(played, text: string) {
    let json = JSON.stringify(
      [...played.final.store.all()].map((each) =>
        each.kind === 'ReplicaSet'
          ? {
              ...each,
              spec: {
                ...each.spec,
                template: { ...each.spec.template, spec: { ...each.spec.template.spec, priority: 7 } },
              },
            }
          : each,
      ),
    );
    setsOf(played).forEach(({ metadata }, i) => (json = json.replaceAll(metadata.labels[HASH], `real${i}`)));
    return run(text, { objects: JSON.parse(json) });
  }

  test('one that is complete is at rest, and takes an update', () => {
    const complete = updated(STEPS);
    expect(onSnapshotOf(complete, apply(SERVICES + web(STEPS, 2))).steps[0].changes).toEqual([]);
    expect(sizesOf(onSnapshotOf(complete, apply(web(STEPS, 3))))).toEqual([0, 0, 4]);
  });

  test('one that is paused stays so', () => {
    const played = onSnapshotOf(updated(STEPS, 'sleep 5'), apply(SERVICES + web(STEPS, 2)));
    expect([played.steps[0].changes, sizesOf(played), secondsOf(played)]).toEqual([[], [3, 1], 0]);
  });
});
