import type { Simulation } from '../simulate';
import { changesIn, type ObjectChange, type DetailedChange } from './changes';
import { type Consequence, consequencesOf, type PlacedConsequence } from './consequences';

/** What applying one set does, gravest first. It is plain data that holds no Secret value. */
export interface SetPlan {
  readonly changes: readonly ObjectChange[];
  readonly consequences: readonly Consequence[];
}

export function planOf(simulation: Simulation): SetPlan {
  const { upgrade, input } = simulation;
  const isNew = input.baseline.label === undefined;
  // A set that is as its baseline has it is played only as a first install, which nobody will send.
  if (!upgrade && !isNew) return { changes: [], consequences: [] };
  const { told, consequences } = detailedPlanOf(simulation);
  return {
    changes: told.map(({ change }) => change),
    consequences: consequences.map(({ type, text }) => ({ type, text })),
  };
}

/** What a simulation's command does, with the objects that each part is about. */
export function detailedPlanOf(simulation: Simulation): { told: DetailedChange[]; consequences: PlacedConsequence[] } {
  const told = changesIn(simulation);
  const changes = told.map(({ change }) => change);
  const consequences = consequencesOf(simulation, changes);
  // Flux and Argo CD send nothing, and so no hook, while the cluster is as the files have it.
  const isInSync =
    !!simulation.input.delivery.trackedBy &&
    consequences.length === 0 &&
    changes.every(({ hook, action, fields }) => hook && action !== 'refuse' && fields.length === 0);
  return { told: isInSync ? [] : told, consequences };
}
