// One Application of an ApplicationSet. Models GenerateApplications() in applicationset/controllers/template/template.go.
import {
  code,
  type FieldPath,
  isJsonObject,
  type Json,
  type JsonObject,
  leavesOf,
  nearest,
  valueAt,
} from '../../../../base';
import { jsonMerge } from '../../../../cluster';
import { listAt, objectAt, textAt } from '../../../../kube';
import type { Location } from '../../../findings/diagnostic';
import type { FieldLocator } from '../../../render/generated';
import { isTrue, parsedYaml } from './functions';
import type { ParameterSet, Templater } from './templater';

const TEMPLATE = ['spec', 'template'];
const PATCH = ['spec', 'templatePatch'];
const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
/** The fields in which `{{` can only be a tag that was not filled in. Helm's values may hold their own. */
const ADDRESS =
  /^(?:metadata\.name|spec\.(?:project|destination\.\w+|sources?(?:\.\d+)?\.(?:path|repoURL|chart|targetRevision)))$/;

export interface GeneratedApplication {
  readonly body: JsonObject;
  readonly parameters: ParameterSet;
  readonly locate: FieldLocator;
}

/** `generator` is the field that may hold a template of its own. */
export function applicationFor(
  templater: Templater,
  generator: FieldPath,
  parameters: ParameterSet,
): GeneratedApplication {
  const { body: set, ref, locate } = templater.owner;
  const own = [...generator, 'template'];
  const fieldOf = (path: FieldPath): FieldPath => [
    ...(isTrue(valueAt(set, [...own, ...path])) ? own : TEMPLATE),
    ...path,
  ];
  const template = overlaid(objectAt(set, ...TEMPLATE), objectAt(set, ...own));
  const filled = templater.filled(template, parameters, fieldOf);
  const preserves = valueAt(set, ['spec', 'syncPolicy', 'preserveResourcesOnDeletion']) === true;
  const listed = listAt(filled, 'metadata', 'finalizers');
  const patch = patchOf(templater, parameters);
  const patched = jsonMerge(filled, patch);
  // A strategic merge adds to the finalizers, and replaces every other list of an Application.
  const finalizers = new Set([
    ...(listed.length > 0 || preserves ? listed : [FINALIZER]),
    ...listAt(patch, 'metadata', 'finalizers'),
  ]);
  const body = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: {
      ...objectAt(patched, 'metadata'),
      namespace: ref.namespace,
      ...(finalizers.size > 0 && { finalizers: [...finalizers] }),
    },
    spec: { ...objectAt(patched, 'spec'), project: textAt(filled, 'spec', 'project') },
  };
  const locateField: FieldLocator = (wanted, part) => {
    const path = wanted.length > 0 ? wanted : ['metadata', 'name'];
    if (valueAt(patch, path) !== undefined && valueAt(template, path) === undefined) return locate(PATCH);
    const given =
      part === 'key' ? undefined : parameterBehind(textAt(template, ...path), textAt(body, ...path), parameters);
    return given ?? locate(fieldOf(path), part);
  };
  const unfilled = templater.usesGo ? undefined : unfilledIn(body, parameters);
  if (unfilled) throw templater.refusal(unfilled.cause, locate(fieldOf(unfilled.path)), parameters);
  if (textAt(body, 'metadata', 'name') === '')
    throw templater.refusal('an Application has no name', locate(fieldOf(['metadata', 'name'])), parameters);
  return { body, parameters, locate: locateField };
}

/** Models mergo.Merge(): what a generator's template leaves empty is taken from the ApplicationSet's. */
function overlaid(base: JsonObject, over: JsonObject): JsonObject {
  const entries = Object.entries(over).flatMap(([key, value]): [string, Json][] => {
    if (value === undefined || !isTrue(value)) return [];
    return [[key, isJsonObject(value) ? overlaid(objectAt(base, key), value) : value]];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

function patchOf(templater: Templater, parameters: ParameterSet): JsonObject {
  const { body, locate } = templater.owner;
  const written = textAt(body, ...PATCH);
  const patch = written === '' ? null : parsedYaml(templater.text(written, parameters, PATCH));
  if (patch === null || isJsonObject(patch)) return patch ?? {};
  throw templater.refusal('once it is filled in, `templatePatch` is no valid YAML map', locate(PATCH), parameters);
}

function unfilledIn(body: JsonObject, { values }: ParameterSet): { path: FieldPath; cause: string } | undefined {
  for (const [path] of leavesOf(body)) {
    const name = /\{\{(.*?)\}\}/.exec(textAt(body, ...path))?.[1]?.trim();
    if (name === undefined || !ADDRESS.test(path.join('.'))) continue;
    const meant = nearest(name, Object.keys(values));
    const hint = name.startsWith('.')
      ? '. A name with a dot in front needs `goTemplate: true`'
      : meant && `, only ${code(meant)}`;
    return { path, cause: `there is no parameter ${code(name)}${hint ?? ''}` };
  }
  return undefined;
}

/** Of the written parameters that a field's template names, the one that gives the most of its text. */
function parameterBehind(template: string, text: string, { origins }: ParameterSet): Location | undefined {
  const words = new Set(template.match(/\{\{.*?\}\}/gs)?.flatMap((tag) => tag.match(/[\w-]+/g) ?? []));
  const used = (words.size > 0 ? origins : []).flatMap(({ written, locate }) =>
    leavesOf(written)
      .map(([path, value]) => ({ path, locate, given: typeof value === 'object' ? '' : String(value) }))
      .filter(({ path, given }) => words.has(String(path.at(-1))) && given !== '' && text.includes(given)),
  );
  const [longest] = used.sort((a, b) => b.given.length - a.given.length);
  return longest?.locate(longest.path);
}
