// Many operators take a whole pod template. Its fields are those of Kubernetes, whatever the kind that holds it.
import { isJsonArray, isJsonObject, type Json, type JsonObject, memoize } from '../../base';
import { isCustom, listAt, type Shape, structNamed, textAt } from '../../kube';

const POD_TEMPLATE = structNamed('core.PodTemplateSpec');
/** A policy's pattern looks like a pod template, but has keys of its own. */
const PATTERN_GROUPS = /(?:kyverno\.io|gatekeeper\.sh)\//;
const DEPTH_MAX = 8;

/** A shape of the object that has only its pod templates and the fields that lead to them, if it has any. */
export const podTemplateShapeOf: (body: JsonObject) => Shape | undefined = memoize((body) => {
  const [apiVersion, kind] = [textAt(body, 'apiVersion'), textAt(body, 'kind')];
  return isCustom({ apiVersion, kind }) && !PATTERN_GROUPS.test(apiVersion) ? shapeOf(body, 0) : undefined;
});

function shapeOf(value: Json | undefined, depth: number): Shape | undefined {
  if (depth > DEPTH_MAX) return undefined;
  if (isJsonArray(value)) {
    const item = value.map((each) => shapeOf(each, depth + 1)).find(Boolean);
    return item && { type: 'list', item };
  }
  if (!isJsonObject(value)) return undefined;
  const fields = Object.entries(value).flatMap(([key, inner]) => {
    const shape = isPodTemplate(key, inner) ? POD_TEMPLATE : shapeOf(inner, depth + 1);
    return shape ? [[key, shape] as const] : [];
  });
  return fields.length > 0 ? { type: 'struct', fields: () => new Map(fields) } : undefined;
}

function isPodTemplate(key: string, value: Json | undefined): boolean {
  return /template(?:Spec)?$/i.test(key) && listAt(value, 'spec', 'containers').some((each) => textAt(each, 'name'));
}
