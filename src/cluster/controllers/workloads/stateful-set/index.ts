import { count } from '../../../../base';
import { isDeleting, type StatefulSet } from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { earliest, type Wake } from '../../../clock/wake';
import { controller, watch } from '../../../controller';
import { selecting } from '../../../store/selection';
import { serviceAccountCreated } from '../account-watch';
import { unlessZero } from '../conditions';
import { Creation } from '../creation';
import { syncHistory, truncateHistory } from '../history';
import { affectsReplicaCounts, PODS } from '../ownership';
import { applyRetention } from './claims';
import { isWithin, ordinalIn, rangeOf, type StatefulPods, statefulPodsOf } from './pods';
import { StatefulSetSync } from './sync';

const claimDeleted = watch('PersistentVolumeClaim', ({ object, after }, store) =>
  after ? undefined : selecting(store, 'StatefulSet', object.metadata),
);

/** Models performUpdate() in pkg/controller/statefulset/stateful_set_control.go. */
export const statefulSets = controller(
  'statefulset-controller',
  {
    kind: 'StatefulSet',
    wakesOn: [PODS.watch('StatefulSet', affectsReplicaCounts), claimDeleted, serviceAccountCreated('StatefulSet')],
  },
  reconcile,
);

function reconcile(set: StatefulSet, api: Api): Wake | undefined {
  if (isDeleting(set)) {
    const { currentRevision = '', updateRevision = currentRevision, collisionCount = 0 } = set.status ?? {};
    writeStatus(api, set, statefulPodsOf(api.store, set), { currentRevision, updateRevision, collisionCount });
    return undefined;
  }
  const hasAdopted = PODS.claim(api, set, (pod) => ordinalIn(set.metadata.name, pod) >= 0).length > 0;
  const creation = new Creation(api, set, set.spec.replicas);
  const history = syncHistory(api, set, creation);
  if (!history) return creation.finish();
  const { latest, older, collisions } = history;
  const current = older.find(({ metadata }) => metadata.name === set.status?.currentRevision) ?? latest;
  const pods = statefulPodsOf(api.store, set);
  if (hasAdopted || set.status?.observedGeneration !== set.metadata.generation) {
    for (const ordinal of pods.ordinals) {
      const pod = pods.byOrdinal.get(ordinal);
      if (pod && isWithin(rangeOf(set), ordinal)) applyRetention(api, set, pod);
    }
  }
  const sync = new StatefulSetSync(api, set, pods, { current, update: latest }, creation);
  sync.run();
  const { currentRevision } = writeStatus(api, set, pods, {
    // A snapshot may name a revision that it does not hold.
    currentRevision: set.status?.currentRevision ?? current.metadata.name,
    updateRevision: latest.metadata.name,
    collisionCount: collisions,
  });
  const unused = older.filter(({ metadata: { name } }) => name !== currentRevision && !pods.uses(name));
  truncateHistory(api, set, unused, unused.length - (set.spec.revisionHistoryLimit ?? Infinity));
  return earliest(creation.finish(sync.wait), pods.readyPods.whenNextAvailable(api.nowMs, set.spec.minReadySeconds));
}

type Status = NonNullable<StatefulSet['status']>;

/** Models updateStatefulSetStatus() in pkg/controller/statefulset/stateful_set_control.go. */
function writeStatus(
  api: Api,
  set: StatefulSet,
  pods: StatefulPods,
  {
    currentRevision: former,
    updateRevision,
    collisionCount,
  }: Required<Pick<Status, 'currentRevision' | 'updateRevision' | 'collisionCount'>>,
): Status {
  const { replicas: wanted = 1, minReadySeconds, updateStrategy } = set.spec;
  const { ready } = pods.readyPods;
  const updated = pods.countOf(updateRevision);
  const isRolledOut = updateStrategy?.type !== 'OnDelete' && updated >= wanted && ready >= wanted;
  const currentRevision = isRolledOut ? updateRevision : former;
  const status = {
    ...set.status,
    observedGeneration: set.metadata.generation,
    replicas: pods.ordinals.length,
    readyReplicas: unlessZero(ready),
    currentReplicas: unlessZero(pods.countOf(currentRevision)),
    updatedReplicas: unlessZero(updated),
    currentRevision,
    updateRevision,
    collisionCount,
    availableReplicas: pods.readyPods.available(api.nowMs, minReadySeconds),
  };
  const text = `It has ${count(status.replicas, 'pod')}: ${updated} up to date, ${ready} ready.`;
  api.writeStatus(set, status, { reason: 'status', text });
  return status;
}
