import type { Identity, Lane } from './model';

export interface Filter {
  readonly text: string;
  readonly namespace?: string;
  readonly kind?: string;
  readonly onlyChanged: boolean;
}

export function isNarrowed({ text, namespace, kind, onlyChanged }: Filter): boolean {
  return text.trim() !== '' || namespace !== undefined || kind !== undefined || onlyChanged;
}

/** Each word must occur. */
export function matchesText({ text }: Filter, searched: string): boolean {
  const words = text.toLowerCase().split(/\s+/);
  return text === '' || words.every((word) => searched.toLowerCase().includes(word));
}

export function isInScope({ namespace, kind }: Filter, about: Identity | undefined): boolean {
  return (namespace ?? about?.namespace) === about?.namespace && (kind ?? about?.kind) === about?.kind;
}

/** The lanes that pass, and their owners. Text that matches an owner matches all that it owns. */
export function keptBy(filter: Filter, lanes: readonly Lane[]): Set<string | undefined> {
  const kept = new Set<string | undefined>();
  let matchedUntil = -1;
  lanes.forEach((lane, index) => {
    if (index > matchedUntil) {
      if (!matchesText(filter, `${lane.id} ${lane.fate ?? ''}`)) return;
      matchedUntil = index + lane.descendants;
    }
    if (isInScope(filter, lane) && (!filter.onlyChanged || lane.changed)) kept.add(lane.id);
  });
  for (const lane of lanes.toReversed()) if (kept.has(lane.id)) kept.add(lane.parent);
  return kept;
}
