import { countWhile } from '../base';
import { linkTo, type OriginLink } from './details';
import type { LogEntry, Moment } from './model';
import { type Paged, pageNear } from './pages';
import type { Lookups } from './timeline';

export interface LogQuery {
  readonly at: Moment;
  /** By default, the page that holds the moment. */
  readonly page?: number;
}

export interface Log extends Paged {
  readonly entries: readonly (LogEntry & { readonly link?: OriginLink })[];
}

const PAGE_SIZE = 60;

export function logOf(lookups: Lookups, query: LogQuery): Log {
  const entries = lookups.log();
  const current = countWhile(entries, ({ at }) => at <= query.at) - 1;
  const { page, pages } = pageNear(
    query.page ?? Math.floor(current / PAGE_SIZE),
    Math.ceil(entries.length / PAGE_SIZE),
  );
  const shown = entries
    .slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
    .map(({ at, type, about, what, text, place }) => ({ at, type, about, what, text, link: linkTo(place, lookups) }));
  return { page, pages, entries: shown };
}
