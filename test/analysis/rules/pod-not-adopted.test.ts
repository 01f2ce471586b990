import { expect, test } from 'vitest';
import { pod, workload } from '../../support/manifests';
import { checkFindings, mark } from '../fixture';

const bare = (finding: string) => mark(pod('bare', 'app: web'), 'labels', finding);

test('a Deployment leaves a look-alike alone', () => {
  const [{ message }] = checkFindings(bare('information: pod-not-adopted') + workload('web', { spec: 'replicas: 3' }));
  expect(message).toMatch(/pod-template-hash.*4 pods/);
});

test('silent for a pod with other labels', () => void checkFindings(workload('web') + pod('bare', 'app: debug')));

test("silent for a chart's hook, also where its render is applied with kubectl", () => {
  const hook = pod('probe', 'app: web').replace('labels:', 'annotations: { helm.sh/hook: test }, labels:');
  checkFindings(workload('web') + hook);
});
