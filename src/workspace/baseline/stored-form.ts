// The engine trusts what its store holds, and a snapshot may have been edited, cut or written by hand.
import { isJsonObject, type JsonObject, withoutKeys } from '../../base';
import { applyDefaults, builtInCodec, errorsInEveryRelease } from '../../cluster';
import { builtInKind, type FieldError, type KubeObject, objectAt, textAt, writtenNameOf } from '../../kube';

export type StoredForm =
  | { readonly object: JsonObject; readonly fault?: undefined }
  | { readonly fault: Pick<FieldError, 'path' | 'explanation'> };

/** Decodes and defaults a snapshot's object. Only what no version of Kubernetes would have stored is a fault. */
export function storedFormOf(body: JsonObject): StoredForm {
  if (writtenNameOf(body) === '')
    return { fault: { path: ['metadata', 'name'], explanation: 'An object has no name.' } };
  const kind = builtInKind(textAt(body, 'apiVersion'), textAt(body, 'kind'));
  if (!kind) return { object: body };
  const { object, faults } = builtInCodec(kind).decode(body, { live: undefined, release: undefined });
  const [wrongType] = faults.wrongTypes;
  if (wrongType) return { fault: wrongType };
  const metadata = withoutKeys(objectAt(object, 'metadata'), 'namespace');
  object.metadata = kind.namespaced
    ? { ...metadata, namespace: textAt(body, 'metadata', 'namespace') || 'default' }
    : metadata;
  if (!isDecoded(object)) return { object };
  applyDefaults(object);
  const fault = errorsInEveryRelease(object).find(({ type }) => type === 'Required value');
  return fault ? { fault } : { object };
}

function isDecoded(object: JsonObject): object is JsonObject & KubeObject {
  return isJsonObject(object.metadata);
}
