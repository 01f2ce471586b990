// Cheap guesses of whether a file concerns Kubernetes, which err towards yes. Until an open file passes, the server
// searches no folder and starts no worker.
import { existsSync } from 'node:fs';
import { ancestry, child, CONFIG_NAME, isAbsolute, parentOf } from '../workspace';
import { pathOf } from './uris';

const SUPPORTING_FILE = /(?:\.drydock|\/\.drydockrc|\/(?:[^/]*values\/?|helmfile(?:\.d\/)?)[^/]*\.ya?ml(?:\.gotmpl)?)$/;
const MANIFEST_TEXT = /\bapiVersion["']?\s*:|^kind\s*:|^ *- +op *:/m;
const RENDER_ROOTS = ['Chart.yaml', 'kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Whether its name says that it is YAML or JSON, whatever language the editor gives it. */
export function isDataFile(uri: string): boolean {
  return /\.(?:ya?ml|json|drydockrc)$/.test(uri);
}

export function isScenarioFile(uriOrPath: string): boolean {
  return uriOrPath.endsWith('.drydock');
}

export function mayBeManifest(text: string): boolean {
  return MANIFEST_TEXT.test(text);
}

/**
 * Whether a set may read the file, whatever its text: a render may read any file below its root, and `.drydockrc` may
 * name any YAML as values.
 */
export function mayBeInput(uri: string): boolean {
  if (SUPPORTING_FILE.test(uri)) return true;
  const path = pathOf(uri);
  const rootFiles = /\.ya?ml$/.test(uri) ? [...RENDER_ROOTS, CONFIG_NAME] : RENDER_ROOTS;
  const hasRootFile = (folder: string): boolean => rootFiles.some((name) => existsSync(child(folder, name)));
  return isAbsolute(path) && [...ancestry(parentOf(path))].some(hasRootFile);
}

/** Whether this is a `Chart.yaml`, a kustomization or a `.drydockrc`, which may make inputs of the files around it. */
export function isRootFile(uri: string): boolean {
  return [...RENDER_ROOTS, CONFIG_NAME].some((name) => uri.endsWith(`/${name}`));
}

/** File events in these folders are dropped. The worker polls those of their files that a result depends on. */
export function isExcluded(uriOrPath: string): boolean {
  return /\/(?:node_modules|\.git)\//.test(uriOrPath);
}
