// All that `drydock fetch` downloads for some sets.
import type { FleetVersion } from '../baseline/fleet-changes';
import type { ApplySet } from '../discovery/apply-set';
import type { Location } from '../findings/diagnostic';
import type { Parts } from '../parts';
import { inOwnFiles } from '../render/generated';
import type { SetResult } from '../set-result';
import type { Needed } from './fetch';
import { isPinned, type Remote, whyRefused } from './remote';
import { remotesUsedBy } from './uses';

/** Says what sets need from elsewhere. */
export class Remotes {
  constructor(private readonly parts: Parts) {}

  /** For these sets and those that they deploy, as they are now and at their baselines. */
  neededBy(roots: readonly ApplySet[]): Needed {
    const { project, files, baselines } = this.parts;
    const now = { fleet: project.fleet, view: files };
    const sets = withDeployed(roots, now);
    const all = [...remotesOf(sets, now), ...sets.flatMap((set) => baselines.remotesBefore(set))];
    const isKept = (remote: Remote): boolean => isPinned(remote) && files.cache.entryOf(remote) !== undefined;
    return { wanted: all.filter((remote) => !isKept(remote)), kept: all.filter(isKept) };
  }

  /** The fields that name what could be fetched. A set that cannot be rendered without it tells only of itself. */
  unfetchedBy({ set, notSimulated }: SetResult): Location[] {
    const uses = remotesUsedBy(this.parts.files, set).filter(({ target }) => target === undefined);
    const all = [...notSimulated, ...uses.map(({ remote, at }) => ({ remote, ...inOwnFiles(set.workdir, at) }))];
    return all.filter(({ remote }) => remote && whyRefused(remote) === undefined);
  }
}

/** The sets, and those that their deployers deploy in turn. */
export function withDeployed(sets: readonly ApplySet[], { fleet }: Pick<FleetVersion, 'fleet'>): ApplySet[] {
  const found = new Map(sets.map((set) => [set.id, set]));
  for (const set of found.values())
    for (const next of fleet.expansionsIn(set).flatMap((each) => each.sets)) found.set(next.id, next);
  return [...found.values()];
}

/** Fetched or not. What a remote that is not at hand names in turn is not known yet. */
export function remotesOf(sets: readonly ApplySet[], { fleet, view }: Pick<FleetVersion, 'fleet' | 'view'>): Remote[] {
  return sets.flatMap((set) => [
    ...(set.fetchedFrom ? [set.fetchedFrom] : []),
    ...remotesUsedBy(view, set).map(({ remote }) => remote),
    ...fleet.expansionsIn(set).flatMap(({ notSimulated = [] }) => notSimulated.flatMap(({ remote }) => remote ?? [])),
  ]);
}
