// Outside Flux and Argo CD nothing says which sets share a cluster. A namespace's only quota is still likely in force.
import { entriesOf, type Entry, isLimit } from '../../analysis';
import { ensure, groupBy, groupsOf } from '../../base';
import type { Manifest } from '../../kube';
import type { Content } from '../content';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import type { View } from '../io/view';
import { textOf } from '../io/view';
import type { Project } from '../project';
import { isApartFrom, setsMentioning } from './apart';
import { type Member, memberOf, type SetReader } from './group';

/** If more than these may limit one namespace, they are not rendered to learn whether only one does. */
const RENDERS_MAX = 4;
export const MAY_LIMIT = /ResourceQuota|LimitRange/;

interface Limit extends Entry {
  readonly holder: Member;
}

export class NamespaceLimits {
  readonly #byNamespace = new Map<string, readonly Limit[]>();
  #found: readonly ApplySet[] | undefined;
  #inPlainSets: ReadonlyMap<string, readonly Limit[]> | undefined;

  constructor(
    private readonly project: Project,
    private readonly view: View,
    private readonly reader: SetReader,
  ) {}

  /** The quotas and limit ranges of other sets, for the namespaces that this one names. */
  on(set: ApplySet, content: Content): Manifest[] {
    if (this.#holders.every(({ id }) => id === set.id)) return [];
    const own = entriesOf(memberOf(set, content, 0, this.reader.versionOf(set)).all);
    // Unrelated examples all go to `default`, which is also what is guessed for an object that names no namespace.
    const namespaces = new Set(own.map(({ ref }) => ref.namespace).filter((name) => name !== '' && name !== 'default'));
    return [...namespaces].flatMap((namespace) => {
      const limits = ensure(this.#byNamespace, namespace, () => this.#declaredOnce(namespace));
      const others = limits.filter(({ holder }) => holder.set.id !== set.id);
      const holders = new Set(others.map(({ holder }) => holder));
      const isApart = [...holders].some((holder) => isApartFrom(set, own, holder));
      return isApart ? [] : others.map(({ manifest }) => manifest);
    });
  }

  /** Nothing, unless one set has all of a kind. A quota without the defaults of its limit range would mislead. */
  #declaredOnce(namespace: string): readonly Limit[] {
    const isPlain = ({ type }: ApplySet): boolean => type === 'plain';
    this.#inPlainSets ??= groupBy(this.#holders.filter(isPlain).flatMap(this.#limitsIn), ({ ref }) => ref.namespace);
    const mayName = (set: ApplySet): boolean =>
      deliveryOf(set).namespace === namespace || set.files.some((file) => textOf(this.view, file).includes(namespace));
    const candidates = this.#holders.filter((set) => !isPlain(set) && mayName(set));
    if (candidates.length > RENDERS_MAX) return [];
    const found = candidates.flatMap(this.#limitsIn).filter(({ ref }) => ref.namespace === namespace);
    const limits = [...(this.#inPlainSets.get(namespace) ?? []), ...found];
    const isOnce = (ofKind: readonly Limit[]): boolean =>
      ofKind.every(({ holder }) => holder.set.id === ofKind[0]?.holder.set.id) &&
      new Set(ofKind.map(({ key }) => key)).size === ofKind.length;
    return groupsOf(limits, ({ ref }) => ref.kind).every(isOnce) ? limits : [];
  }

  get #holders(): readonly ApplySet[] {
    return (this.#found ??= setsMentioning(this.project, this.view, MAY_LIMIT));
  }

  readonly #limitsIn = (set: ApplySet): Limit[] => {
    const holder = memberOf(set, this.reader.contentOf(set), 0, this.reader.versionOf(set));
    return entriesOf(holder.sure).flatMap((entry) => (isLimit(entry.ref) ? { ...entry, holder } : []));
  };
}
