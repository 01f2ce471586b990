import {
  code,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  list,
} from '../../../base';
import { ANY, childOf, type FieldError, type Shape } from '../../../kube';
import { wrongType } from '../decode/wrong-type';
import { fieldError } from '../refusals';
import { stepTo } from './field-set';

// Models sigs.k8s.io/structured-merge-diff/typed/validate.go.

/** What server-side apply cannot merge: a value of the wrong type, or list items with no key or the same one. */
export function validateForApply(manifest: JsonObject, root: Shape): FieldError[] {
  const errors: FieldError[] = [];
  const visit = (value: Json | undefined, shape: Shape, path: FieldPath): void => {
    // OpenAPI gives no type to a schema's `items` or `additionalProperties`, so nothing below them is checked.
    if (value === undefined || value === null || shape.type === 'any' || shape.lenient) return;
    if (!hasJsonType(value, shape)) errors.push(wrongType(manifest, path, shape));
    else if (isJsonObject(value)) for (const key in value) visit(value[key], childOf(shape, key), [...path, key]);
    else if (isJsonArray(value)) {
      value.forEach((item, i) => visit(item, shape.item ?? ANY, [...path, i]));
      for (const error of ambiguousItems(value, shape, path)) errors.push(error);
    }
  };
  visit(manifest, root, []);
  return errors;
}

function hasJsonType(value: Json, { type }: Shape): boolean {
  if (type === 'string' || type === 'boolean') return typeof value === type;
  if (type === 'struct' || type === 'map') return isJsonObject(value);
  return type === 'list' ? isJsonArray(value) : type !== 'double' || typeof value === 'number';
}

function* ambiguousItems(items: readonly Json[], shape: Shape, path: FieldPath): Generator<FieldError> {
  if (!shape.keys) return;
  const seen = new Set<string>();
  for (const [i, item] of items.entries()) {
    const step = stepTo(item, shape);
    const isKeyless = step === 'k:{}' || item === null;
    if (isKeyless || seen.has(step)) {
      const identity = shape.keys.length > 0 ? list(shape.keys.map(code)) : 'value';
      const explanation = `Each item of ${code(formatPath(path))} needs its own ${identity}.`;
      yield fieldError('Duplicate value', [...path, i], explanation);
    }
    seen.add(step);
  }
}
