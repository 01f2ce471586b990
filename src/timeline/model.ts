import type { JsonObject } from '../kube/json';
import type { Labels } from '../kube/types';
import type { Summary } from './summary';

/**
 * A point on the timeline, from 0 to 1. It is not a time: long idle stretches are shortened, and the clock stands
 * still for a while between two steps so that the state between them can be seen. `clockAt` gives the time.
 */
export type Moment = number;

/** Stands for a field in the YAML. Only the host knows where that is. */
export type Place = number;

export type State = 'pending' | 'starting' | 'ready' | 'terminating' | 'failed' | 'completed' | 'present' | 'empty';

export interface Span {
  readonly from: Moment;
  readonly to: Moment;
  readonly state: State;
  readonly label: string;
  /** It belongs to a revision that the run leaves behind. */
  readonly old?: boolean;
  /** Where a pod is bound. */
  readonly node?: string;
}

export interface Mark {
  readonly at: Moment;
  readonly type: 'changed' | 'adopted' | 'released' | 'refused' | 'warning';
  readonly text: string;
}

export type Fate = 'created' | 'changed' | 'replaced' | 'deleted' | 'unchanged' | 'refused' | 'stuck';

/** Names an object to the reader. */
export interface Identity {
  /** Kind, namespace and name, so it outlives both a replaced object and a new run. */
  readonly id: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export interface LaneHeading extends Identity {
  readonly depth: number;
  /** How many lanes follow that are under this one. */
  readonly descendants: number;
  readonly fate?: Fate;
  readonly revision?: { readonly number: number; readonly old: boolean };
  readonly place?: Place;
}

/** The life of one name. */
export interface Lane extends LaneHeading {
  readonly parent?: string;
  readonly changed: boolean;
  readonly spans: readonly Span[];
  readonly marks: readonly Mark[];
  /** The object before the first step. */
  readonly initial?: JsonObject;
  /** Indexes into the timeline's changes. */
  readonly changes: readonly number[];
  /** What holds it up, from each moment on. */
  readonly waits: readonly { readonly at: Moment; readonly text: string | undefined; readonly place?: Place }[];
}

export interface Change {
  readonly at: Moment;
  readonly about: Identity;
  /** What became of it: `created`, `scaled to 3`, `Running`. */
  readonly what: string;
  /** The cause, with `code` in backticks. */
  readonly text: string;
  readonly place?: Place;
  /** The index of the earlier change that led to this one. */
  readonly trigger?: number;
  /** Bookkeeping, such as a new count in a status. */
  readonly routine: boolean;
  /** The object afterwards: none once it is deleted, and the one that stays after a refusal. */
  readonly object?: JsonObject;
}

/** A change worth telling, or a Kubernetes Event. */
export interface Happening {
  readonly at: Moment;
  readonly type: 'change' | 'normal' | 'warning';
  readonly about: Identity;
  readonly what: string;
  readonly text: string;
  readonly place?: Place;
}

/** A workload's pods from one moment on, and the bounds that its strategy sets. */
export interface Census {
  readonly at: Moment;
  readonly ready: number;
  /** Every other pod that counts as a replica. */
  readonly starting: number;
  readonly terminating: number;
  readonly surge?: number;
  readonly floor?: number;
}

export interface Rollout {
  readonly about: Identity;
  readonly series: readonly Census[];
}

/** Traffic's way, at some time in the run: from an Ingress to a Service, or from a Service to the top owner of pods. */
export interface Route {
  readonly from: string;
  readonly to: string;
}

/** A run as plain data, with no Secret value in it. */
export interface Timeline {
  readonly summary: Summary;
  /** Each owner is followed by what it owns. */
  readonly lanes: readonly Lane[];
  readonly changes: readonly Change[];
  readonly happenings: readonly Happening[];
  /** The most eventful first. */
  readonly rollouts: readonly Rollout[];
  readonly routes: readonly Route[];
  /** By a Service's lane, from each moment on. */
  readonly selectors: readonly { readonly lane: string; readonly at: Moment; readonly labels?: Labels }[];
  /** The Services whose last selector captures no pod at any moment. */
  readonly dangling: readonly string[];
  readonly nodes: readonly { readonly name: string; readonly spans: readonly Span[] }[];
}

export interface Variable {
  readonly name: string;
  /** Missing if it comes from a Secret, or is not known. */
  readonly value?: string;
  readonly source: string;
}

/** The environment with which a container started. */
export interface Environment {
  readonly at: Moment;
  readonly container: string;
  readonly declared: readonly Variable[];
  readonly fromServices: readonly Variable[];
}

/** What costs too much to work out for every object, and is asked for one at a time. */
export interface Lookups {
  /** `web.yaml:12`. */
  readonly labelOf: (place: Place) => string | undefined;
  readonly environmentsOf: (lane: string) => readonly Environment[];
}
