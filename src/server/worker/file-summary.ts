import { type NotPlayed, undefinedKindsIn } from '../../analysis';
import { count, list } from '../../base';
import type { Release } from '../../kube';
import type { FileSummary, SetName, Unplayed, VersionName } from '../../protocol';
import { type ApplySet, parentOf, type SetResult, type Workspace } from '../../workspace';
import { describeDeployer } from './deployer-status';

const KINDS_NAMED_MAX = 5;

/** What was done with a file, for the status bar. `result` is that of its active set. */
export function summarize(workspace: Workspace, file: string, result: SetResult | undefined): FileSummary {
  if (!result) {
    const [unplayed] = describeUnplayed(workspace.unplayedFiles(file));
    if (unplayed)
      return { type: 'skipped', reason: `Drydock did not play the ${unplayed.label}. ${unplayed.explanation}` };
    const [skipped] = workspace.coverage([], file).skipped;
    return skipped && skipped.reason !== 'not a manifest'
      ? { type: 'skipped', reason: `Drydock skipped this file. It is ${skipped.reason}.` }
      : { type: 'unrelated' };
  }
  const { set, simulation, diagnostics } = result;
  const alternatives = workspace.sets(file).filter(({ id }) => id !== set.id);
  const kubernetes = versionNameOf(workspace.versionOf(set));
  const names = { set: nameOfSet(set), alternatives: alternatives.map(nameOfSet), kubernetes };
  if (!simulation) return { type: 'failed', reason: diagnostics[0]?.message ?? 'The set could not be run.', ...names };

  const { baseline, manifests } = simulation.input;
  const undefinedKinds = undefinedKindsIn(simulation);
  return {
    type: 'set',
    ...names,
    baseline: baseline.label ?? 'an empty cluster',
    notPlayed: describeUnplayed(notPlayedIn(workspace, result)),
    details: [
      ...describeDeployer(set),
      ...(set.removal ? [] : [`Checked ${count(manifests.length, 'object')} from ${count(set.files.length, 'file')}.`]),
      ...(baseline.label !== undefined && !simulation.upgrade
        ? ['Nothing differs from the baseline, so this is a first install.']
        : []),
      ...(undefinedKinds.length > 0
        ? [
            `No definition was found for ${list(undefinedKinds, 'and', KINDS_NAMED_MAX)}, so no field of those was checked.`,
          ]
        : []),
    ],
  };
}

export function versionNameOf({ label, isAssumed }: Release): VersionName {
  return { label, isAssumed };
}

function nameOfSet({ id, label, cluster }: ApplySet): SetName {
  return { id, label, cluster: cluster?.label };
}

/** The set's objects that were not played, and the files in its folder (for a chart, below it) that no set uses. */
export function notPlayedIn(workspace: Workspace, { set, notSimulated, fieldAt }: SetResult): NotPlayed[] {
  const unused = workspace
    .unplayedFiles(set.folder)
    .filter(({ file }) => !set.isStandalone && (set.type === 'helm' || parentOf(file) === set.folder));
  return [
    ...notSimulated.map((entry) => ({ ...entry, at: fieldAt(entry.file, entry.range.start)?.origin })),
    ...unused,
  ];
}

/** For the status bar. An object that a scenario applies twice counts once. */
export function describeUnplayed(entries: readonly NotPlayed[]): Unplayed[] {
  const distinct = new Map(entries.map((entry) => [JSON.stringify([entry.kind, entry.name, entry.at]), entry]));
  return [...distinct.values()].map(({ kind, name, reason, advice }) => ({
    label: `${kind} ${name}`,
    explanation: `${reason} ${advice}`,
  }));
}
