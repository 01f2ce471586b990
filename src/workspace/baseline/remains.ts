// Outside Flux and Argo CD, no run tells of a set that has left the files, as nothing is left to apply.
import { code, list, memoize, named } from '../../base';
import { applierOf, withInferredTool } from '../../delivery';
import { type Manifest, writtenRefOf } from '../../kube';
import { anchorOf } from '../content';
import { deliveryOf } from '../delivery';
import { isOftenRepeated } from '../discovery/alternatives';
import type { ApplySet } from '../discovery/apply-set';
import { environmentFileOf } from '../discovery/environments';
import { type Diagnostic, notice, startOf } from '../findings/diagnostic';
import { applyPolicy } from '../findings/policy';
import { manifestKey } from '../identity';
import { nameOf } from '../io/paths';
import type { Parts } from '../parts';
import { unavailableMessage } from './changes';
import { type Deletions, isEnvironmentOnly, type SetObjects } from './deletions';

const NAMES_SHOWN = 3;

/** The objects of a deleted set that have left the files. */
export interface Remains extends SetObjects {
  /** Of those that name none. */
  readonly namespace: string;
  /** A tool that prunes probably manages the parent folder too, and so deletes them. */
  readonly isPruned: boolean;
}

export function unknownDeletionsIn({ revision, unknown }: Deletions): Diagnostic[] {
  return unknown.map((file) => {
    const message = `This deletion was not checked. ${unavailableMessage(nameOf(file), revision.ref)}`;
    return notice('no-baseline', 'warning', message, startOf(file));
  });
}

/**
 * An object that another set or a file has gained has only moved. One that the other held already says nothing, since
 * environments name their objects alike. `checked` are the sets that may have gained some.
 */
export function remainsOf(deletions: Deletions, checked: Iterable<ApplySet>, parts: Parts): Remains[] {
  if (deletions.sets.length === 0) return [];
  const holders = Array.from(checked, (set) => holdingsOf(set, deletions, parts));
  const written = parts.project.neighbours.written().map((each) => manifestKey(each));
  const held = new Set([...written, ...holders.flatMap((each) => each.held)]);
  return deletions.sets.flatMap(({ set, manifests }) => {
    const delivery = withInferredTool(deliveryOf(set), manifests);
    const { namespace } = delivery;
    const isEnvironment = isEnvironmentOnly(set, parts.files);
    // A chart that has lost its last environment is played with its defaults, which nobody may deploy.
    const isDefaults = (other: ApplySet): boolean =>
      isEnvironment && other.folder === set.folder && !other.declared && !other.deployer && !environmentFileOf(other);
    const gained = new Set(holders.flatMap((each) => (isDefaults(each.set) ? [] : each.gained)));
    const isKept = (manifest: Manifest): boolean => {
      const [key, keyAsWritten] = [manifestKey(manifest, namespace), manifestKey(manifest)];
      if (gained.has(key) || deletions.changes.isAdded(keyAsWritten)) return true;
      return set.type !== 'helm' && isOftenRepeated(manifest) && (held.has(key) || held.has(keyAsWritten));
    };
    const left = manifests.filter((each) => !applierOf(delivery).isHook(each.body) && !isKept(each));
    const isPruned = !!set.config.prune && !isEnvironment;
    return left.length > 0 && set.config.baseline?.type !== 'empty'
      ? { set, manifests: left, namespace, isPruned }
      : [];
  });
}

/** The keys of a set's objects. What its baseline takes from a deleted set counts as gained: its own run tells of that. */
function holdingsOf(
  set: ApplySet,
  deletions: Deletions,
  { renderer, baselines }: Parts,
): { set: ApplySet; held: string[]; gained: string[] } {
  const { namespace } = deliveryOf(set);
  const keysOf = (manifests: readonly Manifest[]): string[] => manifests.map((each) => manifestKey(each, namespace));
  const { manifests } = renderer.contentOf(baselines.asInstalled(set));
  if (!manifests) return { set, held: [], gained: [] };
  const committed = baselines.committed(set);
  const held = keysOf([...manifests, ...committed]);
  if (!deletions.existed(set)) return { set, held, gained: held };
  if (set.type !== 'plain' && !baselines.differs(set)) return { set, held, gained: [] };
  const own = new Set(keysOf(committed.filter(({ origin }) => !sourcesDeletedIn(deletions).has(origin.source))));
  return { set, held, gained: held.filter((key) => !own.has(key)) };
}

const sourcesDeletedIn = memoize(
  ({ revision, sets }: Deletions) => new Set(sets.flatMap(({ set }) => set.files.map((file) => revision.idOf(file)))),
);

export function leftBehindBy({ set, manifests, isPruned }: Remains): Diagnostic[] {
  if (isPruned) return [];
  const names = list(
    manifests.map(({ body }) => named(writtenRefOf(body))),
    'and',
    NAMES_SHOWN,
  );
  const fate =
    deliveryOf(set).method === 'helm'
      ? `nothing uninstalls its release, so the cluster keeps ${names}`
      : `nothing deletes ${names} from the cluster`;
  const environment = environmentFileOf(set);
  const diagnostic: Diagnostic = {
    ...(environment === undefined ? anchorOf(set) : startOf(environment)),
    rule: 'left-behind',
    severity: 'information',
    message: `${code(set.label)} has left the files, but ${fate}.`,
    related: [],
  };
  return applyPolicy([diagnostic], set.config.rules, () => undefined);
}
