import type { Caches, JsonObject } from '../base';
import type { ImageRule, Scope } from '../cluster';
import type { Delivery } from '../delivery';
import type { Manifest, ObjectRef, Origin, Release } from '../kube';

/** What the apply is played on top of. `label` names it to the user: `git HEAD`, `prod.yaml`. */
export type Baseline =
  /** It has a label if the set's files are as at that commit, so that there was no need to render it again. */
  | { readonly type: 'empty'; readonly label?: string }
  /** An earlier version of the set, whose origins name sources of their own. */
  | { readonly type: 'manifests'; readonly label: string; readonly manifests: readonly Manifest[] }
  | Snapshot;

/** Objects as a real API server served them, and the kinds and namespaces of which it holds all. */
export interface Snapshot {
  readonly type: 'snapshot';
  readonly label: string;
  /** The id of the text that holds them. */
  readonly source: string;
  /** Without the values of Secrets. The sets on one snapshot share the list, so that it is played once. */
  readonly objects: readonly JsonObject[];
  /** By their place in `objects`: those whose hidden values the set gives, with these values. */
  readonly filled?: Readonly<Record<number, JsonObject>>;
  readonly closed: readonly Scope[];
}

/** An object, or one of its keys, that a change takes away. */
export interface RemovedObject {
  /** Without a namespace, it may have been in any. */
  readonly ref: ObjectRef;
  readonly key?: string;
  /** The label of the set that had it, if that is another one. */
  readonly from?: string;
  /** The object for which an operator made it. */
  readonly maker?: ObjectRef;
  /** Otherwise it stays in the clusters that have it. */
  readonly isDeleted: boolean;
  /** What takes its place. For a key, `name` is the new key. */
  readonly successor?: ObjectRef & { readonly at: Origin | undefined };
}

/** What is applied together, how, and onto what. */
export interface SimulationInput {
  /** Names the set to the user: `k8s/overlays/prod`. */
  readonly label: string;
  /** The sources that it is made from. */
  readonly files?: readonly string[];
  /** In the order in which they are sent. */
  readonly manifests: readonly Manifest[];
  /** What is sent onto the baseline, where that is not `manifests`: Helm renders a chart anew for an upgrade. */
  readonly upgrade?: {
    readonly manifests: readonly Manifest[];
    /** The fields that differ from one render to the next. */
    readonly drawn: readonly Origin[];
  };
  readonly delivery: Delivery;
  /** Why a set that sends nothing any more is deleted from the cluster, as a clause. */
  readonly removal?: string;
  readonly baseline: Baseline;
  /** Whether the user chose these. What fails only under a default is a warning, not an error. */
  readonly declared?: { readonly baseline?: boolean; readonly delivery?: boolean };
  readonly release: Release;
  readonly exact: boolean;
  /**
   * The workspace, where what the set lacks is sought. Asked for only if something is lacking. Sets share the list, so
   * that it is indexed once, and so it holds those of `files` too: `isOutside` tells them apart.
   */
  readonly elsewhere: () => readonly Manifest[];
  /** Applied before anything else, with no finding: what it can meet of the other sets of its cluster. */
  readonly earlier: readonly Manifest[];
  /** What the baseline is played onto, if the same change edits some of `earlier`. */
  readonly earlierAtBaseline?: readonly Manifest[];
  /** Those of `earlier` of which nothing says that they go to the same cluster. */
  readonly presumed?: readonly Manifest[];
  /** From the sets that the user says come after this one. They are not applied: they explain what is not there yet. */
  readonly later?: readonly Manifest[];
  /**
   * The other sets' webhooks and policies, with their bindings and parameters. They are not applied. Validating admission
   * policies are enforced, and the rest is named as not played.
   */
  readonly admission?: readonly Manifest[];
  /** The same, of which nothing says that they are in force before this set is sent. */
  readonly presumedAdmission?: readonly Manifest[];
  /** What it refers to, and the same change takes away with no other set taking it over. */
  readonly removed?: readonly RemovedObject[];
  /** The keys of its objects, such as a HelmRelease, whose own sets are played too. */
  readonly followed?: readonly string[];
  /** The cluster's nodes as Node objects, if the user declared them. */
  readonly nodes?: readonly JsonObject[];
  /** What the user says exists already. */
  readonly existing: readonly ObjectRef[];
  readonly imageRules: readonly ImageRule[];
  /** What earlier runs worked out. It changes how long a run takes, and nothing else. */
  readonly caches: Caches;
}
