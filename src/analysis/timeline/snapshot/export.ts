// What an export leaves out of the objects that a snapshot holds and no command sent.
import { type JsonObject, valueAt } from '../../../base';
import type { ObjectRef } from '../../../kube';
import type { Lookups } from '../../../timeline';
import type { RunHistory } from '../history';
import type { TouchedObjects } from './touched-objects';

/** An object that only changes as a result, such as an evicted pod, keeps no more than its name and labels. */
export function withholdUnsent(lookups: Lookups, touched: TouchedObjects, { histories }: RunHistory): Lookups {
  const isSent = (lane: string): boolean =>
    histories.get(lane)?.versions.some(({ object }) => touched.isSent(object)) ?? false;
  const outlined = <T extends { readonly about: { readonly id: string }; readonly object?: JsonObject }>(
    entry: T,
  ): T => (entry.object && !isSent(entry.about.id) ? { ...entry, object: outlineOf(entry.object) } : entry);
  return {
    ...lookups,
    changeAt(index) {
      const change = lookups.changeAt(index);
      return change && outlined(change);
    },
    log: () => lookups.log().map(outlined),
    environmentsOf: (lane) => (isSent(lane) ? lookups.environmentsOf(lane) : []),
  };
}

/** Whether an export leaves out the values that containers read from this ConfigMap or Service. */
export function isWithheld(ref: ObjectRef, touched: TouchedObjects): boolean {
  const object = touched.find(ref);
  return !!object && !touched.isSent(object);
}

/** What an export may tell of an object. */
export interface Disclosure {
  /** That it exists. */
  readonly names: (ref: ObjectRef) => boolean;
  /** What its fields say. */
  readonly reads: (ref: ObjectRef) => boolean;
}

export function disclosureOf(touched: TouchedObjects): Disclosure {
  return {
    names(ref) {
      const object = touched.find(ref);
      return !object || touched.has(object);
    },
    reads: (ref) => !isWithheld(ref, touched),
  };
}

function outlineOf(object: JsonObject): JsonObject {
  const fields = ['name', 'namespace', 'labels'].map((key) => [key, valueAt(object, ['metadata', key])] as const);
  return { apiVersion: object.apiVersion, kind: object.kind, metadata: Object.fromEntries(fields) };
}
