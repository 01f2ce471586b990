import { named } from '../base';
import { type Made, objectKey, type ObjectRef } from '../kube';

/** What operators will make. The simulation runs none of them, so it takes their work for granted. */
export class Expected {
  /** By the maker's key, and then by that of what it makes: a sentence that says who makes it. */
  #byMaker = new Map<string, ReadonlyMap<string, string>>();
  #makers = new Map<string, string>();

  /** It takes the place of what an earlier version of the maker made. */
  set(maker: ObjectRef, all: readonly Made[]): void {
    const sentenceOf = ({ ref, by }: Made): string => `${named(ref)} is made by ${by} for ${named(maker)}.`;
    this.#byMaker.set(objectKey(maker), new Map(all.map((made) => [objectKey(made.ref), sentenceOf(made)])));
    for (const { ref } of all) this.#makers.set(objectKey(ref), objectKey(maker));
  }

  /** The sentence, if the object is expected. */
  about(ref: ObjectRef): string | undefined {
    if (this.#makers.size === 0) return undefined;
    const under = (key: string): string | undefined => this.#byMaker.get(this.#makers.get(key) ?? '')?.get(key);
    return under(objectKey(ref)) ?? under(objectKey({ ...ref, namespace: undefined }));
  }

  forget(maker: ObjectRef): void {
    if (this.#byMaker.size > 0) this.#byMaker.delete(objectKey(maker));
  }

  fork(): Expected {
    const copy = new Expected();
    copy.#byMaker = new Map(this.#byMaker);
    copy.#makers = new Map(this.#makers);
    return copy;
  }
}
