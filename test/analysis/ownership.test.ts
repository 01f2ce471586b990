import { describe, expect, test } from 'vitest';
import { checkFindings, mark, object, pod, workload } from './fixture';

const set = workload('web', { kind: 'ReplicaSet', spec: 'replicas: 3' });
const bare = (finding: string) => mark(pod('bare', 'app: web'), 'labels', finding);

describe('pod-adopted', () => {
  test('a pod that is there first is adopted', () => {
    const [{ message }] = checkFindings(bare('warning: pod-adopted') + set);
    expect(message).toMatch(/^Pod `bare` is adopted by ReplicaSet `web`/);
  });
  test('a pod that comes later is adopted and deleted', () => {
    const [{ message }] = checkFindings(set + bare('warning: pod-adopted'));
    expect(message).toMatch(/^Pod `bare` is deleted: ReplicaSet `web` adopts it/);
  });
  test('silent for a pod with other labels', () => void checkFindings(set + pod('bare', 'app: debug')));
});

describe('pod-not-adopted', () => {
  test('a Deployment leaves a look-alike alone', () => {
    const [{ message }] = checkFindings(
      bare('information: pod-not-adopted') + workload('web', { spec: 'replicas: 3' }),
    );
    expect(message).toMatch(/pod-template-hash.*4 pods/);
  });
  test('silent for a pod with other labels', () => void checkFindings(workload('web') + pod('bare', 'app: debug')));
});

describe('selectors-overlap', () => {
  test('two controllers do not fight', () =>
    void checkFindings(
      set +
        mark(
          workload('old', { kind: 'ReplicationController', labels: 'app: web' }),
          'selector',
          'information: selectors-overlap',
        ),
    ));
  test('but they mislead an autoscaler', () => {
    const autoscaler = object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      'web',
      'spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } }',
    );
    checkFindings(
      mark(workload('web'), 'selector', 'warning: selectors-overlap') +
        workload('worker', { labels: 'app: web, role: worker' }) +
        autoscaler,
    );
  });
  test('silent for one label in common', () =>
    void checkFindings(
      workload('a', { labels: 'app: web, role: a' }) + workload('b', { labels: 'app: web, role: b' }),
    ));
});
