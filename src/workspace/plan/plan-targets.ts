import { planOf, removalOf, type SetPlan, type SimulationInput } from '../../analysis';
import { deepEqual } from '../../base';
import { writtenRefOf } from '../../kube';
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

/** Checks the targets as they are and as their baseline commit has them, and says what differs. */
export function planTargets(options: CheckOptions): PlanResult {
  const workspace = workspaceFor(options);
  const [sets, untold]: [PlannedSet[], string[]] = [[], []];
  const [inputs, results]: [SimulationInput[], Pick<SetResult, 'set' | 'diagnostics'>[]] = [[], []];
  const checked = checkIn(workspace, options, ({ set, simulation, baselineGap, diagnostics }) => {
    results.push({ set, diagnostics });
    if (simulation) inputs.push(simulation.input);
    if (set.isSuspended) return;
    if (simulation && (baselineGap?.extent ?? 'part') === 'part')
      sets.push({ label: set.label, ...planOf(simulation) });
    else if (baselineGap || workspace.differsFromBaseline(set)) untold.push(set.label);
  });
  const pasts = workspace.pastRepositories();
  // Against a snapshot or an empty cluster, nothing says which findings were there before.
  const isOntoPast = ({ set }: (typeof results)[number]): boolean =>
    pasts.some(({ choice }) => deepEqual(workspace.namedBaselineOf(set), choice));
  const fresh = new Set(results.flatMap((result) => (isOntoPast(result) ? [] : result.diagnostics)));
  const diagnostics = checked.diagnostics.filter((each) => !fresh.has(each));
  return {
    checked,
    sets: [...sets, ...deletedSetsIn(workspace, inputs)].filter(
      ({ changes, consequences }) => changes.length + consequences.length > 0,
    ),
    untold,
    ...(pasts.length > 0 ? comparedWithPast(workspace, diagnostics, options) : { old: new Set(), mended: [] }),
  };
}

function comparedWithPast(workspace: Workspace, diagnostics: readonly Diagnostic[], options: CheckOptions): Novelty {
  const past = workspace.pastRepositories();
  const existed = (path: string): boolean =>
    path !== STDIN && past.some(({ top, files }) => path === top || files.entry(path) !== undefined);
  const targets = targetsOf(options).filter(existed);
  if (targets.length === 0) return { old: new Set(), mended: [] };
  const earlier = { ...options, stdin: undefined, targets: options.targets.length > 0 ? targets : [] };
  const before = workspaceFor(earlier, past);
  return noveltyOf(
    { diagnostics, sourceOf: (file) => workspace.sourceOf(file) },
    { diagnostics: checkIn(before, earlier).diagnostics, sourceOf: (file) => before.sourceOf(file) },
  );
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
