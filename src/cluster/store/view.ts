import { isKind, type KubeObject, type ObjectOf } from '../../kube';

/** Stands for every kind, in a view, a watch or a controller. */
export const ANY_KIND = '*';

export function isOfKind<K extends string>(
  object: KubeObject | undefined,
  kind: K,
): object is KubeObject & ObjectOf<K> {
  return kind === ANY_KIND ? object !== undefined : isKind(object, kind);
}

/** Like an informer's event handler. The store calls it on each write to an object of its kind. */
export interface ViewHandler {
  readonly state: unknown;
  update(state: unknown, before: KubeObject | undefined, after: KubeObject | undefined): void;
}

export interface Viewable {
  /** What it shares with its forks. That never changes. */
  readonly base: Viewable | undefined;
  /**
   * Calls `handler` for each stored object of the kind or, if it `knowsBase`, for each that differs from the base. From
   * then on it calls it on each write to one.
   */
  addHandler(kind: string, handler: ViewHandler, options: { knowsBase: boolean }): void;
}

/**
 * State derived from the objects of one kind, such as an index or a running total: `const totals = view(…)`, then
 * `totals(store)`. It is built on first use and kept current from then on. A fork builds its own, so `update` must give
 * the same state for the same objects, whatever their history. With `fork`, it starts from the state for its base, which
 * all forks share: the result must leave that as it is.
 */
export function view<K extends string, State>(
  kind: K,
  create: () => State,
  update: (state: State, before: ObjectOf<K> | undefined, after: ObjectOf<K> | undefined) => void,
  fork?: (shared: NoInfer<State>) => NoInfer<State>,
): (store: Viewable) => State {
  const states = new WeakMap<Viewable, State>();
  return function stateOf(store): State {
    const known = states.get(store);
    if (known !== undefined) return known;
    const forked = store.base && fork?.(stateOf(store.base));
    const state = forked ?? create();
    states.set(store, state);
    store.addHandler(kind, { state, update }, { knowsBase: forked !== undefined });
    return state;
  };
}
