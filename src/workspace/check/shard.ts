// Splits a check among machines that never hear of each other. It reads only paths and names, so each gets the same split.
import { groupBy } from '../../base';
import { compareText, textAt } from '../../kube';
import type { ApplySet } from '../discovery/apply-set';
import type { ExpandedDeployer } from '../gitops/cluster';
import type { SentObject } from '../gitops/deployer';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

/** What one run answers for. */
export interface Share {
  readonly has: (set: ApplySet) => boolean;
  readonly hasUnfetched: (deployer: SentObject) => boolean;
  /** Whether it reports what belongs to no set. */
  readonly hasRest: boolean;
}

/** Sets, or a deployer with all its sets. Those of one `cost` take about as long, and neighbours by `key` share most. */
interface Lot {
  readonly cost: ApplySet['type'] | 'deployer';
  readonly key: string;
}

const COSTS: readonly Lot['cost'][] = ['deployer', 'helm', 'kustomize', 'plain'];
const UNSHARDED: Shard = { index: 1, count: 1 };

/** Each shard gets a stretch of each cost, so that it renders few clusters and seldom shares a file with another. */
export function shareOf(sets: readonly ApplySet[], { index, count }: Shard = UNSHARDED): Share {
  // A download that fails on one machine must not shift the lots that follow it there.
  const lots = [...sets.map(lotOf), ...unfetchedAmong(sets).map(({ deployer }) => lotOfDeployer(deployer))];
  const byCost = groupBy(lots, ({ cost }) => cost);
  const own = new Set<string>();
  let dealt = 0;
  for (const cost of COSTS) {
    const keys = [...new Set(byCost.get(cost)?.map(({ key }) => key))].sort(compareText);
    const [size, extra] = [Math.floor(keys.length / count), keys.length % count];
    // The longer stretches go to the shards that have had the fewest.
    const turn = (index - 1 + count - (dealt % count)) % count;
    const startOf = (place: number): number => place * size + Math.min(place, extra);
    for (const key of keys.slice(startOf(turn), startOf(turn + 1))) own.add(key);
    dealt += keys.length;
  }
  return {
    has: (set) => own.has(lotOf(set).key),
    hasUnfetched: (deployer) => own.has(lotOfDeployer(deployer).key),
    hasRest: index === 1,
  };
}

/** The deployers that these sets send, and that would deploy sets if their charts had been fetched. */
export function unfetchedAmong(sets: readonly ApplySet[]): ExpandedDeployer[] {
  const ids = new Set(sets.map(({ id }) => id));
  const clusters = new Set(sets.flatMap(({ cluster }) => cluster ?? []));
  return [...clusters]
    .flatMap(({ expansions }) => [...expansions.values()])
    .filter(({ deployer, sets: deployed }) => deployed.length === 0 && ids.has(deployer.set.id))
    .filter(({ notSimulated = [] }) => notSimulated.some(({ remote }) => remote));
}

function lotOf({ deployer, type, id }: ApplySet): Lot {
  return deployer ? lotOfDeployer(deployer) : { cost: type, key: id };
}

function lotOfDeployer({ set, body, key }: SentObject): Lot {
  const destination = ['server', 'name'].map((field) => textAt(body, 'spec', 'destination', field));
  return { cost: 'deployer', key: [set.cluster?.id, ...destination, key].join('\0') };
}
