import { expect, test } from 'vitest';
import { claimSpec, service, workload } from '../../../support/manifests';
import { apply, play } from '../../../support/play';
import { policy } from '../../../support/policies';

const everything = (image: string) =>
  workload('web', { image }) +
  workload('agent', { kind: 'DaemonSet', image }) +
  workload('once', { kind: 'Job' }) +
  workload('db', {
    kind: 'StatefulSet',
    image,
    spec: `serviceName: db\nvolumeClaimTemplates: [{ metadata: { name: data }, spec: ${claimSpec()} }]`,
  }) +
  service('web', 'app: web');

const RESOURCES = 'pods replicasets persistentvolumeclaims persistentvolumes endpointslices controllerrevisions';
const DENIED = [
  ...RESOURCES.split(' ').flatMap((resource) => ['CREATE', 'UPDATE', 'DELETE'].map((verb) => [verb, resource])),
  ['CREATE', 'pods/binding'],
  ['UPDATE', 'pods/status'],
  ['UPDATE', '*/status'],
];

test.each(DENIED)('controllers come to rest while %s of %s is denied, and go on once it is not', (verb, resource) => {
  const { steps, final } = play(
    apply(policy('guard', 'false', { resources: [resource], operations: [verb] })) +
      apply(everything('a:1')) +
      apply(everything('a:2')) +
      'kubectl delete validatingadmissionpolicybinding guard\nsleep 1100\n',
  );
  expect(steps.filter(({ exitCode, ending }) => exitCode !== 0 || ending.type === 'budget')).toEqual([]);
  const pods = final.store.list('Pod').filter(({ status }) => status.phase !== 'Succeeded');
  expect(pods.map(({ spec, status }) => `${spec.containers[0].image} ${status.phase}`)).toEqual(
    Array(5).fill('a:2 Running'),
  );
  expect(final.waiting().filter(({ wait }) => wait.reason === 'denied')).toEqual([]);
});
