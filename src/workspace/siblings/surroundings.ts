import type { SentSet, SimulationInput } from '../../analysis';
import type { Member } from './group';

/** What the other sets of its cluster add to a set's input. */
export type Surroundings = Pick<
  SimulationInput,
  'earlier' | 'earlierAtBaseline' | 'later' | 'presumed' | 'admission' | 'presumedAdmission' | 'removed'
>;

/** The set that is played. */
export interface Viewer {
  readonly member: Member;
  /** What it sent at its baseline. */
  readonly before: SentSet | undefined;
  readonly isOnSnapshot: boolean;
  readonly checkpoint: () => void;
}
