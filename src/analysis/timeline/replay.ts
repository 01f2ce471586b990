import type { Change } from '../../cluster';
import type { KubeObject } from '../../kube';

/** A cluster's objects, as some changes of a run leave them. */
export class Replay {
  readonly #byUid: Map<string, KubeObject>;

  constructor(start: readonly KubeObject[]) {
    this.#byUid = new Map(start.map((object) => [object.metadata.uid, object]));
  }

  apply(changes: readonly Change[]): void {
    for (const { type, object } of changes)
      if (type === 'DELETED') this.#byUid.delete(object.metadata.uid);
      else this.#byUid.set(object.metadata.uid, object);
  }

  objects(): KubeObject[] {
    return [...this.#byUid.values()];
  }
}
