import { isJsonArray, isJsonObject, setOwn } from '../kube/json';
import type { Environment, Lookups, Timeline } from './model';

/** A timeline with all its look-ups done, for a file that stands alone. */
interface Archive {
  readonly timeline: Timeline;
  readonly labels: readonly (string | undefined)[];
  readonly environments: readonly (readonly [lane: string, readonly Environment[]])[];
}

/** A value in a table whose lists and maps hold the indexes of earlier rows. A map's row leads to its list of keys. */
type Row = null | boolean | number | string | number[] | { readonly k: number; readonly v: number[] };

/** JSON in which equal values are written once: the thousand versions of a thousand pods share one template. */
export function writeArchive(timeline: Timeline, lookups: Lookups, places: number): string {
  const rows: string[] = [];
  const known = new Map<unknown, number>();
  const add = (value: unknown): number => {
    const isComposite = typeof value === 'object' && value !== null;
    const seen = isComposite ? known.get(value) : undefined;
    if (seen !== undefined) return seen;
    const text = JSON.stringify(rowOf(value, add));
    const index = known.get(text) ?? rows.push(text) - 1;
    known.set(text, index);
    if (isComposite) known.set(value, index);
    return index;
  };
  add({
    timeline,
    labels: Array.from({ length: places }, (_, place) => lookups.labelOf(place)),
    environments: timeline.lanes.flatMap(({ id, kind }) => (kind === 'Pod' ? [[id, lookups.environmentsOf(id)]] : [])),
  } satisfies Archive);
  return `[${rows.join()}]`;
}

function rowOf(value: unknown, add: (value: unknown) => number): unknown {
  if (isJsonArray(value)) return value.map(add);
  if (!isJsonObject(value)) return value ?? null;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return { k: add(keys), v: keys.map((key) => add(value[key])) };
}

export function readArchive(text: string): { readonly timeline: Timeline; readonly lookups: Lookups } {
  const rows: unknown = JSON.parse(text);
  const values: unknown[] = [];
  for (const row of isTable(rows) ? rows : []) values.push(valueOf(row, values));
  const archive = values.at(-1);
  if (!isArchive(archive)) throw new Error('This file holds no timeline.');
  const environments = new Map(archive.environments);
  return {
    timeline: archive.timeline,
    lookups: {
      labelOf: (place) => archive.labels[place] ?? undefined,
      environmentsOf: (lane) => environments.get(lane) ?? [],
    },
  };
}

function valueOf(row: Row, values: readonly unknown[]): unknown {
  if (Array.isArray(row)) return row.map((index) => values[index]);
  if (typeof row !== 'object' || row === null) return row;
  const keys = values[row.k];
  const map: Record<string, unknown> = {};
  if (Array.isArray(keys)) keys.forEach((key, i) => setOwn(map, String(key), values[row.v[i] ?? -1]));
  return map;
}

// The file carries the code that wrote it, so the outer shape vouches for the rest.
const isTable = (value: unknown): value is Row[] => Array.isArray(value);
const isArchive = (value: unknown): value is Archive => isJsonObject(value) && isJsonObject(value.timeline);
