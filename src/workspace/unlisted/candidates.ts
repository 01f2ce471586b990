// What lies where a kustomization's resources do, and is none of them.
import { groupBy, type JsonObject } from '../../base';
import { listAt, textsIn } from '../../kube';
import { sourcesOf } from '../content';
import { chartIn } from '../discovery/chart';
import { firstDocumentOf } from '../discovery/first-document';
import { kustomizationIn, RESOURCE_FIELDS, treeOf } from '../discovery/kustomization';
import type { Layout } from '../discovery/layout';
import { child, isWithin, nameOf, parentOf, relative, resolve } from '../io/paths';
import type { View } from '../io/view';

export interface Candidate {
  /** What would be listed: a manifest, or a folder that has a kustomization. */
  readonly path: string;
  /** The manifest, or that kustomization. */
  readonly file: string;
  /** The listed paths that have the same place in the layout. */
  readonly peers: readonly string[];
  /** Whether its peers are all the others that have that place. */
  readonly isOnlyOneLeft: boolean;
  /** Set if it stands for a folder: it is one, or it has the name that each of its peers has in a folder of its own. */
  readonly folder?: string;
}

/** The paths under `resources`, `bases` and `components`. */
export function listedBy(view: View, kustomization: string): string[] {
  const settings = firstDocumentOf(view, kustomization);
  return [...RESOURCE_FIELDS]
    .flatMap((field) => textsIn(listAt(settings, field)))
    .map((entry) => resolve(parentOf(kustomization), entry));
}

export function candidatesBeside(kustomization: string, view: View, layout: Layout): Candidate[] {
  const home = parentOf(kustomization);
  const all = new Set(listedBy(view, kustomization));
  const listed = [...all].filter((path) => path !== home && isWithin(path, home) && view.entry(path));
  const [folders, files] = [listed.filter((path) => view.list(path)), listed.filter((path) => !view.list(path))];
  const inside = (folder: string, isFolder: boolean): string[] =>
    (view.list(folder) ?? []).flatMap((entry) => (entry.isFolder === isFolder ? child(folder, entry.name) : []));
  const among = (
    peers: readonly string[],
    others: readonly Pick<Candidate, 'path' | 'file' | 'folder'>[],
  ): Candidate[] => {
    const left = others.filter(({ path, file }) => !all.has(path) && layout.has(file));
    return left.map((each) => ({ ...each, peers, isOnlyOneLeft: left.length === 1 }));
  };
  const isManifest = ({ file }: { file: string }): boolean =>
    layout.has(file) &&
    (!layout.whySkipped(file) || (file !== kustomization && isChartsDefinitions(parentOf(file), view)));

  const filesByFolder = new Map([[home, []], ...groupBy(files, parentOf)]);
  const besideFiles = [...filesByFolder].flatMap(([folder, peers]) =>
    among(
      peers,
      inside(folder, false)
        .map((file) => ({ path: file, file }))
        .filter(isManifest),
    ),
  );
  const besideFolders = [...groupBy(folders, parentOf)].flatMap(([parent, peers]) =>
    among(
      peers,
      inside(parent, true).flatMap((path) => {
        const file = kustomizationIn(view, path);
        const isResource = file !== undefined && firstDocumentOf(view, file).kind !== 'Component';
        return isResource ? { path, file, folder: path } : [];
      }),
    ),
  );
  // As in `web/ks.yaml` and `db/ks.yaml`.
  const nested = files.filter((file) => relative(home, file).split('/').length === 2);
  const namesakes = [...groupBy(nested, nameOf)].flatMap(([name, peers]) =>
    among(
      peers,
      inside(home, true)
        .map((folder) => ({ path: child(folder, name), file: child(folder, name), folder }))
        .filter(isManifest),
    ),
  );
  return [...besideFiles, ...besideFolders, ...namesakes];
}

/** Whether it is a chart's `crds`, whose files Helm applies as they are. */
export function isChartsDefinitions(folder: string, view: View): boolean {
  return nameOf(folder) === 'crds' && chartIn(view, parentOf(folder)) !== undefined;
}

/** The objects as they are written in a manifest, or in the resources of a kustomization. */
export function objectsOf({ path, file }: Pick<Candidate, 'path' | 'file'>, view: View): JsonObject[] {
  const files = path === file ? [file] : treeOf(view, file).resources;
  return sourcesOf(view, files).flatMap(({ manifests }) => manifests.map(({ body }) => body));
}
