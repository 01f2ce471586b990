// Kustomize's errors name no file, and a patch that selects nothing gives none at all. To explain either, this follows
// a build far enough to know which objects each patch meets. What is applied is always Kustomize's own output.
import { isJsonArray, isJsonObject, type Json, type JsonObject, startsWith, valueAt } from '../../base';
import { applyPatch } from '../../cluster';
import { envLinesOf, listAt, objectAt, REDACTED, textAt, textsIn, writtenNameOf } from '../../kube';
import type { Source } from '../../manifest';
import { firstDocumentOf } from '../discovery/first-document';
import { outputOf } from '../discovery/helm-charts';
import { GENERATORS, kustomizationIn, PATCH_FIELDS, type RemoteReference, treeOf } from '../discovery/kustomization';
import { nameOf, parentOf, resolve } from '../io/paths';
import type { View } from '../io/view';
import { textOf } from '../io/view';
import { idOf, type Resource, selectedBy } from './selector';
import { fieldBelow, type Patch, patchesOf, type SourceField, valueOfField } from './transformers';

/** A base that many overlays include is followed once for each. */
const KUSTOMIZATIONS_MAX = 1000;

/** One item of a kustomization, with the objects that are there when its turn comes. */
export type BuildStep = {
  readonly settings: JsonObject;
  readonly resources: readonly Resource[];
  /** What a part that is not at hand may have brought by then: more objects, or also changes to these. */
  readonly unknown?: Unknown;
} & (
  | { readonly type: 'patch'; readonly patch: Patch }
  | { readonly type: 'generator'; readonly at: SourceField; readonly kind: string }
  | { readonly type: 'replicas' | 'replacement' | 'var'; readonly at: SourceField }
);

type Unknown = 'objects' | 'changes';

type Accumulated = Pick<BuildStep, 'resources' | 'unknown'>;

const NOTHING: Accumulated = { resources: [] };

/** Models accumulateTarget() in api/internal/target/kusttarget.go. There are none if the build is too large to follow. */
export function stepsOf(view: View, root: string): BuildStep[] {
  const steps: BuildStep[] = [];
  let budget = KUSTOMIZATIONS_MAX;

  const { remotes, charts } = treeOf(view, root);
  const remotesAt = ({ path }: SourceField, file: string): RemoteReference[] =>
    remotes.filter((each) => each.file === file && startsWith(each.path, path));

  /** A Component starts with the objects of the kustomization that includes it. */
  const accumulate = (file: string, inherited: Accumulated, above: readonly string[]): Accumulated => {
    const source = view.source(file);
    if (!source || above.includes(file) || --budget < 0) return inherited;
    const settings = firstDocumentOf(view, file);
    let { resources, unknown } = inherited;
    const isLacking = (at: SourceField): boolean => remotesAt(at, file).some(({ target }) => target === undefined);
    const include = (at: SourceField, given: Accumulated): Accumulated => {
      if (isLacking(at)) return { ...given, unknown: at.path[0] === 'components' ? 'changes' : 'objects' };
      const path = remotesAt(at, file)[0]?.target ?? resolve(parentOf(file), textAt(settings, ...at.path));
      const inner = kustomizationIn(view, path);
      return inner === undefined
        ? { ...given, resources: [...given.resources, ...resourcesIn(view.source(path))] }
        : accumulate(inner, given, [...above, file]);
    };
    const add = (part: Accumulated): void => {
      resources = [...resources, ...part.resources];
      unknown = unknown === 'changes' ? unknown : (part.unknown ?? unknown);
    };
    for (const at of [...itemsOf(source, 'resources'), ...itemsOf(source, 'bases')]) add(include(at, NOTHING));
    for (const chart of charts.filter((each) => each.file === file)) {
      const output = view.source(outputOf(chart));
      add({ resources: resourcesIn(output), unknown: output ? undefined : 'objects' });
    }
    for (const [field, kind] of GENERATORS) {
      for (const at of itemsOf(source, field)) {
        const step = { type: 'generator', settings, resources, unknown, at, kind } as const;
        steps.push(step);
        if (isLacking(at)) unknown ??= 'objects';
        else if (!unknown || !lacksBase(step))
          resources = withGeneratedResource(
            resources,
            generated(view, file, at, kind),
            textAt(valueOfField(at), 'behavior'),
          );
      }
    }
    for (const at of itemsOf(source, 'components')) ({ resources, unknown } = include(at, { resources, unknown }));
    if (itemsOf(source, 'generators').some(isLacking)) unknown ??= 'objects';
    const patches = patchesOf(view, file);
    const firstLacking = PATCH_FIELDS.flatMap((field) => itemsOf(source, field)).find(isLacking);
    const apply = (patch: Patch): void => {
      if (firstLacking && comesAfter(patch.entry, firstLacking)) unknown = 'changes';
      steps.push({ type: 'patch', settings, resources, unknown, patch });
      const targets = new Set(targetsOf(patch, resources));
      resources = resources.map((each) => (targets.has(each) ? withBody(each, patched(each.body, patch)) : each));
    };
    const isLate = ({ entry }: Patch): boolean => entry.path[0] === 'patchesJson6902';
    patches.filter((patch) => !isLate(patch)).forEach(apply);
    resources = resources.map((each) => withBody(each, transformed(each.body, settings)));
    patches.filter(isLate).forEach(apply);
    if (firstLacking) unknown = 'changes';
    const state = { settings, resources, unknown };
    for (const at of itemsOf(source, 'replicas')) steps.push({ type: 'replicas', ...state, at });
    for (const at of replacementsOf(view, file, source)) steps.push({ type: 'replacement', ...state, at });
    for (const at of itemsOf(source, 'vars')) steps.push({ type: 'var', ...state, at });
    return { resources, unknown };
  };

  accumulate(root, NOTHING, []);
  return budget < 0 ? [] : steps;
}

/** Of two items that list patches. */
function comesAfter({ path: [field, index] }: SourceField, { path: [otherField, otherIndex] }: SourceField): boolean {
  const order = PATCH_FIELDS.indexOf(String(field)) - PATCH_FIELDS.indexOf(String(otherField));
  return (order || Number(index) - Number(otherIndex)) > 0;
}

/** Whether it is a generator that merges into, or replaces, an object which is not there. */
export function lacksBase({ at, kind, resources }: Extract<BuildStep, { type: 'generator' }>): boolean {
  const { name, namespace = 'default', behavior } = objectAt(valueOfField(at));
  const needsOne = behavior === 'merge' || behavior === 'replace';
  return needsOne && selectedBy({ kind, name, namespace }, resources).length === 0;
}

/** A strategic merge patch without a `target` is for the object that it names. */
export function targetsOf({ entry, value }: Patch, resources: readonly Resource[]): Resource[] {
  const target = valueAt(valueOfField(entry), ['target']);
  return selectedBy(isJsonObject(target) ? target : idOf(value), resources);
}

/** The object after one operation of a JSON patch. Undefined if it fails. */
export function afterOperation(body: JsonObject, operation: Json): JsonObject | undefined {
  return applyPatch(typeOf(body), body, { type: 'json', body: [objectAt(operation)] }).value;
}

function patched(body: JsonObject, { value, entry }: Patch): JsonObject {
  if (isJsonArray(value)) return value.reduce<JsonObject>((done, each) => afterOperation(done, each) ?? done, body);
  const allows = (option: string): boolean => valueAt(valueOfField(entry), ['options', option]) === true;
  const { name, namespace } = objectAt(body, 'metadata');
  const patch = {
    ...objectAt(value),
    apiVersion: body.apiVersion,
    ...(!allows('allowKindChange') && { kind: body.kind }),
    metadata: { ...objectAt(value, 'metadata'), namespace, ...(!allows('allowNameChange') && { name }) },
  };
  const merge = (type: 'strategic' | 'merge'): JsonObject | undefined =>
    '$patch' in patch ? undefined : applyPatch(typeOf(body), body, { type, body: patch }).value;
  return merge('strategic') ?? merge('merge') ?? body;
}

function typeOf(body: JsonObject): { apiVersion: string; kind: string } {
  return { apiVersion: textAt(body, 'apiVersion'), kind: textAt(body, 'kind') };
}

/** What a kustomization's own settings do to the fields by which an object is selected. */
function transformed(body: JsonObject, settings: JsonObject): JsonObject {
  const metadata = objectAt(body, 'metadata');
  const keepsName = ['CustomResourceDefinition', 'APIService', 'Namespace'].includes(textAt(body, 'kind'));
  const [prefix, suffix] = keepsName ? ['', ''] : [textAt(settings, 'namePrefix'), textAt(settings, 'nameSuffix')];
  const namespace = textAt(settings, 'namespace');
  const labels = [
    metadata.labels,
    settings.commonLabels,
    ...listAt(settings, 'labels').map((each) => objectAt(each).pairs),
  ];
  return {
    ...body,
    metadata: {
      ...metadata,
      name: body.kind === 'Namespace' && namespace ? namespace : prefix + writtenNameOf(body) + suffix,
      namespace: namespace || metadata.namespace,
      labels: union(labels),
      annotations: union([metadata.annotations, settings.commonAnnotations]) ?? {},
    },
  };
}

function union(maps: readonly (Json | undefined)[]): JsonObject | undefined {
  const given = maps.filter(isJsonObject);
  return given.length > 0 ? given.reduce((all, map) => ({ ...all, ...map })) : undefined;
}

function withBody(resource: Resource, body: JsonObject): Resource {
  const [name, namespace] = [writtenNameOf(body), textAt(body, 'metadata', 'namespace') || 'default'];
  return {
    ...resource,
    body,
    names: [...new Set([name, ...resource.names])],
    namespaces: [...new Set([namespace, ...resource.namespaces])],
  };
}

/** Kustomize keeps notes in each object's annotations while it builds, so a patch can always add one. */
function resourceOf(body: JsonObject, at: SourceField): Resource {
  const metadata = { ...objectAt(body, 'metadata'), annotations: objectAt(body, 'metadata', 'annotations') };
  return withBody({ body, at, names: [], namespaces: [] }, { ...body, metadata });
}

function resourcesIn(source: Source | undefined): Resource[] {
  if (!source) return [];
  return source.manifests.map(({ body, origin }) =>
    resourceOf(body, { source, document: origin.document, path: [...origin.path, 'metadata', 'name'] }),
  );
}

/** It has the generator's keys, but none of its values. */
function generated(view: View, file: string, at: SourceField, kind: string): Resource {
  const entry = objectAt(valueOfField(at));
  const envFiles = [...textsIn(entry.envs), ...textsIn(entry.env)].map((name) => resolve(parentOf(file), name));
  const lines = [...textsIn(entry.literals), ...envFiles.map((each) => textOf(view, each))].flatMap(envLinesOf);
  const keys = [
    ...lines.flatMap(({ key, isStray }) => (isStray ? [] : key)),
    ...textsIn(entry.files).map((name) => nameOf(name.replace(/=.*/s, ''))),
  ];
  const options = [firstDocumentOf(view, file).generatorOptions, entry.options].map((each) => objectAt(each));
  const metadata = {
    name: entry.name,
    namespace: entry.namespace,
    labels: union(options.map(({ labels }) => labels)),
    annotations: union(options.map(({ annotations }) => annotations)),
  };
  const data = Object.fromEntries(keys.map((key) => [key, REDACTED]));
  return resourceOf({ apiVersion: 'v1', kind, metadata, data }, fieldBelow(at, 'name'));
}

function withGeneratedResource(resources: readonly Resource[], made: Resource, behavior: string): Resource[] {
  const [old] = behavior === 'merge' || behavior === 'replace' ? selectedBy(idOf(made.body), resources) : [];
  if (!old) return [...resources, made];
  const merged = (field: string): JsonObject | undefined =>
    union([old, made].map(({ body }) => valueAt(body, ['metadata', field])));
  const metadata = { ...objectAt(old.body, 'metadata'), labels: merged('labels'), annotations: merged('annotations') };
  const data = union([behavior === 'merge' ? old.body.data : undefined, made.body.data]);
  return resources.map((each) => (each === old ? withBody(old, { ...old.body, metadata, data }) : each));
}

function itemsOf(source: Source, ...path: string[]): SourceField[] {
  const list = { source, document: 0, path };
  return listAt(valueOfField(list)).map((_, index) => fieldBelow(list, index));
}

/** An item may name a file that holds one replacement or a list of them. */
function replacementsOf(view: View, file: string, kustomization: Source): SourceField[] {
  return itemsOf(kustomization, 'replacements').flatMap((item) => {
    const name = textAt(valueOfField(item), 'path');
    const source = name ? view.source(resolve(parentOf(file), name)) : undefined;
    if (!source) return item;
    const whole = { source, document: 0, path: [] };
    return isJsonArray(valueOfField(whole)) ? itemsOf(source) : whole;
  });
}
