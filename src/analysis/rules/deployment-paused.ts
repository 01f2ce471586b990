import { code } from '../../base';
import { ARGO_ROLLOUT, isArgoRollout, kindOf } from '../../kube';
import { isRolledBy } from '../workloads/rollouts';
import { rule } from './rule';

export const deploymentPaused = rule('deployment-paused', 'both', function* (trial, { upgrade }) {
  const pausable = [...trial.all('Deployment'), ...trial.all(ARGO_ROLLOUT).filter(isArgoRollout)];
  for (const deployment of pausable.filter(({ spec }) => spec.paused && spec.replicas !== 0)) {
    const { name, namespace } = deployment.metadata;
    const upgraded = upgrade?.store.get(kindOf(deployment), namespace, name);
    const isBlueGreen = deployment.kind === 'Rollout' && deployment.spec.strategy?.blueGreen !== undefined;
    const resume = deployment.kind === 'Rollout' ? 'kubectl argo rollouts promote' : 'kubectl rollout resume';
    const first = isBlueGreen
      ? 'No change reaches the active Service'
      : 'A first install creates no pod, and no later change rolls out';
    const isChanged = upgrade && upgraded && isRolledBy(upgrade, upgraded);
    if (!isChanged && trial.outcomeOf(deployment)?.before) continue;
    const cause = trial.written(deployment, 'spec', 'paused')
      ? `the ${deployment.kind} is paused.`
      : `the ${deployment.kind} was paused in the cluster, and an apply leaves it so. Run ${code(resume)}.`;
    yield {
      at: trial.at(deployment, 'spec', 'paused'),
      effect: 'harms',
      message: `${isChanged ? 'The change does not roll out' : first}: ${cause}`,
    };
  }
});
