import { readFile } from 'node:fs/promises';
import { TextDocumentContentChangeEvent, type Range, type TextDocumentItem } from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { decode } from '../manifest/text';
import { Drift, spliceOf, type Splice } from './shift';
import type { OpenText } from './worker/messages';

/** A document in the editor, with the edits that some result has not seen yet. */
export class OpenDocument {
  readonly #document: TextDocument;
  #splices: (Splice & { readonly revision: number })[] = [];
  /** Counts edits, whatever the client does with its versions. */
  revision = 0;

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
    const { uri, languageId } = this.#document;
    return {
      uri,
      revision: this.revision,
      text: this.#document.getText(),
      isScenario: languageId === 'drydock' || uri.endsWith('.drydock'),
    };
  }

  /** Whether it is a file whose text on disk differs. */
  async awaitsSave(): Promise<boolean> {
    if (!this.uri.startsWith('file:')) return false;
    const saved = await readFile(URI.parse(this.uri).fsPath).then(decode, () => undefined);
    return saved !== this.#document.getText();
  }

  edit(changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    const revision = ++this.revision;
    for (const change of changes) {
      const { range, text } = TextDocumentContentChangeEvent.isIncremental(change) ? change : this.#narrow(change.text);
      this.#splices.push({ ...spliceOf(range, text), revision });
      TextDocument.update(this.#document, [{ range, text }], version);
    }
  }

  since(revision = 0): Drift {
    return new Drift(this.#splices.filter((splice) => splice.revision > revision));
  }

  /** No result is of an earlier text any more. */
  forgetBefore(revision: number): void {
    this.#splices = this.#splices.filter((splice) => splice.revision > revision);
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
