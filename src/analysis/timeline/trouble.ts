import type { Wait } from '../../cluster/journal/journal';
import { groupBy } from '../../kube/collections';
import { code, count, duration, named } from '../../kube/wording';
import type { Run } from '../../kubectl/run';
import { clockAt, type Axis, type Lane, type Remark } from '../../timeline';
import type { Chronicle } from './chronicle';
import { versionLook } from './looks';
import type { Narrator } from './narrator';
import type { Places } from './places';
import type { Branch } from './tree';

/** The user asked for these. */
const INTENDED: ReadonlySet<Wait['reason']> = new Set(['paused', 'suspended', 'on-delete', 'partition', 'no-nodes']);

/** By top owner: what holds it up when the run ends. The deepest cause is the real one. */
export function stuckIn({ final, steps }: Run, branches: readonly Branch[], places: Places): Map<string, Remark> {
  const stuck = new Map<string, Remark>();
  if (steps.at(-1)?.ending.type === 'running') return stuck;
  const waiting = final.waiting().filter(({ wait }) => !INTENDED.has(wait.reason));
  const waitsByUid = groupBy(waiting, ({ subject }) => subject.metadata.uid);
  for (const { history: root, family } of branches) {
    let deepest = -1;
    for (const { history, depth } of family) {
      const last = history.versions.at(-1);
      if (!last || last.isGone || depth <= deepest) continue;
      const { uid } = last.object.metadata;
      const wait = waitsByUid.get(uid)?.[0]?.wait;
      const look = history === root ? versionLook(last) : undefined;
      if (!wait && look?.state !== 'failed') continue;
      const verdict = wait ? `is stuck. ${wait.text}` : `ends as ${code(look?.label ?? '')}.`;
      const place = places.of(uid, wait?.path);
      stuck.set(root.about.id, { text: `${named(root.about)} ${verdict}`, lane: history.about.id, at: 1, place });
      deepest = depth;
    }
  }
  return stuck;
}

export function refusalsIn({ refusals }: Chronicle, narrator: Narrator): Remark[] {
  return refusals.map((refused) => {
    const { at, about, text, place } = narrator.changeOf(refused);
    const [first = '', ...others] = text.split('\n');
    const more = others.length > 0 ? ` It has ${count(others.length, 'more fault')}.` : '';
    return { text: `${named(about)} is refused. ${first}${more}`, lane: about.id, at, place };
  });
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
