import { CONFIG_NAME } from './config/config';
import { chartIn } from './discovery/chart';
import { kustomizationIn, treeOf } from './discovery/kustomization';
import type { Root } from './discovery/scan';
import type { Host } from './io/host';
import { ancestry, child, isAbsolute, isWithin, parentOf } from './io/paths';
import { WorkingFiles } from './io/working-files';

/**
 * The workspace that an editor would have open for these files and folders: their repository, or else the folder of
 * their `.drydockrc`, chart or kustomization. A file that has none of these brings only its neighbours.
 */
export function rootsAround(host: Host, targets: readonly string[]): Root[] {
  const view = new WorkingFiles(host);
  const roots = targets.filter(isAbsolute).flatMap((target): Root[] => {
    const isFolder = view.list(target) !== undefined;
    const folders = [...ancestry(isFolder ? target : parentOf(target))];
    const includesTarget = (folder: string): boolean => {
      const root = kustomizationIn(view, folder);
      return root !== undefined && [...treeOf(view, root).files].some((file) => isWithin(file, target));
    };
    const top =
      folders.find((folder) => view.entry(child(folder, '.git'))) ??
      folders.find((folder) => view.entry(child(folder, CONFIG_NAME))) ??
      folders.findLast((folder) => chartIn(view, folder) ?? includesTarget(folder));
    const own = isFolder
      ? [{ folder: target }]
      : top === undefined
        ? [{ folder: parentOf(target), shallow: true }]
        : [];
    return top === undefined ? own : [{ folder: top }, ...own];
  });
  return [...new Map(roots.map((root) => [`${root.shallow ?? false} ${root.folder}`, root])).values()];
}
