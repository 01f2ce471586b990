// What Flux's and Argo CD's readers are given, and what they give back.
import type { Omission } from '../../analysis';
import type { FieldPath } from '../../base';
import { type ObjectRef, textAt } from '../../kube';
import type { ApplySet } from '../discovery/apply-set';
import type { Layout } from '../discovery/layout';
import { type Diagnostic, type FileRule, type Location, notice } from '../findings/diagnostic';
import type { View } from '../io/view';
import type { NotSimulated } from '../not-simulated';
import type { SentObject } from './deployer';
import type { Repository, RepositoryQuery } from './repositories';

/** A set as a deployer describes it. The fleet names it and puts it in a cluster. */
export interface DeployedSet extends Omit<ApplySet, 'id' | 'label' | 'config' | 'deployer' | 'cluster'> {
  /** Tells apart the sets of one deployer. If it changes, the tool takes the old set for removed. */
  readonly part?: string;
  /** Another cluster than the one that holds the deployer, by the name that the user's tool shows. */
  readonly destination?: string;
}

/** A field that names a file or another object. */
export interface Link {
  readonly from: Location;
  readonly to: Location;
}

/** What one deployer deploys. What it says of the deployer's own fields goes with the set that sends the deployer. */
export interface Expansion {
  readonly sets?: readonly DeployedSet[];
  readonly diagnostics?: readonly Diagnostic[];
  readonly notSimulated?: readonly NotSimulated[];
  /** Worked out only when an editor asks. */
  readonly links?: () => readonly Link[];
  /** The folders that it deploys from another commit than the working files. */
  readonly pinned?: readonly string[];
  /** What it uses even if it is not played: values files, a kustomization, the folder of a chart. */
  readonly reads?: readonly string[];
  /** For a release that is not played: the values that it would get, to tell whether they have changed. */
  readonly valueTexts?: readonly string[];
}

export interface ExpansionContext {
  readonly view: View;
  readonly layout: Layout;
  /**
   * An object of the deployer's cluster: one of Flux or Argo CD, a ConfigMap or a Secret. If it has not been met yet,
   * the deployer is expanded again once it is.
   */
  find(ref: ObjectRef): SentObject | undefined;
  /** Like `find`, but what has not been met is not waited for. */
  met(kind: string): readonly SentObject[];
  /** Asks to be expanded again once another object of this kind is met. */
  awaitAny(kind: string): void;
  repositoryOf(query: RepositoryQuery): Repository;
  /** The top of the repository, or else of the workspace folder, that holds a folder. */
  topOver(folder: string): string;
  /** Whether the baseline has the path. */
  readonly existedBefore: (path: string) => boolean;
  /** Whether git or `.drydockrc` ignores a YAML or JSON file. */
  isLeftOut(file: string): boolean;
}

export type Expander = (deployer: SentObject, context: ExpansionContext) => Expansion;

export function joined(...expansions: readonly Expansion[]): Expansion {
  return {
    sets: expansions.flatMap(({ sets = [] }) => sets),
    diagnostics: expansions.flatMap(({ diagnostics = [] }) => diagnostics),
    notSimulated: expansions.flatMap(({ notSimulated = [] }) => notSimulated),
    links: () => expansions.flatMap(({ links }) => links?.() ?? []),
    pinned: expansions.flatMap(({ pinned = [] }) => pinned),
    reads: expansions.flatMap(({ reads = [] }) => reads),
  };
}

/** Names the deployer as not played, at the field that is the cause. */
export function unplayed(deployer: SentObject, omission: Omission, path: FieldPath = ['kind']): Expansion {
  const { body, ref, locate } = deployer;
  return { notSimulated: [{ kind: textAt(body, 'kind'), name: ref.name, ...locate(path), ...omission }] };
}

export function cutShort(deployer: SentObject, cause: Diagnostic): Expansion {
  const omission = { reason: 'It could not be followed.', advice: 'Mend what the finding on it says.' };
  return { ...unplayed(deployer, omission), diagnostics: [cause] };
}

/** A mistake that keeps the tool from deploying anything. */
export function failed(rule: FileRule, message: string, at: Location): Expansion {
  return { diagnostics: [notice(rule, 'error', message, at)] };
}
