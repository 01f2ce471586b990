import type { Baseline } from '../../analysis';
import { code, encodeBase64, groupBy, isJsonArray, type JsonObject, memoize, valueAt } from '../../base';
import type { Scope } from '../../cluster';
import {
  DEFAULT_RELEASE,
  holdsSecrets,
  type Manifest,
  nearestRelease,
  type Release,
  textAt,
  withoutSecretValues,
  writtenRefOf,
} from '../../kube';
import type { Position, Source } from '../../manifest';
import { WorkspaceError } from '../errors';
import { type Diagnostic, notice } from '../findings/diagnostic';
import { manifestKey } from '../identity';
import { nameOf } from '../io/paths';
import { storedFormOf } from './stored-form';

export type SnapshotBaseline = Extract<Baseline, { type: 'snapshot' }>;

/** The key under the List's `metadata` where `drydock snapshot` says what it listed in full, even if it found none. */
const LISTED = 'drydockListed';
/** The key beside it for the version that the API server reported. */
const VERSION = 'drydockKubernetes';

/** Whether the file is a snapshot or the output of `kubectl get`, neither of which is meant to be applied. */
export function isSnapshot(source: Source): boolean {
  const first = valueAt(source.sections[0]?.document.value, ['items', 0, 'metadata']);
  return isOwnSnapshot(source) || ['uid', 'resourceVersion'].every((field) => valueAt(first, [field]) !== undefined);
}

/** Whether `drydock snapshot` wrote the file. */
export function isOwnSnapshot({ sections: [first] }: Source): boolean {
  return valueAt(first?.document.value, ['metadata', LISTED]) !== undefined;
}

/** The document that `snapshotIn` reads back as these objects and scopes. */
export function snapshotList(objects: readonly JsonObject[], closed: readonly Scope[], version?: string): JsonObject {
  const listed = closed.map(({ kind, namespace = '' }) => `${kind} ${namespace}`.trim());
  return { apiVersion: 'v1', kind: 'List', metadata: { [VERSION]: version, [LISTED]: listed }, items: [...objects] };
}

/** Empty for the output of `kubectl get`, and for a snapshot that was taken before they held it. */
function versionIn(source: Source | undefined): string {
  return textAt(source?.sections[0]?.document.value, 'metadata', VERSION);
}

/** The release that plays a snapshot's cluster. */
export function releaseOfSnapshot(source: Source | undefined): Release {
  return nearestRelease(versionIn(source)) ?? DEFAULT_RELEASE;
}

/** Says so if the snapshot's version is not one that can be played. */
export function unsupportedVersionIn(source: Source): Diagnostic | undefined {
  const [version, release] = [versionIn(source), releaseOfSnapshot(source)];
  if (version === '' || !release.isAssumed) return undefined;
  const message = `This snapshot is of Kubernetes ${code(version)}, which Drydock cannot play. It plays ${release.version} in its place, so what differs between the two is not found.`;
  const range = source.rangeOf({ document: 0, path: ['metadata', VERSION] });
  return notice('unsupported-version', 'information', message, { file: source.id, range });
}

export function unreadableSnapshot(file: string, cause: string, at?: Position): WorkspaceError {
  return new WorkspaceError(`The snapshot ${file} cannot be read: ${at ? `line ${at.line + 1}: ` : ''}${cause}`);
}

/** Reads a snapshot. The output of `kubectl get -o yaml` counts as complete for each kind and namespace in it. */
export const snapshotIn = memoize((source: Source): SnapshotBaseline => {
  const problem = source.problems.find(({ stops }) => stops);
  if (problem) throw unreadableSnapshot(source.id, problem.message, source.lines.positionAt(problem.start));
  if (source.sections.length === 0) throw unreadableSnapshot(source.id, 'it is empty.');
  const all = source.manifests.map(({ body, origin }) => {
    const stored = storedFormOf(withoutSecretValues(body));
    if (!stored.fault) return stored.object;
    const { start } = source.rangeOf({ ...origin, path: [...origin.path, ...stored.fault.path] });
    throw unreadableSnapshot(source.id, stored.fault.explanation, start);
  });
  const listed = valueAt(source.sections[0]?.document.value, ['metadata', LISTED]);
  const scopes = isJsonArray(listed)
    ? listed.filter((scope) => typeof scope === 'string')
    : all.map((body) => writtenRefOf(body)).map(({ kind, namespace }) => `${kind} ${namespace}`);
  const closed = [...new Set(scopes)].map((scope): Scope => {
    const [kind = '', namespace] = scope.split(' ');
    return namespace ? { kind, namespace } : { kind };
  });
  return { type: 'snapshot', label: nameOf(source.id), source: source.id, objects: all, closed };
});

/** Fills in a snapshot's redacted Secret values from the set's own Secrets, which are assumed to be unchanged. */
export function withValuesOf(
  manifests: readonly Manifest[],
  namespace: string,
  snapshot: SnapshotBaseline,
): SnapshotBaseline {
  const filled: Record<number, JsonObject> = {};
  for (const secret of manifests.filter(({ body }) => holdsSecrets(body))) {
    for (const [i, object] of byKeyIn(snapshot.objects).get(manifestKey(secret, namespace)) ?? [])
      filled[i] = withValuesFrom(secret.body, object);
  }
  return { ...snapshot, filled };
}

export function objectIn({ objects }: SnapshotBaseline, key: string): JsonObject | undefined {
  return byKeyIn(objects).get(key)?.[0]?.[1];
}

const byKeyIn = memoize((objects: readonly JsonObject[]) =>
  groupBy(objects.entries(), ([, body]) => manifestKey({ body })),
);

function withValuesFrom(secret: JsonObject, object: JsonObject): JsonObject {
  return withoutSecretValues(object, (redacted, path) => {
    const text = object.kind === 'Secret' && path[0] === 'data' && valueAt(secret, ['stringData', ...path.slice(1)]);
    return typeof text === 'string' ? encodeBase64(text) : (valueAt(secret, path) ?? redacted);
  });
}
