import { expect, test } from 'vitest';
import { summariesOf } from '../fixture';

const holding = (container: string, group = 'batch.example.test') =>
  summariesOf(`apiVersion: ${group}/v1
kind: Farm
metadata: { name: a }
spec:
  name: own
  groups: [{ size: 1, template: { spec: { containers: [{ name: a, image: a, ${container} }] } } }]`);

test.each([
  ['requests: { cpu: 1 }', 'It belongs under `spec.groups[0].template.spec.containers[0].resources`'],
  ['volumeMount: []', 'Did you mean `volumeMounts`?'],
  ['securityContext: { fsGroup: 1 }', 'It belongs under `spec.groups[0].template.spec.securityContext`'],
])("a custom object's pod template is marked for %s", (container, advice) =>
  expect(holding(container)).toEqual([expect.stringContaining(advice)]),
);

test.each(['concurrency: 1', 'ports: "{{ ports }}"', 'size: 2'])(
  'but not for %s, which its operator may take',
  (container) => expect(holding(container)).toEqual([]),
);

test("a policy's pattern is no pod template", () => expect(holding('requests: { cpu: 1 }', 'kyverno.io')).toEqual([]));
