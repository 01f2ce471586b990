import { type FieldPath, isJsonArray, isJsonObject, type Json, type JsonObject, valueAt } from '../../kube/json';
import { hasManifestExtension } from '../../manifest';
import { child, parentOf, resolve } from '../io/paths';
import type { View } from '../io/view';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const RESOURCE_FIELDS = new Set(['resources', 'bases', 'components']);
const PLUGIN_FIELDS = new Set(['generators', 'transformers', 'validators']);
const PATH_FIELDS = new Set([
  ...['patches', 'patchesStrategicMerge', 'patchesJson6902', 'replacements', 'configMapGenerator', 'secretGenerator'],
  ...['crds', 'configurations', 'openapi'],
]);
const REMOTE = /^(?:[a-z][a-z0-9+]*::?\/\/|git::|[\w.-]+@[\w.-]+:|(?:github\.com|gitlab\.com|bitbucket\.org)[/:])/i;

export interface Mention {
  readonly file: string;
  readonly path: FieldPath;
}

/** All that a Kustomize root reads. */
export interface KustomizeTree {
  /** The root first, and each before those that it includes. */
  readonly kustomizations: string[];
  readonly resources: Set<string>;
  /** Every file, the root's kustomization first. */
  readonly files: Set<string>;
  /** What only a download or a plugin could supply. */
  readonly external: (Mention & { readonly need: 'network' | 'plugin' })[];
  readonly missing: (Mention & { readonly target: string })[];
}

/** Flux has an object of that kind too, and people give its file the same name. */
export function kustomizationIn(view: View, folder: string): string | undefined {
  const name = view.list(folder)?.find((entry) => !entry.isFolder && NAMES.includes(entry.name))?.name;
  const file = name === undefined ? undefined : child(folder, name);
  const apiVersion = file === undefined ? undefined : settingsOf(view, file).apiVersion;
  return typeof apiVersion === 'string' && apiVersion.includes('fluxcd.io') ? undefined : file;
}

export function settingsOf(view: View, file: string): JsonObject {
  const value = view.source(file)?.sections[0]?.document.value;
  return isJsonObject(value) ? value : {};
}

export function treeOf(view: View, root: string): KustomizeTree {
  const tree: KustomizeTree = { kustomizations: [], resources: new Set(), files: new Set(), external: [], missing: [] };

  const include = (file: string): void => {
    if (tree.kustomizations.includes(file)) return;
    tree.kustomizations.push(file);
    tree.files.add(file);
    for (const [field, value] of Object.entries(settingsOf(view, file))) {
      const charted = field.startsWith('helmChart') && isJsonArray(value) && value.length > 0;
      if (charted) tree.external.push({ file, path: [field], need: 'plugin' });
      if (!RESOURCE_FIELDS.has(field) && !PLUGIN_FIELDS.has(field) && !PATH_FIELDS.has(field)) continue;
      for (const [text, path] of textsIn(value, [field])) follow(text, { file, path }, field);
    }
  };

  const follow = (text: string, at: Mention, field: string): void => {
    if (!namesFile(at.path) || text.includes('\n')) return;
    const target = resolve(parentOf(at.file), field.endsWith('Generator') ? text.replace(/^[^=]*=/, '') : text);
    const entry = view.entry(target);
    const inner = entry?.isFolder ? kustomizationIn(view, target) : undefined;
    if (inner !== undefined) include(inner);
    else if (!entry && REMOTE.test(text)) tree.external.push({ ...at, need: 'network' });
    else if (!entry || entry.isFolder) tree.missing.push({ ...at, target });
    else takeFile(target, at, field);
  };

  const takeFile = (target: string, at: Mention, field: string): void => {
    tree.files.add(target);
    if (RESOURCE_FIELDS.has(field)) tree.resources.add(target);
    if (!PLUGIN_FIELDS.has(field) || !hasManifestExtension(target)) return;
    for (const { body } of view.source(target)?.manifests ?? []) {
      if (body.apiVersion !== 'builtin') tree.external.push({ ...at, need: 'plugin' });
      for (const [inner, path] of textsIn(body, [])) {
        if (namesFile(path)) follow(inner, at, 'patches');
      }
    }
  };

  include(root);
  return tree;
}

/** Whether the text at this path of a kustomization, or of a built-in plugin's settings, names a file. */
function namesFile(path: FieldPath): boolean {
  const keys = path.filter((step) => typeof step === 'string');
  if (keys.includes('fieldSpecs') || keys.length > 2) return false;
  const last = keys.at(-1) ?? '';
  const listsFiles = RESOURCE_FIELDS.has(last) || PLUGIN_FIELDS.has(last) || PATH_FIELDS.has(last);
  return listsFiles || ['path', 'paths', 'files', 'envs', 'env'].includes(last);
}

function* textsIn(value: Json | undefined, path: FieldPath): Generator<[string, FieldPath]> {
  if (typeof value === 'string') yield [value, path];
  else if (isJsonArray(value)) for (const [index, item] of value.entries()) yield* textsIn(item, [...path, index]);
  else if (isJsonObject(value)) for (const key in value) yield* textsIn(valueAt(value, [key]), [...path, key]);
}
