import { planOf, removalOf, type SetPlan, type SimulationInput } from '../../analysis';
import { deepEqual } from '../../base';
import { writtenRefOf } from '../../kube';
import { PROBLEM_RULES } from '../../manifest';
import { type CheckOptions, type CheckResult, checkIn, STDIN, targetsOf, workspaceFor } from '../check-targets';
import type { Diagnostic } from '../findings/diagnostic';
import { isNamespaced } from '../identity';
import type { SetResult } from '../set-result';
import type { Workspace } from '../workspace';
import { type Novelty, noveltyOf } from './novelty';

export interface PlannedSet extends SetPlan {
  readonly label: string;
}

export interface PlanResult extends Novelty {
  readonly checked: CheckResult;
  /** Only those that change. */
  readonly sets: readonly PlannedSet[];
  /** The labels of the sets that differ from their baseline, and whose changes cannot be told. */
  readonly untold: readonly string[];
}

/** What is kept of a set's result. */
interface Visit extends Pick<SetResult, 'set' | 'diagnostics' | 'baselineGap'> {
  readonly input: SimulationInput | undefined;
  /** Missing if the set or its baseline could not be played in full. */
  readonly plan: SetPlan | undefined;
}

/** Checks the targets as they are and as their baseline commit has them, and says what differs. */
export function planTargets(options: CheckOptions): PlanResult {
  const workspace = workspaceFor(options);
  const visits: Visit[] = [];
  const checked = checkIn(workspace, options, ({ set, simulation, baselineGap, diagnostics }) => {
    const isWhole = (baselineGap?.extent ?? 'part') === 'part' && !diagnostics.some(hidesObjects);
    const plan = simulation && isWhole ? planOf(simulation) : undefined;
    visits.push({ set, diagnostics, baselineGap, input: simulation?.input, plan });
  });
  const applied = visits.filter(({ set }) => !set.isSuspended);
  const inputs = visits.flatMap(({ input }) => input ?? []);
  const sets = [
    ...applied.flatMap(({ set, plan }) => (plan ? { label: set.label, ...plan } : [])),
    ...deletedSetsIn(workspace, inputs),
  ];
  return {
    checked,
    sets: sets.filter(({ changes, consequences }) => changes.length + consequences.length > 0),
    untold: applied
      .filter(({ set, plan, baselineGap }) => !plan && (!!baselineGap || workspace.differsFromBaseline(set)))
      .map(({ set }) => set.label),
    ...noveltyIn(workspace, checked, visits, options),
  };
}

/** The objects of a document that cannot be read would seem to have left the files. */
function hidesObjects({ rule, severity }: Diagnostic): boolean {
  return severity === 'error' && PROBLEM_RULES.some((each) => each === rule);
}

function noveltyIn(
  workspace: Workspace,
  checked: CheckResult,
  visits: readonly Visit[],
  options: CheckOptions,
): Novelty {
  const past = workspace.pastRepositories();
  const existed = (path: string): boolean =>
    path !== STDIN && past.some(({ top, files }) => path === top || files.entry(path) !== undefined);
  const targets = targetsOf(options).filter(existed);
  if (targets.length === 0) return { old: new Set(), mended: [] };
  // Onto a snapshot or an empty cluster, nothing says which findings were there before.
  const ontoPast = new Set(
    visits.filter(({ set }) => past.some(({ choice }) => deepEqual(workspace.namedBaselineOf(set), choice))),
  );
  const fresh = new Set(visits.flatMap((visit) => (ontoPast.has(visit) ? [] : visit.diagnostics)));
  const earlier = { ...options, stdin: undefined, targets: options.targets.length > 0 ? targets : [] };
  const before = workspaceFor(earlier, past);
  const { old, mended } = noveltyOf(
    {
      diagnostics: checked.diagnostics.filter((each) => !fresh.has(each)),
      sourceOf: (file) => workspace.sourceOf(file),
    },
    { diagnostics: checkIn(before, earlier).diagnostics, sourceOf: (file) => before.sourceOf(file) },
  );
  // What is no longer found in a set that was not run is not mended.
  const run = new Set(
    [...ontoPast].flatMap(({ set, input }) => (input ? [...set.files, ...(set.settingFiles ?? [])] : [])),
  );
  return { old, mended: mended.filter(({ file }) => run.has(file) || !workspace.sourceOf(file)) };
}

/** Outside Flux and Argo CD, a set that has left the files is not played: nothing is left to apply. */
function deletedSetsIn(workspace: Workspace, inputs: readonly SimulationInput[]): PlannedSet[] {
  return workspace.remains(inputs).map(({ set, manifests, namespace }) => ({
    label: set.label,
    changes: manifests.map(({ body }) => {
      const ref = writtenRefOf(body, namespace);
      const action = set.config.prune ? 'delete' : 'leave';
      return removalOf(action, isNamespaced(ref.kind) ? ref : { ...ref, namespace: undefined });
    }),
    consequences: [],
  }));
}
