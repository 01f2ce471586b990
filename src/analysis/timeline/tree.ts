import { groupBy } from '../../kube/collections';
import { controllerOf } from '../../kube/object';
import type { Chronicle, History } from './chronicle';

export interface Member {
  readonly history: History;
  readonly parent: History | undefined;
  readonly depth: number;
  readonly descendants: number;
}

/** An object that has no owner in the run. Its family starts with itself, and each owner comes before what it owns. */
export interface Branch {
  readonly history: History;
  readonly family: readonly Member[];
}

/** What every cluster has, or makes for its own use. It gets a lane only if a command touches it. */
const PLUMBING = new Set([
  ...['ControllerRevision', 'EndpointSlice', 'Endpoints', 'Namespace', 'Node', 'PersistentVolume'],
  ...['PriorityClass', 'StorageClass', 'ClusterRole', 'ClusterRoleBinding'],
]);
const FIXTURES = /^(ServiceAccount\/[^/]*\/default|ConfigMap\/[^/]*\/kube-root-ca\.crt|Service\/default\/kubernetes)$/;

function hasLane({ about, outcomes, isTouchedByUser }: History): boolean {
  return outcomes.length > 0 || isTouchedByUser || !(PLUMBING.has(about.kind) || FIXTURES.test(about.id));
}

/** An object goes under the last controller that it had. */
export function branchesOf({ histories, byUid }: Chronicle): Branch[] {
  const shown = new Set([...histories.values()].filter(hasLane));
  const children = groupBy(shown, ({ versions }) => {
    const owned = versions.findLast(({ object }) => controllerOf(object));
    const owner = owned && byUid.get(controllerOf(owned.object)?.uid);
    return owner && shown.has(owner) ? owner : undefined;
  });
  const familyOf = (history: History, parent: History | undefined, depth: number): Member[] => {
    if (!shown.delete(history)) return [];
    const below = (children.get(history) ?? []).flatMap((child) => familyOf(child, history, depth + 1));
    return [{ history, parent, depth, descendants: below.length }, ...below];
  };
  const branchOf = (history: History): Branch => ({ history, family: familyOf(history, undefined, 0) });
  const branches = (children.get(undefined) ?? []).map(branchOf);
  // What is left owns itself, in a ring.
  for (const history of shown) branches.push(branchOf(history));
  return branches;
}
