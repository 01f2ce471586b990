import { type FieldPath, isJsonArray, isJsonObject, type Json, valueAt } from '../../base';
import { Source } from '../../manifest';
import { type Location, startOf } from '../findings/diagnostic';
import { child, parentOf, resolve } from '../io/paths';
import type { View } from '../io/view';
import { fileNameOf } from '../remote/cache';
import { remoteNamedBy } from '../remote/kustomize-url';
import type { Remote } from '../remote/remote';
import type { ApplySet } from './apply-set';
import { firstDocumentOf } from './first-document';
import { chartsListedIn, type ListedChart } from './helm-charts';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
export const RESOURCE_FIELDS: ReadonlySet<string> = new Set(['resources', 'bases', 'components']);
/** Each with the kind that it makes. */
export const GENERATORS = [
  ['configMapGenerator', 'ConfigMap'],
  ['secretGenerator', 'Secret'],
] as const;
/** In the order in which Kustomize applies them. */
export const PATCH_FIELDS = ['patchesStrategicMerge', 'patches', 'patchesJson6902'];
const PLUGIN_FIELDS = new Set(['generators', 'transformers', 'validators']);
const PATH_FIELDS = new Set([
  ...['patches', 'patchesstrategicmerge', 'patchesjson6902', 'replacements', 'configmapgenerator', 'secretgenerator'],
  ...['crds', 'configurations', 'openapi'],
]);
const HTTP = /^https?:/i;
/** A plugin's settings, written in place of a path. */
const INLINE = /^\s*\{|\n/;
const REMOTE = /^(?:[a-z][a-z0-9+]*::?\/\/|git::|[\w.-]+@[\w.-]+:|(?:github\.com|gitlab\.com|bitbucket\.org)[/:])/i;

export interface FileReference {
  readonly file: string;
  readonly path: FieldPath;
}

/** A field that holds a URL. */
export interface RemoteReference extends FileReference {
  readonly remote: Remote;
  /** What it stands for in the cache, once it is fetched. */
  readonly target?: string;
}

/** All that a Kustomize root reads. */
export interface KustomizeTree {
  /** The root first, and each before those that it includes. */
  readonly kustomizations: string[];
  readonly resources: Set<string>;
  /** Every file, the root's kustomization first. */
  readonly files: Set<string>;
  readonly remotes: RemoteReference[];
  readonly charts: ListedChart[];
  /** What keeps it from being built: a plugin, a URL in a plugin's settings, or a path that leads out of a download. */
  readonly external: (FileReference & { readonly need: 'network' | 'plugin' | 'escape' })[];
  readonly missing: (FileReference & { readonly target: string })[];
}

/** The folder's kustomization file. Flux's `Kustomization` object often has the same file name, and does not count. */
export function kustomizationIn(view: View, folder: string): string | undefined {
  const name = view.list(folder)?.find((entry) => !entry.isFolder && NAMES.includes(entry.name))?.name;
  const file = name === undefined ? undefined : child(folder, name);
  const apiVersion = file === undefined ? undefined : firstDocumentOf(view, file).apiVersion;
  return typeof apiVersion === 'string' && apiVersion.includes('fluxcd.io') ? undefined : file;
}

/** The kustomization in a set's folder that leaves its files out, so that they may well be applied nowhere. */
export function kustomizationOmitting(view: View, { type, folder, deployer, declared }: ApplySet): string | undefined {
  return type === 'plain' && !deployer && !declared ? kustomizationIn(view, folder) : undefined;
}

export function locationIn(view: View, { file, path }: FileReference): Location {
  const range = view.source(file)?.rangeOf({ document: 0, path });
  return range ? { file, range } : startOf(file);
}

/** Follows the files that Kustomize loads for a root, in its api/internal/target/kusttarget.go. */
export function treeOf(view: View, root: string): KustomizeTree {
  const tree: KustomizeTree = {
    kustomizations: [],
    resources: new Set(),
    files: new Set(),
    remotes: [],
    charts: [],
    external: [],
    missing: [],
  };
  const seen = new Set<string>();

  /** If `plugins` is given, the resources configure the plugins of that reference, and paths start at its folder. */
  const include = (file: string, plugins?: FileReference): void => {
    const key = `${file} ${plugins?.file ?? ''}`;
    if (seen.has(key)) return;
    seen.add(key);
    tree.files.add(file);
    if (!tree.kustomizations.includes(file)) {
      tree.kustomizations.push(file);
      chartsListedIn(view, file).forEach(takeChart);
    }
    for (const [written, value] of Object.entries(firstDocumentOf(view, file))) {
      const field = written.toLowerCase();
      const charted =
        field.startsWith('helmchart') && written !== 'helmCharts' && isJsonArray(value) && value.length > 0;
      if (charted) tree.external.push({ file, path: [written], need: 'plugin' });
      if (!listsFiles(field)) continue;
      for (const [text, path] of textFieldsIn(value, [written])) {
        const at = { file, path };
        const user = PLUGIN_FIELDS.has(field) ? at : RESOURCE_FIELDS.has(field) ? plugins : undefined;
        if (PLUGIN_FIELDS.has(field) && INLINE.test(text)) takePlugins(new Source(file, text), at);
        else if (namesFile(path)) follow(text, path, at, user);
      }
    }
  };

  /** `path` is the field that holds `text`: in the kustomization, or in the configuration of the plugin named `at`. */
  const follow = (text: string, path: FieldPath, at: FileReference, plugins?: FileReference): void => {
    const name = keysOf(path).at(-1) === 'files' ? text.replace(/^[^=]*=/, '') : text;
    if (name.includes('\n')) return;
    const local = resolve(parentOf(at.file), name);
    // Kustomize takes a text for a URL before it looks at the disk.
    const isUrl = HTTP.test(name) || (REMOTE.test(name) && !view.entry(local));
    if (isUrl && path !== at.path) return void tree.external.push({ ...at, need: 'network' });
    const target = isUrl ? fetched(name, at) : confined(local, at.file, at);
    if (target === undefined) return;
    const entry = view.entry(target);
    const inner = entry?.isFolder ? kustomizationIn(view, target) : undefined;
    if (inner !== undefined) include(inner, plugins);
    else if (!entry || entry.isFolder) tree.missing.push({ ...at, target });
    else {
      tree.files.add(target);
      if (plugins) takePlugins(view.source(target), plugins);
      else if (path === at.path && RESOURCE_FIELDS.has(keysOf(path)[0] ?? '')) tree.resources.add(target);
    }
  };

  const fetched = (url: string, at: FileReference): string | undefined => {
    const [field = ''] = keysOf(at.path);
    const { remote, path } = remoteNamedBy(url, RESOURCE_FIELDS.has(field) || PLUGIN_FIELDS.has(field));
    const entry = view.cache.entryOf(remote);
    const target = entry && confined(resolve(entry, remote.type === 'file' ? fileNameOf(url) : path), entry, at);
    tree.remotes.push({ ...at, remote, target });
    return target;
  };

  /** A path that starts in a download may not leave it. */
  const confined = (target: string, from: string, at: FileReference): string | undefined => {
    if (!view.cache.holds(from) || view.cache.entryOver(target) === view.cache.entryOver(from)) return target;
    return void tree.external.push({ ...at, need: 'escape' });
  };

  const takeChart = (chart: ListedChart): void => {
    const { file, path, folder, remote, files, settings } = chart;
    const at = { file, path: [...path, 'name'] };
    if (!remote && confined(folder, file, at) === undefined) return;
    tree.charts.push(chart);
    if (!remote && files.length === 0) tree.missing.push({ ...at, target: child(folder, 'Chart.yaml') });
    for (const each of files) tree.files.add(each);
    for (const key of ['valuesFile', 'additionalValuesFiles'])
      for (const [text, field] of textFieldsIn(settings[key], [...path, key]))
        follow(text, field, { file, path: field });
  };

  const takePlugins = (source: Source | undefined, at: FileReference): void => {
    for (const { body } of source?.manifests ?? []) {
      if (body.apiVersion !== 'builtin' || body.kind === 'HelmChartInflationGenerator')
        tree.external.push({ ...at, need: 'plugin' });
      for (const [text, path] of textFieldsIn(body, [])) if (namesFile(path)) follow(text, path, at);
    }
  };

  include(root);
  return tree;
}

/** Kustomize reads keys without regard to case. */
function keysOf(path: FieldPath): string[] {
  return path.flatMap((step) => (typeof step === 'string' ? step.toLowerCase() : []));
}

function listsFiles(key: string): boolean {
  return RESOURCE_FIELDS.has(key) || PLUGIN_FIELDS.has(key) || PATH_FIELDS.has(key);
}

/** Whether the text at this path of a kustomization, or of a built-in plugin's settings, names a file. */
function namesFile(path: FieldPath): boolean {
  const keys = keysOf(path);
  if (keys.includes('fieldspecs') || keys.length > 2) return false;
  const last = keys.at(-1) ?? '';
  return listsFiles(last) || ['path', 'paths', 'files', 'envs', 'env', 'targetfilepath'].includes(last);
}

function* textFieldsIn(value: Json | undefined, path: FieldPath): Generator<[string, FieldPath]> {
  if (typeof value === 'string') yield [value, path];
  else if (isJsonArray(value)) for (const [index, item] of value.entries()) yield* textFieldsIn(item, [...path, index]);
  else if (isJsonObject(value)) for (const key in value) yield* textFieldsIn(valueAt(value, [key]), [...path, key]);
}
