import { groupBy } from '../../base';
import type { ObjectHistory, RunHistory } from './history';

export interface TreeNode {
  readonly history: ObjectHistory;
  readonly parent: ObjectHistory | undefined;
  readonly depth: number;
  readonly descendants: number;
}

/** An object that has no owner in the run, and all that it owns. Each node gets a lane. */
export interface OwnerTree {
  readonly root: ObjectHistory;
  /** Depth first, from the root. */
  readonly nodes: readonly TreeNode[];
}

export function hasLane({ object }: ObjectHistory): boolean {
  return !object.isPlumbing;
}

export function ownerTreesOf({ histories }: RunHistory): OwnerTree[] {
  const shown = [...histories.values()].filter(hasLane);
  const children = groupBy(shown, ({ object }) => object.owner);
  const placed = new Set<ObjectHistory>();
  const treeOf = (root: ObjectHistory): OwnerTree => {
    const nodes: TreeNode[] = [];
    const add = (history: ObjectHistory, parent: ObjectHistory | undefined, depth: number): void => {
      const node = { history, parent, depth, descendants: 0 };
      const end = nodes.push(node);
      placed.add(history);
      for (const child of children.get(history.object) ?? []) if (!placed.has(child)) add(child, history, depth + 1);
      node.descendants = nodes.length - end;
    };
    add(root, undefined, 0);
    return { root, nodes };
  };
  const trees = (children.get(undefined) ?? []).map(treeOf);
  // The objects that are left own each other in a circle.
  for (const history of shown) if (!placed.has(history)) trees.push(treeOf(history));
  return trees;
}
