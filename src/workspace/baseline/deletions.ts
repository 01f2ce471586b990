// Which sets a commit has that have left the files since, outside Flux and Argo CD.
import type { Manifest } from '../../kube';
import { Source } from '../../manifest';
import { type Config, readConfig } from '../config/config';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { environmentFileOf } from '../discovery/environments';
import { parentOf } from '../io/paths';
import { textOf, type View } from '../io/view';
import type { Project } from '../project';
import type { Changes } from './changes';
import type { Commit } from './commits';
import type { Revision } from './revision';

export interface SetObjects {
  readonly set: ApplySet;
  readonly manifests: readonly Manifest[];
}

/** What has been deleted since a commit. */
export interface Deletions {
  readonly revision: Revision;
  readonly changes: Changes;
  /** Those that the baseline has and the files do not. */
  readonly sets: readonly SetObjects[];
  /** Whether the commit has a set too, in the same place. */
  readonly existed: (set: ApplySet) => boolean;
  /** Deleted files whose earlier contents git cannot give. */
  readonly unknown: readonly string[];
}

interface Earlier extends Commit {
  readonly changes: Changes;
  /** The part of a set that no deployer deployed, if any. */
  readonly undeployed: (set: ApplySet) => ApplySet | undefined;
}

/** `lost` are the files that have been deleted or emptied. */
export function deletionsOf(lost: ReadonlySet<string>, earlier: Earlier, project: Project, now: View): Deletions {
  const { revision, renderer, changes, undeployed } = earlier;
  if (lost.size === 0) return { revision, changes, sets: [], existed: () => false, unknown: [] };
  const layout = project.layoutOf(revision, declaredChartsAt(revision, project));
  const stillDeclared = new Set(project.layout.declared.map(releaseKeyOf));
  const isLost = (set: ApplySet): boolean => {
    const [roots, environment] = [set.type === 'plain' ? set.files : set.files.slice(0, 1), environmentFileOf(set)];
    if (roots.every((file) => lost.has(file))) return true;
    const isGone = environment !== undefined && lost.has(environment) && !now.entry(environment);
    return isGone && !stillDeclared.has(releaseKeyOf(set));
  };
  const sets = layout.sets([...lost]).flatMap((set) => undeployed(set) ?? []);
  let ids: ReadonlySet<string> | undefined;
  return {
    revision,
    changes,
    sets: sets.filter(isLost).map((set) => ({ set, manifests: renderer.contentOf(set).manifests ?? [] })),
    existed: ({ id }) => (ids ??= new Set(layout.sets([]).map((set) => set.id))).has(id),
    unknown: changes.unknownDeletions().filter((file) => lost.has(file) && project.sets([parentOf(file)]).length === 0),
  };
}

/** Whether a deleted set was an environment of a chart that is still there. */
export function isEnvironmentOnly(set: ApplySet, now: View): boolean {
  return environmentFileOf(set) !== undefined && now.entry(set.files[0] ?? '') !== undefined;
}

/** The present settings, each with the charts that it gave values at the commit: an entry goes with its values file. */
function declaredChartsAt(revision: Revision, project: Project): Config[] {
  return project.scan.configs.flatMap((file) => {
    // Its paths start at its source's id, which for a commit's own source is no path.
    const sets = readConfig(new Source(file, textOf(revision, file))).sets.filter(({ values }) => values.length > 0);
    return sets.length > 0 ? { ...project.configFor(parentOf(file)), sets } : [];
  });
}

/** What a set keeps when its values files change. */
function releaseKeyOf(set: ApplySet): string {
  const { namespace, helmRelease } = deliveryOf(set);
  return JSON.stringify([set.folder, set.declared?.name ?? [namespace, helmRelease?.name]]);
}
