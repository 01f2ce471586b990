import { planOf, removalOf, type SetPlan, type SimulationInput, withoutHandedOnSecrets } from '../../analysis';
import { writtenRefOf } from '../../kube';
import { Check } from '../check/check';
import { workspaceFor } from '../check/check-targets';
import type { CheckOptions, CheckResult } from '../check/options';
import { shareOf } from '../check/shard';
import { lineageOf } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import { isNamespaced } from '../identity';
import { hidesObjects, type Novelty } from './novelty';
import { Past } from './past';

export interface PlannedSet extends SetPlan {
  readonly label: string;
}

export interface PlanResult extends Novelty {
  readonly checked: CheckResult;
  /** Only those that change. */
  readonly sets: readonly PlannedSet[];
  /** The labels of the sets that differ from their baseline, and whose changes cannot be told. */
  readonly untold: readonly string[];
  /** How many sets the change cannot affect, and so were not played. */
  readonly unaffected: number;
}

/** Checks the sets that a change can affect, as they are and as their baseline commit has them, and says what differs. */
export function planTargets(options: CheckOptions): PlanResult {
  const workspace = workspaceFor(options);
  /** A set has none if it or its baseline could not be played in full. */
  const plans = new Map<string, SetPlan>();
  const check = new Check(workspace, options, ({ set, simulation, baselineGap, diagnostics }) => {
    const isWhole = (baselineGap?.extent ?? 'part') === 'part' && !diagnostics.some(hidesObjects);
    if (simulation && isWhole) plans.set(set.id, planOf(simulation));
  });
  const [past, dealt] = [Past.of(check, options), shareOf(check.sets, options.shard)];
  const own = check.sets.filter(dealt.has);
  const affected = new Set(own.filter((set) => past?.mayDiffer(set) ?? true));
  const share = { ...dealt, has: (set: ApplySet) => affected.has(set) };
  const checked = check.resultOf(share);
  const applied = [...affected].filter(({ isSuspended }) => !isSuspended);
  const sets = [
    ...applied.flatMap((set) => {
      const plan = plans.get(set.id);
      return plan ? { label: set.label, ...withoutHandedOnSecrets(plan, () => changedUnder(set, check)) } : [];
    }),
    ...(share.hasRest ? deletedSetsIn(check) : []),
  ];
  return {
    checked,
    sets: sets.filter(({ changes, consequences }) => changes.length + consequences.length > 0),
    untold: applied
      .filter((set) => !plans.has(set.id) && (!!check.outcomeOf(set).baselineGap || workspace.differsFromBaseline(set)))
      .map(({ label }) => label),
    unaffected: own.length - affected.size,
    ...(past?.noveltyIn(share) ?? { old: new Set(), uncovered: new Set(), mended: [] }),
  };
}

/** The inputs of the sets that this one deploys, directly or not, and that may change. They may be another shard's. */
function changedUnder(sender: ApplySet, check: Check): SimulationInput[] {
  const { workspace, sets } = check;
  const isUnder = (set: ApplySet): boolean => [...lineageOf(set)].slice(1).some(({ id }) => id === sender.id);
  const mayChange = (set: ApplySet): boolean =>
    workspace.namedBaselineOf(set)?.type === 'snapshot' || workspace.differsFromBaseline(set);
  return sets.filter((set) => isUnder(set) && mayChange(set)).flatMap((set) => check.outcomeOf(set).input ?? []);
}

/** Outside Flux and Argo CD, a set that has left the files is not played: nothing is left to apply. */
function deletedSetsIn({ workspace, sets }: Check): PlannedSet[] {
  return workspace.remains(sets).map(({ set, manifests, namespace, isPruned }) => ({
    label: set.label,
    changes: manifests.map(({ body }) => {
      const ref = writtenRefOf(body, namespace);
      const action = isPruned ? 'delete' : 'leave';
      return removalOf(action, isNamespaced(ref.kind) ? ref : { ...ref, namespace: undefined });
    }),
    consequences: [],
  }));
}
