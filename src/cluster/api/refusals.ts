import { type FieldPath, formatPath, named } from '../../base';
import type { FieldError, FieldErrorType, KubeObject, ObjectRef, Refusal } from '../../kube';

export function refuse(reason: Refusal['reason'], message: string, path?: FieldPath, party?: ObjectRef): Refusal {
  return { reason, message, errors: [], path, party };
}

export function notFoundRefusal(ref: ObjectRef): Refusal {
  return refuse('not-found', `${named(ref)} does not exist.`);
}

export function invalidRefusal(object: KubeObject, errors: readonly FieldError[]): Refusal {
  return { reason: 'invalid', message: `${named(object)} is invalid.`, errors };
}

/** For an error that Kubernetes prints under the field's own path. */
export function fieldError(type: FieldErrorType, path: FieldPath, explanation: string): FieldError {
  return { type, field: formatPath(path), path, explanation };
}
