import { expect, test } from 'vitest';
import { AS_WRITTEN } from '../../src/timeline';
import { apply } from '../support/play';
import { previewOf } from './preview';
import { chart, deployment, service, together } from './support';

const shop = (options = {}) => apply(together(deployment('web', options), service('web')));
const UPDATE = 'kubectl set image deployment/web main=web:2';
const verdictOf = (text: string) => chart(text).summary.verdict;

test('a rolling update is safe', () => {
  expect(verdictOf(`${shop()}${UPDATE}`)).toEqual({
    tone: 'safe',
    headline: 'Applies cleanly',
    fates: [
      { fate: 'created', count: 2 },
      { fate: 'changed', count: 1 },
    ],
    traffic: 'No Service loses its backends',
    ending: 'At rest after 1.6s',
    concerns: [],
  });
});

test('a rollout that misses its progress deadline is not clean, though it ends well', () => {
  const slow = (seconds: number) =>
    verdictOf(`assume web:2 starts=${seconds}s\n${shop({ spec: 'progressDeadlineSeconds: 30' })}${UPDATE}`);
  expect(slow(45)).toMatchObject({
    tone: 'warning',
    headline: 'Deployment `web` misses its progress deadline',
    concerns: [{ lane: 'Deployment/default/web', text: expect.stringContaining('no progress for 30s') }],
  });
  expect(slow(25).headline).toBe('Applies cleanly');
});

test('a Secret with `stringData` changes only if a value does', () => {
  const secret = (value: string) =>
    apply(`{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: ${value} } }`);
  const fatesAfter = (first: string, second: string) => verdictOf(`${first}${second}`).fates.map(({ fate }) => fate);
  expect(fatesAfter(secret('one'), secret('one'))).toEqual(['created']);
  expect(fatesAfter('kubectl create secret generic db --from-literal=password=one\n', secret('one'))).toEqual([
    'created',
  ]);
  expect(fatesAfter(secret('one'), secret('two'))).toEqual(['created', 'changed']);
});

test('Recreate leaves a Service with no backends for a stop and a start', () => {
  const verdict = verdictOf(
    `assume web:* starts=3s stops=2s\n${shop({ spec: 'strategy: { type: Recreate }' })}${UPDATE}`,
  );
  expect(verdict).toMatchObject({
    tone: 'warning',
    headline: 'Service `web` has no backends for 5s',
    traffic: undefined,
  });
  expect(verdict.concerns).toMatchObject([{ lane: 'Service/default/web' }]);
});

test("an outage's causes lead from the Service through its last pod to the command", () => {
  const { summary, ask } = chart(`${shop({ spec: 'strategy: { type: Recreate }' })}${UPDATE}`);
  const [{ lane, at }] = summary.verdict.concerns;
  const { causes } = ask('details', { lane: lane!, at: at! })!;
  expect(causes.map(({ about, what }) => `${about.kind} ${what}`)).toEqual([
    'Service loses its last backend',
    'Pod is told to stop',
    'ReplicaSet is scaled to 0',
    'Deployment is changed',
  ]);
});

test('backends that never come back are lost, but not those of a Service that is deleted with them', () => {
  expect(verdictOf(`${shop()}kubectl scale deployment/web --replicas=0`).headline).toBe(
    'Service `web` loses all its backends',
  );
  expect(verdictOf(`${shop()}kubectl delete deployment,service web`).tone).toBe('safe');
});

test('a stalled rollout is stuck once, on the pod that holds it up', () => {
  const { summary, lane } = chart(`assume web:2 fails=pull\n${shop()}${UPDATE}`);
  expect(summary.verdict.headline).toBe('Deployment `web` gets stuck');
  expect(summary.verdict.concerns).toHaveLength(1);
  expect(lane(summary.focus!)).toMatchObject({
    kind: 'Pod',
    spans: expect.arrayContaining([expect.objectContaining({ state: 'failed' })]),
  });
  expect(lane('Deployment/default/web').fate).toBe('stuck');
});

test('a paused rollout is not stuck', () => {
  expect(verdictOf(`${shop()}kubectl rollout pause deployment/web\n${UPDATE}`).tone).toBe('safe');
});

test('a refused upgrade is an error that leads to the field, and the old object stays', () => {
  const { summary, lookups, ask } = chart('kubectl apply -f old.yaml\nkubectl apply -f new.yaml', {
    'old.yaml': deployment('web'),
    'new.yaml': deployment('web').replaceAll('app: web', 'app: shop'),
  });
  const [concern] = summary.verdict.concerns;
  expect(summary.verdict).toMatchObject({ tone: 'error', headline: 'Deployment `web` is refused' });
  expect(lookups.labelOf(concern.place!)).toMatch(/^new\.yaml spec\.selector/);
  expect(summary.steps.map(({ failed }) => failed)).toEqual([false, true]);
  expect(ask('details', { lane: concern.lane!, at: 1 })?.yaml).toContain('app: web');
});

test('a command that fails without a refusal never looks clean', () => {
  expect(verdictOf('kubectl apply -f missing.yaml')).toMatchObject({
    tone: 'warning',
    concerns: [{ text: '`kubectl apply -f missing.yaml` fails.' }],
  });
});

test('a run that stops in mid-flight says so, and calls nothing stuck', () => {
  expect(verdictOf(`assume web:* starts=9s\n${shop()}${UPDATE} &\nsleep 2`)).toMatchObject({
    tone: 'safe',
    ending: 'Still under way after 11s',
  });
});

test('a change of state reads as a sentence', () => {
  const { lookups } = chart(`assume web:2 fails=crash\n${shop()}${UPDATE}`);
  expect(lookups.log().map(({ what }) => what)).toEqual(
    expect.arrayContaining(['is ready', 'reports CrashLoopBackOff', 'stalls']),
  );
});

test("a refusal's finding follows its object's name", () => {
  const { summary } = previewOf({ 'web.yaml': service('web').replace('80', '99999') }, 'web.yaml').ready();
  expect(summary.verdict.concerns[0].text).toMatch(/^Service `web` is refused: `port` must be/);
});

test('a blocked drain refuses the eviction, and not the pod', () => {
  const budget = apply(`apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 1, selector: { matchLabels: { app: web } } }
`);
  const { headline, concerns } = verdictOf(`${shop({ replicas: 1 })}${budget}kubectl drain node-1 node-2 node-3`);
  expect(headline).toMatch(/^Pod `web-\S+` cannot be evicted$/);
  expect(concerns[0].text).toMatch(/^Pod `web-\S+` cannot be evicted: its disruption budget/);
});

test('a Service that never gets a backend is not covered by those that keep theirs', () => {
  const api = apply(together(deployment('api'), service('api')));
  expect(verdictOf(`assume api:1 fails=crash\n${shop()}${api}`).traffic).toBe('Service `api` gets no backend');
});

test('a refused upgrade is an error once it takes a Service down', () => {
  const committed = together(deployment('web'), service('web'));
  const toneOf = (text: string) =>
    previewOf({ 'web.yaml': text }, 'web.yaml', AS_WRITTEN, committed).ready().summary.verdict.tone;
  expect(toneOf(committed.replaceAll('app: web', 'app: shop'))).toBe('error');
  expect(toneOf(together(deployment('web').replaceAll('app: web', 'app: shop'), service('web')))).toBe('warning');
});
