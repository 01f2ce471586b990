import { count, named } from '../../../../base';
import { isActive, isDeleting, type Refusal, type ReplicaSet, type ReplicationController } from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { earliest, type Wake } from '../../../clock/wake';
import { controller, type Controller } from '../../../controller';
import { serviceAccountCreated } from '../account-watch';
import { unlessZero, withCondition, withoutCondition } from '../conditions';
import { Creation, refusalMessage } from '../creation';
import { affectsReplicaCounts, PODS } from '../ownership';
import { podFrom } from '../pods';
import { podsToDelete, type ReplicaSetPods, replicaSetPodsOf } from './pods';

type ReplicaOwner = ReplicaSet | ReplicationController;

export const replicaSets = replicaController('replicaset-controller', 'ReplicaSet');
export const replicationControllers = replicaController('replication-controller', 'ReplicationController');

/** Models syncReplicaSet() and manageReplicas() in pkg/controller/replicaset/replica_set.go. */
function replicaController(name: string, kind: ReplicaOwner['kind']): Controller {
  return controller(
    name,
    { kind, wakesOn: [PODS.watch(kind, affectsReplicaCounts), serviceAccountCreated(kind)] },
    reconcile,
  );
}

function reconcile(set: ReplicaOwner, api: Api): Wake | undefined {
  PODS.claim(api, set, isActive);
  const pods = replicaSetPodsOf(api.store, set);
  const wanted = set.spec.replicas ?? 1;
  const creation = new Creation(api, set, wanted);
  if (pods.active !== wanted && !isDeleting(set)) {
    const text = `${named(set)} wants ${count(wanted, 'pod')} and has ${pods.active}`;
    const why = { reason: 'replica-count', text: `${text}.`, field: ['spec', 'replicas'] };
    if (pods.active < wanted) {
      const pod = podFrom(set, set.spec.template);
      for (let gap = wanted - pods.active; gap > 0 && !creation.isBlocked; gap--) creation.createPod(pod, why);
    } else {
      for (const { pod, because } of podsToDelete(api.store, set, pods.active - wanted))
        creation.deleteSurplus(pod, { ...why, text: `${text}. This one goes because ${because}.` });
    }
  }
  const retry = creation.finish();
  writeStatus(api, set, pods, retry && creation.refusal);
  return earliest(retry, pods.readyPods.whenNextAvailable(api.nowMs, set.spec.minReadySeconds));
}

/** Models calculateStatus() in pkg/controller/replicaset/replica_set_utils.go. */
function writeStatus(api: Api, set: ReplicaOwner, pods: ReplicaSetPods, ofCreation: Refusal | undefined): void {
  const { ready } = pods.readyPods;
  const available = pods.readyPods.available(api.nowMs, set.spec.minReadySeconds);
  const { conditions } = set.status ?? {};
  const refusal = ofCreation ?? (pods.active > (set.spec.replicas ?? 1) ? api.denial : undefined);
  const status = {
    replicas: pods.active,
    fullyLabeledReplicas: unlessZero(pods.countLabelled(set.spec.template?.metadata?.labels)),
    readyReplicas: unlessZero(ready),
    availableReplicas: unlessZero(available),
    ...(set.kind === 'ReplicaSet' &&
      api.release.enables('DeploymentReplicaSetTerminatingReplicas') && {
        terminatingReplicas: pods.unfinished - pods.active,
      }),
    observedGeneration: set.metadata.generation,
    conditions: refusal
      ? withCondition(conditions, {
          type: 'ReplicaFailure',
          status: 'True',
          reason: ofCreation ? 'FailedCreate' : 'FailedDelete',
          message: refusalMessage(refusal),
          lastTransitionTime: api.now,
        })
      : withoutCondition(conditions, 'ReplicaFailure'),
  };
  const text = `It has ${count(pods.active, 'pod')}: ${ready} ready, ${available} available.`;
  api.writeStatus(set, status, { reason: 'status', text });
}
