import { dump } from 'js-yaml';
import { countWhile, formatPath, type Json, type JsonObject } from '../base';
import { laneOf, lastChangeOf, objectAt } from './lanes';
import { differences, type FieldDifference } from './difference';
import type { Change, Environment, Identity, Lane, LaneHistory, Moment, OriginId, Span, Variable } from './model';
import { latest, spanAt } from './search';
import type { Lookups, Timeline } from './timeline';
import { connectionsOf, type ConnectionState } from './traffic';

export interface DetailsQuery {
  readonly lane: string;
  readonly at: Moment;
}

/** A field in the YAML, and what to call it. */
export interface OriginLink {
  readonly place: OriginId;
  readonly label: string;
}

export interface Cause extends Pick<Change, 'at' | 'about' | 'what' | 'text'> {
  readonly link?: OriginLink;
}

export interface LinkedEnvironment extends Environment {
  readonly declared: readonly (Variable & { readonly link?: OriginLink })[];
}

export interface Details {
  readonly about: Identity;
  readonly link?: OriginLink;
  /** Missing if the object does not exist at the moment. */
  readonly span?: Span;
  /** When it first exists, if that is later. */
  readonly appearsAt?: Moment;
  readonly wait?: { readonly text: string; readonly link?: OriginLink };
  /** The latest change first, and the user's command last. */
  readonly causes: readonly Cause[];
  /** Against the object before the last step that changed it. Missing if there was none before. */
  readonly differences?: readonly { readonly path: string; readonly before?: string; readonly after?: string }[];
  /** Those that it is an end of or, for a policy, that it blocks. */
  readonly connections: readonly (ConnectionState & { readonly link?: OriginLink })[];
  readonly yaml?: string;
  readonly events: LaneHistory['events'];
  readonly environments: readonly LinkedEnvironment[];
}

const EVENTS_MAX = 50;

export function detailsOf(timeline: Timeline, lookups: Lookups, { lane: id, at }: DetailsQuery): Details | null {
  const lane = laneOf(timeline, id);
  if (!lane) return null;
  const { waits = [], events = [] } = lookups.historyOf(id) ?? {};
  const notable = lastChangeOf(lookups, lane, at, isNotable);
  const object = objectAt(lookups, lane, at);
  const wait = latest(waits, at);
  return {
    about: { id, kind: lane.kind, name: lane.name, namespace: lane.namespace },
    link: linkTo(lane.place, lookups),
    span: spanAt(lane.spans, at),
    appearsAt: lane.spans.find(({ from }) => from > at)?.from,
    wait: object && wait?.text !== undefined ? { text: wait.text, link: linkTo(wait.place, lookups) } : undefined,
    causes: chainFrom(notable, lookups).map(({ at, about, what, text, place }) => {
      return { at, about, what, text, link: linkTo(place, lookups) };
    }),
    differences: object && (notable ? differencesOf(objectBefore(notable, timeline, lookups, lane), object) : []),
    connections: connectionsOf(timeline, lookups, lane, at).map((each) => ({
      ...each,
      link: linkTo(each.place, lookups),
    })),
    yaml: object && yamlOf(object),
    events: events.filter((event) => event.at <= at).slice(-EVENTS_MAX),
    environments: object ? environmentsAt(lookups.environmentsOf(id), at, lookups) : [],
  };
}

const isNotable = ({ type }: Change): boolean => type !== 'routine';

/** Of each container's latest start. */
function environmentsAt(environments: readonly Environment[], at: Moment, lookups: Lookups): LinkedEnvironment[] {
  const started = environments.filter((environment) => environment.at <= at);
  return [...new Map(started.map((environment) => [environment.container, environment])).values()].map(
    (environment) => {
      const declared = new Set(environment.declared.map(({ name }) => name));
      return {
        ...environment,
        declared: environment.declared.map((variable) => ({ ...variable, link: linkTo(variable.place, lookups) })),
        fromServices: environment.fromServices.filter(({ name }) => !declared.has(name)),
      };
    },
  );
}

export function linkTo(place: OriginId | undefined, { labelOf }: Lookups): OriginLink | undefined {
  const label = place === undefined ? undefined : labelOf(place);
  return place === undefined || label === undefined ? undefined : { place, label };
}

const NEAR_CAUSES_MAX = 6;

/** A rollout goes round the same few causes, so the chain lists each once, and then the command that began it. */
function chainFrom(first: Change | undefined, { changeAt }: Lookups): Change[] {
  const chain: Change[] = [];
  const listed = new Set<string>();
  for (let change = first; change;) {
    const next: Change | undefined = changeAt(change.trigger ?? -1);
    const key = `${change.about.kind === 'Pod' ? '' : change.about.id} ${change.what.split(' ', 2).join()}`;
    if (!next || (isNotable(change) && !listed.has(key) && chain.length < NEAR_CAUSES_MAX)) chain.push(change);
    if (isNotable(change)) listed.add(key);
    change = next;
  }
  return chain;
}

/** As it was before the command that led to a change. */
function objectBefore(change: Change, { summary }: Timeline, lookups: Lookups, lane: Lane): JsonObject | undefined {
  const step = summary.steps[countWhile(summary.steps, ({ from }) => from <= change.at) - 1];
  return objectAt(lookups, lane, step ? step.from - Number.EPSILON : 0);
}

function differencesOf(before: JsonObject | undefined, object: JsonObject): Details['differences'] {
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

export function yamlOf(value: Json, sortKeys = false): string {
  return dump(value, { sortKeys, noRefs: true, lineWidth: -1, skipInvalid: true }).trimEnd();
}
