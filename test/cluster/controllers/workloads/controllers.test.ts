import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Cluster } from '../../../../src/cluster/cluster';
import { standardNode } from '../../../../src/cluster/seed';
import { REQUIRED } from '../../../../src/kube';
import { autoscaler, cronJob, object, workload } from '../../../support/manifests';
import { apply, play } from '../../../support/play';
import { created, incidentsOf, waitsOfKind } from '../../support';

describe('causes', () => {
  test('a pod says why it was made, and leads back to the template', () => {
    const run = play('kubectl apply -f web.json', {
      'web.json': JSON.stringify(parse(workload('web', { spec: { replicas: 2 } }))),
    });
    const [pod] = created(run, 'Pod');
    expect(pod.why).toMatchObject({
      text: expect.stringMatching(/^ReplicaSet `web-\w+` wants 2 pods and has 0\.$/),
      field: ['spec', 'replicas'],
    });
    expect(run.final.originOf(pod.object)).toEqual({ source: 'web.json', document: 0, path: ['spec', 'template'] });
  });

  test('an adoption and a release are reported', () => {
    const run = play(`kubectl run bare --image=web:1 -l app=web
${apply(workload('web', { kind: 'ReplicaSet' }))}
kubectl label pod bare app=debug --overwrite`);
    for (const reason of ['adopted', 'released'])
      expect(incidentsOf(run, reason)).toMatchObject([{ ref: { name: 'bare' } }]);
  });

  test.each([
    ['progress-deadline', 'Deployment', {}],
    ['pod', 'StatefulSet', { replicas: 2 }],
    ['paused', 'Deployment', { paused: true }],
    ['suspended', 'Job', { suspend: true }],
  ])('%s holds up a %s', (reason, kind, spec) => {
    const run = play(`assume web:* fails=unready\n${apply(workload('web', { kind, spec }))}`);
    expect(waitsOfKind(run, kind)).toMatchObject([{ reason }]);
  });
});

describe('refused pods', () => {
  const needy = (kind: string) => workload('web', { kind, pod: { serviceAccountName: 'app' } });

  test.each(['ReplicaSet', 'StatefulSet', 'DaemonSet', 'Job'])('a %s waits for its ServiceAccount', (kind) => {
    const blocked = play(apply(needy(kind)));
    expect(blocked.steps[0].ending).toEqual({ type: 'settled' });
    expect(waitsOfKind(blocked, kind)).toMatchObject([
      { reason: 'create-refused', refusal: { reason: 'service-account-missing' } },
    ]);
    const mended = play(apply(needy(kind) + object('v1', 'ServiceAccount', 'app')));
    expect(created(mended, 'Pod')[0].at).toBeLessThan(0.01);
    expect(waitsOfKind(mended, kind)).toEqual([]);
  });
});

test('a DaemonSet on many nodes counts them all, and updates them in order within its bound', () => {
  const nodes = Array.from({ length: 37 }, (_, i) => `---\n${JSON.stringify(standardNode(i + 4))}\n`);
  const set = workload('agent', {
    kind: 'DaemonSet',
    spec: { updateStrategy: { rollingUpdate: { maxUnavailable: '10%' } } },
  });
  const { steps, final } = play(`${apply(nodes.join('') + set)}kubectl set image ds/agent main=agent:2
    expect ds/agent never fewer than 36 ready
    expect ds/agent never fewer than 37 ready`);
  expect(steps.slice(2).map(({ expectation }) => expectation)).toEqual(['met', 'failed']);
  const emptied = steps[1].changes.filter(({ why }) => why.reason === 'max-unavailable');
  expect(emptied.map(({ object }) => object.spec.nodeName)).toEqual(
    Array.from({ length: 40 }, (_, i) => `node-${i + 1}`),
  );
  expect(final.store.get('DaemonSet', 'default', 'agent').status).toMatchObject({
    updatedNumberScheduled: 40,
    numberAvailable: 40,
  });
});

describe('Jobs', () => {
  test('the back-off doubles from ten seconds, and the Job then fails', () => {
    const run = play(`assume work:* exit=1\n${apply(workload('work', { kind: 'Job', spec: { backoffLimit: 3 } }))}`);
    expect(created(run, 'Pod').map(({ at }) => at)).toEqual([0, 10, 30, 70]);
    expect(incidentsOf(run, 'job-failed')).toMatchObject([
      { cause: 'BackoffLimitExceeded', path: ['spec', 'backoffLimit'] },
    ]);
  });

  test('each index has its own back-off and count of failures', () => {
    const spec = { completionMode: 'Indexed', completions: 2, parallelism: 2, backoffLimitPerIndex: 1 };
    const run = play(`assume work:* exit=1\n${apply(workload('work', { kind: 'Job', spec }))}`);
    const tries = created(run, 'Pod').map(({ at, object }) => [
      at,
      object.metadata.annotations['batch.kubernetes.io/job-index-failure-count'],
    ]);
    expect(tries).toEqual([
      [0, '0'],
      [0, '0'],
      [10, '1'],
      [10, '1'],
    ]);
    expect(run.final.store.list('Job')[0].status).toMatchObject({ failed: 4, failedIndexes: '0,1' });
  });

  test.each([
    ['TerminatingOrFailed', 'before'],
    ['Failed', 'after'],
  ])('with %s, a deleted pod is replaced %s it has exited', (podReplacementPolicy, when) => {
    const run = play(`assume work:* runs=60s stops=25s
${apply(workload('work', { kind: 'Job', spec: { podReplacementPolicy } })).replace('<<EOF', '<<EOF &')}sleep 5
kubectl delete pods -l app=work --wait=false &
sleep 50`);
    expect(created(run, 'Pod')[1].at < 30 ? 'before' : 'after').toBe(when);
  });
});

describe('an autoscaler without its target', () => {
  const line = apply(autoscaler('web', 'web', { minReplicas: 2, maxReplicas: 3 }));

  test('waits on a known cluster', () => {
    expect(waitsOfKind(play(line), 'HorizontalPodAutoscaler')).toMatchObject([{ reason: 'missing-target' }]);
  });

  test('assumes it on an unknown one', () => {
    const run = play(line, {}, { exact: false });
    expect(waitsOfKind(run, 'HorizontalPodAutoscaler')).toEqual([]);
    expect(run.steps[0].notes).toContainEqual(
      expect.objectContaining({ assumption: expect.objectContaining({ reason: 'exists' }) }),
    );
  });
});

describe('a snapshot', () => {
  const { final } = play(
    `${apply(
      ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicationController', 'Job']
        .map((kind) => workload(kind.toLowerCase(), { kind }))
        .join('') +
        autoscaler('web', 'deployment', { minReplicas: 2, maxReplicas: 3 }) +
        cronJob('tick', { spec: { schedule: '0 3 * * *' } }),
    )}kubectl set image deployment/deployment statefulset/statefulset daemonset/daemonset main=next:2`,
  );
  // Another control plane gives other hashes to the same templates.
  const hashes = [...final.store.list('ReplicaSet'), ...final.store.list('ControllerRevision')].map(({ metadata }) =>
    metadata.name.split('-').at(-1),
  );
  const objects = JSON.parse(
    hashes.reduce((text, hash) => text.replaceAll(hash, `x${hash}`), JSON.stringify([...final.store.all()])),
  );
  const reload = (kept) => {
    const cluster = Cluster.create({ objects: kept, exact: true });
    cluster.settle();
    return [...cluster.store.all()].filter((object) => !kept.includes(object));
  };

  test('causes no change by itself', () => {
    expect(reload(objects)).toEqual([]);
  });

  test('replaces no pod when it lacks the ControllerRevisions', () => {
    const changed = reload(objects.filter(({ kind }) => kind !== 'ControllerRevision'));
    expect(changed.map(({ kind }) => kind)).toEqual(['ControllerRevision', 'ControllerRevision']);
  });
});

test('a rollout takes work in proportion to its replicas', () => {
  const changes = (replicas: number) => {
    const spec = { replicas, strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } };
    const versions = ['web:1', 'web:2'].map((image) => apply(workload('web', { spec, image })));
    return play(versions.join('')).steps[1].changes.length;
  };
  expect(changes(200)).toBeLessThan(10.5 * changes(20));
});

test.each([
  ['that was slept through stands', '&\nsleep 700', 'ProgressDeadlineExceeded'],
  ['that only the step waited for gives way', '', 'DeploymentPaused'],
])('on a pause, a progress deadline %s', (_, wait, reason) => {
  const run = play(`assume web:* fails=pull
kubectl create deployment web --image=web:1 ${wait}
kubectl rollout pause deployment/web`);
  expect(run.final.store.list('Deployment')[0].status.conditions).toContainEqual(
    expect.objectContaining({ type: 'Progressing', reason }),
  );
});

test('a StatefulSet that is being deleted still counts its pods', () => {
  const run = play(`${apply(workload('db', { kind: 'StatefulSet', spec: { replicas: 2 } }))}
kubectl patch pod db-1 -p '{"metadata":{"finalizers":["example.com/hold"]}}'
kubectl delete statefulset db --cascade=foreground --wait=false`);
  expect(run.final.store.list('StatefulSet')[0].status).toMatchObject({ replicas: 1, availableReplicas: 0 });
});

test('a LimitRange with no limits lets every pod through', () => {
  const range = object('v1', 'LimitRange', 'none');
  expect(
    created(play(apply(range + workload('web', { kind: 'ReplicaSet', spec: { replicas: 1 } }))), 'Pod'),
  ).toHaveLength(1);
});

test("a DaemonSet's pod requires its node in place of the template's node affinity", () => {
  const terms = '[{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-1] }] }]';
  const pod = `affinity: { nodeAffinity: { ${REQUIRED}: { nodeSelectorTerms: ${terms} } } }`;
  const pods = play(apply(workload('agent', { kind: 'DaemonSet', pod }))).final.store.list('Pod');
  expect(pods.map(({ spec }) => spec.affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms)).toEqual([
    [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['node-1'] }] }],
  ]);
});
