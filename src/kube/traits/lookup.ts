import { type FieldPath, isJsonObject, type JsonObject, memoizeRecent, valueAt } from '../../base';
import { ADD_ON_KINDS } from '../add-ons';
import { kindOf } from '../object';
import type { KubeObject, Labels, PodSpec } from '../types';
import { labelsAt, textAt } from '../written';
import { API_EXTENSIONS } from './api-extensions';
import { BUILT_IN } from './built-in';
import { customTraitsOf } from './custom';
import type { Traits } from './traits';
import { type Rolling, TEMPLATE_PATH, type Workload } from './workloads';

const BY_KIND = new Map<string, Traits>([...Object.entries({ ...BUILT_IN, ...API_EXTENSIONS }), ...ADD_ON_KINDS]);

/** Takes a kind id, as `kindOf` gives it. */
export function traitsOf(kind: string): Traits {
  return BY_KIND.get(kind) ?? traitsOfUnlisted(kind);
}

const traitsOfUnlisted = memoizeRecent((id: string): Traits => {
  const dot = id.indexOf('.');
  return dot < 0 ? {} : customTraitsOf(id.slice(0, dot), id.slice(dot + 1));
});

/** The traits by which an object's pods are read. A custom object with fields of the wrong types has none. */
export function podTraitsOf(object: KubeObject): Traits {
  const traits = traitsOf(kindOf(object));
  return traits.isWellTyped?.(object) === false ? {} : traits;
}

/** The kinds that describe pods, Pod among them. */
export const POD_TEMPLATE_KINDS: readonly string[] = [...BY_KIND.keys()].filter((kind) => traitsOf(kind).podTemplate);

export function isWorkload(object: KubeObject): object is Workload {
  return podTraitsOf(object).selector?.role === 'controller';
}

export function isRolling(object: KubeObject | undefined): object is Rolling {
  return object !== undefined && podTraitsOf(object).rolloutStrategy !== undefined;
}

/** How many of its pods are ready, and how many it wants. Both are 0 for a kind that does not count them. */
export function replicasOf(object: KubeObject): { readonly ready: number; readonly wanted: number } {
  const { health } = podTraitsOf(object);
  const countAt = (path: FieldPath | undefined): number => Number((path && valueAt(object, path)) ?? 0);
  return { ready: countAt(health?.ready), wanted: countAt(health?.wanted) };
}

/** The pods that an object describes, whether or not any exists. */
export interface PodShape {
  /** From the object to the map that holds `metadata` and `spec`. It is empty for a Pod. */
  readonly path: FieldPath;
  readonly labels: Labels;
  readonly spec: PodSpec;
}

export function podShapeOf(object: KubeObject): PodShape | undefined {
  const path = podTraitsOf(object).podTemplate;
  const template: unknown = path && valueAt(object, path);
  return path && isPodTemplate(template)
    ? { path, labels: template.metadata?.labels ?? {}, spec: template.spec }
    : undefined;
}

/** The API server has checked the types of the fields within. */
function isPodTemplate(value: unknown): value is { metadata?: { labels?: Labels }; spec: PodSpec } {
  return isJsonObject(value) && isJsonObject(value.spec) && value.spec.containers !== undefined;
}

/**
 * The labels of the pods that a manifest describes. Its `apiVersion` is ignored, since it may be the reason for a refusal.
 * An unknown kind is taken to keep a template where workloads do.
 */
export function writtenPodLabelsOf(body: JsonObject): Labels | undefined {
  const template = traitsOf(textAt(body, 'kind')).podTemplate ?? TEMPLATE_PATH;
  const path = [...template, 'metadata', 'labels'];
  return template.length === 0 || valueAt(body, path) !== undefined ? labelsAt(body, ...path) : undefined;
}
