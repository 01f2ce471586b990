import { isRolledBy } from '../facts/rollouts';
import { rule } from './rule';

export const deploymentPaused = rule('deployment-paused', 'both', function* (trial) {
  for (const deployment of trial.all('Deployment').filter(({ spec }) => spec.paused && spec.replicas !== 0)) {
    const isNew = !trial.outcomeOf(deployment)?.before;
    if (!isNew && !isRolledBy(trial, deployment)) continue;
    const message = `${isNew ? 'No pod is created and no change rolls out' : 'The change does not roll out'}: the Deployment is paused until \`kubectl rollout resume\`.`;
    yield { at: trial.at(deployment, 'spec', 'paused'), impact: 'harms', message };
  }
});
