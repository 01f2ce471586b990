import { code, type FieldPath, named } from '../../base';
import type { Objects } from '../../cluster';
import { byName, controllerOf, isReady, type OwnerReference, type Pod, podSummaryOf } from '../../kube';
import type { Place } from '../finding';

/** A hover for one field of one object, in Markdown. Users' text appears only in code spans. */
export interface FieldHover {
  readonly path: FieldPath;
  readonly markdown: string;
}

/** A field, and the places that it leads to. */
export type LinkedField = readonly [from: FieldPath, to: readonly (Place | undefined)[]];

/** A hover on the object as a whole goes on its kind and its name. */
export function objectHovers(markdown: string | undefined): FieldHover[] {
  return markdown ? [['kind'], ['metadata', 'name']].map((path) => ({ path, markdown })) : [];
}

/** The same hover for several fields of one map. */
export function hoversAt(path: FieldPath, fields: readonly string[], markdown: string): FieldHover[] {
  return fields.map((field) => ({ path: [...path, field], markdown }));
}

const ITEMS_SHOWN = 8;

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter((part) => part).join('\n\n');
}

export function bullets<T>(
  items: readonly T[],
  describe: (item: T) => string,
  { shown = ITEMS_SHOWN, indent = '' } = {},
): string {
  const lines = items.slice(0, items.length === shown + 1 ? undefined : shown).map(describe);
  if (lines.length < items.length) lines.push(`and ${items.length - lines.length} more`);
  return lines.map((line) => `${indent}- ${line}`).join('\n');
}

export function stateOf(pod: Pod): string {
  const { status } = podSummaryOf(pod);
  return status === 'Running' ? `Running, ${isReady(pod) ? 'ready' : 'not ready'}` : status.replace(/[^\w:/]/g, '');
}

/** A pod's controller and then that one's, as far as the cluster holds them. */
export function ownersOf(store: Objects, pod: Pod): OwnerReference[] {
  const owner = controllerOf(pod);
  const parent = owner && store.byUid(owner.uid);
  return [owner, parent && controllerOf(parent)].filter((each) => each !== undefined);
}

export function podList(
  store: Objects,
  pods: readonly Pod[],
  remark: (pod: Pod) => string = (pod) => ownersOf(store, pod).map(named).at(-1) ?? 'no owner',
): string {
  return bullets(pods.toSorted(byName), (pod) => `${code(pod.metadata.name)} · ${stateOf(pod)} · ${remark(pod)}`);
}
