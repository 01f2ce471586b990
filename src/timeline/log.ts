import { memoize } from '../kube/collections';
import { linkTo, type Link } from './details';
import type { Happening, Lookups, Moment, Timeline } from './model';
import { clamp, countWhile } from './search';

export interface LogQuery {
  readonly at: Moment;
  /** By default, the page that holds the moment. */
  readonly page?: number;
}

export interface Paged {
  readonly page: number;
  readonly pages: number;
}

export interface Log extends Paged {
  readonly entries: readonly (Happening & { readonly link?: Link })[];
}

const PAGE_SIZE = 60;

/** A Normal event repeats the change that it follows, without the cause. */
const entriesOf = memoize(({ happenings }: Timeline) => happenings.filter(({ type }) => type !== 'normal'));

export function logOf(timeline: Timeline, lookups: Lookups, query: LogQuery): Log {
  const entries = entriesOf(timeline);
  const pages = Math.max(1, Math.ceil(entries.length / PAGE_SIZE));
  const current = countWhile(entries, ({ at }) => at <= query.at) - 1;
  const page = clamp(query.page ?? Math.floor(current / PAGE_SIZE), 0, pages - 1);
  const shown = entries.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  return { page, pages, entries: shown.map((entry) => ({ ...entry, link: linkTo(entry.place, lookups) })) };
}
