// Readers with which a kind's `references` trait is written. They also serve custom kinds, whose fields may hold anything.

import { type FieldPath, valueAt } from '../../base';
import { kindOf, type ObjectRef } from '../object';
import { type Named, pathsLike, textAt } from '../written';
import type { Reference, Use } from './traits';

/** Of the kinds that fields name, those without a namespace are called like `StorageClass` or `ClusterIssuer`. */
export function isNamedClusterWide(kind: string): boolean {
  return /^(?:\w+Class|Cluster[A-Z]\w*)(?:\.|$)/.test(kind);
}

/** What a name in one of the holder's fields stands for. */
export function refFrom(holder: Named, kind: string, name: string): ObjectRef {
  return { kind, name, namespace: isNamedClusterWide(kind) ? undefined : holder.metadata.namespace };
}

/** A reference for each field that fits the pattern. */
export function referencesAt(holder: Named, kind: string, use: Use, pattern: FieldPath): Reference[] {
  return pathsLike(holder, pattern).map((path) => ({
    ref: refFrom(holder, kind, textAt(holder, ...path)),
    use,
    path,
    optional: false,
    keys: [],
  }));
}

/** A reference for each map that fits the pattern. It names a Service beside its holder, unless it says otherwise. */
export function backendsAt(holder: Named, pattern: FieldPath): Reference[] {
  return pathsLike(holder, pattern).map((at) => {
    const field = (name: string): string => textAt(holder, ...at, name);
    const apiVersion = field('apiVersion') || `${field('group')}/v1`;
    const ref = {
      kind: kindOf({ apiVersion, kind: field('kind') || 'Service' }),
      name: field('name'),
      namespace: field('namespace') || holder.metadata.namespace,
    };
    return { ref, use: 'backend', path: [...at, 'name'], optional: false, keys: [], port: portAt(holder, at) };
  });
}

export function portAt(holder: Named, backend: FieldPath): Reference['port'] {
  for (const field of [['port', 'number'], ['port', 'name'], ['port']]) {
    const path = [...backend, ...field];
    const value = valueAt(holder, path);
    if (typeof value === 'string' || typeof value === 'number') return { value, path };
  }
  return undefined;
}
