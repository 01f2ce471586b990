import { groupBy, groupsOf } from '../../base';
import { applierOf } from '../../delivery';
import { asJson, type KubeObject } from '../../kube';
import type { SimulationInput } from '../input';
import { leftIn } from '../relations/left';
import { names } from '../reports/phrases';
import { type Report, rule } from './rule';

export const leftBehind = rule('left-behind', 'upgrade', function* (trial) {
  const { input } = trial;
  const { baseline, delivery, manifests, removal } = input;
  const applier = applierOf(delivery);
  if (baseline.type !== 'manifests' || (delivery.prune && !applier.pruneObstacle)) return;
  const left = leftIn(trial);
  const report = (objects: readonly KubeObject[], message: string): Report => ({
    at: objects[0] && trial.at(objects[0], 'metadata', 'name'),
    effect: 'surprises',
    message,
  });
  const haveLeft = (objects: readonly KubeObject[]): string =>
    `${names(objects)} ${objects.length > 1 ? 'have' : 'has'} left the files`;
  if (delivery.prune) {
    for (const [obstacle, objects] of groupBy(left, (object) => applier.pruneObstacle?.(asJson(object), manifests)))
      if (obstacle) yield report(objects, `${haveLeft(objects)}, but ${obstacle}.`);
  } else if (removal) {
    yield report(left, `${removal}, but ${applier.name} leaves what it deployed: ${names(left)}.`);
  } else {
    for (const objects of groupsOf(left, (object) => trial.at(object)?.source)) {
      const stays = objects.length > 1 ? 'stay' : 'stays';
      yield report(objects, `${haveLeft(objects)} but ${stays} in the cluster: ${whyNotPruned(input)}.`);
    }
  }
});

function whyNotPruned({ delivery: { deployer } }: SimulationInput): string {
  if (deployer?.kind === 'Kustomization') return 'Flux deletes nothing unless its Kustomization has `prune: true`';
  return deployer?.kind === 'Application'
    ? 'without `automated.prune`, Argo CD deletes nothing until someone syncs with pruning'
    : 'this apply does not prune';
}
