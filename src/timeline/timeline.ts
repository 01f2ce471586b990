import type { Labels } from '../kube';
import type { Change, Environment, Lane, LaneHistory, LogEntry, Moment, OriginId, Rollout, Route, Span } from './model';
import type { PlanEntry } from './plan';
import type { Summary } from './summary';
import type { Traffic } from './traffic';

/** A run as the preview draws it. Neither it nor its look-ups hold a Secret's value. */
export interface Timeline {
  readonly summary: Summary;
  /** Each owner is followed by what it owns. */
  readonly lanes: readonly Lane[];
  /** The most eventful first. */
  readonly rollouts: readonly Rollout[];
  readonly routes: readonly Route[];
  /** By a Service's lane, from each moment on. */
  readonly selectors: readonly { readonly lane: string; readonly at: Moment; readonly labels?: Labels }[];
  /** The Services whose last selector matches no pod at any moment. */
  readonly dangling: readonly string[];
  readonly nodes: readonly { readonly name: string; readonly spans: readonly Span[] }[];
}

/** What costs too much to work out for every object, and is asked for one at a time. */
export interface Lookups {
  /** `web.yaml:12`. */
  readonly labelOf: (place: OriginId) => string | undefined;
  readonly historyOf: (lane: string) => LaneHistory | undefined;
  readonly changeAt: (index: number) => Change | undefined;
  /** Each change that is not routine, and each warning, in order of time. */
  readonly log: () => readonly LogEntry[];
  readonly environmentsOf: (lane: string) => readonly Environment[];
  readonly traffic: () => Traffic;
  readonly plan: () => readonly PlanEntry[];
}
