// Readers for objects as they were written, in which any field may hold anything.
// As in Kubernetes, a missing value reads as an empty one. So does a value of the wrong type.

import { type FieldPath, isJsonArray, isJsonObject, type Json, type JsonObject, setOwn, valueAt } from '../base';
import type { Manifest } from './manifest';
import { kindOf, objectKey, type ObjectRef } from './object';
import type { Labels } from './types';

export function textAt(root: unknown, ...path: FieldPath): string {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : '';
}

export function objectAt(root: unknown, ...path: FieldPath): JsonObject {
  const value = valueAt(root, path);
  return isJsonObject(value) ? value : {};
}

export function listAt(root: unknown, ...path: FieldPath): Json[] {
  const value = valueAt(root, path);
  return isJsonArray(value) ? value : [];
}

export function textsAt(root: unknown, ...path: FieldPath): string[] {
  return listAt(root, ...path).filter((item) => typeof item === 'string');
}

export function objectsAt(root: unknown, ...path: FieldPath): JsonObject[] {
  return listAt(root, ...path).filter(isJsonObject);
}

export function numberAt(root: unknown, ...path: FieldPath): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' ? value : undefined;
}

export function writtenNameOf(body: JsonObject): string {
  return textAt(body, 'metadata', 'name');
}

/** What the object would be called if applied to `namespace`. It has a namespace even if its kind has none. */
export function writtenRefOf(body: JsonObject, namespace = ''): ObjectRef & { readonly namespace: string } {
  return {
    kind: kindOf({ apiVersion: textAt(body, 'apiVersion'), kind: textAt(body, 'kind') }),
    name: writtenNameOf(body),
    namespace: textAt(body, 'metadata', 'namespace') || namespace,
  };
}

/** An object of which only the name is sure to be there: a stored one, or a manifest. */
export interface Named {
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** A manifest as it would be named if applied to `namespace`. */
export function asNamed(body: JsonObject, namespace = ''): Named {
  const ref = writtenRefOf(body, namespace);
  return { ...body, metadata: { ...objectAt(body, 'metadata'), name: ref.name, namespace: ref.namespace } };
}

/** A manifest does not tell whether its kind has namespaces, so each gives its key both with and without one. */
export function possibleKeysOf(manifests: readonly Manifest[], namespace: string): ReadonlySet<string> {
  const refs = manifests.map(({ body }) => writtenRefOf(body, namespace));
  return new Set(refs.flatMap((ref) => [objectKey(ref), objectKey({ ...ref, namespace: undefined })]));
}

/** The id of the kind that a CustomResourceDefinition serves. */
export function kindServedBy(definition: unknown): string {
  return `${textAt(definition, 'spec', 'names', 'kind')}.${textAt(definition, 'spec', 'group')}`;
}

/** A map's scalar values, as text. */
export function labelsAt(root: unknown, ...path: FieldPath): Labels {
  const labels: Labels = {};
  for (const [key, value] of Object.entries(objectAt(root, ...path)))
    if (value !== undefined && typeof value !== 'object') setOwn(labels, key, String(value));
  return labels;
}

/** In a pattern, it stands for every index of a list. */
export const EACH = '*';

/** The paths that fit a pattern and lead to a value. */
export function pathsLike(root: unknown, pattern: FieldPath, from: FieldPath = []): FieldPath[] {
  const paths: FieldPath[] = [];
  const follow = (parent: unknown, step: string | number, path: FieldPath): void => {
    const value = valueAt(parent, [step]);
    if (value !== undefined && value !== null) descend(value, [...path, step]);
  };
  const descend = (value: unknown, path: FieldPath): void => {
    const step = pattern[path.length - from.length];
    if (step === undefined) paths.push(path);
    else if (step !== EACH) follow(value, step, path);
    else if (isJsonArray(value)) value.forEach((_, i) => follow(value, i, path));
  };
  descend(valueAt(root, from), from);
  return paths;
}
