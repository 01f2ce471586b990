// Judges an object by the built-in shape of its kind. The cluster may run another release of the add-on, so only what
// is wrong in any release counts: a wrong type, and a field or a choice that is plainly misspelt or misplaced.
import {
  code,
  deepEqual,
  editsBetween,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  memoize,
  valueAt,
} from '../../base';
import { unknownField, wrongType } from '../../cluster';
import {
  ADD_ON_KINDS,
  type AddOnKind,
  type AddOnShape,
  addOnShapeAt,
  addOnShapeOf,
  type FieldError,
  isCustom,
  objectAt,
  parseQuantity,
  pathsLike,
  type Shape,
  textAt,
  writtenRefOf,
} from '../../kube';
import { podTemplateShapeOf } from './pod-templates';
import { isTypoOf } from './typos';

const GO_DURATION = /^[+-]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|ms|s|m|h))+)$/;
/** What is written there goes into a Secret, or may be one by mistake. */
const SECRET_FIELD = /\b(?:encryptedData|template\.data|fake\.data)\b|(?:password|secret|token)[^.]*$/i;
/** From this length on, one slip anywhere in a name is no coincidence. */
const LONG_NAME_LENGTH = 8;

export const shapeErrorsOf: (body: JsonObject) => readonly FieldError[] = memoize((body) => {
  const root = addOnShapeOf(body);
  if (!root) return [...strayMetadataIn(body), ...podTemplateErrorsOf(body)];
  // The API server checks the first three whatever the kind, and ignores the last.
  const { apiVersion, kind, metadata, status, ...fields } = body;
  const subject = { body, root, kind: ADD_ON_KINDS.get(writtenRefOf(body).kind) };
  const told = [...durationErrorsOf(subject), ...strayMetadataIn(body)];
  const unjudged = [...told.map(({ field }) => field), ...(subject.kind?.unsettled ?? [])];
  return [...told, ...[...errorsIn(fields, root, [], subject)].filter(({ field }) => !unjudged.includes(field))];
});

const METADATA = /^(?:name|namespace|labels|annotations)$/i;

/** The fields of `metadata` that stand beside it. Some kinds have their own fields at the top, but not beside a `spec`. */
export function strayMetadataIn(body: JsonObject): FieldError[] {
  if (body.spec === undefined || !isCustom({ apiVersion: textAt(body, 'apiVersion'), kind: textAt(body, 'kind') }))
    return [];
  return Object.keys(body)
    .filter((key) => METADATA.test(key) && body[key] !== null)
    .map((key) => {
      const to = ['metadata', key];
      const isFree = key === key.toLowerCase() && valueAt(body, to) === undefined;
      const explanation = `This kind has no field ${code(key)}. It belongs under \`metadata\`.`;
      return {
        type: 'unknown field',
        field: key,
        path: [key],
        inKey: true,
        explanation,
        remedy: isFree ? { action: 'move', to } : undefined,
      };
    });
}

/** Its operator may fill in a field, or add some of its own, so only a field that is misspelt or misplaced counts. */
function podTemplateErrorsOf(body: JsonObject): FieldError[] {
  const root = podTemplateShapeOf(body);
  if (!root) return [];
  const isInTemplate = ({ path }: FieldError): boolean =>
    path.slice(0, -1).some((step) => /template/i.test(String(step)));
  const staysInside = ({ remedy }: FieldError): boolean => remedy?.action !== 'move' || remedy.to.includes('spec', 1);
  return slipsAmong(body, root).filter((each) => isInTemplate(each) && staysInside(each));
}

/** The fields that are plainly misspelt or misplaced, by a shape of Kubernetes' own. The body may be only a part. */
export function slipsAmong(body: JsonObject, root: Shape): FieldError[] {
  const errors = errorsIn(body, root, [], { body, root, kind: undefined, isBuiltIn: true });
  return [...errors].filter(({ type }) => type === 'unknown field');
}

function* durationErrorsOf({ body, kind }: Subject): Iterable<FieldError> {
  for (const pattern of kind?.durations ?? []) {
    for (const path of pathsLike(body, pattern.split('.'))) {
      const value = valueAt(body, path);
      if (typeof value === 'string' && GO_DURATION.test(value)) continue;
      const explanation = `${code(String(path.at(-1)))} must be a duration, such as \`90s\`, \`10m\` or \`24h\`.`;
      yield { type: 'Invalid value', field: formatPath(path), path, explanation };
    }
  }
}

interface Subject {
  readonly body: JsonObject;
  readonly root: AddOnShape;
  readonly kind: AddOnKind | undefined;
  /** The shape is one of Kubernetes' own, which do not repeat a field at another level in a later release. */
  readonly isBuiltIn?: boolean;
}

function* errorsIn(
  value: Json | undefined,
  shape: AddOnShape,
  path: FieldPath,
  subject: Subject,
): Iterable<FieldError> {
  // The API server drops a null.
  if (value === undefined || value === null) return;
  // The simulated cluster reads a template of pods as it does its own.
  if (deepEqual(path, subject.kind?.podTemplate)) return;
  const { item, fields, choices } = shape;
  if (!hasType(value, shape)) yield wrongType(subject.body, path, shape, SECRET_FIELD.test(path.join('.')));
  else if (typeof value === 'string' && choices) yield* misspeltChoice(value, choices, path);
  else if (isJsonArray(value) && item)
    for (const [i, each] of value.entries()) yield* errorsIn(each, item, [...path, i], subject);
  else if (isJsonObject(value) && (fields ?? item)) {
    for (const [key, child] of Object.entries(value)) {
      const member = item ?? fields?.().get(key);
      if (member) yield* errorsIn(child, member, [...path, key], subject);
      else if (child !== undefined && child !== null) yield* mistakenField(child, shape, [...path, key], subject);
    }
  }
}

function hasType(value: Json, { type }: AddOnShape): boolean {
  switch (type) {
    case 'struct':
    case 'map':
      return isJsonObject(value);
    case 'list':
      return isJsonArray(value);
    case 'double':
      return typeof value === 'number';
    case 'intOrString':
      return typeof value === 'number' || typeof value === 'string';
    case 'quantity':
      return typeof value === 'number' || (typeof value === 'string' && parseQuantity(value) !== undefined);
    default:
      return type === 'any' || typeof value === type;
  }
}

function* misspeltChoice(value: string, choices: readonly string[], path: FieldPath): Iterable<FieldError> {
  // `Gte` is a choice of its own beside `Gt`.
  const isMeant = (choice: string): boolean =>
    choice.length > 2 ? isMisspellingOf(value, choice) : choice.toLowerCase() === value.toLowerCase();
  const meant = choices.includes(value) ? undefined : choices.find(isMeant);
  if (meant === undefined) return;
  const explanation = `${code(value)} is not one of the choices. Did you mean ${code(meant)}?`;
  yield {
    type: 'Unsupported value',
    field: formatPath(path),
    path,
    explanation,
    remedy: { action: 'replace', with: meant },
  };
}

function* mistakenField(value: Json, parent: AddOnShape, path: FieldPath, subject: Subject): Iterable<FieldError> {
  const { body, root } = subject;
  const key = String(path.at(-1));
  // Kustomize's directives, such as `$patch`.
  if (key.startsWith('$')) return;
  const [meant] =
    [...(parent.fields?.() ?? [])].find(
      ([name, field]) =>
        valueAt(body, [...path.slice(0, -1), name]) === undefined &&
        isMisspellingOf(key, name) &&
        !isListOf(key, value, name, field),
    ) ?? [];
  if (meant !== undefined) {
    const owner = path.length > 1 ? code(formatPath(path.slice(0, -1))) : 'This kind';
    const explanation = `${owner} has no field ${code(key)}. Did you mean ${code(meant)}?`;
    yield {
      type: 'unknown field',
      field: formatPath(path),
      path,
      inKey: true,
      explanation,
      remedy: { action: 'rename', to: meant },
    };
    return;
  }
  const error = unknownField(body, root, path);
  if (error.remedy?.action === 'move' && isMisplaced(value, path, error.remedy.to, subject)) yield error;
}

/** An API often grows a list beside a single value: `credentialNames` beside `credentialName`. */
function isListOf(key: string, value: Json, name: string, field: AddOnShape): boolean {
  return key.length > name.length && key.endsWith('s') && isJsonArray(value) && field.type !== 'list';
}

/**
 * A later release often repeats a field at another level, most often further in, so the name alone is no evidence. But no
 * kind grows at its top, and a deployer is hardly ever given such a field.
 */
function isMisplaced(value: Json, path: FieldPath, to: FieldPath, { body, root, kind, isBuiltIn }: Subject): boolean {
  if (path.length === 1 || kind?.isDeployer || isBuiltIn) return true;
  if (to.length > path.length && isAllUnknown(body, root, path.slice(0, -1))) return true;
  const isTooFarOut = to.length > path.length && !isJsonObject(value);
  return valueAt(body, to.slice(0, -1)) !== undefined && (isTooFarOut || addOnShapeAt(root, to)?.isRequired === true);
}

/** An item of a list that has no known field lacks a level, or is written as an earlier version had it. */
function isAllUnknown(body: JsonObject, root: AddOnShape, path: FieldPath): boolean {
  const fields = addOnShapeAt(root, path)?.fields?.();
  return typeof path.at(-1) === 'number' && Object.keys(objectAt(body, ...path)).every((key) => !fields?.has(key));
}

function isMisspellingOf(written: string, meant: string): boolean {
  const wordsOf = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, '-');
  if (isTypoOf(wordsOf(written), wordsOf(meant))) return true;
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  // Where the words were cut wrongly, as in `secertname`.
  return (
    a === b ||
    (a === written && b.length >= LONG_NAME_LENGTH && !/\d/.test(a + b) && editsBetween(a, b) === 1 && b !== meant)
  );
}
