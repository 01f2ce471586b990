import { named } from '../../base';
import { controllerOf, isKind, isWorkload, type KubeObject, podSelectorOf } from '../../kube';
import { autoscalerOf } from '../relations/autoscalers';
import { templateHolderOf } from '../workloads/lenders';
import { HASH_LABELS } from '../workloads/rollouts';
import { RELATED_MAX, rule } from './rule';

const isLastingController = (object: KubeObject): boolean =>
  isWorkload(object) && object.kind !== 'Job' && !controllerOf(object);

export const selectorsOverlap = rule('selectors-overlap', 'install', function* (trial) {
  const controllers = trial.objects.filter(isLastingController).reverse();
  // Two that overlap both ways are one finding, on the one whose autoscaler it misleads, or else on the later.
  const scaled = controllers.filter((workload) => autoscalerOf(trial, workload));
  for (const workload of new Set([...scaled, ...controllers])) {
    const selector = podSelectorOf(workload);
    const matching = selector ? trial.sources.in(workload.metadata.namespace).matching(selector, RELATED_MAX) : [];
    const lender = templateHolderOf(trial.store, workload);
    const other = matching.find(
      ({ object }) => object !== workload && object !== lender && isLastingController(object),
    )?.object;
    // `orphans-keep-running` reports the ReplicaSet of an earlier Deployment.
    if (!other || Object.values(HASH_LABELS).some((label) => other.metadata.labels?.[label])) continue;
    const autoscaler = autoscalerOf(trial, workload)?.object;
    // Other autoscalers go by a queue or a query, which no selector narrows.
    const isMisled = isKind(autoscaler, 'HorizontalPodAutoscaler');
    yield {
      at: trial.at(workload, 'spec', 'selector'),
      about: [workload, other]
        .map(({ metadata }) => metadata.uid)
        .sort()
        .join(),
      effect: isMisled ? 'harms' : 'surprises',
      message: isMisled
        ? `${named(autoscaler)} measures the wrong pods: it goes by this selector, which also matches those of ${named(other)}.`
        : `This selector also matches the pods of ${named(other)}, but the two do not fight: each leaves alone a pod that has another controller.`,
      related: [trial.party(other, 'spec', 'selector')],
    };
  }
});
