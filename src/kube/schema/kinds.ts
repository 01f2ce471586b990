import { groupBy } from '../../base';
import { type Lifespan, lifespanIn } from './lifespans';
import RESOURCES from './resources.json';
import { structNamed, type Shape } from './shape';

/** One version of a kind that some release serves by default. */
export interface BuiltInKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly subresources: readonly string[];
  readonly namespaced: boolean;
  readonly shape: Shape;
  readonly lifespan: Lifespan;
}

let all: readonly BuiltInKind[] | undefined;
let byKind: ReadonlyMap<string, readonly BuiltInKind[]> | undefined;

/** Those of every release, in the order of discovery, so a kind's preferred version comes first. */
export function builtInKinds(): readonly BuiltInKind[] {
  return (all ??= RESOURCES.map(parseRow));
}

/** The versions of a kind, the preferred one first. */
export function versionsOfKind(kind: string): readonly BuiltInKind[] {
  return (byKind ??= groupBy(builtInKinds(), (each) => each.kind)).get(kind) ?? [];
}

export function builtInKind(apiVersion: string, kind: string): BuiltInKind | undefined {
  return versionsOfKind(kind).find((each) => each.apiVersion === apiVersion);
}

function parseRow(row: string): BuiltInKind {
  const [columns = '', ...traits] = row.split(';');
  const [apiVersion = '', kind = '', plural = '', scope, struct = '', ...lists] = columns.split(' ');
  const [shortNames = [], categories = [], subresources = []] = lists.map((list) => (list ? list.split(',') : []));
  const namespaced = scope === 'namespaced';
  const [shape, lifespan] = [structNamed(struct), lifespanIn(traits)];
  return { apiVersion, kind, plural, shortNames, categories, subresources, namespaced, shape, lifespan };
}
