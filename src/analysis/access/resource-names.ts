// The resources that a rule can name, and the other names that people know them by.

import { ensure, firstOfEach, type JsonObject, memoize } from '../../base';
import { likelyPlural } from '../../cluster';
import { ADD_ON_KINDS, asJson, groupOf, type Manifest, type Release, textAt, textsAt } from '../../kube';
import type { Trial } from '../trial';

export interface KnownResource {
  readonly group: string;
  readonly plural: string;
  /** In lower case: its kind, its singular and its short names. */
  readonly aliases: readonly string[];
  readonly isClusterScoped: boolean;
}

/** By plural and by each alias. */
type ResourceIndex = ReadonlyMap<string, readonly KnownResource[]>;

function indexOf(resources: readonly KnownResource[]): ResourceIndex {
  const index = new Map<string, KnownResource[]>();
  for (const resource of firstOfEach(resources, ({ group, plural }) => `${plural}.${group}`))
    for (const name of new Set([resource.plural, ...resource.aliases])) ensure(index, name, () => []).push(resource);
  return index;
}

/** No API serves these, but the API server asks whether a user may act on them. */
const VIRTUAL = {
  '': ['users', 'groups'],
  'authentication.k8s.io': ['userextras', 'uids'],
  'certificates.k8s.io': ['signers'],
};

export const builtInResourcesOf: (release: Release) => ResourceIndex = memoize((release) =>
  indexOf([
    ...release.kinds().map(({ apiVersion, kind, plural, shortNames, namespaced }) => ({
      group: groupOf(apiVersion),
      plural,
      aliases: [kind.toLowerCase(), ...shortNames],
      isClusterScoped: !namespaced,
    })),
    ...Object.entries(VIRTUAL).flatMap(([group, plurals]) =>
      plurals.map((plural) => ({ group, plural, aliases: [], isClusterScoped: false })),
    ),
  ]),
);

function definedBy(definition: JsonObject): KnownResource {
  const name = (field: string): string => textAt(definition, 'spec', 'names', field);
  const shortNames = textsAt(definition, 'spec', 'names', 'shortNames');
  return {
    group: textAt(definition, 'spec', 'group'),
    plural: name('plural'),
    aliases: [name('kind').toLowerCase(), name('singular'), ...shortNames],
    isClusterScoped: textAt(definition, 'spec', 'scope') === 'Cluster',
  };
}

const DEFINITION = 'CustomResourceDefinition';

const stored = memoize(({ store }: Trial) => indexOf(store.list(DEFINITION).map((each) => definedBy(asJson(each)))));

const written = memoize((manifests: readonly Manifest[]) =>
  indexOf(manifests.filter(({ body }) => body.kind === DEFINITION).map(({ body }) => definedBy(body))),
);

const ofAddOns = memoize((kinds: typeof ADD_ON_KINDS) =>
  indexOf(
    [...kinds].map(([id, { plural, shortNames = [], isClusterScoped = false }]) => {
      const [kind = '', ...group] = id.split('.');
      const aliases = [kind.toLowerCase(), ...shortNames];
      return { group: group.join('.'), plural: plural ?? likelyPlural(kind), aliases, isClusterScoped };
    }),
  ),
);

/** The resources that go by a name: the built-in ones, then those of definitions and of well-known add-ons. */
export function resourcesCalled(trial: Trial, name: string): KnownResource[] {
  const indexes = [
    builtInResourcesOf(trial.cluster.release),
    stored(trial),
    ...(trial.knowsAll(DEFINITION) ? [] : [written(trial.input.elsewhere())]),
    ofAddOns(ADD_ON_KINDS),
  ];
  const found = indexes.flatMap((index) => index.get(name) ?? []);
  return firstOfEach(found, ({ group, plural }) => `${plural}.${group}`);
}
