import { code, type FieldPath, type Json, type JsonObject, valueAt } from '../../../base';
import { type ObjectRef, textAt } from '../../../kube';
import { isInteger } from '../decode/scalars';
import { jsonMerge } from '../merge/json-merge';
import { applyPatch } from '../merge/patch';
import type { Patch, Response } from '../client';
import { fieldError, invalidRefusal, notFoundRefusal, refuse } from '../refusals';
import { type Live, liveAt, type RequestScope, write } from './write';

export function patchObject(request: RequestScope, target: ObjectRef, patch: Patch): Response {
  const { codec, options } = request;
  const { resource, hasStatus, scalePath } = codec;
  const { subresource } = options;
  const live = liveAt(request, target);
  if (!live) return { refusal: notFoundRefusal(target) };
  const isAssumed = resource.source === 'assumed';
  if (subresource === 'scale' && scalePath) return scale(request, live, patch, scalePath);
  if (subresource === 'scale' || (subresource && !hasStatus && !isAssumed)) {
    const message = `${code(resource.kind)} has no ${code(subresource)} subresource.`;
    return { refusal: refuse('not-found', message) };
  }
  const { value, refusal } = applyPatch(resource, live.served, patch);
  if (refusal) return { refusal };
  const retyped = (['apiVersion', 'kind'] as const).find((key) => textAt(value, key) !== resource[key]);
  if (!retyped || patch.type === 'strategic') return asPatchError(write(request, value, live));
  return { refusal: refuse('malformed', `A patch cannot change ${code(retyped)}.`, [retyped]) };
}

/** Kubernetes reports a result that it cannot decode as an error in a field named `patch`. */
function asPatchError(response: Response): Response {
  const { refusal } = response;
  if (!refusal?.errors.some(({ isUndecodable }) => isUndecodable ?? refusal.reason === 'malformed')) return response;
  return { refusal: { ...refusal, message: `patch: Invalid value: ${refusal.message}` } };
}

/** The patch is to a Scale, whose one field then goes to the object. */
function scale(request: RequestScope, live: Live, patch: Patch, replicasPath: FieldPath): Response {
  const current = { spec: { replicas: valueAt(live.served, replicasPath) } };
  const { value, refusal } = applyPatch(request.codec.resource, current, patch);
  if (refusal) return { refusal };
  const path = ['spec', 'replicas'];
  const replicas = valueAt(value, path) ?? 0;
  if (!isInteger(replicas, 31) || Number(replicas) < 0) {
    const explanation = '`replicas` must be a whole number, and not negative.';
    return { refusal: invalidRefusal(live.stored, [fieldError('Invalid value', path, explanation)]) };
  }
  return write(request, jsonMerge(live.served, nestedAt(replicasPath, replicas)), live);
}

function nestedAt([step = '', ...rest]: FieldPath, value: Json): JsonObject {
  return { [step]: rest.length > 0 ? nestedAt(rest, value) : value };
}
