import type { Simulation } from '../simulate';
import { changesIn, type ObjectChange } from './changes';
import { type Consequence, consequencesOf } from './consequences';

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
  const changes = changesIn(simulation).map(({ change }) => change);
  const consequences = consequencesOf(simulation, changes).map(({ type, text }) => ({ type, text }));
  // Flux and Argo CD send nothing, and so no hook, while the cluster is as the files have it.
  const isInSync =
    !!input.delivery.trackedBy &&
    consequences.length === 0 &&
    changes.every(({ hook, action, fields }) => hook && action !== 'refuse' && fields.length === 0);
  return { changes: isInSync ? [] : changes, consequences };
}
