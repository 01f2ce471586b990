import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deepEqual } from '../../src/base/json';
import { isActive, isReady } from '../../src/kube/pod';
import type { Run } from '../../src/kubectl';
import { parseScenario } from '../../src/scenario/parse';
import { playScenario } from '../../src/scenario/play';
import { workload } from '../support/manifests';
import { apply, memoryFiles, play } from '../support/play';
import { runs } from '../support/runs';
import { PRELUDE, session, strategy } from './commands';
import { afterEachChange, breach, strays } from './invariants';

const options = runs(30);

const storyOf = ({ steps }: Run) =>
  steps.flatMap(({ stdout, stderr, ending, changes }) => [
    ...changes.map(({ atMs, type, object, why }) => ({ atMs, type, object, why })),
    { stdout, stderr, ending },
  ]);

/** Shows only where two runs part, since all that follows differs too. */
function expectSame(...runs: [Run, Run]) {
  const [a, b] = runs.map(storyOf);
  const parting = a.findIndex((entry, i) => !deepEqual(entry, b[i]));
  expect(a[parting]).toEqual(b[parting]);
}

const resume = (text: string, cluster) => playScenario(parseScenario(text), memoryFiles({}), cluster);

test('after every change: one controller for each pod, no node overcommitted, no address or node port given twice', () => {
  const property = fc.property(session, (text) => {
    expect(afterEachChange(play(PRELUDE + text), breach)).toEqual([]);
  });
  fc.assert(property, options);
});

test('every step ends by itself, and at rest nothing outlives its controller', () => {
  const property = fc.property(session, fc.boolean(), (text, exact) => {
    const run = play(`${PRELUDE}${text}kubectl create configmap rest`, {}, { exact });
    expect(run.steps.filter(({ ending }) => ending.type === 'horizon' || ending.type === 'budget')).toEqual([]);
    expect(strays(run)).toEqual([]);
  });
  fc.assert(property, options);
});

test('nothing is left after a delete', () => {
  const property = fc.property(session, (text) => {
    const run =
      play(`${PRELUDE}${text}kubectl delete deployments,statefulsets,daemonsets,replicasets,jobs,controllerrevisions --all
kubectl delete pods,pvc --all
kubectl delete services -l '!provider'`);
    const kinds = [
      'Pod',
      'ReplicaSet',
      'ControllerRevision',
      'PersistentVolumeClaim',
      'PersistentVolume',
      'EndpointSlice',
    ];
    const left = kinds.flatMap((kind) => run.final.store.list(kind)).filter((object) => !run.start.includes(object));
    expect(left.map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([]);
  });
  fc.assert(property, options);
});

test('the same commands give the same run', () => {
  const property = fc.property(session, (text) => {
    expectSame(play(PRELUDE + text), play(PRELUDE + text));
  });
  fc.assert(property, options);
});

test('a fork plays as the original does, and leaves it alone', () => {
  const property = fc.property(session, session, fc.boolean(), (before, after, exact) => {
    const { final } = play(PRELUDE + before, {}, { exact });
    const neverForked = resume(after, play(PRELUDE + before, {}, { exact }).final);
    expectSame(resume(after, final.fork()), neverForked);
    expectSame(resume(after, final), neverForked);
  });
  fc.assert(property, options);
});

test('a rolling update keeps within its surge and its unavailability', () => {
  const versions = fc.array(fc.tuple(fc.integer({ min: 2, max: 5 }), fc.constantFrom(0, 0.5, 1, 4, 60)), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.property(fc.integer({ min: 1, max: 12 }), strategy, versions, (replicas, strategy, versions) => {
    const amount = (value, round) => (typeof value === 'string' ? round((parseInt(value) * replicas) / 100) : value);
    const surge = amount(strategy.rollingUpdate.maxSurge, Math.ceil);
    const unavailable = Math.max(amount(strategy.rollingUpdate.maxUnavailable, Math.floor), surge === 0 ? 1 : 0);
    const updates = versions.map(
      ([version, seconds]) => `kubectl set image deployment/web main=web:${version} &\nsleep ${seconds}\n`,
    );
    const run = play(
      `${PRELUDE}${apply(workload('web', { spec: { replicas, strategy } }))}${updates.join('')}sleep 120`,
    );
    const firstUpdate = run.steps.findIndex(({ command }) => command.includes('set image'));
    const faults = afterEachChange(run, (all, _, step) => {
      const active = all('Pod').filter(isActive);
      const ready = active.filter(isReady).length;
      if (active.length > replicas + surge) return `${active.length} pods are active`;
      return step >= firstUpdate && ready < replicas - unavailable ? `only ${ready} pods are ready` : undefined;
    });
    expect(faults).toEqual([]);
  });
  fc.assert(property, options);
});
