import { named } from '../../base';
import { controllerOf, isDeleting, type KubeObject, REVISION_HASH_LABEL } from '../../kube';
import { HASH_LABELS } from '../workloads/rollouts';
import { rule } from './rule';

export const podAdopted = rule('pod-adopted', 'both', function* (trial) {
  const adoptions = trial
    .incidents('adopted')
    .filter(({ incident }) => ['Pod', 'ReplicaSet'].includes(incident.ref.kind));
  if (adoptions.length === 0) return;
  const changes = trial.run.steps.flatMap((step) => step.changes);
  const lastChanges = new Map(changes.map((change) => [change.object.metadata.uid, change]));
  for (const { subject: adopter, incident } of adoptions) {
    const last = lastChanges.get(incident.ref.uid ?? '');
    if (!last) continue;
    const orphan = last.object;
    const outcome = trial.outcomeOf(orphan);
    // Re-creating a workload over its own orphans is how an immutable field is changed.
    if (outcome ? outcome.after && controllerOf(outcome.after) : wasMadeByController(orphan)) continue;
    const root = trial.rootOf(adopter);
    const labels = { at: trial.at(orphan, 'metadata', 'labels'), message: `The labels of ${named(orphan)}` };
    const selector = { at: trial.at(root, 'spec', 'selector'), message: `The selector of ${named(root)}` };
    yield {
      at: (outcome ? labels : selector).at,
      effect: 'harms',
      message: `${named(orphan)} ${describeAdoption(orphan, root, last.type === 'DELETED' || isDeleting(orphan))}.`,
      related: [outcome ? selector : labels],
    };
  }
});

function wasMadeByController({ metadata: { labels = {} } }: KubeObject): boolean {
  return [...Object.values(HASH_LABELS), REVISION_HASH_LABEL].some((key) => Object.hasOwn(labels, key));
}

function describeAdoption(orphan: KubeObject, root: KubeObject, isDeleted: boolean): string {
  const cause = 'since it has no controller and its labels match';
  if (isDeleted) return `is deleted: ${named(root)} adopts it, ${cause}, and then has one pod too many`;
  const role = orphan.kind === 'Pod' ? 'counts as one of the replicas' : 'is scaled as one of the revisions';
  return `is adopted by ${named(root)}, ${cause}. It ${role}, and is deleted with them`;
}
