import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configMap, cpu, pod, quota, service, workload } from '../support/manifests';
import { play } from '../support/play';
import { runs } from '../support/runs';

const name = fc.constantFrom('a', 'b', 'c', 'd');
const deployment = fc
  .tuple(name, fc.integer({ min: 0, max: 4 }), name, fc.constantFrom('100m', '3'))
  .map(([name, replicas, config, amount]) =>
    workload(name, {
      spec: `replicas: ${replicas}`,
      container: `envFrom: [{ configMapRef: { name: ${config} } }], ${cpu(amount)}`,
    }),
  );
const object = fc.oneof(
  { weight: 4, arbitrary: deployment },
  { weight: 2, arbitrary: name.map((app) => service(app, `app: ${app}`)) },
  { weight: 2, arbitrary: name.map((name) => configMap(name)) },
  name.map((name) => workload(`${name}-db`, { kind: 'StatefulSet' })),
  name.map((name) => workload(`${name}-agent`, { kind: 'DaemonSet' })),
  name.map((app) => pod(app, `app: ${app}`)),
  fc.integer({ min: 1, max: 6 }).map((pods) => quota('few', `pods: ${pods}`)),
);

/** What is there, where it runs and how it fares. */
const endOf = ({ final: { store } }) =>
  [
    ...store.list('Pod').map(({ metadata, spec, status }) => `${metadata.name} ${spec.nodeName} ${status?.phase}`),
    ...store.list('Deployment').map(({ metadata, status }) => `${metadata.name} ${status?.availableReplicas}`),
    ...store.list('EndpointSlice').map(({ metadata, endpoints }) => `${metadata.name} ${endpoints.length}`),
  ].sort();

test('an apply that sends new objects in a batch ends as one command for each would', () => {
  const property = fc.property(fc.array(object, { minLength: 2, maxLength: 10 }), fc.boolean(), (objects, exact) => {
    const files = {
      'all.yaml': objects.join(''),
      ...Object.fromEntries(objects.map((text, i) => [`${i}.yaml`, text])),
    };
    const inTurn = objects.map((_, i) => `kubectl apply -f ${i}.yaml${i < objects.length - 1 ? ' &' : ''}`);
    const batched = play('kubectl apply -f all.yaml', files, { exact });
    expect(batched.steps[0].outcomes).toHaveLength(objects.length);
    expect(endOf(batched)).toEqual(endOf(play(inTurn.join('\n'), files, { exact })));
  });
  fc.assert(property, runs(100, 8));
});
