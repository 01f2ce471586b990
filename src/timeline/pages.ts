import { clamp } from './search';

export interface Paged {
  readonly page: number;
  readonly pages: number;
}

/** The page that is nearest to the wanted one. There is always at least one. */
export function pageNear(wanted: number, count: number): Paged {
  const pages = Math.max(1, count);
  return { page: clamp(wanted, 0, pages - 1), pages };
}

/** Fills pages in order. An item that weighs more than a page holds gets one to itself. */
export function paginate<T>(items: readonly T[], weightOf: (item: T) => number, weightMax: number): T[][] {
  const pages: T[][] = [];
  let weight = Infinity;
  for (const item of items) {
    if (weight + weightOf(item) > weightMax) {
      pages.push([]);
      weight = 0;
    }
    pages.at(-1)?.push(item);
    weight += weightOf(item);
  }
  return pages;
}
