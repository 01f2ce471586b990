import { readyIn } from '../../kube/endpoints';
import { own } from '../../kube/json';
import { isKind, type ObjectRef } from '../../kube/object';
import { SERVICE_NAME_LABEL } from '../../kube/service';
import type { KubeObject, Service } from '../../kube/types';

/** Keeps count of each Service's ready backends, as its EndpointSlices list them. */
export class Backends {
  readonly #counts = new Map<string, number>();

  /** Counts a version of an object in, out or not at all. If it is a slice, returns the Service that it belongs to. */
  count(object: KubeObject | undefined, sign: 1 | 0 | -1): ObjectRef | undefined {
    if (!isKind(object, 'EndpointSlice')) return undefined;
    const { namespace, labels } = object.metadata;
    const name = own(labels, SERVICE_NAME_LABEL) ?? '';
    const key = keyOf(namespace, name, object.addressType);
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + sign * readyIn(object));
    return { kind: 'Service', namespace, name };
  }

  /** A dual-stack Service lists each pod twice, so only its first family counts. */
  of({ metadata, spec }: Service): number {
    return this.#counts.get(keyOf(metadata.namespace, metadata.name, spec.ipFamilies?.[0] ?? 'IPv4')) ?? 0;
  }
}

function keyOf(namespace: string | undefined, name: string, family: string): string {
  return `${namespace ?? ''}/${name} ${family}`;
}
