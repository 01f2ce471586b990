// What goes when a deployer leaves the files.
import { ensure, groupBy, named } from '../../base';
import { applierOf, deletedWith } from '../../delivery';
import type { Manifest } from '../../kube';
import { anchorOf } from '../content';
import { deliveryOf, prunes } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import type { Location } from '../findings/diagnostic';
import type { ExpandedDeployer } from '../gitops/cluster';
import { fileOf, type SentObject } from '../gitops/deployer';
import { isPlayed } from '../gitops/deployer-findings';
import { isWhole } from '../gitops/rendered';
import { placeOfDeletion } from './deleted-lines';
import type { FleetVersion } from './fleet-changes';

/** A set that the change takes away. */
interface Removal {
  /** The set, with nothing left to send. */
  readonly set: ApplySet;
  readonly earlier: ApplySet;
  readonly deletes: (body: Manifest['body']) => boolean;
}

/** Why a deployer is deleted: the first one above it that has left the files, and the set that sent that one. */
interface Deletion {
  readonly first: SentObject;
  readonly sender: ApplySet;
}

export class Removals {
  readonly #deletions = new Map<SentObject, Deletion | null>();
  #removals: ReadonlyMap<string, Removal> | undefined;
  #unplayedDeletions: ReadonlyMap<string | undefined, ExpandedDeployer[]> | undefined;

  constructor(
    private readonly now: FleetVersion,
    private readonly before: FleetVersion,
  ) {}

  /** Each is played as one that sends nothing. */
  sets(): ApplySet[] {
    return [...this.#removed.values()].map(({ set }) => set);
  }

  of(id: string): Removal | undefined {
    return this.#removed.get(id);
  }

  /** The deployers that are deleted from the set's cluster, and of which it is not known what they had deployed. */
  unplayedDeletionsIn(sender: ApplySet): ExpandedDeployer[] {
    this.#unplayedDeletions ??= groupBy(
      this.#expansions().filter((expansion) => !isPlayed(expansion) && deletedWith(expansion.deployer.body)),
      ({ deployer }) => this.#deletionOf(deployer)?.sender.id,
    );
    return this.#unplayedDeletions.get(sender.id) ?? [];
  }

  #expansions(): ExpandedDeployer[] {
    return this.before.fleet.clusters.flatMap(({ expansions }) => [...expansions.values()]);
  }

  get #removed(): ReadonlyMap<string, Removal> {
    this.#removals ??= new Map(
      this.#expansions()
        .flatMap(({ deployer, sets }) => sets.flatMap((set) => this.#removalOf(set, deployer) ?? []))
        .map((removal) => [removal.set.id, removal]),
    );
    return this.#removals;
  }

  #removalOf(earlier: ApplySet, deployer: SentObject): Removal | undefined {
    if (this.now.fleet.setOf(earlier.id)) return undefined;
    const current = this.now.fleet.expansionOf(deployer);
    const removed = (cause: string, at: Location, settingFiles: readonly string[], prune = true): ApplySet => ({
      ...{ id: earlier.id, label: `${earlier.label} (removed)`, type: 'plain', folder: earlier.folder, files: [] },
      ...{ config: earlier.config, fetchedFrom: earlier.fetchedFrom, deployer, settingFiles },
      cluster: this.now.fleet.clusterOf(earlier.cluster?.id),
      delivery: { ...deliveryOf(earlier), prune },
      removal: { cause, at },
    });
    if (current) {
      const [successor] = current.sets;
      // A source that cannot be played now may be the one that seems to be gone. A release has only one.
      const isKnown = deliveryOf(earlier).method === 'helm' || !current.notSimulated?.length;
      const isSure = successor && isKnown && !current.diagnostics?.length;
      if (!isSure || !prunes(successor)) return undefined;
      const cause = `${named(deployer.ref)} no longer deploys its release under that name`;
      const { settingFiles = [] } = successor;
      const set = removed(
        deliveryOf(earlier).method === 'helm' ? cause : `${named(deployer.ref)} no longer has its source`,
        anchorOf(successor),
        settingFiles,
      );
      return { set, earlier, deletes: (body) => !applierOf(deliveryOf(earlier)).keeps(body) };
    }
    const [deletion, deletes] = [this.#deletionOf(deployer), deletedWith(deployer.body)];
    if (!deletion) return undefined;
    const { first, sender } = deletion;
    const file = fileOf(first);
    const at = this.#placeOfRemoval(file, sender);
    const cause = `${named(first.ref)} has left the files`;
    const settingFiles = [...new Set([at.file, file, earlier.folder, ...sender.files.slice(0, 1)])];
    return { set: removed(cause, at, settingFiles, !!deletes), earlier, deletes: deletes ?? (() => true) };
  }

  /** The file that held the deployer if that has changed, or else the one of its set that has. */
  #placeOfRemoval(file: string, sender: ApplySet): Location {
    const isEdited = (each: string): boolean =>
      !!this.now.view.entry(each) && this.now.view.text(each) !== this.before.view.text(each);
    const edited = [file, ...sender.files.filter((each) => /kustomization|values/i.test(each))].find(isEdited);
    return edited === undefined ? anchorOf(sender) : placeOfDeletion(edited, this.now.view, this.before.view);
  }

  /** Undefined if the deployer stays: it is still sent, or nothing is known to prune it. */
  #deletionOf(deployer: SentObject): Deletion | undefined {
    return ensure(this.#deletions, deployer, () => this.#findDeletion(deployer) ?? null) ?? undefined;
  }

  /** Whether what a set no longer sends has really left it, and is not in a part that cannot be read now. */
  #isComparable(set: ApplySet, earlier: ApplySet): boolean {
    const [now, before] = [this.now.renderer.contentOf(set), this.before.renderer.contentOf(earlier)];
    const wasUnread = new Set(before.notSimulated?.map(({ reason, name }) => reason + name));
    return isWhole({
      ...now,
      notSimulated: now.notSimulated?.filter(({ reason, name }) => !wasUnread.has(reason + name)),
    });
  }

  #findDeletion(deployer: SentObject): Deletion | undefined {
    if (this.now.fleet.expansionOf(deployer)) return undefined;
    const { set, body } = deployer;
    const sender = this.now.fleet.setOf(set.id);
    if (sender) {
      const isPruned = prunes(sender) && !applierOf(deliveryOf(sender)).keeps(body);
      return isPruned && this.#isComparable(sender, set) ? { first: deployer, sender } : undefined;
    }
    const isTaken = set.deployer && deletedWith(set.deployer.body)?.(body);
    return isTaken ? this.#deletionOf(set.deployer) : undefined;
  }
}
