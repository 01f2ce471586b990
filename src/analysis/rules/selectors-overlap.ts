import { controllerOf } from '../../kube/object';
import { named } from '../../kube/wording';
import { isWorkload, podSelectorOf } from '../../kube/workload';
import { autoscalerOf } from '../facts/autoscalers';
import { rule } from './rule';

export const selectorsOverlap = rule('selectors-overlap', 'install', function* (trial) {
  const told = new Set<string>();
  const controllers = trial.objects.filter((object) => isWorkload(object) && !controllerOf(object));
  for (const workload of controllers.reverse()) {
    const { namespace, uid } = workload.metadata;
    const selector = podSelectorOf(workload);
    const other = (selector ? trial.sources.matching(selector) : []).find(
      ({ object }) =>
        object !== workload &&
        object.metadata.namespace === namespace &&
        !['Pod', 'Job', 'CronJob'].includes(object.kind) &&
        !controllerOf(object) &&
        !told.has(`${object.metadata.uid} ${uid}`),
    )?.object;
    if (!other) continue;
    told.add(`${uid} ${other.metadata.uid}`);
    const autoscaler = autoscalerOf(trial, workload);
    yield {
      at: trial.at(workload, 'spec', 'selector'),
      impact: autoscaler ? 'harms' : 'surprises',
      message: autoscaler
        ? `${named(autoscaler)} measures the wrong pods: it goes by this selector, which also matches those of ${named(other)}.`
        : `This selector also matches the pods of ${named(other)}, but the two do not fight: each leaves alone a pod that has another controller.`,
      related: [{ at: trial.at(other, 'spec', 'selector'), message: named(other) }],
    };
  }
});
