import type { OpenText } from './worker/messages';

const SUPPORTING_FILE = /\/(\.drydockrc|kustomization\.ya?ml|Kustomization|[^/]*values[^/]*\.ya?ml|templates\/.*)$/;
const MANIFEST_TEXT = /\bapiVersion["']?\s*:|^kind\s*:|^ *- +op *:/m;

/** A guess that errs towards yes. Until some open document passes, the server reads no file and starts no worker. */
export function mayConcernKubernetes({ uri, text, isScenario }: OpenText): boolean {
  return isScenario || SUPPORTING_FILE.test(uri) || MANIFEST_TEXT.test(text);
}

const GIT_INTERNALS = /\/\.git\/(?!HEAD$|logs\/HEAD$|packed-refs$|refs\/.*(?<!\.lock)$)/;

/** Whether a change to this file can change no result. Of git's files, only those that move a ref can. */
export function isNoise(uri: string): boolean {
  return uri.includes('/node_modules/') || GIT_INTERNALS.test(uri);
}
