// The required fields that an object lacks, by the built-in shape of its kind.
import { type FieldPath, formatPath, isJsonArray, isJsonObject, type Json, type JsonObject, memoize } from '../../base';
import {
  ADD_ON_KINDS,
  type AddOnShape,
  addOnShapeAt,
  addOnShapeOf,
  HELM_RELEASE,
  KUSTOMIZATION,
  writtenRefOf,
} from '../../kube';

/** A shape does not tell which fields have a default. A block or a list has none, and neither have these. */
const WITHOUT_DEFAULT = /^(?:name|key|url|repoURL|secretKey|secretName|project|expr|gatewayClassName)$/;
/** Another Kustomization may patch these, so they are checked where their cluster is known. */
const FLUX_DEPLOYERS = [KUSTOMIZATION, HELM_RELEASE];

export const omittedFrom: (body: JsonObject) => readonly FieldPath[] = memoize((body) => {
  const { kind } = writtenRefOf(body);
  const spec = FLUX_DEPLOYERS.includes(kind) ? undefined : addOnShapeAt(addOnShapeOf(body), ['spec']);
  const unsettled = ADD_ON_KINDS.get(kind)?.unsettled ?? [];
  return spec ? [...omittedIn(body.spec, spec, ['spec'])].filter((path) => !unsettled.includes(formatPath(path))) : [];
});

function* omittedIn(value: Json | undefined, { item, fields }: AddOnShape, path: FieldPath): Iterable<FieldPath> {
  if (isJsonArray(value) && item) for (const [i, each] of value.entries()) yield* omittedIn(each, item, [...path, i]);
  if (!isJsonObject(value) || !fields) return;
  // A later release may offer the field that is not known in place of the required one.
  const isAllKnown = Object.keys(value).every((key) => fields().has(key));
  for (const [key, field] of fields()) {
    if (value[key] !== undefined) yield* omittedIn(value[key], field, [...path, key]);
    else if (isAllKnown && field.isRequired && (field.fields ?? field.item ?? WITHOUT_DEFAULT.test(key)))
      yield [...path, key];
  }
}
