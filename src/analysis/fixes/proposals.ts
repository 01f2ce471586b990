import { type Json, own } from '../../base';
import { type Labels, type ManifestEdit, type ObjectRef, type Origin, within } from '../../kube';
import type { Fix } from '../finding';
import type { NearMiss } from '../near-miss/selector';

// Proposals that several rules make. Each function returns none if the place or the value is unknown.

export function setting(title: string, at: Origin | undefined, value: Json | undefined): Fix[] {
  return at && value !== undefined ? [{ title, edits: [{ action: 'set', at, value }] }] : [];
}

/** The same typo may be written in several places. */
export function changeTo(value: string | number | undefined, ...places: (Origin | undefined)[]): Fix[] {
  if (value === undefined) return [];
  const edits = places.flatMap((at) => (at ? [{ action: 'set', at, value } as const] : []));
  return edits.length > 0 ? [{ title: `Change to ${value}`, edits }] : [];
}

export function moveFirst({ kind, name }: ObjectRef, at: Origin | undefined, before: Origin | undefined): Fix[] {
  return at && before ? [{ title: `Move ${kind} ${name} first`, edits: [{ action: 'move-before', at, before }] }] : [];
}

/** Points a selector at a near miss. It changes only the labels that differ, so that the others keep their comments. */
export function selectInstead(
  at: Origin | undefined,
  wanted: Labels,
  { source: { object }, corrected }: Pick<NearMiss, 'source' | 'corrected'>,
): Fix[] {
  if (!at || !corrected) return [];
  return [
    { title: `Select the pods of ${object.kind} ${object.metadata.name}`, edits: relabel(at, wanted, corrected) },
  ];
}

export function relabel(at: Origin, from: Labels, to: Labels): ManifestEdit[] {
  const stale = Object.keys(from).filter((key) => !Object.hasOwn(to, key));
  const fresh = Object.keys(to).filter((key) => own(from, key) !== own(to, key));
  const [[oldKey], [newKey]] = [stale, fresh];
  if (Object.keys(from).length === 0) return [{ action: 'set', at, value: to }];
  if (oldKey === undefined)
    return fresh.map((key) => ({ action: 'set', at: within(at, key), value: own(to, key) ?? '' }));
  if (newKey === undefined) return stale.map((key) => ({ action: 'remove', at: within(at, key) }));
  const isRenamed = stale.length === 1 && fresh.length === 1 && own(from, oldKey) === own(to, newKey);
  return [isRenamed ? { action: 'rename', at: within(at, oldKey), to: newKey } : { action: 'set', at, value: to }];
}
