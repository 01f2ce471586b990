// Models ExpandPathsToFileVisitors() in staging/src/k8s.io/cli-runtime/pkg/resource/visitor.go.
import { compareText } from '../kube';

/** Whether kubectl reads this file when it is given its folder. A file named outright may end in anything. */
export function hasManifestExtension(name: string): boolean {
  return name.endsWith('.yaml') || name.endsWith('.yml') || name.endsWith('.json');
}

/** kubectl's order of paths: by name within each folder, and a subfolder where its name falls among the files. */
export function comparePaths(a: string, b: string): number {
  let shared = 0;
  while (shared < a.length && a.charCodeAt(shared) === b.charCodeAt(shared)) shared++;
  return compareText(a.charAt(shared).replace('/', '\0'), b.charAt(shared).replace('/', '\0'));
}
