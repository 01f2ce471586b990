import type { Finding, Place, Plan, Simulation } from '../analysis';
import { findingsOf, simulate } from '../analysis';
import { deepEqual } from '../kube/json';
import type { Manifest, ManifestEdit } from '../kube/manifest';

import type { Field, Position } from '../manifest';
import { isInRevision } from './baseline/revision';
import { anchorOf, type Trace } from './content';
import type { ApplySet } from './discovery/apply-set';
import { type Diagnostic, type FileEdit, type Location, startOf } from './findings/diagnostic';
import { isAbsolute } from './io/paths';
import type { View } from './io/view';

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

/** What only the baseline has leads to the top of its file, or of the set's first if that is gone too. */
export function locator(set: ApplySet, trace: Trace, view: View): (place: Place) => Location {
  return (place) => {
    if (isInRevision(place)) {
      const file = set.files.find((each) => place.source.endsWith(`:${each}`));
      return file === undefined ? anchorOf(set) : startOf(file);
    }
    const traced = trace.locate(place);
    const other = traced || !isAbsolute(place.source) ? undefined : view.source(place.source);
    return traced ?? (other ? { file: other.id, range: other.rangeOf(place) } : anchorOf(set));
  };
}

/** A fix may also reach into the plain files of another set. */
export function editor(trace: Trace, view: View): Trace['editable'] {
  return (origin) => {
    const traced = trace.editable(origin);
    const source = traced || !isAbsolute(origin.source) ? undefined : view.source(origin.source);
    return traced ?? (source && { source, origin });
  };
}
