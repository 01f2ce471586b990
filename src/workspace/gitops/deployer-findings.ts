// What is to be said of the deployers that a set sends.
import { shapeErrorsOf } from '../../analysis';
import { APPLICATION, APPLICATION_SET, holds, textAt, within } from '../../kube';
import type { FleetChanges } from '../baseline/fleet-changes';
import { anchorOf } from '../content';
import { kustomizationOmitting } from '../discovery/kustomization';
import { type Diagnostic, distinct } from '../findings/diagnostic';
import { applyPolicy } from '../findings/policy';
import type { View } from '../io/view';
import type { NotSimulated } from '../not-simulated';
import type { SetResult } from '../set-result';
import { hasBareDefaults } from './argocd/blanks';
import type { ExpandedDeployer } from './cluster';
import type { Fleet } from './fleet';
import { droppedVersionOf } from './flux/dropped-versions';
import { fieldErrorsOf } from './flux/field-errors';

const ARGO_KINDS = [APPLICATION, APPLICATION_SET];

/** Whether anything was learnt of what it deploys, if only that it deploys nothing. */
export function isPlayed({ sets, notSimulated = [] }: ExpandedDeployer): boolean {
  return sets.length > 0 || notSimulated.length === 0;
}

export function withExpansions(
  result: SetResult,
  fleet: Fleet,
  changes: FleetChanges | undefined,
  view: View,
): SetResult {
  const expansions = fleet.expansionsIn(result.set);
  const deleted = changes?.removals.unplayedDeletionsIn(result.set) ?? [];
  if (expansions.length + deleted.length === 0) return result;
  const { set, simulation } = result;
  const explained = new Set(expansions.map(({ deployer: { body, ref } }) => `${textAt(body, 'kind')} ${ref.name}`));
  const assumed = (simulation?.install ?? simulation?.current)?.assumptions('kind-served') ?? [];
  const undefinedKinds = new Set(assumed.map(({ assumption }) => assumption.kind));
  // A value that nobody has given may render as any type.
  const blank = hasBareDefaults(set) ? expansions.filter(({ deployer }) => ARGO_KINDS.includes(deployer.ref.kind)) : [];
  const own = result.diagnostics.filter((each) => !isError(each) || !blank.some((it) => isOnShapeOf(it, each)));
  const found = expansions.flatMap((expansion) => {
    const { deployer, diagnostics = [] } = expansion;
    // The tool never gets to read a deployer that is refused.
    const refusals = undefinedKinds.has(deployer.ref.kind)
      ? [...droppedVersionOf(deployer, fleet), ...fieldErrorsOf(expansion, fleet)]
      : [];
    const isRefused = refusals.some(isError) || own.some((each) => isError(each) && isOnShapeOf(expansion, each));
    return isRefused ? refusals : [...refusals, ...diagnostics];
  });
  const deletions = deleted.flatMap(({ notSimulated = [] }) =>
    notSimulated.map((omission): NotSimulated => {
      const reason = `It is deleted, and what goes with it is unknown. ${omission.reason}`;
      return { ...omission, ...anchorOf(set), reason, isChange: true };
    }),
  );
  return {
    ...result,
    diagnostics: distinct([
      ...own,
      ...applyPolicy(kustomizationOmitting(view, set) ? found.map(asWarning) : found, set.config.rules, (file) =>
        view.source(file),
      ),
    ]),
    notSimulated: [
      ...result.notSimulated.filter(({ kind, name }) => !explained.has(`${kind} ${name}`)),
      ...expansions.flatMap((each) => {
        const { notSimulated = [] } = each;
        const isChange = notSimulated.length > 0 && changes?.hasOtherInputs(each);
        return isChange ? notSimulated.map((omission) => ({ ...omission, isChange })) : notSimulated;
      }),
      ...deletions,
    ],
    expansions,
    links: () => expansions.flatMap(({ links }) => links?.() ?? []),
  };
}

const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

function isOnShapeOf({ deployer: { body, origin } }: ExpandedDeployer, { finding }: Diagnostic): boolean {
  return !!finding && shapeErrorsOf(body).some(({ path }) => holds(within(origin, ...path), finding.at));
}

function asWarning(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.severity === 'error' ? { ...diagnostic, severity: 'warning' } : diagnostic;
}

export function withSuspension(result: SetResult): SetResult {
  const { set, notSimulated } = result;
  const omission = {
    kind: 'upgrade',
    name: set.label,
    ...(set.deployer?.locate(['spec', 'suspend']) ?? anchorOf(set)),
    reason: 'It is suspended, so Flux applies no change to it. Only a first install was checked.',
    advice: 'Take `suspend` out to see what the change does.',
  };
  return { ...result, notSimulated: [...notSimulated, omission] };
}

/** For a set that lies among those of a cluster, but that nothing deploys. */
export function asStray(result: SetResult): SetResult {
  const omission = {
    reason: 'No Kustomization that is played applies it.',
    advice: 'List it in a kustomization, or under `ignore` in `.drydockrc`.',
  };
  const isFlux = ({ kind }: NotSimulated): boolean => kind === 'Kustomization' || kind === 'HelmRelease';
  return {
    ...result,
    notSimulated: result.notSimulated.map((each) => (isFlux(each) ? { ...each, ...omission } : each)),
  };
}
