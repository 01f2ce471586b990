import { countWhile } from '../base';
import type { Lane, Moment, Span, State } from './model';
import { spanAt } from './search';

/** A pod, and the part of its life that it spends on one node. */
export interface GridPod {
  readonly lane: Lane;
  readonly spans: readonly Span[];
}

/** Each pod of a node keeps one cell for as long as it is there, so nothing moves while the user scrubs. */
export interface PodGrid {
  /** The pods that take each cell, one after the other. */
  readonly cells: readonly (readonly GridPod[])[];
  readonly overflow: readonly GridPod[];
}

export interface PodCell {
  readonly id: string;
  readonly name: string;
  readonly state: State;
  readonly label: string;
  readonly old?: boolean;
}

export interface PodCells {
  readonly cells: readonly (PodCell | null)[];
  /** How many more pods there are at the moment. Missing if every pod of the run has a cell. */
  readonly more?: number;
}

const CELLS_MAX = 60;

const startOf = ({ spans }: GridPod): Moment => spans[0]?.from ?? 0;
const endOf = ({ spans }: GridPod): Moment => spans.at(-1)?.to ?? 0;

export function podGridOf(pods: readonly GridPod[]): PodGrid {
  const cells: GridPod[][] = [];
  const overflow: GridPod[] = [];
  for (const pod of pods.filter(({ spans }) => spans.length > 0).sort((a, b) => startOf(a) - startOf(b))) {
    const free = cells.find((cell) => cell.slice(-1).every((last) => endOf(last) <= startOf(pod)));
    if (free) free.push(pod);
    else if (cells.length < CELLS_MAX) cells.push([pod]);
    else overflow.push(pod);
  }
  return { cells, overflow };
}

export function cellsAt({ cells, overflow }: PodGrid, at: Moment): PodCells {
  return {
    cells: cells.map((cell) => {
      const pod = cell[countWhile(cell, (each) => startOf(each) <= at) - 1];
      const span = pod && spanAt(pod.spans, at);
      if (!span) return null;
      return { id: pod.lane.id, name: pod.lane.name, state: span.state, label: span.label, old: span.old };
    }),
    more: overflow.length === 0 ? undefined : overflow.filter(({ spans }) => spanAt(spans, at)).length,
  };
}
