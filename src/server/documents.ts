import { readFile } from 'node:fs/promises';
import {
  TextDocumentContentChangeEvent,
  type Position,
  type Range,
  type TextDocumentItem,
} from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { decode } from '../manifest/text';
import { contains, shiftRange, spliceOf, unshiftPosition, type Splice } from './shift';
import type { OpenText } from './worker/messages';

interface Ranged {
  readonly range: Range;
}

/** A document in the editor, with the edits that the last run has not seen. */
export class OpenDocument {
  readonly #document: TextDocument;
  #unseen: (Splice & { readonly version: number })[] = [];

  constructor({ uri, languageId, version, text }: TextDocumentItem) {
    this.#document = TextDocument.create(uri, languageId, version, text);
  }

  get uri(): string {
    return this.#document.uri;
  }

  get version(): number {
    return this.#document.version;
  }

  get buffer(): OpenText {
    const { uri, languageId, version } = this.#document;
    return {
      uri,
      version,
      text: this.#document.getText(),
      isScenario: languageId === 'drydock' || uri.endsWith('.drydock'),
    };
  }

  get isEdited(): boolean {
    return this.#unseen.length > 0;
  }

  /** Whether it is a file whose text on disk differs. */
  async awaitsSave(): Promise<boolean> {
    if (!this.uri.startsWith('file:')) return false;
    const saved = await readFile(URI.parse(this.uri).fsPath).then(decode, () => undefined);
    return saved !== this.#document.getText();
  }

  edit(changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    for (const change of changes) {
      const { range, text } = TextDocumentContentChangeEvent.isIncremental(change) ? change : this.#narrow(change.text);
      this.#unseen.push({ ...spliceOf(range, text), version });
      TextDocument.update(this.#document, [{ range, text }], version);
    }
  }

  /** From now on, results are those of the text at `version`. */
  seenAt(version: number): void {
    this.#unseen = this.#unseen.filter((splice) => splice.version > version);
  }

  /** A result of the last run, where it stands now. Nothing, if its text was edited since. */
  shift<T extends Ranged>(item: T): T | undefined {
    const range = shiftRange(item.range, this.#unseen);
    return range && { ...item, range };
  }

  /** The results of the last run that are now under `position`. */
  at<T extends Ranged>(position: Position, items: readonly T[]): T[] {
    const before = unshiftPosition(position, this.#unseen);
    return before ? items.flatMap((item) => (contains(item.range, before) && this.shift(item)) || []) : [];
  }

  /** Some clients send the whole text on each change. Only the part that differs counts as edited. */
  #narrow(next: string): { range: Range; text: string } {
    const previous = this.#document.getText();
    const shortest = Math.min(previous.length, next.length);
    let [head, tail] = [0, 0];
    while (head < shortest && previous[head] === next[head]) head++;
    if (previous[head - 1] === '\r') head--;
    while (head + tail < shortest && previous.at(-1 - tail) === next.at(-1 - tail)) tail++;
    if (tail > 0 && previous.at(-1 - tail) === '\r') tail--;
    return {
      range: { start: this.#document.positionAt(head), end: this.#document.positionAt(previous.length - tail) },
      text: next.slice(head, next.length - tail),
    };
  }
}
