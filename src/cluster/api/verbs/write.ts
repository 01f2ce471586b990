import { Cache, code, deepEqual, type JsonObject, named } from '../../../base';
import {
  type ApiWarning,
  asJson,
  type FieldError,
  isDeleting,
  isKind,
  type KubeObject,
  type ObjectRef,
  type Refusal,
  textAt,
  timestamp,
  type Unsaved,
} from '../../../kube';
import type { Agent } from '../../journal/journal';
import type { State } from '../../state';
import { overrunsIn } from '../cel-overruns';
import type { RequestOptions, Resource, Response } from '../client';
import { establish } from '../custom/establish';
import type { Codec } from '../decode/codec';
import { read, served } from '../decode/read';
import { isOversized, OVERSIZED } from '../decode/request-size';
import { noteUpdate } from '../merge/ownership';
import { mayBeUnstored, objectToWrite } from '../objects';
import { fieldError, invalidRefusal, notFoundRefusal, refuse } from '../refusals';
import { create, createAgain, overwrite, update } from '../registry';
import type { WriteResult } from '../request';
import { assumptionBehind, definitionOriginOf } from '../versions/discovery';

/** What the handler of a client's request works with. */
export interface RequestScope {
  readonly state: State;
  readonly agent: Agent;
  readonly codec: Codec;
  readonly options: RequestOptions & { readonly subresource?: 'status' | 'scale' };
}

/** A stored object, and the same as the client reads it. */
export interface Live {
  readonly stored: KubeObject;
  readonly served: JsonObject;
}

export function liveAt({ state, codec, options }: RequestScope, target: ObjectRef): Live | undefined {
  const stored = objectToWrite(
    state,
    codec.resource.namespaced ? target : { ...target, namespace: undefined },
    options.dryRun,
  );
  return stored && { stored, served: served(codec, stored) };
}

export function targetOf({ id }: Resource, body: JsonObject): ObjectRef {
  return {
    kind: id,
    name: textAt(body, 'metadata', 'name'),
    namespace: textAt(body, 'metadata', 'namespace') || 'default',
  };
}

export function createObject(request: RequestScope, body: JsonObject): Response {
  const { resource } = request.codec;
  // Derived Endpoints and built-in roles hold their name as stored objects do.
  if (mayBeUnstored(resource.id)) liveAt(request, targetOf(resource, body));
  return write(request, body);
}

export function replaceObject(request: RequestScope, body: JsonObject): Response {
  const target = targetOf(request.codec.resource, body);
  const live = liveAt(request, target);
  if (!live) return { refusal: notFoundRefusal(target) };
  const uid = textAt(body, 'metadata', 'uid');
  if (uid === '' || uid === live.stored.metadata.uid) return write(request, body, live);
  const message = `${named(target)} has another \`uid\` in the cluster. Leave that field out of a manifest.`;
  return { refusal: refuse('conflict', message, ['metadata', 'uid']) };
}

/** Writes a whole object, whose manager then owns the fields that it changed. */
export function write(request: RequestScope, body: JsonObject, live?: Live): Response {
  const { state, options } = request;
  const response = store(request, body, live);
  if (response.refusal || options.dryRun || response.object === response.before) return response;
  const { manager, subresource } = options;
  const { before, object: after } = response;
  noteUpdate(state, { manager, subresource, time: timestamp(state.nowMs), before, after, sent: body });
  return response;
}

/** No admission plugin edits these, so their defaults and validity depend only on their text, and a Service's address. */
const SELF_CONTAINED = new Set([
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'CronJob', 'ConfigMap', 'Secret', 'CustomResourceDefinition'],
  ...['ServiceAccount', 'Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding', 'NetworkPolicy', 'Service'],
]);

/** By body: the object that was made of it, if admission gave no warning. Most bodies recur from one run to the next. */
const accepted = new Cache<JsonObject, KubeObject>();

/** Hands a whole object to the registry, as a new one or in place of `live`. */
export function store(request: RequestScope, body: JsonObject, live: Live | undefined): Response {
  const { state, codec, agent, options } = request;
  const { why, origin, dryRun, fieldValidation } = options;
  const { apiVersion } = codec.resource;
  const isRepeatable =
    !live &&
    !dryRun &&
    fieldValidation !== 'Ignore' &&
    fieldValidation !== 'WarnOfSlips' &&
    SELF_CONTAINED.has(codec.resource.id);
  const cache = isRepeatable ? accepted.in(state.caches) : undefined;
  const known = cache?.get(body);
  const result =
    (known && createAgain(state, known, { agent, why, origin, apiVersion })) ?? decodeAndStore(request, body, live);
  if (result.refusal) return result;
  const { object, warnings } = result;
  // A name that was drawn would be taken for a given one.
  if (!known && warnings.length === 0 && !object.metadata.generateName) cache?.set(body, object);
  if (!dryRun && isKind(object, 'CustomResourceDefinition')) establish(state, object);
  const assumption = live ? undefined : assumptionBehind(state, codec.resource);
  if (assumption) state.assume(agent.actor, object, assumption);
  return { object, before: live?.stored, warnings };
}

function decodeAndStore(request: RequestScope, body: JsonObject, live: Live | undefined): WriteResult {
  const { state, codec, options } = request;
  const { why, origin, dryRun, subresource, fieldValidation } = options;
  if (isOversized(body)) return { refusal: OVERSIZED };
  const writesStatus = subresource === 'status';
  const context = { live: live?.served, release: state.release, writesStatus };
  const reading = read(codec, body, context, fieldValidation);
  if (reading.refusal) return reading;
  const { object } = reading;
  const validate = ({ metadata }: Unsaved): readonly FieldError[] =>
    reading.validate?.({
      release: state.release,
      isExact: state.knowledge.exact,
      metadata: asJson(metadata),
      source: definitionOriginOf(state, codec.resource),
      overruns: overrunsIn(state),
    }) ?? [];
  const old = live?.stored;
  const refusal = old && unmetPrecondition(body, object, old);
  if (refusal) return { refusal };

  const { apiVersion } = codec.resource;
  const writing = { agent: request.agent, why, origin, dryRun, subresource, validate, apiVersion };
  let result: WriteResult;
  if (!old) result = create(state, object, writing);
  else if (writesStatus) result = storeStatus(request, object, old, validate(old));
  else result = update(state, withManagedFieldsOf(old, object), old, writing);
  const spared = reading.warnings.filter(({ reason }) => reason === 'ratcheted');
  if (result.refusal && spared.length > 0) result = { refusal: { ...result.refusal, warnings: spared } };
  if (result.refusal) return { refusal: withDropsExplained(result.refusal, reading.warnings) };
  return { object: result.object, warnings: [...reading.warnings, ...result.warnings] };
}

/** An object may be invalid only for want of a field that was dropped from it. */
function withDropsExplained(refusal: Refusal, warnings: readonly ApiWarning[]): Refusal {
  const drops = warnings.filter(({ reason }) => reason === 'dropped-field');
  if (drops.length === 0) return refusal;
  const errors = refusal.errors.map((error) => {
    const drop = drops.find(({ path = [] }) => deepEqual(path.slice(0, -1), error.path));
    return drop ? { ...error, explanation: `${error.explanation} ${drop.message}` } : error;
  });
  return { ...refusal, errors };
}

function unmetPrecondition(body: JsonObject, { metadata }: Unsaved, old: KubeObject): Refusal | undefined {
  const moved = (['name', 'namespace'] as const).find((key) => metadata[key] !== old.metadata[key]);
  if (moved) return refuse('malformed', `An update cannot change the ${moved} of ${named(old)}.`, ['metadata', moved]);
  const version = textAt(body, 'metadata', 'resourceVersion');
  if (version !== '' && version !== old.metadata.resourceVersion) {
    const message = `${named(old)} has changed since \`resourceVersion\` ${code(version)}. Leave that field out of a manifest.`;
    return refuse('conflict', message, ['metadata', 'resourceVersion']);
  }
  const path = ['metadata', 'deletionTimestamp'];
  if (isDeleting(old) || textAt(body, ...path) === '') return undefined;
  const explanation = 'Only a deletion can set `deletionTimestamp`.';
  return invalidRefusal(old, [{ ...fieldError('Invalid value', path, explanation), immutable: true }]);
}

/** A snapshot's `managedFields` stay where they are, so that a request that changes nothing is seen to. */
function withManagedFieldsOf({ metadata: { managedFields } }: KubeObject, object: Unsaved): Unsaved {
  return managedFields ? { ...object, metadata: { ...object.metadata, managedFields } } : object;
}

function storeStatus(
  { state, agent, options }: RequestScope,
  object: Unsaved,
  old: KubeObject,
  errors: Refusal['errors'] = [],
): WriteResult {
  if (errors.length > 0) return { refusal: invalidRefusal(old, errors) };
  const next = { ...old, status: asJson(object).status };
  if (options.dryRun) return { object: next, warnings: [] };
  const result = overwrite(state, next, { agent, why: options.why }, 'status');
  return result.refusal ? result : { ...result, object: state.store.byUid(old.metadata.uid) ?? next };
}
