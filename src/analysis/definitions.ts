// Tries one custom object on the definition that the last run of its set met, with no run of its own.

import { clone, isJsonObject, type Json, type JsonObject, memoize, valueAt } from '../base';
import { Cluster, definitionOf } from '../cluster';
import {
  asJson,
  isSameObject,
  type KubeObject,
  listAt,
  type Manifest,
  objectAt,
  type Origin,
  refOf,
  type Release,
  WHOLE_SET,
  writtenRefOf,
} from '../kube';
import { sendAlone } from './dry-run';
import type { Finding } from './finding';
import { findingsAlone } from './findings';
import type { Simulation } from './simulate';

/** It is plain data, so it can cross threads. */
export interface Definitions {
  readonly byKind: readonly { readonly kind: string; readonly object: KubeObject; readonly origin: Origin }[];
  /** For an object that names none. */
  readonly namespace: string;
  /** A snapshot's versions of the objects, which are then updated rather than created. */
  readonly running: readonly KubeObject[];
}

/** Undefined if the run met no definition of any of these objects' kinds. */
export function definitionsIn(
  { input, install, current }: Simulation,
  bodies: readonly JsonObject[],
): Definitions | undefined {
  const trial = install ?? current;
  const { namespace } = input.delivery;
  const refs = bodies.map((body) => writtenRefOf(body, namespace)).filter(({ kind }) => kind.includes('.'));
  const byKind = [...new Set(refs.map(({ kind }) => kind))].flatMap((kind) => {
    const stored = definitionOf(trial.store, kind);
    const isAbsent = trial.knowsAll('CustomResourceDefinition');
    const found = stored
      ? { object: stored, origin: trial.at(stored) ?? WHOLE_SET }
      : !isAbsent && trial.cluster.knowledge.elsewhere?.definitionOf(kind);
    return found ? { kind, object: slimmed(found.object), origin: found.origin } : [];
  });
  if (byKind.length === 0) return undefined;
  const running = install ? [] : trial.run.start.filter((each) => refs.some((ref) => isSameObject(refOf(each), ref)));
  return { byKind, namespace, running };
}

/** Descriptions and the last applied copy are most of a definition, and each keystroke sends it to another thread. */
const slimmed = memoize((definition: KubeObject): KubeObject => {
  const copy = clone(definition);
  copy.metadata.annotations = undefined;
  const strip = (schema: Json | undefined): void => {
    if (!isJsonObject(schema)) return;
    delete schema.description;
    [...Object.values(objectAt(schema.properties)), schema.items, schema.additionalProperties].forEach(strip);
  };
  for (const version of listAt(asJson(copy), 'spec', 'versions'))
    strip(valueAt(version, ['schema', 'openAPIV3Schema']));
  return copy;
});

export function checkOnDefinitions(manifest: Manifest, definitions: Definitions, release: Release): Finding[] {
  const { byKind, namespace, running } = definitions;
  const ref = writtenRefOf(manifest.body, namespace);
  const found = byKind.find(({ kind }) => kind === ref.kind);
  if (!found) return [];
  const objects = running.filter((object) => isSameObject(refOf(object), ref));
  const cluster = Cluster.create({ release, objects, elsewhere: { find: () => undefined, definitionOf: () => found } });
  return findingsAlone(sendAlone(cluster, manifest, namespace, objects.length > 0 ? 'patch' : 'create'));
}
