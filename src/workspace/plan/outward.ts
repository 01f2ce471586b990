// A set that is not played with another one only looks its objects up: by name, label, port, key or any text that they hold.
import { deepEqual, isJsonArray, isJsonObject, type Json, type JsonObject, withoutKeys } from '../../base';
import { type Manifest, objectAt, POD_TEMPLATE_KINDS, writtenRefOf } from '../../kube';

const CONTAINER_LISTS = ['containers', 'initContainers'];

/** Whether two versions of some objects differ in nothing but their workloads' replicas, images and resources. */
export function lookAlike(now: readonly Manifest[], before: readonly Manifest[]): boolean {
  return (
    now.length === before.length &&
    now.every(({ body }, i) => {
      const earlier = before[i]?.body ?? {};
      return deepEqual(body, earlier) || deepEqual(outwardOf(body), outwardOf(earlier));
    })
  );
}

function outwardOf(body: JsonObject): JsonObject {
  if (!POD_TEMPLATE_KINDS.includes(writtenRefOf(body).kind)) return body;
  return { ...body, spec: withBareContainers(withoutKeys(objectAt(body, 'spec'), 'replicas')) };
}

function withBareContainers(value: Json | undefined, key = ''): Json | undefined {
  if (isJsonArray(value) && CONTAINER_LISTS.includes(key))
    return value.map((each) => (isJsonObject(each) ? withoutKeys(each, 'image', 'resources') : each));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withBareContainers(inner, name)]));
}
