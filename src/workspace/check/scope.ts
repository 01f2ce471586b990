import { memoize } from '../../base';
import type { ApplySet } from '../discovery/apply-set';
import { sharedInputsOf } from '../discovery/chart';
import { isAmong } from '../io/paths';
import type { Workspace } from '../workspace';

/** The sets that a check of some paths plays. */
export interface Scope {
  readonly sets: readonly ApplySet[];
  readonly isTargeted: (file: string) => boolean;
  /** Whether all of the set's findings are reported, and not only those on the targets. */
  readonly isWhole: (set: ApplySet) => boolean;
}

/**
 * A set whose root, values file or partial is a target is reported whole, wherever its findings land. Any other set that
 * includes a target is played too. Targets that the user named also bring the changed sets that theirs deploy.
 */
export function scopeOf(workspace: Workspace, targets: readonly string[], areNamed: boolean): Scope {
  const places = new Set(targets);
  const isTargeted = (file: string): boolean => isAmong(file, places);
  const holding = workspace.sets(...targets);
  const downstream = new Set(areNamed ? workspace.changedThrough(holding) : []);
  const isWhole = memoize(
    (set: ApplySet): boolean =>
      downstream.has(set) ||
      [...(set.deployer ? [set.folder] : []), ...(set.settingFiles ?? [])].some(isTargeted) ||
      (set.type === 'plain'
        ? set.files.every(isTargeted)
        : set.files.slice(0, 1).some(isTargeted) || sharedInputsOf(set).some(isTargeted)),
  );
  const touched = [...holding, ...downstream];
  const covered = new Set(touched.filter(isWhole).flatMap(({ files }) => files));
  const sets = touched.filter(
    (set) => isWhole(set) || set.files.some((file) => isTargeted(file) && (!!set.deployer || !covered.has(file))),
  );
  return { sets, isTargeted, isWhole };
}
