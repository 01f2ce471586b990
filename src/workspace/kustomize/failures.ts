import { code, isJsonArray, isJsonObject, type Json, list, nearest, valueAt } from '../../base';
import { compilePattern, listAt, objectAt, textAt } from '../../kube';
import { type Content, sourcesOf } from '../content';
import { treeOf } from '../discovery/kustomization';
import type { ProgramFailure } from '../io/programs';
import type { View } from '../io/view';
import { renderFailed } from '../render/failure';
import { fieldBelow, locationOf, type Patch, type SourceField, valueOfField } from './transformers';
import { failingOperations, type Suspect } from './json-patch';
import { asObject, asSelector, changeTo, marksOf, type Mistake, unknownFieldAt, unmatched } from './mistake';
import { needsUnknown, scalableAmong } from './partial';
import { deadEndOf, formatFieldPath, parseFieldPath } from './paths';
import { idOf, nameOfResource, type Resource, selectedBy } from './selector';
import { shapeMistakesIn } from './shape';
import { type BuildStep, stepsOf, targetsOf } from './steps';

const FIELDS = `
  apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels labels commonAnnotations patches
  patchesStrategicMerge patchesJson6902 images replacements replicas vars sortOptions resources components crds bases
  configMapGenerator secretGenerator helmGlobals helmCharts generatorOptions configurations generators transformers
  validators buildMetadata path patch target options group version name labelSelector annotationSelector newName newTag
  digest count behavior literals files envs pairs source targets select reject fieldPath fieldPaths
`
  .trim()
  .split(/\s+/);
const STRATEGIES = ['delete', 'replace', 'merge'];
const NAMES_SHOWN_MAX = 3;

/** Drydock's own account of the patch, replacement or setting on which Kustomize failed, if it can tell which. */
export function brokenTransformer(view: View, root: string, { stderr, message }: ProgramFailure): Content | undefined {
  const suspects = stepsOf(view, root).flatMap((step) => (needsUnknown(step) ? [] : [...suspectsIn(step, message)]));
  const mistake =
    suspects.find(({ evidence }) => stderr.includes(evidence)) ??
    unknownField(view, root, message) ??
    misshapen(view, root, stderr);
  if (!mistake) return undefined;
  const content = renderFailed(mistake.message, locationOf(mistake.at));
  return { ...content, diagnostics: content.diagnostics.map((each) => ({ ...each, ...marksOf(mistake) })) };
}

/** `error` is Kustomize's message, for what it words well enough. */
function* suspectsIn(step: BuildStep, error: string): Generator<Suspect, void> {
  if (step.type === 'patch') yield* inPatch(step, step.patch, error);
  else if (step.type === 'replacement') yield* inReplacement(step, step.at, error);
  else if (step.type !== 'var') yield* inNamed(step);
}

/** An item of `replicas`, or a generator that changes an earlier one's object. */
function* inNamed(step: Exclude<BuildStep, { type: 'patch' }>): Generator<Suspect, void> {
  const { name = '', namespace, behavior } = objectAt(valueOfField(step.at));
  if (step.type !== 'generator') {
    const selector = { name };
    const scalable = scalableAmong(step.resources);
    const evidence = `resource with name ${textAt(selector, 'name')} does not match`;
    yield* ifUnmatched(
      'This count has no workload to scale',
      selector,
      asSelector(step.at),
      { ...step, resources: scalable },
      evidence,
    );
  } else if (behavior === 'merge' || behavior === 'replace') {
    const selector = { kind: step.kind, name, namespace: namespace ?? 'default' };
    yield* ifUnmatched(
      `This generator has nothing to ${behavior}`,
      selector,
      asSelector(step.at),
      step,
      'cannot merge or replace',
    );
  }
}

function ifUnmatched(
  ...[consequence, selector, spelling, step, evidence]: [...Parameters<typeof unmatched>, string]
): Suspect[] {
  const mistake =
    selectedBy(selector, step.resources).length > 0 ? undefined : unmatched(consequence, selector, spelling, step);
  return mistake ? [{ ...mistake, evidence }] : [];
}

function* inPatch(step: BuildStep, patch: Patch, error: string): Generator<Suspect, void> {
  const { at, entry, value } = patch;
  const target = valueAt(valueOfField(entry), ['target']);
  if (isJsonObject(target)) yield* inTarget(fieldBelow(entry, 'target'), at);
  if (isJsonArray(value)) {
    if (/^\[\s*\{\s*[^\s"]/.test(at.source.text)) {
      const message =
        'Kustomize reads a patch that starts with `[` as JSON, which needs double quotes around each text.';
      yield { at, message, evidence: 'unable to parse SM or JSON patch' };
    }
    const message = 'A JSON patch needs a `target`, which says what it applies to.';
    if (!isJsonObject(target)) yield { at: entry, message, evidence: 'must specify a target' };
    else for (const resource of targetsOf(patch, step.resources)) yield* failingOperations(at, value, resource);
  } else if (!textAt(value, 'kind') || !textAt(value, 'metadata', 'name')) {
    const message = 'A strategic merge patch needs a `kind` and a `metadata.name`, even if it has a `target`.';
    yield { at, message, evidence: entry.path[0] === 'patches' ? 'unable to parse SM or JSON patch' : 'missing ' };
  } else {
    const consequence = 'This patch matches nothing';
    if (!isJsonObject(target))
      yield* ifUnmatched(consequence, idOf(value), asObject(at), step, 'failed to find unique target');
    for (const { body } of targetsOf(patch, step.resources)) yield* inMerge(at, value, body);
    const [kind, name] = [textAt(value, 'kind'), textAt(value, 'metadata', 'name')];
    if (!isJsonObject(target) && error.includes(` ${kind}.`) && error.includes(`/${name}.`))
      yield { at: fieldBelow(at, 'metadata', 'name'), message: error, evidence: 'failed to find unique target' };
  }
}

function* inTarget(target: SourceField, patch: SourceField): Generator<Suspect, void> {
  const evidence = 'Multiple Strategic-Merge Patches';
  if (patch.document > 0) yield { at: target, message: 'A patch with a `target` must be a single document.', evidence };
  for (const [field, text] of Object.entries(objectAt(valueOfField(target)))) {
    if (typeof text !== 'string') continue;
    const at = fieldBelow(target, field);
    if (field.endsWith('Selector')) {
      const message = 'This is no selector. Write `key=value`, `key in (a,b)`, `key` or `!key`.';
      yield { at, message, evidence: field === 'labelSelector' ? `:l=${text}" in` : `:a=${text}:l=` };
    } else if (!compilePattern(text)) {
      const message = `A target's ${code(field)} is a regular expression, and this one is not valid.`;
      const fix = text.startsWith('*') ? changeTo(at, `.${text}`) : undefined;
      yield { at, message, fix, evidence: 'error parsing regexp' };
    }
  }
}

/** The fields of a strategic merge patch that cannot be merged into the object's. */
function* inMerge(at: SourceField, patch: Json | undefined, object: Json | undefined): Generator<Suspect, void> {
  const [given, wanted] = [formOf(patch), formOf(object)];
  if (given && wanted && given !== wanted) {
    yield {
      at,
      message: `This patch has ${given} where the object has ${wanted}.`,
      evidence: 'wrong node kind',
    };
    return;
  }
  if (isJsonArray(patch)) {
    for (const [index, item] of patch.entries()) {
      const same = listAt(object).find((other) => textAt(other, 'name') === textAt(item, 'name'));
      yield* inMerge(fieldBelow(at, index), item, same);
    }
  }
  for (const [key, value] of Object.entries(objectAt(patch))) {
    const field = fieldBelow(at, key);
    if (key !== '$patch') yield* inMerge(field, value, valueAt(object, [key]));
    else if (!STRATEGIES.includes(textAt(patch, key))) {
      const meant = value === 'remove' ? 'delete' : nearest(textAt(patch, key), STRATEGIES);
      const fix = meant ? changeTo(field, meant) : undefined;
      yield {
        at: field,
        message: '`$patch` must be `delete`, `replace` or `merge`.',
        fix,
        evidence: 'unknown patch strategy',
      };
    }
  }
}

function formOf(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  return isJsonArray(value) ? 'a list' : isJsonObject(value) ? 'a map' : 'a single value';
}

function* inReplacement(step: BuildStep, at: SourceField, error: string): Generator<Suspect, void> {
  const { source, sourceValue, targets } = objectAt(valueOfField(at));
  if ((!source && !sourceValue) || listAt(targets).length === 0)
    yield { at, message: 'A replacement needs a `source` and `targets`.', evidence: 'must specify a source' };
  if (isJsonObject(source)) {
    const field = fieldBelow(at, 'source');
    const found = selectedBy(source, step.resources);
    yield* ifUnmatched('This replacement has no source', source, asSelector(field), step, 'nothing selected by');
    const message = `A replacement takes one source, but this selects ${list(found.map(nameOfResource), 'and', NAMES_SHOWN_MAX)}.`;
    if (found.length > 1) yield { at: field, message, evidence: 'multiple matches' };
    yield* inFieldPath(fieldBelow(field, 'fieldPath'), found, 'has nothing to read in', '`');
    const index = valueAt(source, ['options', 'index']);
    if (typeof index === 'number')
      yield {
        at: fieldBelow(field, 'options', 'index'),
        message: 'The value has too few parts for this index, which counts from 0.',
        evidence: `options.index ${index} is out of bounds`,
      };
  }
  for (const [index, target] of listAt(targets).entries()) {
    const field = fieldBelow(at, 'targets', index);
    const { select, reject, fieldPaths, options } = objectAt(target);
    if (!isJsonObject(select)) {
      yield {
        at: field,
        message: 'A target of a replacement needs `select`.',
        evidence: 'target must specify resources',
      };
      continue;
    }
    const rejected = new Set(listAt(reject).flatMap((each) => selectedBy(objectAt(each), step.resources)));
    const found = selectedBy(select, step.resources).filter((each) => !rejected.has(each));
    for (const [item, path] of listAt(fieldPaths).entries()) {
      const written = fieldBelow(field, 'fieldPaths', item);
      if (objectAt(options).create !== true) yield* inFieldPath(written, found, 'has nowhere to write in', '"');
      if (typeof path === 'string')
        yield { at: written, message: error, evidence: `field "${path}" in replacement target` };
    }
  }
}

/** Kustomize's error has the path between two of `quote`. */
function* inFieldPath(
  at: SourceField,
  resources: readonly Resource[],
  lack: string,
  quote: string,
): Generator<Suspect, void> {
  const written = valueOfField(at);
  if (typeof written !== 'string') return;
  const steps = parseFieldPath(written);
  for (const resource of resources) {
    const deadEnd = deadEndOf(resource.body, steps, '.');
    if (!deadEnd) continue;
    const meant = deadEnd.meant && formatFieldPath(deadEnd.meant);
    const parent = deadEnd.depth === 0 ? 'it' : code(formatFieldPath(steps.slice(0, deadEnd.depth)));
    const hint = meant
      ? ` Did you mean ${code(meant)}?`
      : at.path.includes('targets')
        ? ' `options.create` lets it add the field.'
        : '';
    const message = `This replacement ${lack} ${nameOfResource(resource)}: ${parent} ${deadEnd.found}.${hint}`;
    yield { at, message, resource, fix: meant ? changeTo(at, meant) : undefined, evidence: quote + written + quote };
  }
}

/** `error` is redacted, so a value that has slipped into a key is not found. */
function unknownField(view: View, root: string, error: string): Mistake | undefined {
  const key = /unknown field "(\w+)"/.exec(error)?.[1];
  if (key === undefined) return undefined;
  const files = sourcesOf(view, treeOf(view, root).kustomizations);
  const [at, other] = files.flatMap((source) => [...fieldsNamed(key, { source, document: 0, path: [] })]);
  // A field that exists at some level may be right in one place and wrong in another.
  if (!at || (other && FIELDS.includes(key))) return undefined;
  return unknownFieldAt(at, `field ${code(key)}`, FIELDS.includes(key) ? undefined : nearest(key, FIELDS));
}

function misshapen(view: View, root: string, stderr: string): Mistake | undefined {
  if (!/invalid Kustomization: json: |apiVersion for Component/.test(stderr)) return undefined;
  return sourcesOf(view, treeOf(view, root).kustomizations).flatMap((source) => [...shapeMistakesIn(source)])[0];
}

function* fieldsNamed(key: string, at: SourceField): Generator<SourceField> {
  const value = valueOfField(at);
  for (const step of isJsonArray(value) ? value.keys() : Object.keys(objectAt(value))) {
    if (step === key) yield fieldBelow(at, step);
    else yield* fieldsNamed(key, fieldBelow(at, step));
  }
}
