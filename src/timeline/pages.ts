export interface Paged {
  readonly page: number;
  readonly pages: number;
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
