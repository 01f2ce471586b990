// Label selectors in both directions: the objects that one matches, and the selectors that match an object.

import { ensure, own } from '../../base';
import {
  byName,
  type KubeObject,
  type Labels,
  type LabelSelector,
  matches,
  type ObjectOf,
  podSelectorOf,
} from '../../kube';
import { type Index, index } from './indexes';
import { Overlay } from './overlay';
import type { Objects } from './store';
import { isOfKind, view } from './view';

/** One index definition for each kind that is asked about. The indexed data belongs to each store, not to this map. */
const labelIndexes = new Map<string, Index<KubeObject>>();
const labelKey = (namespace: string | undefined, key: string, value: string): string =>
  `${namespace ?? ''} ${key}=${value}`;

/** The objects of a namespace that match a selector. */
export function selected<K extends string>(
  store: Objects,
  kind: K,
  namespace: string | undefined,
  selector: LabelSelector | undefined,
): ObjectOf<K>[] {
  if (!selector) return [];
  const byLabel = ensure(labelIndexes, kind, () =>
    index<string, Labels | undefined>(
      kind,
      ({ metadata }) => metadata.labels,
      (labels = {}, { metadata }) =>
        Object.entries(labels).map(([key, value]) => labelKey(metadata.namespace, key, value)),
    ),
  );
  const [rarest] = Object.entries(selector.matchLabels ?? {})
    .map(([key, value]) => labelKey(namespace, key, value))
    .sort((a, b) => byLabel.size(store, a) - byLabel.size(store, b));
  const candidates: readonly KubeObject[] =
    rarest === undefined ? store.list(kind, namespace) : byLabel.get(store, rarest);
  return candidates.filter(
    (object): object is KubeObject & ObjectOf<K> => isOfKind(object, kind) && matches(selector, object.metadata.labels),
  );
}

/** By the uid of the object that has each. */
type Selectors = Map<string, LabelSelector>;

/** The selectors of one namespace that name the same label keys, by the values that they ask for. */
interface SelectorShape {
  readonly keys: readonly string[];
  readonly byValues: Overlay<string, Selectors>;
}

/** Two lists of values may share a key, as each selector that is found is still tested. */
function valuesKey(keys: readonly string[], labels: Labels | undefined): string {
  let values = '';
  for (const key of keys) values += own(labels, key) ?? '';
  return values;
}

/** By the keys that they name. */
type SelectorShapes = Map<string, SelectorShape>;

function copyOfShapes(shared?: SelectorShapes): SelectorShapes {
  return new Map([...(shared ?? [])].map(([name, { keys, byValues }]) => [name, { keys, byValues: byValues.fork() }]));
}

const copyOfSelectors = (shared?: Selectors): Selectors => new Map(shared);

function selectorIndex(kind: string): (store: Objects) => Overlay<string | undefined, SelectorShapes> {
  return view(
    kind,
    () => new Overlay<string | undefined, SelectorShapes>(copyOfShapes),
    (namespaces, before, after) => {
      if (before && after && 'spec' in before && 'spec' in after && before.spec === after.spec) return;
      for (const object of [before, after]) {
        const selector = object && podSelectorOf(object);
        if (!selector) continue;
        const keys = Object.keys(selector.matchLabels ?? {}).sort();
        const shapes = namespaces.edit(object.metadata.namespace);
        const { byValues } = ensure(shapes, keys.join(), () => ({
          keys,
          byValues: new Overlay<string, Selectors>(copyOfSelectors),
        }));
        const bucket = byValues.edit(valuesKey(keys, selector.matchLabels));
        if (object === before) bucket.delete(object.metadata.uid);
        else bucket.set(object.metadata.uid, selector);
      }
    },
    (shared) => shared.fork(),
  );
}

/** Like `labelIndexes`, this holds definitions by kind, without any store's data. */
const selectorIndexes = new Map<string, ReturnType<typeof selectorIndex>>();

/** The objects of a kind whose `spec.selector` matches these labels, by name. */
export function selecting<K extends string>(
  store: Objects,
  kind: K,
  { namespace, labels }: { namespace?: string; labels?: Labels },
): ObjectOf<K>[] {
  const found: ObjectOf<K>[] = [];
  for (const { keys, byValues } of ensure(selectorIndexes, kind, selectorIndex)(store).read(namespace)?.values() ??
    []) {
    byValues.read(valuesKey(keys, labels))?.forEach((selector, uid) => {
      const object = store.byUid(uid);
      if (isOfKind(object, kind) && matches(selector, labels)) found.push(object);
    });
  }
  return found.length > 1 ? found.sort(byName) : found;
}
