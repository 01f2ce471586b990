// The files that Kustomize is given for a tree with URLs or charts. Findings are traced in the user's own, not in these.
import {
  deepEqual,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  withoutKeys,
} from '../../base';
import { listAt, objectAt, textAt } from '../../kube';
import { printYaml } from '../../manifest';
import { firstDocumentOf } from '../discovery/first-document';
import { outputOf } from '../discovery/helm-charts';
import type { KustomizeTree } from '../discovery/kustomization';
import { startOf } from '../findings/diagnostic';
import { child, nameOf, parentOf, relative, resolve } from '../io/paths';
import type { View } from '../io/view';
import { viewOf } from '../render/workdir';
import type { BuildStep } from './steps';
import { patchesOf, type SourceField } from './transformers';

/** Kustomize takes only relative paths, and a file only from below its kustomization, so downloads are copied here. */
const MOUNT = '.drydock-fetched';

/** Each URL becomes a path or is left out, each chart becomes its render, and the `skipped` steps are left out. */
export function offlineCopyOf(
  view: View,
  tree: KustomizeTree,
  skipped: readonly BuildStep[],
): { view: View; files: string[] } {
  if (tree.remotes.length + tree.charts.length === 0) return { view, files: [...tree.files] };
  const mountIn = (folder: string, path: string): string =>
    view.cache.holds(path) ? child(child(folder, MOUNT), relative(view.cache.folder, path)) : path;
  const placeOf = (path: string): string => mountIn(parentOf(tree.kustomizations[0] ?? ''), path);
  const copies = new Map([...tree.files].flatMap((file) => (view.cache.holds(file) ? [[placeOf(file), file]] : [])));
  const generated = tree.kustomizations.flatMap((file) => {
    const [path, written] = [placeOf(file), firstDocumentOf(view, file)];
    let settings = written;
    const dropped: FieldPath[] = [];
    for (const { path: field, target } of tree.remotes.filter((each) => each.file === file)) {
      if (target === undefined) {
        dropped.push(field);
        continue;
      }
      const place = view.list(target) ? placeOf(target) : mountIn(parentOf(path), target);
      if (!view.list(target)) copies.set(place, target);
      settings = objectAt(withPath(settings, field, `./${relative(parentOf(path), place)}`));
    }
    settings = withRenders(view, tree, file, withoutItems(view, file, settings, dropped, skipped));
    // Kustomize takes an empty list, but no kustomization that has nothing at all.
    const text = printYaml(
      Object.keys(settings).some((key) => /^resources$/i.test(key)) ? settings : { resources: [], ...settings },
    );
    return deepEqual(settings, written) ? [] : { path, text, locate: () => startOf(file) };
  });
  const files = [...new Set([...[...tree.files].map(placeOf), ...copies.keys()])];
  return { view: viewOf(view, { generated, copies }), files };
}

/** A generator's file may be written as `KEY=URL`. */
function withPath(value: Json | undefined, [step, ...rest]: FieldPath, path: string): Json {
  if (step === undefined) return (/^[\w.-]+=/.exec(typeof value === 'string' ? value : '')?.[0] ?? '') + path;
  if (isJsonArray(value)) return value.map((item, index) => (index === step ? withPath(item, rest, path) : item));
  return { ...objectAt(value), [step]: withPath(objectAt(value)[step], rest, path) };
}

function withRenders(view: View, { charts }: KustomizeTree, file: string, settings: JsonObject): JsonObject {
  const outputs = charts.filter((chart) => chart.file === file).map(outputOf);
  if (outputs.length === 0) return settings;
  const resources = [...listAt(settings, 'resources'), ...outputs.filter((path) => view.entry(path)).map(nameOf)];
  return { ...withoutKeys(settings, 'helmCharts', 'helmGlobals'), resources };
}

/** An item that names a file of several patches or replacements gives way to those of them that stay. */
function withoutItems(
  view: View,
  file: string,
  settings: JsonObject,
  dropped: readonly FieldPath[],
  skipped: readonly BuildStep[],
): JsonObject {
  const source = view.source(file);
  const isSame = (a: SourceField, b: SourceField): boolean =>
    a.source.id === b.source.id && a.document === b.document && deepEqual(a.path, b.path);
  const isSkipped = (at: SourceField): boolean => skipped.some((step) => step.type !== 'patch' && isSame(step.at, at));
  const patches = patchesOf(view, file).filter(({ value }) => value !== null && value !== undefined);
  const itemsFor = (key: string, item: Json, index: number): readonly Json[] => {
    const at = source && { source, document: 0, path: [key, index] };
    if (!at || isSkipped(at) || dropped.some(([field, number]) => field === key && number === index)) return [];
    const listed =
      key === 'replacements' && textAt(item, 'path') && view.source(resolve(parentOf(file), textAt(item, 'path')));
    if (listed) {
      const [whole, all] = [{ source: listed, document: 0, path: [] }, listAt(listed.sections[0]?.document.value)];
      const kept = all.filter((_, inner) => !isSkipped({ ...whole, path: [inner] }));
      return isSkipped(whole) ? [] : kept.length < all.length ? kept : [item];
    }
    const own = patches.filter(({ entry }) => isSame(entry, at));
    const kept = own.filter(
      (patch) =>
        !skipped.some(
          (step) => step.type === 'patch' && isSame(step.patch.entry, at) && isSame(step.patch.at, patch.at),
        ),
    );
    if (kept.length === own.length) return [item];
    const texts = kept.map(({ value = null }) => printYaml(value));
    return isJsonObject(item) ? texts.map((patch) => ({ ...withoutKeys(item, 'path'), patch })) : texts;
  };
  const entries = Object.entries(settings).flatMap(([key, value]): [string, Json | undefined][] => {
    if (isJsonArray(value)) return [[key, value.flatMap((item, index) => itemsFor(key, item, index))]];
    return dropped.some(([field]) => field === key) ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}
