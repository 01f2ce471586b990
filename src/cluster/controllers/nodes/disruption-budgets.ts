import { count, ensure, named, sum } from '../../../base';
import {
  controllerOf,
  formatSelector,
  isCustom,
  isDeleting,
  isKind,
  isReady,
  numberAt,
  type OwnerReference,
  type Pod,
  type PodDisruptionBudget,
  resolveIntOrPercent,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import { controller, type Transition, watch } from '../../controller';
import { selected, selecting } from '../../store/selection';
import { SelectorMap } from '../../store/selector-map';
import type { Objects } from '../../store/store';
import { view } from '../../store/view';
import { withCondition } from '../workloads/conditions';

/** Running totals over the pods that match one selector. */
class BudgetCounts {
  pods = 0;
  healthy = 0;
  readonly owners = new Map<string, { readonly owner: OwnerReference; pods: number }>();

  adjust(pod: Pod, sign: 1 | -1): void {
    this.pods += sign;
    if (isHealthy(pod)) this.healthy += sign;
    const owner = controllerOf(pod);
    if (!owner) return;
    const entry = ensure(this.owners, owner.uid, () => ({ owner, pods: 0 }));
    if ((entry.pods += sign) === 0) this.owners.delete(owner.uid);
  }
}

const isHealthy = (pod: Pod): boolean => isReady(pod) && !isDeleting(pod);

function countsAlike({ before, after }: Omit<Transition<Pod>, 'object'>): boolean {
  if (!before || !after || isHealthy(before) !== isHealthy(after) || isDeleting(before) !== isDeleting(after))
    return false;
  const [a, b] = [before.metadata, after.metadata];
  return a.labels === b.labels && a.ownerReferences === b.ownerReferences;
}

const countsBySelector = view(
  'Pod',
  () => new Map<string | undefined, SelectorMap<BudgetCounts>>(),
  (byNamespace, before, after) => {
    const asked = byNamespace.get((after ?? before)?.metadata.namespace);
    if (!asked || countsAlike({ before, after })) return;
    if (before) for (const counts of asked.matching(before.metadata.labels)) counts.adjust(before, -1);
    if (after) for (const counts of asked.matching(after.metadata.labels)) counts.adjust(after, 1);
  },
  () => new Map(),
);

function podCountsOf(
  { metadata: { namespace }, spec: { selector } }: PodDisruptionBudget,
  store: Objects,
): BudgetCounts {
  if (!selector) return new BudgetCounts();
  return ensure(countsBySelector(store), namespace, () => new SelectorMap()).ensure(
    formatSelector(selector),
    selector,
    () => {
      const counts = new BudgetCounts();
      for (const pod of selected(store, 'Pod', namespace, selector)) counts.adjust(pod, 1);
      return counts;
    },
  );
}

/** Models trySync() in pkg/controller/disruption/disruption.go. */
export const disruptionBudgets = controller(
  'disruption-budgets',
  {
    kind: 'PodDisruptionBudget',
    wakesOn: [
      watch('Pod', (change, store) =>
        store.count('PodDisruptionBudget') === 0 || countsAlike(change)
          ? undefined
          : // As in Kubernetes, a relabelled pod does not wake the budget that it no longer matches.
            selecting(store, 'PodDisruptionBudget', change.object.metadata),
      ),
    ],
  },
  (budget, api) => {
    const { minAvailable, maxUnavailable } = budget.spec;
    const counts = podCountsOf(budget, api.store);
    const field = ['spec', maxUnavailable === undefined ? 'minAvailable' : 'maxUnavailable'];
    const needsScale = maxUnavailable !== undefined || typeof minAvailable === 'string';
    const expected = needsScale ? expectedScaleOf(counts, api) : minAvailable === undefined ? 0 : counts.pods;
    const write = (status: Status, reason: string, text: string): void => {
      const holds = status.disruptionsAllowed ? 'True' : 'False';
      const observedGeneration = budget.metadata.generation;
      const condition = { type: 'DisruptionAllowed', status: holds, reason, message: '', lastTransitionTime: api.now };
      const conditions = withCondition(budget.status?.conditions, condition);
      api.writeStatus(budget, { ...status, conditions, observedGeneration }, { reason: 'budget', text, field });
    };
    if (typeof expected !== 'number') {
      const text = `${named(expected)} has no number of replicas to measure the budget against, so no pod may be evicted.`;
      api.waitsFor({ reason: 'unscalable-owner', text, path: field });
      write({ ...budget.status, disruptionsAllowed: 0 }, 'SyncFailed', text);
      return undefined;
    }
    const desiredHealthy =
      maxUnavailable === undefined
        ? resolveIntOrPercent(minAvailable, expected, Math.ceil)
        : Math.max(0, expected - resolveIntOrPercent(maxUnavailable, expected, Math.ceil));
    const disruptionsAllowed = expected > 0 ? Math.max(0, counts.healthy - desiredHealthy) : 0;
    api.waitsFor(undefined);
    write(
      { currentHealthy: counts.healthy, desiredHealthy, expectedPods: expected, disruptionsAllowed },
      disruptionsAllowed > 0 ? 'SufficientPods' : 'InsufficientPods',
      `It needs ${count(desiredHealthy, 'healthy pod')} and has ${counts.healthy}.`,
    );
    return undefined;
  },
);

type Status = NonNullable<PodDisruptionBudget['status']>;

/**
 * The replicas that the pods' controllers ask for, or the first controller that has no such number.
 * Models getExpectedScale() in pkg/controller/disruption/disruption.go.
 */
function expectedScaleOf({ owners }: BudgetCounts, { store, knowledge }: Api): number | OwnerReference {
  const replicas = new Map<string, number>();
  for (const { owner, pods } of owners.values()) {
    const direct = store.byUid(owner.uid);
    const above = isKind(direct, 'ReplicaSet') ? controllerOf(direct) : undefined;
    const top = above?.kind === 'Deployment' ? above : owner;
    const object = store.byUid(top.uid);
    const isUnknownOwner = isCustom(top) || (!object && !knowledge.knowsAll(top.kind));
    const wanted = numberAt(object, 'spec', 'replicas') ?? (isUnknownOwner ? pods : undefined);
    if (wanted === undefined) return top;
    replicas.set(top.uid, wanted);
  }
  return sum(replicas.values(), (wanted) => wanted);
}
