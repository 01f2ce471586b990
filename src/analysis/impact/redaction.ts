import {
  decodeBase64,
  ensure,
  type FieldPath,
  isJsonArray,
  type Json,
  type JsonObject,
  own,
  valueAt,
  withoutKeys,
} from '../../base';
import { asJson, type KubeObject, LAST_APPLIED, REDACTED, withoutSecretValues, writtenRefOf } from '../../kube';
import type { Step } from '../../kubectl';
import { withoutTypedSecrets } from '../../scenario';

const DOCKER_KEYS = new Set<unknown>(['.dockerconfigjson', '.dockercfg']);

/** Hides Secrets' values, but not that they change: each new value of a key gets a placeholder of its own. */
export class Redactor {
  readonly #values = new Map<string, Map<string, number>>();

  /** Takes an object of any kind, or a List. */
  object(object: JsonObject): JsonObject {
    return withoutSecretValues(object, (value, path, owner) => this.#placeholder(value, path, owner));
  }

  /** It is valid exactly when the value is: it has the same type, and is base64 or registry JSON where the value is. */
  #placeholder(value: Json, path: FieldPath, owner: JsonObject): Json {
    if (typeof value === 'object') return value && (isJsonArray(value) ? [] : {});
    if (typeof value !== 'string') return typeof value === 'number' ? 0 : false;
    const [field, ...key] = path;
    const { namespace, name } = writtenRefOf(owner);
    const versions = ensure(this.#values, JSON.stringify([namespace, name, key]), () => new Map());
    const version = ensure(versions, value, () => versions.size + 1);
    const text = placeholderText(version);
    if (field === 'data' && decodeBase64(value) === undefined) return `(${text})`;
    if (!DOCKER_KEYS.has(key[0])) return text;
    const json = JSON.stringify({ [text]: {} });
    return field === 'data' ? btoa(json) : json;
  }
}

/** For the first, second or a later value of one field. Each is valid base64. */
export function placeholderText(version: number): string {
  return version === 1 ? REDACTED : `${REDACTED}${String(version).padStart(4, '0')}`;
}

/** The part of a path that may be shown: it ends before a key that a Secret's value has slipped into. */
export function withoutSecretKeys(path: FieldPath, object: JsonObject): FieldPath {
  const shown = withoutSecretValues(object);
  const hidden = path.findIndex((_, i) => {
    const field = path.slice(0, i + 1);
    return valueAt(object, field) !== undefined && valueAt(shown, field) === undefined;
  });
  return hidden < 0 ? path : path.slice(0, hidden);
}

/** Without the copies of itself that an object carries for merging. */
export function withoutCopies(object: KubeObject): JsonObject {
  const { metadata } = object;
  if (!metadata.managedFields && own(metadata.annotations, LAST_APPLIED) === undefined) return asJson(object);
  const kept = withoutKeys(metadata.annotations, LAST_APPLIED);
  const annotations = Object.keys(kept).length > 0 ? kept : undefined;
  return asJson({ ...object, metadata: { ...metadata, managedFields: undefined, annotations } });
}

/** A step's command, without the Secret values that were typed into it. */
export function commandOf({ command }: Step): string {
  return withoutTypedSecrets(command);
}
