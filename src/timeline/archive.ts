import { isJsonObject } from '../base';
import { headingOf, indexOf } from './lanes';
import type { Change, Environment, Lane, LaneHistory, LogEntry, OriginId } from './model';
import { readTable, writeTable } from './json-table';
import type { PlanEntry } from './plan';
import type { Lookups, Timeline } from './timeline';
import type { Traffic } from './traffic';

/** A timeline with all its look-ups done, for a file that stands alone. */
interface Archive {
  readonly timeline: Timeline;
  readonly changes: readonly Change[];
  readonly log: readonly LogEntry[];
  readonly traffic: Traffic;
  readonly plan: readonly PlanEntry[];
  /** These two are in the order of the lanes. */
  readonly histories: readonly (LaneHistory | undefined)[];
  readonly environments: readonly (readonly Environment[])[];
  readonly labels: readonly (readonly [OriginId, string])[];
}

export function writeArchive(timeline: Timeline, lookups: Lookups): string {
  const lanes = timeline.lanes.map((lane): Lane => {
    const { parent, changed, isSilent, spans, marks } = lane;
    return Object.assign(headingOf(lane), { parent, changed, isSilent, spans, marks });
  });
  const changes: Change[] = [];
  for (let change; (change = lookups.changeAt(changes.length));) changes.push(change);
  const histories = lanes.map(({ id }) => lookups.historyOf(id));
  const environments = lanes.map(({ id }) => lookups.environmentsOf(id));
  const variables = environments.flat().flatMap(({ declared }) => declared);
  const [traffic, plan] = [lookups.traffic(), lookups.plan()];
  const passages = traffic.connections.flatMap((connection) => connection.passages);
  const places = new Set(
    [...lanes, ...changes, ...variables, ...passages, ...histories.flatMap((history) => history?.waits ?? [])].map(
      ({ place }) => place,
    ),
  );
  const labels = [...places].flatMap((place) => {
    const label = place === undefined ? undefined : lookups.labelOf(place);
    return place === undefined || label === undefined ? [] : [[place, label] as const];
  });
  return writeTable({
    timeline: { ...timeline, lanes },
    changes,
    log: lookups.log(),
    traffic,
    plan,
    histories,
    environments,
    labels,
  } satisfies Archive);
}

export function readArchive(text: string): { readonly timeline: Timeline; readonly lookups: Lookups } {
  const archive = readTable(text);
  if (!isArchive(archive)) throw new Error('This file holds no timeline.');
  const { timeline, changes, log, traffic, plan, histories, environments } = archive;
  const labels = new Map(archive.labels);
  return {
    timeline,
    lookups: {
      labelOf: (place) => labels.get(place),
      historyOf: (lane) => histories[indexOf(timeline, lane)],
      changeAt: (index) => changes[index],
      log: () => log,
      traffic: () => traffic,
      plan: () => plan,
      environmentsOf: (lane) => environments[indexOf(timeline, lane)] ?? [],
    },
  };
}

const isArchive = (value: unknown): value is Archive => isJsonObject(value) && isJsonObject(value.timeline);
