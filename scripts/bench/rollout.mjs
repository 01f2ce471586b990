// A rollout behind a Service, in process and warm.
import { importSource, ms, sideBySide, times } from './measure.mjs';
import { application } from './workspaces.mjs';

export async function* measure(scratch) {
  const { play, apply } = await importSource("export { play, apply } from './test/support/play';", scratch);
  const rollout = (replicas) => () => {
    const strategy = `replicas: ${replicas}\n  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }`;
    const scenario = `${apply(application('web').replace('replicas: 3', strategy))}kubectl set image deployment/web main=nginx:1.28`;
    const { status } = play(scenario, {}, { exact: false }).final.store.get('Deployment', 'default', 'web');
    if (status.observedGeneration !== 2 || status.updatedReplicas !== replicas || status.replicas !== replicas)
      throw new Error('The rollout did not finish.');
  };
  await sideBySide(10, [rollout(300)]);
  const [few, many] = await sideBySide(15, [rollout(30), rollout(300)]);
  yield ['Install and roll 300 replicas, `maxSurge: 1`', `${ms(many)}, ${times(many, few)} the time of 30`];
  yield ['The same with 3,000', ms((await sideBySide(3, [rollout(3000)]))[0])];
}
