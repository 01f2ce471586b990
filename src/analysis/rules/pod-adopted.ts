import { controllerOf, isDeleting } from '../../kube/object';
import { named } from '../../kube/wording';
import { rule } from './rule';

export const podAdopted = rule('pod-adopted', 'both', function* (trial) {
  const changes = trial.run.steps.flatMap((step) => step.changes);
  for (const { subject: adopter, incident } of trial.incidents('adopted')) {
    const { ref } = incident;
    const last = changes.findLast(({ object }) => object.metadata.uid === ref.uid);
    if (
      !last ||
      !['Pod', 'ReplicaSet'].includes(ref.kind) ||
      controllerOf(trial.outcomeOf(last.object)?.after ?? { metadata: {} })
    )
      continue;
    const root = trial.rootOf(adopter);
    const isWritten = trial.outcomeOf(last.object) !== undefined;
    const fate =
      last.type === 'DELETED' || isDeleting(last.object)
        ? `is deleted: ${named(root)} adopts it, since it has no controller and its labels match, and then has one replica too many`
        : `is adopted by ${named(root)}, since it has no controller and its labels match. It ${ref.kind === 'Pod' ? 'counts as one of the replicas' : 'is scaled as one of the revisions'}, and is deleted with them`;
    const labels = { at: trial.at(last.object, 'metadata', 'labels'), message: `The labels of ${named(ref)}` };
    const selector = { at: trial.at(root, 'spec', 'selector'), message: `The selector of ${named(root)}` };
    yield {
      at: (isWritten ? labels : selector).at,
      impact: 'harms',
      message: `${named(ref)} ${fate}.`,
      related: [isWritten ? selector : labels],
    };
  }
});
