import type { FieldPath } from '../../base';
import type { KubeObject, Violation } from '../../kube';
import type { Assumption } from './assumptions';
import type { PodIncident, PodWait } from './pod-notes';
import type { WorkloadIncident, WorkloadWait } from './workload-notes';

/** Why an actor writes. */
export interface Why {
  /** A short code in kebab case, for programs: `replica-count`, `adopted`. */
  readonly reason: string;
  /** A plain sentence, for people, with `code` in backticks. */
  readonly text: string;
  /** The field that asks for it, in the object that was being reconciled. */
  readonly field?: FieldPath;
}

/** Who acts, and on whose behalf. */
export interface Agent {
  /** The user: a controller's name, or a client's, such as `kubectl`. */
  readonly actor: string;
  readonly isClient?: boolean;
  /** The object that the controller was reconciling. */
  readonly subjectUid?: string;
  /** The revision of the change that woke it: the next link in the chain of causes. */
  readonly trigger?: number;
}

export interface Change {
  /** Counts the cluster's changes, and is the `resourceVersion` that this one gave. */
  readonly revision: number;
  readonly atMs: number;
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED';
  /** As a watch would give it: the last state, for a deletion. */
  readonly object: KubeObject;
  readonly before: KubeObject | undefined;
  readonly agent: Agent;
  readonly why: Why;
}

interface Entry {
  readonly atMs: number;
  /** The latest change at the time. */
  readonly revision: number;
  readonly actor: string;
}

/** A Kubernetes Event. They are kept out of the store, where nothing would watch them. */
export interface ClusterEvent extends Entry {
  readonly object: KubeObject;
  readonly type: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
}

/** What holds an object up. It lasts until the same controller says otherwise. */
export type Wait = PodWait | WorkloadWait | Denied;

/** An admission policy denies a write that a controller makes for the object. */
interface Denied {
  readonly reason: 'denied';
  readonly text: string;
  readonly path?: undefined;
}

/** Something that happened once, and that the changes alone do not show. */
export type Incident = PodIncident | WorkloadIncident | { readonly reason: 'policy'; readonly violation: Violation };

export type NoteBody =
  | { readonly type: 'waits'; readonly subject: KubeObject; readonly wait: Wait | undefined }
  | { readonly type: 'incident'; readonly subject: KubeObject; readonly incident: Incident }
  | { readonly type: 'assumes'; readonly subject: KubeObject | undefined; readonly assumption: Assumption };

export type Note = Entry & NoteBody;

/** What happened, and what did not, in order of time. */
export interface Journal {
  readonly changes: Change[];
  readonly events: ClusterEvent[];
  readonly notes: Note[];
}

export function emptyJournal(): Journal {
  return { changes: [], events: [], notes: [] };
}
