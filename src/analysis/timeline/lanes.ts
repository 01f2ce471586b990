import type { Outcome } from '../../kubectl/run';
import { spanAt, type Fate, type Lane, type Span } from '../../timeline';
import type { Chronicle, History } from './chronicle';
import type { Places } from './places';
import { revisionsIn } from './revisions';
import { spansOf } from './spans';

import type { Branch, Member } from './tree';

const FATES: Record<Outcome['result'], Fate> = {
  created: 'created',
  configured: 'changed',
  unchanged: 'unchanged',
  replaced: 'replaced',
  deleted: 'deleted',
  pruned: 'deleted',
  refused: 'refused',
};

/** All that the commands did to an object. It is unchanged only if none did more. */
export function fatesOf({ outcomes }: History): Fate[] {
  if (outcomes.length === 0) return [];
  const fates = [...new Set(outcomes.map(({ result }) => FATES[result]))];
  return fates.length > 1 ? fates.filter((fate) => fate !== 'unchanged') : fates;
}

const BEARS_TRAFFIC = /^(Service|Ingress|Pod)$/;

/** What went wrong comes first, then what changed, and in each what runs or serves before its configuration. */
export function lanesOf(
  chronicle: Chronicle,
  branches: readonly Branch[],
  stuck: ReadonlySet<string>,
  places: Places,
): Lane[] {
  const revisionOf = revisionsIn(chronicle.histories.values());

  const spansFor = (history: History): Span[] =>
    spansOf(
      history.versions.map((version) => {
        const { at, object, look } = version;
        return look && revisionOf(object)?.old ? { at, look: { ...look, old: true } } : version;
      }),
    );
  const laneOf = ({ history, parent, depth, descendants }: Member): Lane => {
    const { about, versions, outcomes, initial, changes, marks, waits, lastTold } = history;
    const last = versions.at(-1)?.object;
    const fates = fatesOf(history);
    const spans = spansFor(history);
    const { id, kind, name, namespace } = about;
    return {
      id,
      kind,
      name,
      namespace,
      depth,
      descendants,
      spans,
      initial,
      changes,
      waits,
      parent: parent?.about.id,
      fate: fates.includes('refused') ? 'refused' : stuck.has(id) ? 'stuck' : fates.at(-1),
      revision: last && kind !== 'Pod' ? revisionOf(last) : undefined,
      place: places.at(outcomes.findLast(({ origin }) => origin)?.origin) ?? places.of(last?.metadata.uid),
      changed: lastTold !== undefined || spans.length > 1,
      // A warning that heals at once, such as a ServiceAccount that comes a moment later, is no news.
      marks: marks
        .filter(({ type, at }) => type !== 'warning' || !/^(ready|starting)$/.test(spanAt(spans, at)?.state ?? ''))
        .sort((a, b) => a.at - b.at),
    };
  };
  const rankOf = (lanes: readonly Lane[]): number => {
    if (lanes.some(({ fate }) => fate === 'refused' || fate === 'stuck')) return 0;
    return (
      (lanes.some(({ changed }) => changed) ? 1 : 3) + (lanes.some(({ kind }) => BEARS_TRAFFIC.test(kind)) ? 0 : 1)
    );
  };
  return branches
    .map(({ family }) => family.map(laneOf))
    .map((lanes) => ({ lanes, rank: rankOf(lanes) }))
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ lanes }) => lanes);
}
