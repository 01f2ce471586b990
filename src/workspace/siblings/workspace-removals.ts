// Outside Flux and Argo CD nothing says which sets share a cluster. What a set names, and only one other had, came from that.
import { namesIn, providedAmong, RefIndex, removalsBetween, type RemovedObject } from '../../analysis';
import { asSet, groupBy, memoize, unlessEmpty } from '../../base';
import { type Manifest, type ObjectRef, textsIn } from '../../kube';
import type { ChangedSets } from '../baseline/baselines';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { isWhole } from '../gitops/rendered';
import { isAbsolute, parentOf } from '../io/paths';
import type { Neighbours } from '../neighbours';
import { liesApart } from './apart';
import type { History } from './cluster-view';
import type { SetReader } from './group';
import { sentBy } from './sent-set';

/** If a change edits more charts and kustomizations than this, they are not rendered for the sake of other sets. */
const RENDERS_MAX = 16;

interface Removal extends RemovedObject {
  readonly set: ApplySet;
}

interface Change {
  readonly set: ApplySet;
  readonly before: readonly Manifest[];
  readonly now: readonly Manifest[];
}

export class WorkspaceRemovals {
  constructor(
    private readonly neighbours: Neighbours,
    private readonly history: History,
    private readonly reader: SetReader,
  ) {}

  areAround(set: ApplySet): boolean {
    return this.#effectsOf(this.history.changesAround(set)).removed.size > 0;
  }

  /** What the set names, and the change takes out of it or out of another folder. */
  for(set: ApplySet): RemovedObject[] | undefined {
    const { removed, gained } = this.#effectsOf(this.history.changesAround(set));
    if (removed.size === 0) return undefined;
    const names = new Set(this.reader.contentOf(set).manifests?.flatMap(namesInManifest));
    const removals = [...names]
      .flatMap((name) => removed.get(name) ?? [])
      .filter((removal) => removal.set.id === set.id || mayShareCluster(removal.set, set))
      .filter(
        (removal) =>
          removal.key !== undefined ||
          !(gained.under(removal.ref).some((each) => mayShareCluster(each.set, set)) || this.#isHeld(removal, set)),
      );
    return unlessEmpty(
      removals.map(({ set: from, ...removal }) => (from.id === set.id ? removal : { ...removal, from: from.label })),
    );
  }

  /** Whether another file still holds it. Where a set renames its own, such a file is another environment's. */
  #isHeld({ ref, set: from, successor }: Removal, set: ApplySet): boolean {
    if (successor && from.id === set.id) return false;
    return providedAmong(this.neighbours.around(set))
      .under(ref)
      .some(
        ({ origin: { source } = { source: '' } }) =>
          !isAbsolute(source) || !liesApart({ folder: parentOf(source) }, set),
      );
  }

  readonly #effectsOf = memoize(({ edited, deleted }: ChangedSets) => {
    const rendersAll = edited.filter(({ type }) => type !== 'plain').length <= RENDERS_MAX;
    const changes: Change[] = [
      ...edited.filter(({ type }) => rendersAll || type === 'plain').flatMap((set) => this.#changeOf(set) ?? []),
      ...deleted.map(({ set, manifests }) => ({ set, before: manifests, now: [] })),
    ];
    const removed = changes.flatMap(({ set, before, now }) => this.#difference(set, before, now));
    const gained =
      removed.length > 0 ? changes.flatMap(({ set, before, now }) => this.#difference(set, now, before)) : [];
    return {
      removed: groupBy(removed, ({ ref }) => ref.name),
      gained: new RefIndex(gained.filter(({ key }) => key === undefined)),
    };
  });

  #changeOf(set: ApplySet): Change | undefined {
    const before = this.history.committed(set);
    const content = before.length > 0 ? this.reader.contentOf(set) : undefined;
    return content?.manifests && isWhole(content) ? { set, before, now: content.manifests } : undefined;
  }

  #difference(set: ApplySet, from: readonly Manifest[], to: readonly Manifest[]): Removal[] {
    const sent = (manifests: readonly Manifest[]): readonly Manifest[] =>
      sentBy(set, manifests, this.reader.versionOf(set)).all.manifests;
    // What lands in `default` mostly names no namespace, and so may be applied to any.
    const opened = <T extends ObjectRef>(ref: T): T => (ref.namespace === 'default' ? { ...ref, namespace: '' } : ref);
    return removalsBetween(sent(from), sent(to), deliveryOf(set)).map(({ ref, successor, ...removal }) => ({
      ...{ ...removal, set, ref: opened(ref) },
      successor: successor && opened(successor),
    }));
  }
}

/** Two overlays of one base, or two environments of one chart, are not applied together. */
function mayShareCluster(other: ApplySet, set: ApplySet): boolean {
  return !liesApart(other, set) && !other.files.some((file) => asSet(set.files).has(file));
}

const namesInManifest = memoize(({ body }: Manifest) => textsIn(body).flatMap(namesIn));
