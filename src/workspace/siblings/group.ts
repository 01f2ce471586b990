import { Catalog, type Entry, type Place, type SentSet } from '../../analysis';
import type { Manifest, Release } from '../../kube';
import type { Content } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Location } from '../findings/diagnostic';
import { locateSent, type Sent, sentBy } from './sent-set';

/** What each set sends, and to which version of Kubernetes. */
export interface SetReader {
  readonly contentOf: (set: ApplySet) => Content;
  readonly versionOf: (set: ApplySet) => Release;
}

export interface Member extends Sent {
  readonly set: ApplySet;
  readonly content: Content;
  /** Its place in the group. */
  readonly index: number;
}

const NOTHING: readonly Manifest[] = [];

/** Sets that go to one cluster, with what they render. One that does not render sends nothing that is known. */
export class Group {
  readonly members: readonly Member[];
  readonly catalog: Catalog;
  readonly #byId: ReadonlyMap<string, Member>;

  constructor(sets: readonly ApplySet[], { contentOf, versionOf }: SetReader) {
    this.members = sets.map((set, index) => memberOf(set, contentOf(set), index, versionOf(set)));
    this.catalog = new Catalog(this.members.map(({ sure }) => sure));
    this.#byId = new Map(this.members.map((member) => [member.set.id, member]));
  }

  find(id: string): Member | undefined {
    return this.#byId.get(id);
  }

  memberOf({ id }: SentSet): Member {
    const member = this.find(id);
    if (!member) throw new Error(`The set ${id} is not in its group.`);
    return member;
  }

  /** Where the user wrote a field of an object: its name, by default. */
  locate({ sender, manifest: { origin } }: Entry, ...path: Place['path']): Location {
    const { set, content } = this.memberOf(sender);
    const field = path.length > 0 ? path : ['metadata', 'name'];
    return locateSent(set, content, { ...origin, path: [...origin.path, ...field] });
  }
}

export function memberOf(set: ApplySet, content: Content, index: number, release: Release): Member {
  const { all, sure } = sentBy(set, content.manifests ?? NOTHING, release);
  return { set, content, index, all, sure };
}
