import { isJsonObject, type Json, type JsonObject } from '../kube/json';
import type { Manifest } from '../kube/manifest';
import { kindOf } from '../kube/object';
import { versionsOfKind } from '../kube/schema/kinds';

export function textIn(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}

export function metadataOf(body: JsonObject): JsonObject {
  return isJsonObject(body.metadata) ? body.metadata : {};
}

export function nameIn(body: JsonObject): string {
  return textIn(metadataOf(body).name);
}

export function kindIn({ apiVersion, kind }: JsonObject): string {
  return kindOf({ apiVersion: textIn(apiVersion), kind: textIn(kind) });
}

/** Equal for two writings of the same object. */
export function identityOf({ body }: Pick<Manifest, 'body'>, namespace = 'default'): string {
  return `${kindIn(body)} ${textIn(metadataOf(body).namespace) || namespace} ${nameIn(body)}`;
}

export function withMetadata({ body, origin }: Manifest, fields: JsonObject): Manifest {
  return { origin, body: { ...body, metadata: { ...metadataOf(body), ...fields } } };
}

/** A kind that is not built in is taken to be namespaced, as most are. */
export function isNamespaced(kind: string): boolean {
  return versionsOfKind(kind)[0]?.namespaced ?? true;
}
