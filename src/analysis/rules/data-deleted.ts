import { groupBy } from '../../kube/collections';
import { isDeleting, isKind } from '../../kube/object';
import { code, count, list, named } from '../../kube/wording';
import { rule } from './rule';

export const dataDeleted = rule('data-deleted', 'upgrade', function* (trial) {
  const doomed = trial.run.start.filter((object) => {
    const now = trial.store.byUid(object.metadata.uid);
    return (
      (isKind(object, 'PersistentVolumeClaim') || isKind(object, 'Namespace')) &&
      !isDeleting(object) &&
      (!now || isDeleting(now))
    );
  });
  const namespaces = doomed.filter((object) => isKind(object, 'Namespace'));
  for (const namespace of namespaces) {
    const message = `${named(namespace)} is deleted with everything in it, claims included: it has left the files, and pruning is on.`;
    yield { at: trial.at(namespace, 'metadata', 'name'), impact: 'harms', message };
  }
  const claims = doomed.filter(
    ({ metadata }) =>
      metadata.namespace && !namespaces.some((namespace) => namespace.metadata.name === metadata.namespace),
  );
  const { origins } = trial.cluster.state;
  for (const [rootUid, group] of groupBy(claims, ({ metadata }) => origins.rootOf(metadata.uid))) {
    const root = trial.store.byUid(rootUid) ?? trial.run.start.find(({ metadata }) => metadata.uid === rootUid);
    if (!root) continue;
    const isScaled = isKind(root, 'StatefulSet') && trial.outcomeOf(root) !== undefined;
    const names = list(
      group.map(({ metadata }) => code(metadata.name)),
      'and',
      3,
    );
    const cause = isScaled
      ? 'the StatefulSet shrinks, and its `whenScaled` policy is `Delete`'
      : `${group.includes(root) || root.kind === 'PersistentVolumeClaim' ? 'it' : named(root)} has left the files, and pruning is on`;
    yield {
      at: isScaled ? trial.at(root, 'spec', 'replicas') : trial.at(root, 'metadata', 'name'),
      impact: 'harms',
      message: `Deletes ${count(group.length, 'claim')} and the data in ${group.length > 1 ? 'them' : 'it'} (${names}): ${cause}.`,
      related: isScaled
        ? [
            {
              at: trial.at(root, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled'),
              message: 'The retention policy',
            },
          ]
        : [],
    };
  }
});
