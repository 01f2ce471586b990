// A set that no tool deploys is likely applied to a cluster that has the workspace's admission policies.
import { entriesOf, isPolicy } from '../../analysis';
import type { Manifest } from '../../kube';
import type { Content } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { View } from '../io/view';
import type { Project } from '../project';
import { isApartFrom, setsMentioning } from './apart';
import { Group, memberOf, type SetReader } from './group';

/** If more sets than these must be rendered to learn their policies, as in a collection of charts, none of them is. */
const RENDERS_MAX = 8;
export const MAY_HOLD_POLICY = /kind"?: *["']?ValidatingAdmissionPolicy/;

export class WorkspacePolicies {
  #holders: Group | undefined;

  constructor(
    private readonly project: Project,
    private readonly view: View,
    private readonly reader: SetReader,
  ) {}

  /** The other sets' policies, with their bindings and parameters. */
  on(set: ApplySet, content: Content): Manifest[] {
    const holders = (this.#holders ??= this.#findHolders());
    const others = holders.members.filter((holder) => holder.set.id !== set.id);
    if (others.length === 0) return [];
    const own = entriesOf(memberOf(set, content, 0, this.reader.versionOf(set)).all);
    const near = new Set(others.filter((holder) => !isApartFrom(set, own, holder)).map((holder) => holder.set.id));
    const entries = holders.catalog.admission.filter(({ sender }) => near.has(sender.id));
    return entries.some(({ manifest }) => isPolicy(manifest)) ? entries.map(({ manifest }) => manifest) : [];
  }

  #findHolders(): Group {
    const sets = setsMentioning(this.project, this.view, MAY_HOLD_POLICY).filter(({ cluster }) => !cluster);
    const plain = sets.filter(({ type }) => type === 'plain');
    return new Group(sets.length - plain.length > RENDERS_MAX ? plain : sets, this.reader);
  }
}
