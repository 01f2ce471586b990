import { code, list, named } from '../../base';
import { applierOf, withInferredTool } from '../../delivery';
import { type Manifest, writtenRefOf } from '../../kube';
import { anchorOf } from '../content';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { type Diagnostic, notice, startOf } from '../findings/diagnostic';
import { applyPolicy } from '../findings/policy';
import { manifestKey } from '../identity';
import { nameOf } from '../io/paths';
import type { Neighbours } from '../neighbours';
import { unavailableMessage } from './changes';

const NAMES_SHOWN = 3;

export interface SetObjects {
  readonly set: ApplySet;
  readonly manifests: readonly Manifest[];
}

/** What has been deleted since a commit. */
export interface Deletions {
  readonly ref: string;
  /** Those that the baseline has and the files do not. */
  readonly sets: readonly SetObjects[];
  /** Deleted files whose earlier contents git cannot give. */
  readonly unknown: readonly string[];
}

export function unknownDeletionsIn({ ref, unknown }: Deletions): Diagnostic[] {
  return unknown.map((file) =>
    notice(
      'no-baseline',
      'warning',
      `This deletion was not checked. ${unavailableMessage(nameOf(file), ref)}`,
      startOf(file),
    ),
  );
}

/** The objects of a deleted set that have left the files, and the namespace of those that name none. */
export interface Remains extends SetObjects {
  readonly namespace: string;
}

/** No run finds them, as nothing is left to apply. An object that another set or file now holds has only moved. */
export function remainsOf(
  deleted: readonly SetObjects[],
  played: Iterable<SetObjects>,
  neighbours: Neighbours,
): Remains[] {
  if (deleted.length === 0) return [];
  const applied = new Set(Array.from(played, keysIn).flat());
  const written = new Set(neighbours.written().map((each) => manifestKey(each)));
  const hasMoved = (manifest: Manifest, namespace: string): boolean =>
    applied.has(manifestKey(manifest, namespace)) || written.has(manifestKey(manifest));
  return deleted.flatMap(({ set, manifests }) => {
    const delivery = withInferredTool(deliveryOf(set), manifests);
    const { namespace } = delivery;
    const left = manifests.filter((each) => !applierOf(delivery).isHook(each.body) && !hasMoved(each, namespace));
    return left.length > 0 && set.config.baseline?.type !== 'empty' ? { set, manifests: left, namespace } : [];
  });
}

function keysIn({ set, manifests }: SetObjects): string[] {
  const { namespace } = deliveryOf(set);
  return manifests.map((each) => manifestKey(each, namespace));
}

export function leftBehindBy({ set, manifests: left }: Remains): Diagnostic[] {
  // A tool that prunes probably manages the parent folder too, and so deletes these objects.
  if (set.config.prune) return [];
  const names = list(
    left.map(({ body }) => named(writtenRefOf(body))),
    'and',
    NAMES_SHOWN,
  );
  const message = `${code(set.label)} has left the files, but nothing deletes ${names} from the cluster.`;
  const diagnostic: Diagnostic = {
    ...anchorOf(set),
    rule: 'left-behind',
    severity: 'information',
    message,
    related: [],
  };
  return applyPolicy([diagnostic], set.config.rules, () => undefined);
}
