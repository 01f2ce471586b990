import type { Delivery } from '../delivery';
import type { BaselineChoice } from './baseline/choice';
import type { ApplySet } from './discovery/apply-set';
import { releaseNameOf } from './helm/release';
import { isAbsolute } from './io/paths';

export function deliveryOf(set: ApplySet): Delivery {
  if (set.delivery) return set.delivery;
  const { type, declared, config } = set;
  // `apply` at the top of `.drydockrc` leaves charts alone.
  const chosen = declared?.method ? declared : type === 'helm' ? undefined : config;
  const method = chosen?.method ?? (type === 'helm' ? 'helm' : 'client-side');
  return {
    tool: chosen?.tool,
    method,
    prune: declared?.prune ?? (method === 'helm' || (config.prune ?? false)),
    namespace: declared?.namespace ?? config.namespace ?? 'default',
    ...(method === 'helm' && {
      helmRelease: { name: releaseNameOf(set), isGuessed: (declared?.release ?? set.installedAs) === undefined },
    }),
  };
}

export function isDeliveryDeclared({ type, declared, config, deployer }: ApplySet): boolean {
  return type === 'helm' || !!deployer || (declared?.method ?? config.method) !== undefined;
}

/** A snapshot is of a whole cluster, so it holds for all that a set deploys there. An untitled buffer has no past in git. */
export function baselineSetFor({ folder, declared, config, deployer, cluster }: ApplySet): BaselineChoice | undefined {
  const ofSender = deployer && deployer.set.cluster === cluster ? baselineSetFor(deployer.set) : undefined;
  const choice = ofSender?.type === 'snapshot' ? ofSender : (declared?.baseline ?? config.baseline);
  return choice?.type === 'git' && !isAbsolute(folder) ? undefined : choice;
}

export function prunes(set: ApplySet): boolean {
  return deliveryOf(set).prune && !set.isSuspended;
}
