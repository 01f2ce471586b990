import { describe, expect, test } from 'vitest';
import { findingsOf, fixesFor } from '../../../src/analysis';
import { service, workload } from '../../support/manifests';
import { assuming, checkFindings, load, mark, summariesOf } from '../fixture';

const asRoot = (user: number) =>
  workload('web', { container: `securityContext: { runAsNonRoot: true, runAsUser: ${user} }` });

test('root under runAsNonRoot', () => void checkFindings(mark(asRoot(0), 'runAsUser: «0»', 'error: pod-never-ready')));

test('silent for another user', () => void checkFindings(asRoot(1000)));

describe('puzzles that people have reported', () => {
  const headless = (name = 'db') => service(name, 'app: db', { spec: 'clusterIP: None' });

  test('told once: ordered members wait for each other', () =>
    expect(
      summariesOf(
        headless() + workload('db', { kind: 'StatefulSet', spec: 'replicas: 3\nserviceName: db' }),
        assuming('db:*', { fails: 'unready' }),
      ),
    ).toEqual([
      'error pod-never-ready at spec.template.spec.containers[0].image: Never becomes ready: an `assume` line says so of container `main`. The StatefulSet waits for it before it creates 2 more pods: members that need each other must start with `podManagementPolicy: Parallel`.',
    ]));
});

describe("a probe's host", () => {
  const probing = (host: string, more = '', options = {}, port = 8080) =>
    workload('web', {
      container: `readinessProbe: { httpGet: { port: ${port}, host: "${host}" } }, ${more}`,
      ...options,
    });

  test.each(['localhost', '127.0.0.1', '::1', '0.0.0.0'])('%s is the node', (host) => {
    checkFindings(mark(probing(host), `"${host}"`, 'warning: pod-never-ready'));
  });

  test('one finding and one fix for all the probes of a container', () => {
    const { simulation } = load(probing('localhost', 'livenessProbe: { tcpSocket: { port: 8080, host: localhost } }'));
    const { findings } = findingsOf(simulation);
    expect(findings).toHaveLength(1);
    expect(fixesFor(simulation, findings[0])).toMatchObject([{ edits: [{ action: 'remove' }, { action: 'remove' }] }]);
  });

  test('a liveness probe alone restarts it', () =>
    expect(
      summariesOf(workload('web', { container: 'livenessProbe: { tcpSocket: { port: 80, host: localhost } }' })),
    ).toEqual([expect.stringContaining('Restarts again and again')]));

  test.each([
    ["on the node's network", probing('localhost', '', { pod: 'hostNetwork: true' })],
    ['through a host port', probing('localhost', 'ports: [{ containerPort: 8080, hostPort: 8080 }]')],
    ['through a node port', probing('localhost', '', {}, 30_080)],
    ['for an agent that watches its node', probing('localhost', '', { kind: 'DaemonSet' })],
    ['for another host', probing('db.example.test')],
  ])('silent %s', (_, text) => void checkFindings(text));
});
