import { dump } from 'js-yaml';
import { groupBy, memoize } from '../kube/collections';
import { formatPath, type Json, type JsonObject } from '../kube/json';
import { changesUntil, laneOf, objectAt } from './catalogue';
import { differences, type FieldDifference } from './difference';
import type { Change, Environment, Happening, Identity, Lane, Lookups, Moment, Place, Span, Timeline } from './model';
import { countWhile, latest, spanAt } from './search';

export interface DetailsQuery {
  readonly lane: string;
  readonly at: Moment;
}

/** A place, and what to call it. */
export interface Link {
  readonly place: Place;
  readonly label: string;
}

export interface Cause extends Pick<Change, 'at' | 'about' | 'what' | 'text'> {
  readonly link?: Link;
}

export interface Details {
  readonly about: Identity;
  readonly link?: Link;
  /** Missing if the object does not exist at the moment. */
  readonly span?: Span;
  /** When it first exists, if that is later. */
  readonly appearsAt?: Moment;
  readonly wait?: { readonly text: string; readonly link?: Link };
  /** The latest change first, and the user's command last. */
  readonly causes: readonly Cause[];
  /** Against the object before the last step that changed it. Missing if there was none before. */
  readonly differences?: readonly { readonly path: string; readonly before?: string; readonly after?: string }[];
  readonly yaml?: string;
  readonly events: readonly Happening[];
  readonly environments: readonly Environment[];
}

const EVENTS_MAX = 50;

const eventsByLane = memoize(({ happenings }: Timeline) =>
  groupBy(
    happenings.filter(({ type }) => type !== 'change'),
    ({ about }) => about.id,
  ),
);

export function detailsOf(timeline: Timeline, lookups: Lookups, { lane: id, at }: DetailsQuery): Details | null {
  const lane = laneOf(timeline, id);
  if (!lane) return null;
  const changes = changesUntil(timeline, lane, at).flatMap((index) => timeline.changes[index] ?? []);
  const told = changes.findLast(({ routine }) => !routine);
  const object = objectAt(timeline, lane, at);
  const wait = latest(lane.waits, at);
  const events = eventsByLane(timeline).get(id) ?? [];
  const started = object ? lookups.environmentsOf(id).filter((environment) => environment.at <= at) : [];
  return {
    about: { id, kind: lane.kind, name: lane.name, namespace: lane.namespace },
    link: linkTo(lane.place, lookups),
    span: spanAt(lane.spans, at),
    appearsAt: lane.spans.find(({ from }) => from > at)?.from,
    wait: object && wait?.text !== undefined ? { text: wait.text, link: linkTo(wait.place, lookups) } : undefined,
    causes: chainFrom(told, timeline).map(({ at, about, what, text, place }) => {
      return { at, about, what, text, link: linkTo(place, lookups) };
    }),
    differences: differencesOf(timeline, lane, object, told),
    yaml: object && yamlOf(object),
    events: events.filter((event) => event.at <= at).slice(-EVENTS_MAX),
    environments: [...new Map(started.map((environment) => [environment.container, environment])).values()],
  };
}

export function linkTo(place: Place | undefined, { labelOf }: Lookups): Link | undefined {
  const label = place === undefined ? undefined : labelOf(place);
  return place === undefined || label === undefined ? undefined : { place, label };
}

const NEAR_CAUSES_MAX = 6;

/** A rollout goes round the same few causes, so the chain tells each once, and then the command that began it. */
function chainFrom(first: Change | undefined, { changes }: Timeline): Change[] {
  const chain: Change[] = [];
  const told = new Set<string>();
  for (let change = first; change;) {
    const next: Change | undefined = changes[change.trigger ?? -1];
    const key = `${change.about.kind === 'Pod' ? '' : change.about.id} ${change.what.split(' ', 2).join()}`;
    if (!next || (!change.routine && !told.has(key) && chain.length < NEAR_CAUSES_MAX)) chain.push(change);
    if (!change.routine) told.add(key);
    change = next;
  }
  return chain;
}

function differencesOf(
  timeline: Timeline,
  lane: Lane,
  object: JsonObject | undefined,
  told: Change | undefined,
): Details['differences'] {
  if (!object) return undefined;
  if (!told) return [];
  const { steps } = timeline.summary;
  const stepFrom = steps[countWhile(steps, ({ from }) => from <= told.at) - 1]?.from ?? 0;
  const before = objectAt(timeline, lane, stepFrom - Number.EPSILON);
  if (!before) return undefined;
  const isMetadata = ({ path }: FieldDifference): number => Number(path[0] === 'metadata');
  return differences(before, object)
    .sort((a, b) => isMetadata(a) - isMetadata(b))
    .map(({ path, before, after }) => ({
      path: formatPath(path),
      before: before === undefined ? undefined : yamlOf(before),
      after: after === undefined ? undefined : yamlOf(after),
    }));
}

function yamlOf(value: Json): string {
  return dump(value, { noRefs: true, lineWidth: -1, skipInvalid: true }).trimEnd();
}
