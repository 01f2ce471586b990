import type { Identity } from './model';
import type { ImageBehaviour } from './summary';

/** What to play once the run has ended. */
export type Move =
  | { readonly type: 'restart' | 'bad-image'; readonly workload: Identity }
  | { readonly type: 'drain'; readonly node: string };

/** How a run departs from the files. */
export interface WhatIf {
  /** They hold from the start, over what the settings or the scenario assume. */
  readonly images: readonly ImageBehaviour[];
  readonly moves: readonly Move[];
}

export const AS_WRITTEN: WhatIf = { images: [], moves: [] };

export function departures({ images, moves }: WhatIf): number {
  return images.length + moves.length;
}
