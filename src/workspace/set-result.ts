import type { Finding, Place, Plan, Simulation } from '../analysis';
import { findingsOf, simulate } from '../analysis';
import { deepEqual } from '../kube/json';
import type { Manifest, ManifestEdit } from '../kube/manifest';
import { within } from '../kube/origin';
import type { Field, Position } from '../manifest';
import { anchorOf, type Trace } from './content';
import type { ApplySet } from './discovery/apply-set';
import type { Diagnostic, FileEdit, Location } from './findings/diagnostic';
import { identityOf } from './identity';

/** All that is known of one set, as its files were when it was checked. */
export interface SetResult {
  readonly set: ApplySet;
  /** Missing if the set could not be rendered or run, which a diagnostic then says. */
  readonly simulation?: Simulation;
  readonly diagnostics: readonly Diagnostic[];
  /** Where the user wrote a field of the simulation: in a manifest, a base, a patch or a template. */
  readonly locate: (place: Place) => Location;
  /** The field of the simulation that is written at this position. Its range is in that file. */
  readonly fieldAt: (file: string, position: Position) => Field | undefined;
  /** Nothing, if any of the edits has no safe place in the user's files. */
  readonly textEdits: (edits: readonly ManifestEdit[]) => FileEdit[] | undefined;
}

export interface Played {
  readonly plan: Plan;
  readonly simulation: Simulation;
  readonly findings: readonly Finding[];
  readonly faults: readonly string[];
  /** What the run saw of the rest of the workspace, if it looked. */
  readonly seen: { elsewhere?: readonly Manifest[] };
}

/** Runs a plan, unless `earlier` ran an equal one. Origins hold no positions, so a new comment changes no plan. */
export function play(plan: Plan, earlier: Played | undefined, checkpoint: () => void): Played {
  const isCurrent =
    earlier &&
    deepEqual({ ...earlier.plan, elsewhere: null }, { ...plan, elsewhere: null }) &&
    (!earlier.seen.elsewhere || deepEqual(earlier.seen.elsewhere, plan.elsewhere()));
  if (isCurrent) return earlier;
  const seen: Played['seen'] = {};
  const simulation = simulate({ ...plan, elsewhere: () => (seen.elsewhere ??= plan.elsewhere()) }, { checkpoint });
  return { plan, simulation, ...findingsOf(simulation), seen };
}

/** A place in the baseline leads to the same field today; that of an object that has left, to the top of a file. */
export function locator(set: ApplySet, plan: Plan | undefined, trace: Trace, inWorkspace: (place: Place) => Location | undefined): (place: Place) => Location {
  const inBaseline = (place: Place): Location | undefined => {
    const before = plan?.baseline.type === 'manifests' ? plan.baseline.manifests : [];
    const isThere = ({ origin }: Manifest): boolean =>
      origin.source === place.source && origin.document === place.document && origin.path.every((step, i) => step === place.path[i]);
    const then = before.find(isThere);
    const now = then && plan?.manifests.find((manifest) => identityOf(manifest) === identityOf(then));
    if (now) return trace.locate({ ...within(now.origin, ...place.path.slice(then.origin.path.length)), part: place.part });
    const file = set.files.find((each) => place.source.endsWith(`:${each}`));
    return then && anchorOf(file === undefined ? set : { ...set, files: [file] });
  };
  return (place) => trace.locate(place) ?? inBaseline(place) ?? inWorkspace(place) ?? anchorOf(set);
}
