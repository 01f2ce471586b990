import { createHash } from 'node:crypto';
import { ensure, groupBy } from '../../base';
import { decode } from '../../manifest';
import { child, nameOf } from '../io/paths';
import type { View } from '../io/view';
import type { Git } from './git';
import type { Blob, Tree } from './tree';

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:(\w+)\n/;
const POINTER_SIZE_MAX = 1024;

/** Whether git would store these bytes, or this text in UTF-8, as that blob, filters aside. */
export function isStoredAs({ id }: Blob, bytes: Uint8Array | string): boolean {
  const hash = createHash(id.length > 40 ? 'sha256' : 'sha1');
  return (
    hash
      .update(`blob ${Buffer.byteLength(bytes)}\0`)
      .update(bytes)
      .digest('hex') === id
  );
}

/** The contents of a commit's files as a checkout would write them: through smudge filters, and re-encoded. */
export class Checkout {
  readonly #tree: Tree;
  readonly #working: View;
  readonly #contents = new Map<Blob, Uint8Array | undefined>();
  readonly #converted = new Map<Git, ReadonlySet<string>>();

  constructor(tree: Tree, working: View) {
    this.#tree = tree;
    this.#working = working;
  }

  /** Whether every blob that was asked for could be read, so that `git fetch` would change nothing. */
  get isComplete(): boolean {
    return ![...this.#contents.keys()].some((blob) => !this.bytesOf(blob));
  }

  has(blob: Blob): boolean {
    return this.#contents.has(blob);
  }

  /** Reads many blobs with one call to git. */
  prefetch(blobs: readonly Blob[]): void {
    const wanted = blobs.filter((blob) => !this.has(blob) && !this.#isConverted(blob));
    for (const [git, own] of groupBy(wanted, (blob) => blob.git)) {
      const found = git.blobs(own.map(({ id }) => id));
      for (const blob of own) this.#contents.set(blob, found.get(blob.id));
    }
  }

  /** Undefined if the clone lacks the blob, its filter fails, or Git LFS holds its contents. */
  bytesOf(blob: Blob): Uint8Array | undefined {
    const bytes = this.#read(blob);
    return bytes && this.#isConverted(blob) && largeFileIdOf(bytes) ? undefined : bytes;
  }

  /** Whether these bytes are what a filter makes of the blob. */
  convertsTo(blob: Blob, bytes: Uint8Array): boolean {
    const written = this.#isConverted(blob) ? this.#read(blob) : undefined;
    if (!written) return false;
    const id = largeFileIdOf(written);
    return id ? createHash('sha256').update(bytes).digest('hex') === id : Buffer.compare(written, bytes) === 0;
  }

  #read(blob: Blob): Uint8Array | undefined {
    this.prefetch([blob]);
    if (!this.has(blob)) this.#contents.set(blob, blob.git.checkedOut(blob.id, blob.name));
    return this.#contents.get(blob);
  }

  #isConverted({ git, name }: Blob): boolean {
    return ensure(this.#converted, git, () => {
      const names = [...this.#tree.blobs.values()].filter((blob) => blob.git === git).map((blob) => blob.name);
      const lists = [...names.filter((each) => nameOf(each) === '.gitattributes'), '.git/info/attributes'];
      const mayConvert = lists.some((list) => {
        const text = this.#working.text(child(git.top, list));
        return typeof text === 'string' && /filter=|working-tree-encoding=/.test(text);
      });
      return mayConvert ? git.converted(names) : new Set();
    }).has(name);
  }
}

function largeFileIdOf(bytes: Uint8Array): string | undefined {
  return bytes.length < POINTER_SIZE_MAX ? LFS_POINTER.exec(decode(bytes))?.[1] : undefined;
}
