// A custom kind in a version that neither its definition nor its add-on has.
import { code, groupBy, groupsOf, list, memoize, own } from '../../base';
import {
  ADD_ON_KINDS,
  addOnOf,
  addOnVersionsOf,
  kindOf,
  type KubeObject,
  type Manifest,
  objectsAt,
  textAt,
  writtenRefOf,
} from '../../kube';
import { changeTo } from '../fixes/proposals';
import type { Report } from '../rules/rule';
import type { Trial } from '../trial';

/** One mistake among at least this many others is no migration that is under way. */
const PEERS_MIN = 3;

const versionOf = (apiVersion: string): string => apiVersion.slice(apiVersion.indexOf('/') + 1);

const majorOf = (version: string): number => Number.parseInt(version.slice(1), 10) || 0;

interface Doubt {
  readonly cause: string;
  readonly served: readonly string[];
}

export function* unservedVersionsIn(trial: Trial): Iterable<Report> {
  const custom = trial.objects.filter((object) => kindOf(object).includes('.'));
  for (const objects of groupsOf(custom, ({ apiVersion, kind }) => `${apiVersion} ${kind}`)) {
    const [{ apiVersion, kind }] = objects;
    const isAssumed = trial.cluster.connect().resolve(apiVersion, kind).resource?.source === 'assumed';
    const { cause, served = [] } = (isAssumed && doubtOn(trial, objects[0])) || {};
    if (cause === undefined) continue;
    for (const object of objects) {
      const at = trial.at(object, 'apiVersion');
      const proposals = served.flatMap((version) => changeTo(apiVersion.replace(/[^/]*$/, version), at));
      yield { at, effect: 'fails', assumes: true, invalidValue: true, message: `Likely refused: ${cause}.`, proposals };
    }
  }
}

function doubtOn({ cluster, input }: Trial, object: KubeObject): Doubt | undefined {
  const [id, kind, version] = [kindOf(object), code(object.kind), versionOf(object.apiVersion)];
  const only = (owner: string, served: readonly string[]): Doubt | undefined =>
    served.length === 0 || served.includes(version)
      ? undefined
      : { served, cause: `${owner} has ${kind} only in ${list(served.map(code))}, and not in ${code(version)}` };
  const definition = cluster.knowledge.elsewhere?.definitionOf(id)?.object;
  if (definition) {
    const versions = objectsAt(definition, 'spec', 'versions').filter(({ served }) => served);
    return only(
      'its definition in the workspace',
      versions.map((each) => textAt(each, 'name')),
    );
  }
  const addOn = addOnOf(id);
  if (!addOn) return undefined;
  const successor = own(addOn.successors ?? {}, version);
  if (successor === undefined) {
    const shaped = addOnVersionsOf(id);
    // A major version that is higher than any known one comes from a later release, and from no slip.
    const isKnownMajor = shaped.some((each) => majorOf(each) >= majorOf(version));
    return only(addOn.name, isKnownMajor ? [...shaped, ...(ADD_ON_KINDS.get(id)?.laterVersions ?? [])] : []);
  }
  const countOf = (each: string): number => versionsAmong(input.elsewhere()).get(`${id} ${each}`)?.length ?? 0;
  if (countOf(successor) < PEERS_MIN * Math.max(1, countOf(version))) return undefined;
  const cause = `${countOf(successor)} others of its kind are in ${code(successor)}, and ${addOn.name} stopped serving ${code(version)} one release after it gained that`;
  return { served: [successor], cause };
}

const versionsAmong = memoize((manifests: readonly Manifest[]) =>
  groupBy(manifests, ({ body }) => `${writtenRefOf(body).kind} ${versionOf(textAt(body, 'apiVersion'))}`),
);
