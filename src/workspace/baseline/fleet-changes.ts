// How what Flux and Argo CD deploy differs from what they deployed at a commit.
import type { Omission } from '../../analysis';
import { deepEqual, groupBy, memoize } from '../../base';
import { type Manifest, objectAt, writtenRefOf } from '../../kube';
import type { Content } from '../content';
import { deliveryOf, prunes } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import type { ExpandedDeployer, TargetCluster } from '../gitops/cluster';
import { isPlayed } from '../gitops/deployer-findings';
import type { Fleet } from '../gitops/fleet';
import { isNamespaced, manifestKey, withMetadata } from '../identity';
import type { View } from '../io/view';
import type { Renderer } from '../render/renderer';
import { Removals } from './removals';

export interface FleetVersion {
  readonly fleet: Fleet;
  readonly renderer: Renderer;
  readonly view: View;
}

export class FleetChanges {
  readonly removals: Removals;
  #orphans: ReadonlyMap<string, readonly ApplySet[]> | undefined;

  constructor(
    readonly now: FleetVersion,
    readonly before: FleetVersion,
  ) {
    this.removals = new Removals(now, before);
  }

  /** The same set at the commit. Its entry point may have been moved since. */
  earlierOf(set: ApplySet): ApplySet | undefined {
    if (set.removal) return this.removals.of(set.id)?.earlier;
    this.#orphans ??= groupBy(
      this.before.fleet.sets.filter(({ cluster }) => !this.now.fleet.clusterOf(cluster?.id)),
      idInCluster,
    );
    const same = this.before.fleet.setOf(set.id);
    // A set that now goes to another cluster is new there.
    if (same) return same.cluster?.id === set.cluster?.id ? same : undefined;
    const [moved, another] = this.#orphans.get(idInCluster(set)) ?? [];
    return another ? undefined : moved;
  }

  /** Why the set's deployer was there at the commit but could not be played, if so. */
  omissionsBefore({ deployer }: ApplySet): readonly Omission[] {
    const earlier = deployer && this.before.fleet.expansionOf(deployer);
    return earlier && !isPlayed(earlier) ? (earlier.notSimulated ?? []) : [];
  }

  /** Whether a deployer that is not played would get another chart or other values than at the commit. */
  hasOtherInputs(expansion: ExpandedDeployer): boolean {
    const earlier = this.before.fleet.expansionOf(expansion.deployer);
    if (!earlier || isPlayed(expansion)) return false;
    const inputsOf = (
      { notSimulated = [], reads = [], valueTexts }: ExpandedDeployer,
      { view }: FleetVersion,
    ): unknown => [
      notSimulated.map(({ remote }) => remote),
      reads.map((file) => view.text(file)).filter((text) => typeof text === 'string'),
      valueTexts,
    ];
    return !deepEqual(inputsOf(expansion, this.now), inputsOf(earlier, this.before));
  }

  readonly differs = memoize((set: ApplySet): boolean => {
    const earlier = set.removal ? undefined : this.earlierOf(set);
    return !earlier || !this.now.renderer.hasSameInputs(set, this.before.renderer, earlier);
  });

  /**
   * The objects that the set finds running, given those that it sent at the commit. One that has moved between sets goes
   * with its new set, unless the old one prunes: the two then race, and the old one may delete it first.
   */
  running(set: ApplySet, earlier: ApplySet | undefined, sent: readonly Manifest[]): Manifest[] {
    const { namespace } = deliveryOf(set);
    const own = earlier ? placed(sent, deliveryOf(earlier).namespace, namespace) : [];
    const wanted = new Set(keysOf(set, this.now.renderer.contentOf(set)));
    const had = new Set(own.map((each) => keyOf(each, namespace)));
    // Finding out what has moved renders every changed set of the cluster.
    const holdsTheSame = had.size === wanted.size && [...had].every((key) => wanted.has(key));
    const moves = set.cluster && !holdsTheSame ? this.#movesIn(set.cluster) : undefined;
    const isTakenOver = (key: string): boolean => {
      const taker = wanted.has(key) ? undefined : moves?.gained.get(key);
      return !!taker && !isRaced(set, taker);
    };
    const deletes = this.removals.of(set.id)?.deletes ?? (() => true);
    const kept = own.filter((each) => deletes(each.body) && !isTakenOver(keyOf(each, namespace)));
    const adopted = [...wanted].flatMap((key) => {
      const lost = had.has(key) ? undefined : moves?.lost.get(key);
      const giver = lost && (this.now.fleet.setOf(lost.set.id) ?? this.removals.of(lost.set.id)?.set);
      return lost && !(giver && isRaced(giver, set))
        ? placed([lost.manifest], deliveryOf(lost.set).namespace, namespace)
        : [];
    });
    return [...kept, ...adopted];
  }

  readonly #movesIn = memoize((cluster: TargetCluster) => {
    const [gained, lost] = [new Map<string, ApplySet>(), new Map<string, { set: ApplySet; manifest: Manifest }>()];
    const unchanged = new Set<ApplySet>();
    for (const set of cluster.sets.filter(({ deployer }) => deployer)) {
      const earlier = this.earlierOf(set);
      if (earlier && !this.differs(set)) unchanged.add(earlier);
      else for (const key of keysOf(set, this.now.renderer.contentOf(set))) gained.set(key, set);
    }
    for (const set of this.before.fleet.clusterOf(cluster.id)?.sets ?? []) {
      const { manifests = [] } = unchanged.has(set) || !set.deployer ? {} : this.before.renderer.contentOf(set);
      for (const manifest of manifests) lost.set(keyOf(manifest, deliveryOf(set).namespace), { set, manifest });
    }
    return { gained, lost };
  });
}

/** The sources of one Application are synced as one. */
function isRaced(giver: ApplySet, taker: ApplySet): boolean {
  const isOneSync = giver.deployer?.key === taker.deployer?.key && deliveryOf(giver).method !== 'helm';
  return prunes(giver) && !isOneSync;
}

function idInCluster({ id }: ApplySet): string {
  return id.slice(id.indexOf('|'));
}

function keyOf(manifest: Manifest, namespace: string): string {
  const isScoped = isNamespaced(writtenRefOf(manifest.body).kind);
  return manifestKey(isScoped ? manifest : withMetadata(manifest, { namespace: '' }), isScoped ? namespace : '');
}

function keysOf(set: ApplySet, { manifests = [] }: Content): string[] {
  const { namespace } = deliveryOf(set);
  return manifests.map((each) => keyOf(each, namespace));
}

/** The baseline is sent by the set's present delivery, so its objects must name a namespace that has changed since. */
function placed(manifests: readonly Manifest[], then: string, now: string): readonly Manifest[] {
  const lacksOne = ({ body }: Manifest): boolean =>
    isNamespaced(writtenRefOf(body).kind) && !objectAt(body, 'metadata').namespace;
  return then === now
    ? manifests
    : manifests.map((each) => (lacksOne(each) ? withMetadata(each, { namespace: then }) : each));
}
