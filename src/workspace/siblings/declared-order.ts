// The sets that `after` in `.drydockrc` puts in an order.
import { entriesOf, referencedBy, type SentSet, sliceOf } from '../../analysis';
import { groupBy } from '../../base';
import { objectKey } from '../../kube';
import type { Config, DeclaredSet } from '../config/config';
import type { ApplySet } from '../discovery/apply-set';
import { Group, memberOf, type SetReader } from './group';
import { Precedence } from './precedence';
import type { Surroundings, Viewer } from './surroundings';

export class DeclaredOrder {
  /** Those that come before or after another, in the order of `.drydockrc`. */
  readonly #linked: readonly ApplySet[];
  readonly #entries: ReadonlySet<DeclaredSet | undefined>;
  readonly #precedence: Precedence<DeclaredSet>;
  #group: Group | undefined;

  constructor(
    { sets: declared }: Config,
    sets: readonly ApplySet[],
    private readonly reader: SetReader,
  ) {
    const named = groupBy(declared, ({ name }) => name);
    const awaitedBy = ({ after }: DeclaredSet): DeclaredSet[] => after.flatMap((name) => named.get(name) ?? []);
    const linked = new Set(declared.flatMap((each) => (each.after.length > 0 ? [each, ...awaitedBy(each)] : [])));
    const byEntry = groupBy(sets, (set) => set.declared);
    this.#linked = declared.flatMap((each) => (linked.has(each) ? (byEntry.get(each) ?? []) : []));
    this.#entries = linked;
    this.#precedence = new Precedence(awaitedBy);
  }

  has({ declared }: ApplySet): boolean {
    return this.#entries.has(declared);
  }

  /** All that the sets before it send. It renders no other set, so a chart can ask for it while it is rendered. */
  allBefore(set: ApplySet): Surroundings['earlier'] {
    const earlier = this.#linked.filter((other) => this.#follows(set, other));
    return earlier.flatMap(
      (other, index) =>
        memberOf(other, this.reader.contentOf(other), index, this.reader.versionOf(other)).all.manifests,
    );
  }

  /** `seesAll` is for a set that anything may meet. */
  surroundingsOf({ member: { set, all: own }, before, checkpoint }: Viewer, seesAll: boolean): Surroundings {
    const group = (this.#group ??= new Group(this.#linked, this.reader));
    const follows = (other: SentSet): boolean => this.#follows(set, group.memberOf(other).set);
    const slice = sliceOf(group.catalog, { own, before, sees: follows, follows, overrides: true, checkpoint });
    const needed = entriesOf(own).flatMap((entry) => (entry.labels ? referencedBy(entry) : []));
    const unseen = [...slice.unseenServices, ...needed.flatMap((ref) => group.catalog.under(objectKey(ref)))];
    const later = [...new Set(unseen)].filter(({ sender }) => this.#follows(group.memberOf(sender).set, set));
    const admission = seesAll ? [] : group.catalog.admission.filter(({ sender }) => follows(sender));
    return {
      earlier: seesAll ? this.allBefore(set) : slice.earlier.map(({ manifest }) => manifest),
      later: later.map(({ manifest }) => manifest),
      admission: admission.map(({ manifest }) => manifest),
    };
  }

  #follows({ declared }: ApplySet, other: ApplySet): boolean {
    return !!declared && !!other.declared && this.#precedence.waitsFor(declared, other.declared);
  }
}
