import type { JsonObject } from '../base';

/**
 * A point on the timeline, from 0 to 1. It is not a time: long idle stretches are shortened, and the clock stands
 * still for a while between two steps so that the state between them can be seen. `clockAt` gives the time.
 */
export type Moment = number;

/** The id of a field in the YAML. Only the host can turn it into a file and a range. */
export type OriginId = number;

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
  readonly place?: OriginId;
}

/** The objects of one name through the run. Read only the fields that you need: most are worked out on first use. */
export interface Lane extends LaneHeading {
  readonly parent?: string;
  readonly changed: boolean;
  /** It would only repeat its owner, so what it owns is shown in its place. */
  readonly isSilent: boolean;
  readonly spans: readonly Span[];
  readonly marks: readonly Mark[];
}

/** A change, a refusal or a Kubernetes Event. */
export interface LogEntry {
  readonly at: Moment;
  /** `routine` is bookkeeping, such as a new count in a status. A refusal is a `warning`. */
  readonly type: 'change' | 'routine' | 'normal' | 'warning';
  readonly about: Identity;
  /** What became of it: `is created`, `is scaled to 3`. For an Event, its reason. */
  readonly what: string;
  /** The cause, with `code` in backticks. */
  readonly text: string;
  readonly place?: OriginId;
}

/** What was there before the first step starts with a routine change at moment 0. */
export interface Change extends LogEntry {
  /** The index of the earlier change that led to this one. */
  readonly trigger?: number;
  /** The object afterwards: none once it is deleted, and the one that stays after a refusal. */
  readonly object?: JsonObject;
}

/** The details behind a lane's bars. Each list is in order of time. */
export interface LaneHistory {
  /** Indexes for `changeAt`. */
  readonly changes: readonly number[];
  /** What holds it up, from each moment on. */
  readonly waits: readonly { readonly at: Moment; readonly text: string | undefined; readonly place?: OriginId }[];
  /** Its Events and refusals. */
  readonly events: readonly Pick<LogEntry, 'at' | 'type' | 'what' | 'text'>[];
}

/** A workload's pods from one moment on, and the bounds that its strategy sets. */
export interface ReplicaCounts {
  readonly at: Moment;
  readonly ready: number;
  /** Crashing, or unable to pull an image or to start. */
  readonly failed: number;
  /** Every other pod that counts as a replica. */
  readonly starting: number;
  readonly terminating: number;
  readonly surge?: number;
  readonly floor?: number;
}

export interface Peak {
  readonly type: 'pods' | 'terminating' | 'fewest-ready';
  readonly count: number;
  readonly at: Moment;
}

export interface Rollout {
  readonly about: Identity;
  readonly peaks: readonly Peak[];
  readonly series: readonly ReplicaCounts[];
}

/** From a Service to the top owner of pods that it selects at some time in the run. */
export interface Route {
  readonly from: string;
  readonly to: string;
}

export interface Variable {
  readonly name: string;
  /** Missing if it comes from a Secret, or is not known. */
  readonly value?: string;
  readonly source: string;
  /** Its entry in `env` or `envFrom`. */
  readonly place?: OriginId;
}

/** The environment with which a container started. */
export interface Environment {
  readonly at: Moment;
  readonly container: string;
  readonly declared: readonly Variable[];
  /** A declared variable hides the one of the same name in here. */
  readonly fromServices: readonly Variable[];
}
