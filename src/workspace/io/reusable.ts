// Work that reads many files outlives a change to which it is blind. What it read is noted, and asked again.
import { deepEqual, ensure } from '../../base';
import type { Source } from '../../manifest';
import { FetchCache } from '../remote/cache';
import type { ReadFailure } from './host';
import { parentOf } from './paths';
import { type Aspect, View } from './view';

/** The questions that some work has asked, also lazily, with their answers. */
export class Reads {
  readonly #checks: (() => boolean)[] = [];
  #hasSeenBoth = false;

  /** The same function, with each answer noted. Its answers must be plain data. */
  noted<T>(ask: (question: string) => T): (question: string) => T {
    const answers = new Map<string, T>();
    const agrees = (question: string, answer: T): boolean => {
      const earlier = answers.get(question);
      if (earlier === answer) return true;
      answers.set(question, answer);
      return deepEqual(earlier, answer);
    };
    this.#checks.push(() => [...answers.keys()].every((question) => agrees(question, ask(question))));
    return (question) => {
      const answer = ask(question);
      if (!answers.has(question)) answers.set(question, answer);
      else if (!agrees(question, answer)) this.#hasSeenBoth = true;
      return answer;
    };
  }

  /** The same files, with all that is read of them noted. */
  of(view: View): View {
    return new NotedView(view, this);
  }

  /** Once it is false, it stays so. */
  hold(): boolean {
    this.#hasSeenBoth ||= !this.#checks.every((check) => check());
    return !this.#hasSeenBoth;
  }
}

/** The last result of some work, for as long as its settings are the very same and its reads hold. */
export class Reusable<T> {
  #last: { readonly settings: readonly unknown[]; readonly reads: Reads; readonly value: T } | undefined;

  /** `make` must read all else through `reads`, unless `isCurrent` checks it. */
  get(settings: readonly unknown[], make: (reads: Reads) => T, isCurrent: (value: T) => boolean = () => true): T {
    const last = this.#last;
    if (last?.settings.every((each, i) => each === settings[i]) && last.reads.hold() && isCurrent(last.value))
      return last.value;
    const reads = new Reads();
    const value = make(reads);
    this.#last = { settings, reads, value };
    return value;
  }
}

class NotedView extends View {
  readonly cache: FetchCache;
  readonly list: View['list'];
  readonly entry: View['entry'];
  readonly realPath: View['realPath'];
  readonly isTracked: View['isTracked'];
  readonly whyAbsent: View['whyAbsent'];
  readonly isOnDisk: View['isOnDisk'];
  readonly #text: View['text'];
  readonly #aspects = new Map<Aspect<unknown>, (file: string) => unknown>();

  constructor(
    private readonly base: View,
    private readonly reads: Reads,
  ) {
    super();
    const { files, folder } = base.cache;
    this.cache = new FetchCache({ list: reads.noted((path) => files.list(path)) }, parentOf(folder));
    this.list = reads.noted((path) => base.list(path));
    this.entry = reads.noted((path) => base.entry(path));
    this.realPath = reads.noted((path) => base.realPath(path));
    this.isTracked = reads.noted((path) => base.isTracked(path));
    this.whyAbsent = reads.noted((path) => base.whyAbsent(path));
    this.isOnDisk = reads.noted((path) => base.isOnDisk(path));
    this.#text = reads.noted((path) => base.text(path));
  }

  override text(path: string): string | ReadFailure {
    return this.#text(path);
  }

  override source(path: string): Source | undefined {
    this.#text(path);
    return this.base.source(path);
  }

  bytes(path: string): Uint8Array | ReadFailure {
    this.#text(path);
    return this.base.bytes(path);
  }

  override aspect<T>(file: string, aspect: Aspect<T>): T {
    ensure(this.#aspects, aspect, () => this.reads.noted((each) => this.base.aspect(each, aspect)))(file);
    return this.base.aspect(file, aspect);
  }

  idOf(name: string): string {
    return this.base.idOf(name);
  }
}
