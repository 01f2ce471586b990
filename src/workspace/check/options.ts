// What a check is asked, and what it answers.
import type { Release } from '../../kube';
import type { BaselineChoice } from '../baseline/choice';
import type { ApplySet } from '../discovery/apply-set';
import type { Diagnostic, Location } from '../findings/diagnostic';
import type { Host } from '../io/host';
import type { NotSimulated } from '../not-simulated';
import type { Coverage } from '../project';
import type { Shard } from './shard';

/** The name of the text that was piped in. */
export const STDIN = '<stdin>';

export interface CheckOptions {
  readonly host: Host;
  /** The working directory, whose `.drydockrc` holds for `stdin`. */
  readonly folder: string;
  /** Files and folders. If there are none, all of `folder` is checked. */
  readonly targets: readonly string[];
  readonly stdin?: string;
  readonly baseline?: BaselineChoice;
  readonly kubernetes?: Release;
  readonly exact?: boolean;
  readonly shard?: Shard;
  readonly progress?: (label: string, done: number, total: number) => void;
}

export interface CheckResult {
  readonly diagnostics: readonly Diagnostic[];
  /** `objects` is missing for a set that could not be checked, and `baseline` for a first install. */
  readonly sets: readonly (Pick<ApplySet, 'label' | 'type'> & {
    readonly objects?: number;
    readonly baseline?: string;
    readonly kubernetes: string;
  })[];
  readonly coverage: Coverage;
  readonly notSimulated: readonly NotSimulated[];
  /** The custom kinds whose fields were not checked, for want of a definition. */
  readonly undefinedKinds: readonly string[];
  /** Why this is not the check that was asked for, a sentence each. */
  readonly shortfalls: readonly string[];
  readonly shard?: Shard;
  readonly excerptOf: (location: Location) => string | undefined;
}

export function targetsOf({ targets, folder }: CheckOptions): readonly string[] {
  return targets.length > 0 ? targets : [folder];
}
