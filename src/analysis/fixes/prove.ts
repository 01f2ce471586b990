import { memoize } from '../../base';
import { holds } from '../../kube';
import { type Finding, type Fix, placeKey } from '../finding';
import { findingsOf } from '../findings';
import { RULES } from '../rules';
import { simulate, type SimulateOptions, type Simulation } from '../simulate';
import { applyEdits } from './edit';

const identityOf = ({ rule, at }: Finding): string => `${rule} ${placeKey(at)}`;
const identitiesIn = memoize((simulation: Simulation) => new Set(findingsOf(simulation).findings.map(identityOf)));

/** Whether `fixesFor` has anything to try. It runs no simulation. */
export function mayHaveFix(simulation: Simulation, finding: Finding): boolean {
  return proposalsFor(simulation, finding).length > 0;
}

/** The fixes with which a simulation loses this finding and gains none. */
export function fixesFor(simulation: Simulation, finding: Finding, options?: SimulateOptions): Fix[] {
  return proposalsFor(simulation, finding).filter((fix) => {
    const remaining = findingsWith(simulation, fix, options);
    return remaining?.every((other) => identityOf(other) !== identityOf(finding));
  });
}

function proposalsFor({ input }: Simulation, finding: Finding): Fix[] {
  const rule = RULES.find(({ name }) => name === finding.rule);
  return [...(finding.proposals ?? []), ...(rule?.proposalsFor?.(finding, input) ?? [])];
}

/** The findings after a fix, or undefined if the fix causes a new one. */
export function findingsWith(
  simulation: Simulation,
  { edits }: Fix,
  options?: SimulateOptions,
): readonly Finding[] | undefined {
  const { input } = simulation;
  // An edit may fetch an object from a later set.
  const fetched = input.later?.filter((manifest) => edits.some(({ at }) => holds(manifest.origin, at))) ?? [];
  const manifests = applyEdits([...input.manifests, ...fetched], edits);
  const { findings, faults } = findingsOf(simulate({ ...input, manifests }, options));
  // A fix that renames an object leaves the old one behind or has it pruned, as it must.
  const addsNone = findings.every(
    (finding) =>
      ['left-behind', 'objects-pruned'].includes(finding.rule) || identitiesIn(simulation).has(identityOf(finding)),
  );
  return addsNone && faults.length === 0 ? findings : undefined;
}
