import { isJsonObject, type Json, type JsonObject } from './json';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Stands in for each of a Secret's values. It is also valid base64, so a redacted Secret still applies. */
export const REDACTED = 'REDACTED';

/** The object with a Secret's keys but none of its values, wherever they hide. Any other kind is returned as it is. */
export function withoutSecretValues(object: JsonObject): JsonObject {
  if (object.kind !== 'Secret') return object;
  const redacted: JsonObject = { ...object, data: redact(object.data), stringData: redact(object.stringData) };
  const { metadata } = object;
  if (isJsonObject(metadata) && isJsonObject(metadata.annotations)) {
    // Several tools keep a copy of the whole object in an annotation.
    const annotations = Object.entries(metadata.annotations).filter(
      ([, text]) => typeof text !== 'string' || !/"(data|stringData)"\s*:/.test(text),
    );
    redacted.metadata = { ...metadata, annotations: Object.fromEntries(annotations) };
  }
  return redacted;
}

function redact(values: Json | undefined): Json | undefined {
  if (isJsonObject(values)) return Object.fromEntries(Object.keys(values).map((key) => [key, REDACTED]));
  return values === undefined || values === null ? values : REDACTED;
}
