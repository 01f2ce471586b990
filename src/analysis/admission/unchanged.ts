// On a snapshot, what is unchanged is not sent, and so meets no policy. A new policy would go untried on all that runs.

import { firstOfEach } from '../../base';
import { controllerOf, objectKey, refOf } from '../../kube';
import { sendAlone } from '../dry-run';
import { Fork } from '../forecast/fork';
import type { Trial } from '../trial';
import { type Offence, offencesIn } from './violations';

const STAYS = { isLikely: true, text: 'What runs now stays, until it is next changed or replaced.' };

/** Sends each unchanged object again, and replaces one of its pods. */
export function offencesOfUnchanged(trial: Trial): Offence[] {
  const unchanged = trial.step.outcomes.filter(({ result }) => result === 'unchanged');
  if (unchanged.length === 0) return [];
  const fork = new Fork(trial.cluster);
  const outcomes = unchanged.flatMap(({ after, origin, ref }) => {
    const body = { apiVersion: after?.apiVersion, kind: after?.kind, metadata: { name: ref.name } };
    return origin ? sendAlone(fork.cluster, { body, origin }, ref.namespace ?? '', 'patch') : [];
  });
  const keys = new Set(unchanged.map(({ ref }) => objectKey(ref)));
  const pods = trial.store
    .list('Pod')
    .filter((pod) => controllerOf(pod) && keys.has(objectKey(refOf(trial.rootOf(pod)))));
  const replaced = firstOfEach(pods, (pod) => trial.rootOf(pod));
  const { notes } = fork.play(replaced.map((object) => ({ type: 'delete', object })));
  return offencesIn([{ outcomes, notes }], fork.cluster).map((offence) =>
    offence.violation.doubt ? offence : { ...offence, violation: { ...offence.violation, doubt: STAYS } },
  );
}
