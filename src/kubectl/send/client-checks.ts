// What kubectl and Helm refuse as they read their input, before the API server sees it.
import { code, type FieldPath, formatPath, isJsonArray, isJsonObject, type Json, type JsonObject } from '../../base';
import { type ApiServer, type Resource, unknownField, wrongType } from '../../cluster';
import {
  ANY,
  type FieldError,
  type Origin,
  type Refusal,
  type Shape,
  structNamed,
  withoutStrayValues,
} from '../../kube';

export function isListed(origin: Origin | undefined): boolean {
  return origin?.path[0] === 'items';
}

/**
 * A wrong type in a document's own `metadata`. The refusal lists the object's other wrong types too.
 * Models metadataValidatingDecoder in pkg/resource of k8s.io/cli-runtime.
 */
export function mistypedMetadata(api: ApiServer, resource: Resource, body: JsonObject): Refusal | undefined {
  if (isPlain(body.metadata)) return undefined;
  const { refusal } = api.decode(resource, body);
  return refusal?.errors.some(({ path }) => path[0] === 'metadata') ? withoutStrayValues(refusal, body) : undefined;
}

/** The client reads a List's metadata as that of any object. */
export function mistypedListMetadata(api: ApiServer, { metadata }: JsonObject): Refusal | undefined {
  const { resource } = api.resolve('v1', 'ConfigMap');
  const refusal = resource && mistypedMetadata(api, resource, { metadata });
  return refusal && { ...refusal, message: 'A List has a value of the wrong type.' };
}

/** Nearly all metadata is only this, and needs no decoding. */
function isPlain(metadata: Json | undefined): boolean {
  if (!isJsonObject(metadata)) return false;
  const { name, namespace = '', labels = {}, annotations = {}, ...others } = metadata;
  const isText = (value: unknown): boolean => typeof value === 'string';
  const isTexts = (map: Json): boolean => isJsonObject(map) && Object.values(map).every(isText);
  return isText(name) && isText(namespace) && isTexts(labels) && isTexts(annotations) && !Object.keys(others).length;
}

const TYPED_LIST: Shape = {
  type: 'struct',
  fields: () =>
    new Map([
      ...['apiVersion', 'kind', 'items'].map((name) => [name, ANY] as const),
      ['metadata', structNamed('meta.ListMeta')],
    ]),
};

/** A fault in the fields of a list such as a `ConfigMapList`. Those of a plain `List` are free. */
export function refusalOfList(list: JsonObject): Refusal | undefined {
  return list.kind === 'List' ? undefined : refusalBy(TYPED_LIST, list, true);
}

/**
 * The API server never sees a List, so the client holds each item against the OpenAPI schema. That is stricter about
 * nulls and required fields, and takes any scalar for a text. Models pkg/util/proto/validation of k8s.io/kube-openapi.
 */
export function refusalInList(api: ApiServer, resource: Resource, body: JsonObject): Refusal | undefined {
  return refusalBy(api.shapeOf(resource), body, resource.source === 'built-in');
}

function refusalBy(root: Shape, body: JsonObject, refusesNull: boolean): Refusal | undefined {
  const faults: FieldError[] = [];
  const report = (path: FieldPath, explanation: string): void =>
    void faults.push({ type: 'Required value', field: formatPath(path), path, explanation });
  const checkMember = (value: Json | undefined, shape: Shape, path: FieldPath): void => {
    if (value === null && refusesNull) report(path, `${code(formatPath(path.slice(0, -1)))} holds a null.`);
    else check(value, shape, path);
  };
  const check = (value: Json | undefined, shape: Shape, path: FieldPath): void => {
    const { type, item, lenient } = shape;
    if (value === undefined || value === null || type === 'any' || lenient || (type === 'struct' && item === ANY))
      return;
    if (!fits(value, type)) faults.push(wrongType(body, path, shape));
    else if (isJsonArray(value)) for (const [i, each] of value.entries()) checkMember(each, item ?? ANY, [...path, i]);
    else if (isJsonObject(value)) checkFields(value, shape, path);
  };
  const checkFields = (map: JsonObject, { fields, item }: Shape, path: FieldPath): void => {
    for (const [key, value] of Object.entries(map)) {
      const field = fields?.().get(key);
      if (field) check(value, field, [...path, key]);
      else if (item) checkMember(value, item, [...path, key]);
      else if ((value ?? null) !== null) faults.push({ ...unknownField(body, root, [...path, key]), field: key });
    }
    for (const [key, { required }] of fields?.() ?? [])
      if (required && (map[key] ?? null) === null) report(path, `${code(formatPath([...path, key]))} is missing.`);
  };
  check(body, root, []);
  const { errors } = withoutStrayValues({ reason: 'faulty-list', message: '', errors: faults }, body);
  const [first] = errors;
  if (!first) return undefined;
  const message = `${first.explanation} kubectl checks a List itself, more strictly than the API server would, and sends none of it.`;
  return {
    reason: 'faulty-list',
    message,
    errors: errors.filter(({ type }) => type === 'unknown field'),
    path: first.path,
  };
}

function fits(value: Json, type: Shape['type']): boolean {
  if (type === 'list') return isJsonArray(value);
  if (type === 'struct' || type === 'map') return isJsonObject(value);
  if (type === 'boolean') return typeof value === 'boolean';
  return type === 'int32' || type === 'int64' || type === 'double'
    ? typeof value === 'number'
    : typeof value !== 'object';
}
