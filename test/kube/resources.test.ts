import { expect, test } from 'vitest';
import { millisOf } from '../../src/kube/quantity';
import { formatResource, limitsOf, qosClassOf, requestsOf } from '../../src/kube/resources';

const asking = (cpu, rest) => ({ resources: { requests: { cpu } }, ...rest });
const sidecar = (cpu) => asking(cpu, { restartPolicy: 'Always' });
const both = { cpu: 1, memory: '1Gi' };

test.each([
  ['containers add up', { containers: [asking(1), asking('500m')] }, 1500],
  ['the largest init container counts', { initContainers: [asking(2), asking(3)], containers: [asking(1)] }, 3000],
  [
    'a sidecar runs beside later init containers',
    { initContainers: [sidecar(2), asking(3)], containers: [asking(1)] },
    5000,
  ],
  ['but not beside earlier ones', { initContainers: [asking(4), sidecar(2)], containers: [asking(1)] }, 4000],
  ['pod-level requests replace the sum', asking(2, { containers: [asking(1)] }), 2000],
  ['overhead comes on top', { containers: [asking(1)], overhead: { cpu: '250m' } }, 1250],
])('%s', (_, spec, millis) => {
  expect(requestsOf(spec).get('cpu')).toBe(millis);
});

test('overhead adds only to a limit that is set', () => {
  const spec = { containers: [{ resources: { limits: { cpu: 1 } } }], overhead: both };
  expect([...limitsOf(spec)]).toEqual([['cpu', 2000]]);
});

test.each([
  [{}, 'BestEffort'],
  [{ containers: [asking(0), { resources: { limits: { 'example.com/gpu': 1 } } }] }, 'BestEffort'],
  [{ containers: [asking(1)] }, 'Burstable'],
  [{ containers: [{ resources: { requests: both, limits: both } }] }, 'Guaranteed'],
  [{ initContainers: [{}], containers: [{ resources: { requests: both, limits: both } }] }, 'Burstable'],
  [{ resources: { requests: both, limits: both }, containers: [{}] }, 'Guaranteed'],
])('%j is %s', (spec, qosClass) => {
  expect(qosClassOf(spec)).toBe(qosClass);
});

test.each(['128M', '128Mi', '3Gi', '1G'])('%s of memory keeps its spelling', (text) => {
  expect(formatResource('memory', millisOf(text))).toBe(text);
});
