import { code, isJsonObject, type JsonObject } from '../../../base';
import {
  type ApiWarning,
  asJson,
  type FieldError,
  type KubeObject,
  objectAt,
  type Refusal,
  textAt,
  type Unsaved,
} from '../../../kube';
import type { RequestOptions } from '../client';
import type { Codec, Context, Decoded } from './codec';

export type DecodeResult =
  | {
      readonly object: Unsaved;
      readonly validate: Decoded['validate'];
      readonly warnings: readonly ApiWarning[];
      readonly refusal?: undefined;
    }
  | { readonly refusal: Refusal };

/** Decodes a request's body, and stops at the first stage that fails: types, then unknown fields. */
export function read(
  codec: Codec,
  body: JsonObject,
  context: Context,
  fieldValidation: RequestOptions['fieldValidation'] = 'Strict',
): DecodeResult {
  const { kind, apiVersion, namespaced } = codec.resource;
  const isTyped = body.kind === kind && body.apiVersion === apiVersion;
  const { object, faults, validate } = codec.decode(isTyped ? body : { ...body, apiVersion, kind }, context);
  const { wrongTypes, unknownFields, warnings } = faults;
  const malformed = (errors: FieldError[], fault: string): DecodeResult => ({
    refusal: { reason: 'malformed', message: `${kind} ${code(textAt(body, 'metadata', 'name'))} ${fault}.`, errors },
  });
  if (wrongTypes.length > 0) return malformed(wrongTypes, 'has a value of the wrong type');
  if (unknownFields.length > 0 && fieldValidation === 'Strict') return malformed(unknownFields, 'has an unknown field');
  for (const error of unknownFields)
    if (fieldValidation === 'Warn' || (fieldValidation === 'WarnOfSlips' && error.remedy))
      warnings.push(prunedField(error));
  // The resource's own strings are interned, which makes each later test of the kind a comparison of pointers.
  if (object.apiVersion === apiVersion) object.apiVersion = apiVersion;
  if (object.kind === kind) object.kind = kind;
  object.metadata = withoutServerFields(objectAt(object, 'metadata'), namespaced, context.live !== undefined);
  return isUnsaved(object) ? { object, validate, warnings } : malformed([], 'is not an object');
}

function prunedField({ explanation, path, remedy }: FieldError): ApiWarning {
  return { reason: 'pruned-field', message: `${explanation} It is dropped.`, path, remedy };
}

/** The API server ignores the fields that it sets itself, which an export carries. An update keeps its uid, to be checked. */
function withoutServerFields(metadata: JsonObject, namespaced: boolean, isUpdate: boolean): JsonObject {
  const { managedFields, selfLink, creationTimestamp, generation, resourceVersion, ...rest } = metadata;
  const { deletionTimestamp, deletionGracePeriodSeconds, uid, namespace, ...kept } = rest;
  if (namespaced) kept.namespace = namespace ?? 'default';
  if (isUpdate && uid !== undefined) kept.uid = uid;
  return kept;
}

function isUnsaved(object: JsonObject): object is JsonObject & Unsaved {
  return typeof object.apiVersion === 'string' && typeof object.kind === 'string' && isJsonObject(object.metadata);
}

/** A stored object as a client reads it, without the field managers that a snapshot may have brought. */
export function served(codec: Codec, object: KubeObject): JsonObject {
  if (!object.metadata.managedFields) return codec.serve(asJson(object));
  const { managedFields, ...metadata } = object.metadata;
  return codec.serve(asJson({ ...object, metadata }));
}
