import { named } from '../../base';
import { applierOf, type Delivery } from '../../delivery';
import { isSameObject, isWorkload, refOf, SCALE_TARGET_PATH } from '../../kube';
import { autoscalerOf } from '../relations/autoscalers';
import { rule } from './rule';

const PATH = ['spec', 'replicas'];

export const replicasFightAutoscaler = rule('replicas-fight-autoscaler', 'install', function* (trial, { upgrade }) {
  const { delivery } = trial.input;
  for (const workload of trial.objects.filter(isWorkload)) {
    const autoscaler = autoscalerOf(trial, workload);
    const replicas = autoscaler && trial.written(workload, ...PATH);
    // Zero turns an autoscaler off, on purpose.
    if (!autoscaler || typeof replicas !== 'number' || replicas === 0) continue;
    const { min, max } = autoscaler;
    if (min === replicas && max === replicas) continue;
    // An upgrade that the conflict stops has its own finding, on the same line.
    if (
      upgrade?.refused.some(({ ref, refusal }) => refusal?.reason === 'conflict' && isSameObject(ref, refOf(workload)))
    )
      continue;
    const ignored = applierOf(delivery).ignores?.(trial.outcomeOf(workload)?.written ?? {}, refOf(workload), PATH);
    if (ignored === 'always') continue;
    const reset = `resets the count to ${replicas}, whatever ${named(autoscaler.object)} has chosen between ${min} and ${max}`;
    yield {
      at: trial.at(workload, ...PATH),
      effect: ignored ? 'surprises' : 'harms',
      message: ignored
        ? `\`ignoreDifferences\` keeps the Application in sync, but a sync for any other change still ${reset}. Add the sync option \`RespectIgnoreDifferences=true\`.`
        : `${occasionOf(delivery)} ${reset}.`,
      related: [trial.party(autoscaler.object, ...SCALE_TARGET_PATH)],
    };
  }
});

function occasionOf({ tool, method, helmMajor, deployer }: Delivery): string {
  if (tool === 'argocd') return 'Each sync';
  if (tool === 'flux') return 'Each time that Flux reconciles, it';
  if (deployer) return 'Each upgrade';
  const isServerSide = method === 'server-side' || (method === 'helm' && helmMajor === 4);
  return isServerSide ? 'An apply conflicts, or with force' : 'Each apply';
}
