// The storage behind every verb, as in staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go.

import { clone, code, deepEqual, named, shareStructure } from '../../base';
import { type FieldError, isKind, kindOf, type KubeObject, type Refusal, type Unsaved } from '../../kube';
import type { State } from '../state';
import type { Review } from './admission/plugin';
import { isReleased } from './deletion';
import { nextVersion } from './generation';
import { identify, type Identity } from './identity';
import { allocate, applyDefaults, getsSameAddress, prepare, validate, warningsOf } from './kinds';
import { invalidRefusal, refuse } from './refusals';
import { admit, type Check, mutate, NO_WARNINGS, type Request, type Writer, type WriteResult } from './request';
import { checkSibling } from './siblings';

export interface WriteOptions extends Writer {
  readonly subresource?: Request['subresource'];
  /** Errors that only the caller can find, such as a custom resource's. They are asked for with the kind's own. */
  readonly validate?: (object: KubeObject) => readonly FieldError[];
}

/** Creates a decoded object: defaults, admission, validation. It is the caller's own copy, and is edited in place. */
export function create<T extends KubeObject>(state: State, unsaved: Unsaved<T>, options: WriteOptions): WriteResult<T>;
export function create(state: State, unsaved: Unsaved, options: WriteOptions): WriteResult {
  return add(state, identify(state, unsaved), options, (review) => check(review, options));
}

/**
 * Creates once more what some cluster has accepted. Its defaults and validity stand; only policy is asked again. There
 * is no result for a Service whose allocations might differ.
 */
export function createAgain(state: State, accepted: KubeObject, options: WriteOptions): WriteResult | undefined {
  const identity = identify(state, accepted);
  if (isKind(identity.object, 'Service') && !getsSameAddress(state.store, identity.object)) return undefined;
  return add(state, identity, options, () => undefined);
}

/** Replaces `old` with a decoded object, as `create` does. If nothing changes, the result holds `old` itself. */
export function update(state: State, unsaved: Unsaved, old: KubeObject, options: WriteOptions): WriteResult {
  const { uid, creationTimestamp, generation, resourceVersion, deletionTimestamp, deletionGracePeriodSeconds } =
    old.metadata;
  const kept = { creationTimestamp, generation, resourceVersion, deletionTimestamp, deletionGracePeriodSeconds };
  const metadata = {
    ...unsaved.metadata,
    name: unsaved.metadata.name ?? '',
    uid: unsaved.metadata.uid ?? uid,
    ...kept,
  };
  const object = {
    ...unsaved,
    metadata,
    ...('status' in old && kindOf(old) === old.kind && { status: clone(old.status) }),
  };
  const request: Request = { writer: options, verb: 'update', subresource: options.subresource, object, old };
  const { refusal, warnings } = admit(state, request, (review) => check(review, options));
  if (refusal) return { refusal };
  const shared = shareStructure(object, old);
  if (options.origin && !options.dryRun) state.origins.set(uid, options.origin);
  if (shared === old) return { object: old, warnings };
  return { object: options.dryRun ? nextVersion(shared, old) : replaceStored(state, shared, old, options), warnings };
}

/** Stores a new version that the control plane itself made, and so is valid. Only a policy can refuse it. */
export function overwrite<T extends KubeObject>(
  state: State,
  object: T,
  writer: Writer,
  subresource?: Request['subresource'],
): WriteResult<T> {
  const old = state.store.byUid(object.metadata.uid);
  if (!old || deepEqual(object, old)) return { object, warnings: NO_WARNINGS };
  const { refusal, warnings } = admit(state, { writer, verb: 'update', subresource, object, old });
  return refusal ? { refusal } : { object: replaceStored(state, object, old, writer), warnings };
}

/** Writes the caller's own copy through a subresource, which leaves the generation as it is. */
export function writeSubresource<T extends KubeObject>(
  state: State,
  subresource: 'status' | 'binding',
  object: T,
  old: T,
  writer: Writer,
): WriteResult<T> {
  const request: Request =
    subresource === 'binding'
      ? { writer, verb: 'create', subresource, object }
      : { writer, verb: 'update', subresource, object, old };
  const { refusal, warnings } = admit(state, request);
  return refusal ? { refusal } : { object: state.commit('MODIFIED', object, writer), warnings };
}

/** Removing the last finalizer of a deleted object lets it go. */
function replaceStored<T extends KubeObject>(state: State, object: T, old: KubeObject, writer: Writer): T {
  return state.commit(isReleased(object) ? 'DELETED' : 'MODIFIED', nextVersion(object, old), writer);
}

/** Stores what is there without anyone's request: a new cluster's own objects, and a Service's Endpoints. */
export function insert(state: State, unsaved: Unsaved, writer: Writer): KubeObject | undefined {
  const { object, keep } = identify(state, unsaved);
  if (admit(state, { writer, verb: 'create', object }).refusal) return undefined;
  keep();
  return state.commit('ADDED', object, writer);
}

/** Kinds whose templates the API server does not fully check when it accepts their owner. */
const CHECKED_KINDS = new Set(['Job', 'PersistentVolumeClaim']);

export function createForController<T extends KubeObject>(
  state: State,
  unsaved: Unsaved<T>,
  options: WriteOptions,
): WriteResult<T>;
export function createForController(state: State, unsaved: Unsaved, options: WriteOptions): WriteResult {
  if (CHECKED_KINDS.has(unsaved.kind)) return create(state, clone(unsaved), options);
  return add(state, identify(state, unsaved), options, (review) =>
    isKind(review.object, 'Pod')
      ? checkSibling(review.object, review, (each) => check(each, options), state.caches)
      : undefined,
  );
}

function add(state: State, { object, keep }: Identity, options: WriteOptions, checkObject: Check): WriteResult {
  const kind = kindOf(object);
  const { metadata } = object;
  if (kind === 'Pod' && state.store.count(kind) >= state.limits.pods) {
    state.exceeded = 'pods';
    return { refusal: refuse('forbidden', `Drydock simulates at most ${state.limits.pods} pods.`) };
  }
  // Admission may make an assumption about the object, which must lead to the YAML even if it is then refused.
  if (options.origin && !options.dryRun) state.origins.set(metadata.uid, options.origin);
  const { refusal, warnings } = admit(state, { writer: options, verb: 'create', object }, checkObject);
  if (refusal) return { refusal };
  if (state.store.get(kind, metadata.namespace, metadata.name)) {
    const message = `${named(object)} already exists${metadata.namespace ? ` in namespace ${code(metadata.namespace)}` : ''}.`;
    return { refusal: refuse('already-exists', message, ['metadata', 'name']) };
  }
  if (options.dryRun) return { object, warnings };
  keep();
  return { object: state.commit('ADDED', object, options), warnings };
}

function check(review: Review, options: WriteOptions): Refusal | undefined {
  const { object, old, release } = review;
  applyDefaults(object);
  const refusal = mutate(review);
  if (refusal) return refusal;
  let errors = allocate(review);
  if (errors.length === 0) {
    for (const warning of prepare(object, old, release)) review.warnings.push(warning);
    errors = [...validate(object, old, release), ...(options.validate?.(object) ?? [])];
  }
  if (errors.length > 0) return invalidRefusal(object, errors);
  if (options.agent.isClient) for (const warning of warningsOf(object, release)) review.warnings.push(warning);
  return undefined;
}
