// The signs that a file is left out of a kustomization on purpose.
import { type JsonObject, memoize } from '../../base';
import { textAt, textsIn, writtenNameOf } from '../../kube';
import type { Layout } from '../discovery/layout';
import { filesUnder, type Root } from '../discovery/scan';
import { inRepository } from '../gitops/repositories';
import { ancestry, child, isWithin, nameOf, parentOf, relative } from '../io/paths';
import type { View } from '../io/view';
import { textOf } from '../io/view';
import type { Candidate } from './candidates';

const SET_ASIDE_NAME =
  /(?:^|\/)[._]|(?:^|[-_./])(?:examples?|samples?|templates?|tmpl|tpl|dist|demo|tests?|e2e|debug|manual|optional|disabled|unused|deprecated|archived?|old|orig|bak|copy|tmp|wip|draft|restore|recovery|patch(?:es)?|overlays?)(?:[-_./ ]|$)/i;
const EXAMPLES = /^(?:examples|samples)$/;
const SET_ASIDE_COMMENT =
  /^\s*#.*\b(?:(?:kubectl|oc) (?:-n \S+ )?(?:apply|create)|manually|by hand|on purpose|intentionally|deliberately|one-(?:off|time)|not (?:listed|included|applied|part of)|do not (?:apply|add|list)|optional|example)\b/im;
const BY_HAND = /\b(?:kubectl|oc) apply|kustomize build/;
const PLACEHOLDER = /change[-_]?me|replace[-_]?me|^<[\w -]+>$/i;
const ONE_OFF_KIND = /^(?:Job|Pod|Workflow|VolumeSnapshot|ReplicationDestination|Backup|\w*Restore\w*|\w+Run)$/;
const LASTING_KIND = /^(?:Deployment|StatefulSet|DaemonSet|Rollout|HelmRelease)$/;
const SCRIPT_NAME = /(?:\.(?:md|mdx|adoc|rst|txt|sh|bash|ps1|py|go|tf|mk|just|toml|bzl|bazel|nix)|file|^README)$/i;
const SCRIPT_FOLDER = /^\.?(?:scripts?|hack|bin|docs?|ci|tools|tests?|bootstrap|just|mise)$/;

/** By its own name and text. `home` is the kustomization's folder. */
export function isSetAside(candidate: Candidate, objects: readonly JsonObject[], home: string, view: View): boolean {
  const [heading = ''] = textOf(view, candidate.file).split(/^\w/m, 1);
  if (SET_ASIDE_NAME.test(relative(home, candidate.path)) || SET_ASIDE_COMMENT.test(heading)) return true;
  return (
    EXAMPLES.test(nameOf(home)) ||
    objects.some((body) => deploysFolder(body, home) || textsIn(body).some((each) => PLACEHOLDER.test(each))) ||
    (objects.some(isOneOff) && !objects.some((body) => LASTING_KIND.test(textAt(body, 'kind')))) ||
    objects.every(isPlainSecret)
  );
}

/** A hook is run by the tool that deploys it, so it has to be listed. */
function isOneOff(body: JsonObject): boolean {
  const isHook = textAt(body, 'metadata', 'annotations', 'argocd.argoproj.io/hook') !== '';
  return !isHook && (writtenNameOf(body) === '' || ONE_OFF_KIND.test(textAt(body, 'kind')));
}

/** It is usually a form to fill in, or the input of a tool that encrypts it. */
function isPlainSecret({ kind, sops }: JsonObject): boolean {
  return kind === 'Secret' && sops === undefined;
}

/** Whether a Flux Kustomization or an Application points at the folder, or at one above it. */
function deploysFolder(body: JsonObject, folder: string): boolean {
  const paths = [['path'], ['source', 'path'], ['sources', 0, 'path']].map((path) => textAt(body, 'spec', ...path));
  const written = paths.find(Boolean);
  const tail = written === undefined ? undefined : inRepository('/', written);
  return tail !== undefined && (tail === '/' || `${folder}/`.includes(`${tail}/`));
}

export interface Files {
  readonly view: View;
  readonly layout: Layout;
  readonly roots: readonly Root[];
}

/** Whether a comment of the kustomization, a script, a document or any other YAML file names it. */
export function isMentioned({ path, file, folder }: Candidate, kustomization: string, files: Files): boolean {
  const read = (each: string): string => (each === file ? '' : textOf(files.view, each));
  const name = nameOf(folder ?? path);
  const comments = read(kustomization).match(/#.*/g) ?? [];
  if (hasWord(comments.join('\n'), folder ? name : name.replace(/\.\w+$/, ''))) return true;

  const isInside = (each: string): boolean => folder !== undefined && isWithin(each, folder);
  const isBeside = (each: string): boolean => parentOf(each) === parentOf(folder ?? path);
  const hasPath = (each: string): boolean => hasWord(read(each), `${nameOf(parentOf(path))}/${nameOf(path)}`);
  // A folder's name is a common word, and a file's is common to many folders. From afar, it counts only as an argument.
  const scriptNames = (script: string): boolean => {
    const text = read(script);
    if (isInside(script)) return BY_HAND.test(text);
    return isBeside(script)
      ? hasWord(text, name)
      : !folder && (text.includes(`-f ${name}`) || text.includes(`-f ./${name}`));
  };
  const yamlNames = (each: string): boolean => !folder && isBeside(each) && hasWord(read(each), name);
  return (
    scriptsAround(parentOf(file), files).some((each) => hasPath(each) || scriptNames(each)) ||
    allFiles(files.layout).some((each) => !isInside(each) && (hasPath(each) || yamlNames(each)))
  );
}

const allFiles = memoize((layout: Layout) => layout.files());

/** The scripts and documents in the folder and in those above it, and in their folders of tools. */
function scriptsAround(start: string, { view, roots }: Files): string[] {
  const folders = [...ancestry(start)].filter((each) => roots.some(({ folder }) => isWithin(each, folder)));
  return folders
    .flatMap((folder) =>
      (view.list(folder) ?? []).flatMap(({ name, isFolder }) =>
        !isFolder || SCRIPT_FOLDER.test(name) ? filesUnder(view, child(folder, name)) : [],
      ),
    )
    .filter((file) => SCRIPT_NAME.test(nameOf(file)));
}

/** `my-service.yaml` does not hold the word `service.yaml`. */
function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
    if (!/[\w-]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  return false;
}
