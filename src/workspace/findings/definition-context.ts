// Lets the keystroke check try a file's custom objects on their definitions.
import {
  checkOnDefinitions,
  type Definitions,
  definitionsIn,
  type Finding,
  type Place,
  placeKey,
} from '../../analysis';
import { isJsonObject, type Json, memoize, valueAt } from '../../base';
import { asJson, listAt, type Manifest, objectAt, type Origin, type Release, RULES, textAt, within } from '../../kube';
import type { Source } from '../../manifest';
import type { SetResult } from '../set-result';
import type { Location } from './diagnostic';
import { checkAsSent, type Renders, rendersOf } from './renders';

/** It is plain data, so it can cross threads. */
export interface DefinitionContext {
  readonly definitions: Definitions;
  /** By `placeKey`: where each rule of the definitions is written. */
  readonly locations: Readonly<Record<string, Location>>;
  readonly rendered: Renders | undefined;
}

export function definitionContextOf(result: SetResult, source: Source): DefinitionContext | undefined {
  const { simulation, locate } = result;
  const bodies = source.manifests.map(({ body }) => body);
  const definitions = simulation && definitionsIn(simulation, bodies);
  if (!definitions) return undefined;
  const used = new Set(bodies.map((body) => textAt(body, 'apiVersion').split('/').at(-1)));
  const places = definitions.byKind.flatMap(({ object, origin }) =>
    listAt(asJson(object), 'spec', 'versions').flatMap((version, i) => {
      const path = ['schema', 'openAPIV3Schema'];
      const at = within(origin, 'spec', 'versions', i, ...path);
      return used.has(textAt(version, 'name')) ? rulesIn(valueAt(version, path), at) : [];
    }),
  );
  const locations = Object.fromEntries(places.map((at) => [placeKey(at), locate(at)]));
  return { definitions, locations, rendered: rendersOf(source, result) };
}

function rulesIn(schema: Json | undefined, at: Origin): Place[] {
  if (!isJsonObject(schema)) return [];
  return [
    ...listAt(schema[RULES]).map((_, i) => within(at, RULES, i, 'rule')),
    ...Object.entries(objectAt(schema.properties)).flatMap(([key, each]) =>
      rulesIn(each, within(at, 'properties', key)),
    ),
    ...['items', 'additionalProperties'].flatMap((key) => rulesIn(schema[key], within(at, key))),
  ];
}

/** Unchanged documents are not tried again. */
export function breachesIn(manifests: readonly Manifest[], context: DefinitionContext, release: Release): Finding[] {
  return manifests.flatMap(checkerFor(context)(release));
}

const checkerFor = memoize(({ definitions, rendered }: DefinitionContext) =>
  memoize((release: Release) =>
    memoize((typed: Manifest) =>
      checkAsSent(typed, rendered, (sent) => checkOnDefinitions(sent, definitions, release)),
    ),
  ),
);
