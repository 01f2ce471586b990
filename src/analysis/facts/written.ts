import { isJsonArray, isJsonObject, startsWith, valueAt, type FieldPath, type JsonObject } from '../../kube/json';
import type { ObjectRef } from '../../kube/object';
import type { Origin } from '../../kube/origin';
import type { Labels } from '../../kube/types';

export function labelsAt(root: unknown, ...path: FieldPath): Labels {
  const value = valueAt(root, path);
  const entries = isJsonObject(value) ? Object.entries(value) : [];
  return Object.fromEntries(
    entries.flatMap(([key, label]) => (typeof label === 'object' || label === undefined ? [] : [[key, String(label)]])),
  );
}

export const EACH = '*';

/** The paths that fit a pattern and lead to something. `EACH` stands for every index of a list. */
export function pathsLike(root: unknown, pattern: FieldPath, from: FieldPath = []): FieldPath[] {
  const wildcard = pattern.indexOf(EACH);
  const path = [...from, ...(wildcard < 0 ? pattern : pattern.slice(0, wildcard))];
  const value = valueAt(root, path);
  if (wildcard < 0) return value === undefined || value === null ? [] : [path];
  return isJsonArray(value) ? value.flatMap((_, i) => pathsLike(root, pattern.slice(wildcard + 1), [...path, i])) : [];
}

export function isSameObject(a: ObjectRef, b: ObjectRef): boolean {
  return a.kind === b.kind && a.name === b.name && (a.namespace === b.namespace || !a.namespace || !b.namespace);
}

/** Tells one object from another across runs, in which uids differ. */
export function nameKeyOf({ kind, namespace = '', name }: ObjectRef): string {
  return `${kind} ${namespace} ${name}`;
}

/** The labels of the pods that an object describes. Custom kinds that embed a template count too. */
export function writtenPodLabelsOf(body: JsonObject): Labels | undefined {
  if (body.kind === 'Pod') return labelsAt(body, 'metadata', 'labels');
  const path = body.kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec', 'template'] : ['spec', 'template'];
  return valueAt(body, [...path, 'metadata', 'labels']) === undefined
    ? undefined
    : labelsAt(body, ...path, 'metadata', 'labels');
}

/** Whether a field lies within what is written at an origin. */
export function holds(origin: Origin, field: Origin): boolean {
  return origin.document === field.document && origin.source === field.source && startsWith(field.path, origin.path);
}
