// What Argo CD prunes, and in which wave.
import { type JsonObject, valueAt } from '../../base';
import type { Manifest, ObjectRef } from '../../kube';
import type { Destination } from '../applier';
import type { Delivery } from '../delivery';
import { isHook, optionIn, syncOptionsOf, waveOf } from './annotations';
import { applicationOptionsOf, isAskedFor } from './application';

export interface PruneTask {
  readonly ref: ObjectRef;
  readonly wave: number;
}

/** Models isPruningDisabled() in gitops-engine/pkg/sync/sync_context.go. It has no say when the Application is deleted. */
function pruneOptionOf(body: JsonObject, { deployer, isRemoved }: Delivery): string | undefined {
  return isRemoved ? undefined : optionIn([...syncOptionsOf(body), ...applicationOptionsOf(deployer?.spec)], 'Prune');
}

export function isKept(body: JsonObject, delivery: Delivery): boolean {
  return ['false', 'confirm'].includes(pruneOptionOf(body, delivery) ?? '');
}

/** Models the end of autoSync() in controller/appcontroller.go. */
function refusesToEmpty({ deployer, isRemoved }: Delivery, manifests: readonly Manifest[]): boolean {
  const allowsEmpty = valueAt(deployer?.spec, ['syncPolicy', 'automated', 'allowEmpty']) === true;
  return manifests.length === 0 && !!deployer && !isRemoved && !allowsEmpty;
}

export function pruneObstacle(
  body: JsonObject,
  manifests: readonly Manifest[],
  delivery: Delivery,
): string | undefined {
  if (refusesToEmpty(delivery, manifests))
    return 'Argo CD skips an automated sync that would delete everything, unless `automated.allowEmpty` is set';
  return pruneOptionOf(body, delivery) === 'confirm'
    ? '`Prune=confirm` has the sync wait until someone confirms the deletion'
    : undefined;
}

/** Models getSyncTasks(): the waves of what is pruned are reversed, and `PruneLast` follows them all. */
export function pruneTasksOf(manifests: readonly Manifest[], { dropped, delivery }: Destination): PruneTask[] {
  if (!delivery.prune || refusesToEmpty(delivery, manifests)) return [];
  const pruned = dropped.filter(({ body }) => !isHook(body) && !isKept(body, delivery));
  const waves = [...new Set(pruned.map(({ body }) => waveOf(body)))].sort((a, b) => a - b);
  const reversed = new Map(waves.map((wave, i) => [wave, waves.at(-1 - i) ?? wave]));
  const last = [...manifests, ...pruned].reduce((most, { body }) => Math.max(most, waveOf(body)), 0) + 1;
  return pruned.map(({ ref, body }) => ({
    ref,
    wave: isAskedFor('PruneLast=true', delivery, body) ? last : (reversed.get(waveOf(body)) ?? 0),
  }));
}
