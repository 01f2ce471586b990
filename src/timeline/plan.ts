import { type Filter, isInScope, matchesText } from './filter';
import type { Identity, Moment, OriginId } from './model';
import { type Paged, pageNear } from './pages';
import type { Lookups } from './timeline';

/** One line of a plan: what happens to an object, or a `harm` or `remark` that follows from the changes. */
export interface PlanEntry {
  readonly type: 'harm' | 'delete' | 'refuse' | 'replace' | 'update' | 'create' | 'hook' | 'leave' | 'remark';
  /** Missing for the apply of a set. */
  readonly command?: { readonly text: string; readonly at: Moment };
  readonly about?: Identity;
  /** A sentence or, for a change, what follows the object's name. */
  readonly text: string;
  readonly pods?: string;
  /** The fields that differ, or why it is refused. */
  readonly details: readonly string[];
  readonly place?: OriginId;
}

/** An object before and after, as YAML. A side on which it does not exist is empty. */
export interface ObjectTexts {
  readonly title: string;
  readonly before: string;
  readonly after: string;
}

export interface ChangesQuery {
  readonly filter: Filter;
  readonly lane?: string;
  /** By default, the page that holds the lane. */
  readonly page?: number;
}

export interface ListedEntry extends PlanEntry {
  /** In the whole plan. */
  readonly index: number;
}

export interface Changes extends Paged {
  /** Before the filter. */
  readonly total: number;
  readonly entries: readonly ListedEntry[];
}

const PAGE_SIZE = 100;

export function changesOf(lookups: Lookups, { filter, lane, page: asked }: ChangesQuery): Changes {
  const plan = lookups.plan();
  const kept = plan.flatMap((entry, index) => {
    const { about, type, text, details } = entry;
    const passes = isInScope(filter, about) && matchesText(filter, [about?.id, type, text, ...details].join(' '));
    return passes ? { ...entry, index } : [];
  });
  const holding = Math.floor(kept.findIndex(({ about }) => !!about && about.id === lane) / PAGE_SIZE);
  const { page, pages } = pageNear(asked ?? holding, Math.ceil(kept.length / PAGE_SIZE));
  return { page, pages, total: plan.length, entries: kept.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) };
}
