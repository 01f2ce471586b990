// Models kubectl's pkg/polymorphichelpers/history.go.
import { named, withoutKeys } from '../../../base';
import { controlledBy, type Objects } from '../../../cluster';
import {
  type DaemonSet,
  type Deployment,
  isKind,
  type KubeObject,
  objectAt,
  type PodTemplateSpec,
  revisionOf,
  type StatefulSet,
} from '../../../kube';
import type { Command } from '../../command/command';
import { wrongKindError } from '../../command/edit';
import { type CommandTarget, queriesOf, targetsOf } from '../../command/targets';
import { CommandError } from '../../send/client';

export type RolloutWorkload = Deployment | StatefulSet | DaemonSet;

/** For `kubectl rollout`, a kind with no name means all objects of that kind. */
export function workloadsOf(command: Command): CommandTarget[] {
  return targetsOf(command, queriesOf(command, command.args, true));
}

export function asRolloutWorkload(object: KubeObject): RolloutWorkload {
  if (isKind(object, 'Deployment') || isKind(object, 'StatefulSet') || isKind(object, 'DaemonSet')) return object;
  throw wrongKindError(object, 'rollout', 'Deployments, StatefulSets and DaemonSets');
}

export interface RolloutRevision {
  readonly number: number;
  /** The ReplicaSet or ControllerRevision that stores this revision. */
  readonly keeper: KubeObject;
  readonly template: PodTemplateSpec;
}

/** The oldest first. */
export function revisionsOf(store: Objects, workload: RolloutWorkload): RolloutRevision[] {
  const revisions: RolloutRevision[] = isKind(workload, 'Deployment')
    ? controlledBy(store, 'ReplicaSet', workload).map((set) => ({
        number: revisionOf(set),
        keeper: set,
        template: set.spec.template ?? {},
      }))
    : controlledBy(store, 'ControllerRevision', workload).map((keeper) => ({
        number: keeper.revision,
        keeper,
        template: withoutKeys(objectAt(keeper, 'data', 'spec', 'template'), '$patch'),
      }));
  return revisions.sort((a, b) => a.number - b.number);
}

export function revisionNumbered(
  revisions: readonly RolloutRevision[],
  wanted: number,
  workload: RolloutWorkload,
): RolloutRevision {
  const revision = revisions.find(({ number }) => number === wanted);
  if (!revision) throw new CommandError(`${named(workload)} has no revision ${wanted}.`);
  return revision;
}
