// Everything in a kustomization that can write a field of a rendered object.
import {
  deepEqual,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  parsePointer,
  unlessEmpty,
  valueAt,
} from '../../base';
import { listAt, type Origin, textAt } from '../../kube';
import { type Position, type Range, setField, Source } from '../../manifest';
import { firstDocumentOf } from '../discovery/first-document';
import { PATCH_FIELDS } from '../discovery/kustomization';
import { type FileEdit, fileEdits, type Location } from '../findings/diagnostic';
import { parentOf, resolve } from '../io/paths';
import type { View } from '../io/view';
import { fitsPattern } from './pattern';

/** A field of a file, or of a patch that is written inside a kustomization. */
export interface SourceField extends Pick<Origin, 'document' | 'path'> {
  readonly source: Source;
  /** For an inline patch, the field of the kustomization that holds it. */
  readonly embeddedIn?: SourceField;
}

/** An object, or a strategic merge patch for one. */
export interface SourceObject extends SourceField {
  readonly body: JsonObject;
}

export interface Patch {
  /** Whether it is meant for an object, given each name that the object has had. */
  readonly targets: (kind: string, names: readonly string[]) => boolean;
  readonly at: SourceField;
  readonly value: Json | undefined;
  /** The item of the kustomization that lists it. */
  readonly entry: SourceField;
}

export function patchesOf(view: View, file: string): Patch[] {
  const kustomization = view.source(file);
  const settings = firstDocumentOf(view, file);
  if (!kustomization) return [];
  return PATCH_FIELDS.flatMap((field) =>
    listAt(settings, field).flatMap((entry, index) => {
      const [inline, path] =
        typeof entry === 'string'
          ? [entry.includes('\n') ? entry : '', [field, index]]
          : [textAt(entry, 'patch'), [field, index, 'patch']];
      const name = typeof entry === 'string' ? entry : textAt(entry, 'path');
      const source = inline ? new Source(file, inline) : view.source(resolve(parentOf(file), name));
      if (!source) return [];
      const embeddedIn = inline ? { source: kustomization, document: 0, path } : undefined;
      return source.sections.map(({ document: { value } }, document): Patch => {
        const own = { kind: textAt(value, 'kind'), name: textAt(value, 'metadata', 'name') };
        return {
          targets: matcher(valueAt(entry, ['target']) ?? own),
          at: { source, document, path: [], embeddedIn },
          value: valueAt(value, []),
          entry: { source: kustomization, document: 0, path: [field, index] },
        };
      });
    }),
  );
}

function matcher(target: Json): Patch['targets'] {
  return (kind, names) =>
    fitsPattern(textAt(target, 'kind'), kind) && names.some((name) => fitsPattern(textAt(target, 'name'), name));
}

/** Where a patch gives the field at `path` the value that it has in `rendered`. */
export function fieldInPatch({ at, value }: Patch, rendered: JsonObject, path: FieldPath): SourceField | undefined {
  const wanted = valueAt(rendered, path);
  if (isJsonObject(value)) {
    const inner = correspondingPath(rendered, path, value);
    return inner.length === path.length && isPartOf(valueAt(value, inner), wanted) ? { ...at, path: inner } : undefined;
  }
  for (const [index, operation] of [...listAt(value).entries()].reverse()) {
    const steps = parsePointer(textAt(operation, 'path'));
    const isAbove = steps.every((step, i) => step === '-' || step === String(path[i]));
    if (!isAbove || steps.length > path.length) continue;
    if (valueAt(operation, ['op']) === 'remove') {
      if (wanted === undefined) return { ...at, path: [index, 'path'] };
      continue;
    }
    const written = valueAt(operation, ['value']);
    if (!isPartOf(written, valueAt(rendered, path.slice(0, steps.length)))) continue;
    return { ...at, path: [index, 'value', ...path.slice(steps.length)] };
  }
  return undefined;
}

/** Whether `whole` has every field and item of `part`. */
function isPartOf(part: Json | undefined, whole: Json | undefined): boolean {
  if (isJsonArray(part)) return part.every((item) => listAt(whole).some((other) => isPartOf(item, other)));
  if (!isJsonObject(part)) return deepEqual(part ?? undefined, whole ?? undefined);
  return (
    isJsonObject(whole) &&
    Object.keys(part).every((key) => key.startsWith('$') || isPartOf(part[key], valueAt(whole, [key])))
  );
}

/** The setting of a kustomization, such as `images` or `labels`, that gives a field its rendered value. */
export function transformerFor(
  settings: JsonObject,
  rendered: JsonObject,
  path: FieldPath,
  names: readonly string[],
): FieldPath | undefined {
  const value = valueAt(rendered, path);
  const [key, parent] = [path.at(-1) ?? '', path.at(-2)];
  const entries = (field: string, inner: FieldPath, holds: (entry: Json) => boolean = () => true): FieldPath[] =>
    listAt(settings, field).flatMap((entry, index) => (holds(entry) ? [[field, index, ...inner]] : []));
  const isNamed = (entry: Json): boolean => names.includes(textAt(entry, 'name'));
  if (key === 'image') {
    const gives = (entry: Json): boolean =>
      typeof value === 'string' && value.startsWith(textAt(entry, 'newName') || textAt(entry, 'name'));
    return ['newTag', 'digest', 'newName']
      .flatMap((field) => entries('images', [field], gives))
      .find((at) => valueAt(settings, at));
  }
  if (key === 'name' && path.length === 2) return [['namePrefix'], ['nameSuffix']].find((at) => valueAt(settings, at));
  const places = (): FieldPath[] => {
    if (parent === 'annotations') return [['commonAnnotations', key]];
    if (isLabelMap(parent)) return [['commonLabels', key], ...entries('labels', ['pairs', key])];
    if (key === 'replicas') return entries('replicas', ['count'], isNamed);
    return key === 'namespace' ? [['namespace']] : [];
  };
  return places().find((at) => value !== undefined && valueAt(settings, at) === value);
}

export function isLabelMap(key: string | number | undefined): boolean {
  return key === 'labels' || key === 'matchLabels' || key === 'selector';
}

export function valueOfField({ source, document, path }: SourceField): Json | undefined {
  return valueAt(source.sections[document]?.document.value, path);
}

export function fieldBelow(field: SourceField, ...steps: FieldPath): SourceField {
  return { ...field, path: [...field.path, ...steps] };
}

export function locationOf(field: SourceField, part?: 'key' | 'value'): Location {
  const { source, embeddedIn } = field;
  const range = source.rangeOf({ ...field, part });
  return {
    file: source.id,
    range: embeddedIn ? (inFile(field, range) ?? embeddedIn.source.rangeOf(embeddedIn)) : range,
  };
}

/** Undefined if the field is in an inline patch that is no literal block. */
export function editsSetting(field: SourceField, value: Json): FileEdit[] | undefined {
  const edits = fileEdits(field.source, setField(field.source, field, value) ?? []).map(({ file, range, newText }) => {
    const outer = inFile(field, range);
    const margin = ' '.repeat((outer ?? range).start.character - range.start.character);
    return outer && { file, range: outer, newText: newText.replaceAll('\n', `\n${margin}`) };
  });
  return edits.every((edit) => edit !== undefined) ? unlessEmpty(edits) : undefined;
}

/** A literal block repeats an inline patch line for line, further to the right. */
function inFile({ source, embeddedIn }: SourceField, range: Range): Range | undefined {
  if (!embeddedIn) return range;
  const first = embeddedIn.source.rangeOf(embeddedIn).start.line + 1;
  const [outer, inner] = [embeddedIn.source.lineAt(first + range.start.line), source.lineAt(range.start.line)];
  const moved = ({ line, character }: Position): Position => ({
    line: first + line,
    character: character + outer.length - inner.length,
  });
  return outer.endsWith(inner) ? { start: moved(range.start), end: moved(range.end) } : undefined;
}

/** The keys that identify a list's items, in the order in which they are tried. */
const ITEM_KEYS = ['mountPath', 'name', 'containerPort', 'port', 'ip', 'topologyKey'];

/** The path in `to` of a field of `from`, as far as `to` has it. A patch may have moved the items of a list. */
export function correspondingPath(from: Json | undefined, path: FieldPath, to: Json | undefined): FieldPath {
  const [step, ...rest] = path;
  if (step === undefined) return [];
  const inner = valueAt(from, [step]);
  const matchingStep = typeof step === 'number' && isJsonArray(to) ? indexOfMatch(inner, step, to) : step;
  const value = valueAt(to, [matchingStep]);
  return value === undefined ? [] : [matchingStep, ...correspondingPath(inner, rest, value)];
}

function indexOfMatch(item: Json | undefined, index: number, items: readonly Json[]): number {
  const key = isJsonObject(item) ? ITEM_KEYS.find((name) => item[name] !== undefined) : undefined;
  const isMatch = (other: Json | undefined): boolean =>
    key === undefined ? deepEqual(other, item) : valueAt(other, [key]) === valueAt(item, [key]);
  if (isMatch(items[index])) return index;
  const found = items.findIndex(isMatch);
  return found < 0 && key === undefined ? index : found;
}
