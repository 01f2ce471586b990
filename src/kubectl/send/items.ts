import { code, ensure, isJsonObject, type Json, type JsonObject, mapDefined, memoize, named } from '../../base';
import type { Cluster, RequestOptions, Resource } from '../../cluster';
import {
  asNamed,
  groupOf,
  kindServedBy,
  type ObjectRef,
  type Origin,
  type Refusal,
  textAt,
  traitsOf,
  withEntry,
  writtenRefOf,
} from '../../kube';
import type { Client, PendingOutcome } from './client';
import { isListed, mistypedMetadata } from './client-checks';

/** An object from a file, which has an origin, or from a generator such as `kubectl run`. */
export interface Written {
  readonly body: JsonObject;
  readonly origin?: Origin;
}

/** An object that is ready to send: its kind is served, and `body` names its namespace if it has one. */
export interface Item extends PendingOutcome {
  readonly resource: Resource;
  readonly body: JsonObject;
}

export interface TargetNamespace {
  /** For objects that name none. */
  readonly namespace: string;
  /** With `-n`, an object that names another is refused. */
  readonly isEnforced?: boolean;
}

/** How a command writes. A client-side dry run sends nothing. */
export interface WriteOptions extends Omit<RequestOptions, 'origin' | 'dryRun'> {
  readonly dryRun?: 'client' | 'server';
}

export function requestOf({ why, manager, fieldValidation, dryRun }: WriteOptions, origin?: Origin): RequestOptions {
  return { why, manager, fieldValidation, dryRun: dryRun !== undefined, origin };
}

/** Tells the cluster which objects will be sent, so that it does not assume them to exist before then, and what operators make for them. */
export function announceAll(cluster: Cluster, objects: readonly Written[], namespace: string): void {
  if (cluster.knowledge.exact) return;
  for (const { body } of objects) {
    const ref = writtenRefOf(body, namespace);
    cluster.announce(ref);
    cluster.announce({ kind: ref.kind, name: ref.name });
    if (ref.kind === 'CustomResourceDefinition') cluster.announce({ kind: ref.kind, name: kindServedBy(body) });
    const made = traitsOf(ref.kind).makes?.(asNamed(body, namespace));
    if (made) cluster.expect(ref, made);
  }
}

/** Looks up every kind before anything is sent, as kubectl does. What cannot be sent is refused here. */
export function resolveAll(client: Client, objects: readonly Written[], target: TargetNamespace): Item[] {
  return mapDefined(objects, ({ body: written, origin }) => {
    const loose = writtenRefOf(written, target.namespace);
    const { resource, refusal } = client.api.resolve(textAt(written, 'apiVersion'), textAt(written, 'kind'));
    const ref = resource?.namespaced === false ? { ...loose, namespace: undefined } : loose;
    const unreadable = resource && !isListed(origin) ? mistypedMetadata(client.api, resource, written) : undefined;
    const obstacle = refusal ?? unreadable ?? namespaceMismatch(ref, target);
    if (obstacle) client.refuse({ ref, origin, written }, obstacle);
    return resource && !obstacle
      ? { resource, ref, origin, written, body: withNamespace(written, ref.namespace) }
      : undefined;
  });
}

function namespaceMismatch(ref: ObjectRef, { namespace, isEnforced }: TargetNamespace): Refusal | undefined {
  if (!isEnforced || ref.namespace === undefined || ref.namespace === namespace) return undefined;
  const message = `${named(ref)} names namespace ${code(ref.namespace)}, but the command names ${code(namespace)}.`;
  return { reason: 'malformed', message, errors: [], path: ['metadata', 'namespace'] };
}

/** A value of the wrong type is left for the API server to point at. */
function withNamespace(body: JsonObject, namespace: string | undefined): JsonObject {
  const metadata = body.metadata ?? {};
  if (!isJsonObject(metadata) || metadata.namespace === namespace || typeof (metadata.namespace ?? '') !== 'string')
    return body;
  return ensure(bodiesByNamespace(body), namespace, () => withMetadata(body, metadata, 'namespace', namespace));
}

function withMetadata(body: JsonObject, metadata: JsonObject, key: string, value: Json | undefined): JsonObject {
  return withEntry<Json | undefined>(body, 'metadata', withEntry(metadata, key, value));
}

/** The same manifest gives the same body each time, so that caches keyed by the body hit. */
const bodiesByNamespace = memoize(() => new Map<string | undefined, JsonObject>());

/** As kubectl names a kind in its output: `deployment.apps`. */
export function qualifiedKind({ kind, apiVersion }: { kind: string; apiVersion: string }): string {
  const group = groupOf(apiVersion);
  return `${kind.toLowerCase()}${group && `.${group}`}`;
}

/** The body with more annotations. If it has some of the wrong type, it is left for the API server to point at. */
export function withAnnotations(body: JsonObject, added: JsonObject): JsonObject {
  const { metadata } = body;
  const annotations = isJsonObject(metadata) ? (metadata.annotations ?? {}) : undefined;
  if (!isJsonObject(metadata) || !isJsonObject(annotations)) return body;
  return withMetadata(body, metadata, 'annotations', { ...annotations, ...added });
}
