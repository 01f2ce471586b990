import { isJsonObject, type JsonObject } from '../base';
import type { KubeObject, ObjectOf, OwnerReference } from './types';

interface Typed {
  readonly apiVersion: string;
  readonly kind: string;
}

/** Names an object, which need not exist. `kind` is a kind id. */
export interface ObjectRef {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly uid?: string;
}

// `extensions` is no longer served, but no custom kind can use that group either.
const BUILT_IN_GROUPS = new Set([
  ...['', 'apps', 'autoscaling', 'batch', 'extensions', 'policy'],
  ...[
    ...['admissionregistration', 'apiextensions', 'apiregistration', 'authentication', 'authorization'],
    ...['certificates', 'coordination', 'discovery', 'events', 'flowcontrol.apiserver', 'internal.apiserver'],
    ...[
      'lifecycle',
      'networking',
      'node',
      'rbac.authorization',
      'resource',
      'scheduling',
      'storage',
      'storagemigration',
    ],
  ].map((name) => `${name}.k8s.io`),
]);

export function groupOf(apiVersion: string): string {
  const slash = apiVersion.indexOf('/');
  return slash < 0 ? '' : apiVersion.slice(0, slash);
}

/** `v1`, of `apps/v1`. */
export function versionIn(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

export function isBuiltInGroup(group: string): boolean {
  return BUILT_IN_GROUPS.has(group);
}

/** The kind id: `Service` for the built-in kind, `Service.serving.knative.dev` for a custom one. */
export function kindOf({ apiVersion, kind }: Typed): string {
  if (apiVersion === 'v1' || apiVersion === 'apps/v1') return kind;
  const group = groupOf(apiVersion);
  return BUILT_IN_GROUPS.has(group) ? kind : `${kind}.${group}`;
}

export function isCustom(object: Typed): boolean {
  return kindOf(object) !== object.kind;
}

export function isKind<K extends string>(object: KubeObject | undefined, kind: K): object is KubeObject & ObjectOf<K> {
  return object !== undefined && kindOf(object) === kind;
}

export function refOf(object: KubeObject): ObjectRef {
  const { name, namespace, uid } = object.metadata;
  return { kind: kindOf(object), name, namespace, uid };
}

/** The key of an object in a map or a set. It leaves out the uid, so an object that is made again keeps its key. */
export function objectKey({ kind, namespace = '', name }: ObjectRef): string {
  return `${kind} ${namespace} ${name}`;
}

/** A reference without a namespace matches one in any. */
export function isSameObject(a: ObjectRef, b: ObjectRef): boolean {
  return a.kind === b.kind && a.name === b.name && (a.namespace === b.namespace || !a.namespace || !b.namespace);
}

/** The object as plain data, for code that walks any kind alike. */
export function asJson(object: object): JsonObject {
  return isJsonObject(object) ? object : {};
}

/** `Kind/name` or `Kind/namespace/name`, as a user declares an object. */
export function parseRef(text: string): ObjectRef | undefined {
  const [, kind, namespace, name] = /^([A-Z][\w.-]*)\/(?:([^/\s]+)\/)?([^/\s]+)$/.exec(text) ?? [];
  return kind === undefined || name === undefined ? undefined : { kind, namespace, name };
}

const isController = (owner: OwnerReference): boolean => owner.controller === true;

export function controllerOf({
  metadata,
}: {
  metadata: { ownerReferences?: OwnerReference[] };
}): OwnerReference | undefined {
  return metadata.ownerReferences?.find(isController);
}

export function controllerReferenceTo({ apiVersion, kind, metadata }: KubeObject): OwnerReference {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true, blockOwnerDeletion: true };
}

export function isDeleting(object: KubeObject): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** Code-point order, which is the API server's and does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byName(a: KubeObject, b: KubeObject): number {
  return (
    compareText(a.metadata.namespace ?? '', b.metadata.namespace ?? '') || compareText(a.metadata.name, b.metadata.name)
  );
}
