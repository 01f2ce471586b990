import type { Outcome } from '../../kubectl';
import type { Finding, Fix, Place } from '../finding';
import type { SimulationInput } from '../input';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';

export const RELATED_MAX = 20;

/** What a rule yields. One shared policy turns it into a finding with a severity. */
export interface Report extends Pick<
  Finding,
  'message' | 'remedy' | 'proposals' | 'invalidValue' | 'restsOn' | 'restsOnAbsence' | 'isUnmistakable'
> {
  /** It is undefined for an object that is in no file, and then the report is dropped. */
  readonly at: Place | undefined;
  /** `fails`: it cannot work. `harms`: it very likely does harm or is not what was meant. `surprises`: it is harmless. */
  readonly effect: 'fails' | 'harms' | 'surprises';
  /** It fails only if an assumption about the cluster is true, so it is at most a warning. */
  readonly assumes?: boolean;
  /** Reports of one rule about the same thing are one finding. By default the thing is the place. */
  readonly about?: string;
  readonly related?: readonly { readonly at: Place | undefined; readonly message: string }[];
}

export interface Rule {
  readonly name: string;
  /** Which run it reads. The run on a snapshot is both a first install and an upgrade. */
  readonly on: 'install' | 'upgrade' | 'both';
  readonly check: (trial: Trial, simulation: Simulation) => Iterable<Report>;
  /** For a rule that can also judge one object by itself, as the user types. */
  readonly checkAlone?: (outcome: Outcome) => Iterable<Report>;
  /** As `checkAlone`, for an object whose definition is not at hand. */
  readonly checkByShape?: (outcome: Outcome) => Iterable<Report>;
  /** Proposals that need the whole set, which a finding of `checkAlone` has not seen. They are made only on request. */
  readonly proposalsFor?: (finding: Finding, input: SimulationInput) => Fix[];
}

export function rule(name: string, on: Rule['on'], check: Rule['check']): Rule {
  return { name, on, check };
}
