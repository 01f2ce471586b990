import type { Wait } from '../../cluster/journal/journal';
import { code, duration } from '../../kube/wording';
import type { Run } from '../../kubectl/run';
import { clockAt, type Axis, type Lane, type Remark } from '../../timeline';
import type { Places } from './places';
import type { Branch } from './tree';

/** The user asked for these. */
const INTENDED: ReadonlySet<Wait['reason']> = new Set(['paused', 'suspended', 'on-delete', 'partition', 'no-nodes']);

/** By top owner: what holds it up when the run ends. The deepest cause is the real one. */
export function stuckIn({ final, steps }: Run, branches: readonly Branch[], places: Places): Map<string, Remark> {
  const stuck = new Map<string, Remark>();
  if (steps.at(-1)?.ending.type === 'running') return stuck;
  for (const { history: root, family } of branches) {
    const subject = `${root.about.kind} ${code(root.about.name)}`;
    let deepest = -1;
    for (const { history, depth } of family) {
      const last = history.versions.at(-1);
      if (!last?.look || depth <= deepest) continue;
      const wait = final.waitsOf(last.object).find(({ reason }) => !INTENDED.has(reason));
      if (!wait && !(history === root && last.look.state === 'failed')) continue;
      deepest = depth;
      stuck.set(root.about.id, {
        text: wait ? `${subject} is stuck. ${wait.text}` : `${subject} ends as ${code(last.look.label)}.`,
        lane: history.about.id,
        at: 1,
        place: places.of(last.object.metadata.uid, wait?.path),
      });
    }
  }
  return stuck;
}

export interface Outage extends Remark {
  /** Infinite if the backends never come back. */
  readonly ms: number;
}

/** For each Service that had backends, its longest time with none. The longest first. */
export function outagesIn(lanes: readonly Lane[], axis: Axis): Outage[] {
  const longestFirst = (a: Outage, b: Outage): number => Number(b.ms > a.ms) - Number(b.ms < a.ms);
  return lanes
    .filter(({ kind }) => kind === 'Service')
    .flatMap(({ id, name, spans, place }) =>
      spans
        .filter(({ state }, i) => state === 'empty' && spans[i - 1]?.state === 'ready')
        .map(({ from, to }): Outage => {
          const ms = to === 1 ? Infinity : clockAt(axis, to) - clockAt(axis, from);
          const loss = to === 1 ? 'loses all its backends' : `has no backends for ${duration(ms)}`;
          return { text: `Service ${code(name)} ${loss}`, lane: id, at: from, place, ms };
        })
        .filter(({ ms }) => ms > 0)
        .sort(longestFirst)
        .slice(0, 1),
    )
    .sort(longestFirst);
}
