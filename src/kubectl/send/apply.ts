import {
  Cache,
  code,
  isJsonObject,
  type JsonObject,
  memoize,
  named,
  own,
  parseJson,
  setOwn,
  valueAt,
} from '../../base';
import { type Response, threeWayPatch, withoutNulls } from '../../cluster';
import { isDeleting, type KubeObject, LAST_APPLIED, objectAt, type Refusal, textAt, toGoJson } from '../../kube';
import type { Outcome } from '../run';
import type { Client } from './client';
import { type Item, requestOf, withAnnotations, type WriteOptions } from './items';
import { removeObject, type RemoveOptions, waitUntilGone } from './remove';

export interface ApplyOptions extends WriteOptions {
  readonly isServerSide?: boolean;
  /** On the server side, take the fields that other managers own. */
  readonly forcesConflicts?: boolean;
  /** If the update is refused as invalid, delete the object in this way and create it again. */
  readonly force?: RemoveOptions;
  /** The patch holds only what has changed since the last apply, whatever the object is like now. */
  readonly ignoresLive?: boolean;
}

/** The body with a copy of itself in an annotation. Models GetModifiedConfiguration() in kubectl's pkg/util/apply.go. */
export const withLastApplied = memoize((body: JsonObject): JsonObject => {
  const changes: JsonObject = {};
  const annotations = objectAt(body, 'metadata', 'annotations');
  // kubectl reads annotations as text, so a null one comes out empty.
  for (const key in annotations) if (annotations[key] === null) setOwn(changes, key, '');
  changes[LAST_APPLIED] = undefined;
  changes[LAST_APPLIED] = `${toGoJson(withAnnotations(body, changes))}\n`;
  return withAnnotations(body, changes);
});

const asCreated = memoize(withoutNulls);

/** For each body, the stored object that its last apply left unchanged. Applying it again needs no diff. */
const unchangedBy = new Cache<JsonObject, KubeObject>();

export function createItem(
  client: Client,
  item: Item,
  options: WriteOptions,
  result: Outcome['result'] = 'created',
): Outcome {
  return client.record(item, result, client.api.create(item.resource, item.body, requestOf(options, item.origin)));
}

/** Deletes the object if it is there, waits until it is gone, and creates it. */
export function recreateItem(
  client: Client,
  item: Item,
  options: WriteOptions,
  removeOptions: RemoveOptions = {},
): Outcome {
  const live = client.api.get(item.ref);
  if (!live) return createItem(client, item, options);
  const deletion = removeObject(client, live, options, removeOptions);
  if (deletion.refusal) return deletion;
  waitUntilGone(client.cluster, [live], removeOptions.timeoutMs);
  return createItem(client, item, options, 'replaced');
}

/** The field manager of `kubectl apply`. */
export const applyManager = (isServerSide: boolean): string => (isServerSide ? 'kubectl' : 'kubectl-client-side-apply');

/** Models applyOneObject() in kubectl's pkg/cmd/apply/apply.go. */
export function applyItem(client: Client, item: Item, options: ApplyOptions): Outcome {
  return (
    refuseUnnamed(client, item) ?? (options.isServerSide ? applyServerSide : applyClientSide)(client, item, options)
  );
}

function applyClientSide(client: Client, item: Item, options: ApplyOptions): Outcome {
  const live = client.api.get(item.ref);
  if (live && unchangedBy.in(client.cluster.caches).get(item.body) === live)
    return leaveUnchanged(client, item, live, options);
  const lastText = own(live?.metadata.annotations, LAST_APPLIED);
  if (live && !lastText)
    client.warn(
      `${named(live)} was not made by \`kubectl apply\`, so no field that the file lacks is removed this time.`,
    );
  const last = lastText ? parseJson(lastText) : {};
  if (!isJsonObject(last))
    return client.refuse(item, malformed(`The last applied configuration of ${named(item.ref)} is not JSON.`));
  const outcome = mergeItem(client, { ...item, body: withLastApplied(item.body) }, last, options);
  if (live && outcome.result === 'unchanged') unchangedBy.in(client.cluster.caches).set(item.body, live);
  return outcome;
}

/** Creates the object, or patches it with what the item sets and what it has dropped since `last`. */
export function mergeItem(client: Client, item: Item, last: JsonObject, options: ApplyOptions): Outcome {
  const { api } = client;
  const { resource, ref, body, origin } = item;
  const live = api.get(ref);
  if (!live) return createItem(client, { ...item, body: asCreated(body) }, options);
  const current = options.ignoresLive ? last : api.serve(live, resource);
  const { value: patch, refusal } = threeWayPatch(resource, { last, next: body, live: current });
  if (refusal) return client.refuse(item, refusal);
  if (Object.keys(patch.body).length === 0) return leaveUnchanged(client, item, live, options);
  warnIfDeleting(client, live);
  return recordOrRecreate(client, item, api.patch(resource, ref, patch, requestOf(options, origin)), options);
}

function leaveUnchanged(client: Client, item: Item, live: KubeObject, { dryRun }: ApplyOptions): Outcome {
  warnIfDeleting(client, live);
  if (item.origin && !dryRun) client.cluster.trace(live, item.origin);
  return client.record(item, 'unchanged', { object: live, before: live, warnings: [] });
}

function applyServerSide(client: Client, item: Item, options: ApplyOptions): Outcome {
  const response = client.api.apply(item.resource, item.body, {
    ...requestOf(options, item.origin),
    force: options.forcesConflicts,
  });
  if (response.refusal) return recordOrRecreate(client, item, response, options);
  const { before, object } = response;
  warnIfDeleting(client, object);
  return client.record(item, !before ? 'created' : before === object ? 'unchanged' : 'configured', response);
}

/** With `force`, models deleteAndCreate() in kubectl's pkg/cmd/apply/patcher.go. */
function recordOrRecreate(client: Client, item: Item, response: Response, options: ApplyOptions): Outcome {
  const { force, dryRun } = options;
  const live = client.api.get(item.ref);
  const { reason, errors = [] } = response.refusal ?? {};
  // The API server also calls a patch invalid whose result it cannot decode.
  const isInvalid = reason === 'invalid' || (reason === 'malformed' && errors.length > 0);
  if (!force || dryRun || !live || !isInvalid) return client.record(item, 'configured', response);
  const outcome = recreateItem(client, item, options, force);
  // kubectl puts the old object back if the new one is refused.
  if (outcome.refusal && !client.api.get(item.ref)) {
    const old = client.api.serve(live, item.resource);
    const metadata = { ...objectAt(old, 'metadata'), resourceVersion: undefined };
    client.api.create(item.resource, { ...old, metadata }, requestOf(options, item.origin));
  }
  return outcome;
}

function warnIfDeleting(client: Client, object: KubeObject): void {
  if (isDeleting(object)) client.warn(`${named(object)} is being deleted, and will go with these changes.`);
}

/** kubectl puts the name in a URL, so it stops at some names before the API server sees them. */
export function refuseUnnamed(client: Client, item: Item): Outcome | undefined {
  const { ref, body, resource } = item;
  const isMistyped =
    !isJsonObject(body.metadata ?? {}) || typeof (valueAt(body, ['metadata', 'name']) ?? '') !== 'string';
  if (isMistyped) return undefined;
  const unfit = (['name', 'namespace'] as const).find((field) => /[/%]|^\.\.?$/.test(ref[field] ?? ''));
  if (unfit) {
    const message = `${code(ref[unfit] ?? '')} cannot be a ${unfit}: it may not hold \`/\` or \`%\`, or be only dots.`;
    return client.refuse(item, malformed(message, unfit));
  }
  if (ref.name) return undefined;
  return client.refuse(
    item,
    textAt(body, 'metadata', 'generateName')
      ? malformed('`kubectl apply` needs a `name`. `generateName` works only with `kubectl create`.', 'generateName')
      : malformed(`This ${resource.kind} has no \`metadata.name\`.`, 'name'),
  );
}

function malformed(message: string, field?: string): Refusal {
  return { reason: 'malformed', message, errors: [], path: field ? ['metadata', field] : ['metadata'] };
}
