import { groupBy } from './collections';

export interface Edge {
  readonly from: string;
  readonly to: string;
}

/**
 * One cycle for each group of nodes that all reach each other: the shortest through the group's last edge that
 * `canStart`, with that edge first. It takes linear time, and does not recurse.
 */
export function cyclesIn<E extends Edge>(edges: readonly E[], canStart: (edge: E) => boolean): E[][] {
  const components = componentsOf(edges);
  const inner = edges.filter(({ from, to }) => components.get(from) === components.get(to));
  const outgoing = groupBy(inner, ({ from }) => from);
  const starts = new Map(inner.filter(canStart).map((edge) => [components.get(edge.from), edge]));
  return [...starts.values()].map((start) => {
    const reachedBy = new Map([[start.to, start]]);
    for (const node of reachedBy.keys())
      for (const edge of outgoing.get(node) ?? []) if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge);
    const back: E[] = [];
    for (let edge = reachedBy.get(start.from); edge && edge !== start; edge = reachedBy.get(edge.from)) back.push(edge);
    return [start, ...back.reverse()];
  });
}

/** The items in groups that reach each other, each in the order of a breadth-first search from its first item. */
export function connectedGroupsOf<T>(items: readonly T[], neighboursOf: (item: T) => readonly T[]): T[][] {
  const unplaced = new Set(items);
  return items.flatMap((first) => {
    const group = unplaced.delete(first) ? [first] : [];
    for (const item of group) for (const next of neighboursOf(item)) if (unplaced.delete(next)) group.push(next);
    return group.length > 0 ? [group] : [];
  });
}

/** Kosaraju's algorithm. Each node is mapped to one member of its strongly connected component. */
function componentsOf(edges: readonly Edge[]): Map<string, string> {
  const incoming = groupBy(edges, ({ to }) => to);
  const components = new Map<string, string>();
  for (const root of postorderOf(edges).reverse()) {
    const members = new Set(components.has(root) ? [] : [root]);
    for (const member of members) {
      components.set(member, root);
      for (const { from } of incoming.get(member) ?? []) if (!components.has(from)) members.add(from);
    }
  }
  return components;
}

function postorderOf(edges: readonly Edge[]): string[] {
  const untried = groupBy(edges, ({ from }) => from);
  const [seen, order] = [new Set<string>(), new Array<string>()];
  for (const root of untried.keys()) {
    const stack = seen.has(root) ? [] : [root];
    for (let node = stack.at(-1); node !== undefined; node = stack.at(-1)) {
      seen.add(node);
      const edge = untried.get(node)?.pop();
      if (!edge) order.push(...stack.splice(-1));
      else if (!seen.has(edge.to)) stack.push(edge.to);
    }
  }
  return order;
}
