// A first install sends no upgrade hook. A policy that refuses its pods would go unseen until the next upgrade hangs.
import { hookEventsOf } from '../../delivery';
import { sendAlone } from '../dry-run';
import { Fork } from '../forecast/fork';
import type { Trial } from '../trial';
import { type Offence, offencesIn } from './violations';

/** What policies hold against the pods of those hooks. The dry run has told of the hooks themselves. */
export function offencesOfUpgradeHooks({ step, cluster }: Trial): Offence[] {
  const hooks = (step.dryRuns ?? []).filter(
    ({ written, after }) => after && written && hookEventsOf(written).some((event) => event.endsWith('-upgrade')),
  );
  if (!hooks.some(({ ref }) => ref.kind === 'Job')) return [];
  const fork = new Fork(cluster);
  const outcomes = hooks.flatMap(({ written: body, origin, ref }) =>
    body && origin ? sendAlone(fork.cluster, { body, origin }, ref.namespace ?? '', 'create') : [],
  );
  const { notes } = fork.play([]);
  return offencesIn([{ outcomes, notes }], fork.cluster).filter(({ through }) => through !== undefined);
}
