import { TextDocumentContentChangeEvent, type Range, type TextDocumentItem } from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { savedText } from './uris';
import { isDataFile, isScenarioFile, mayBeManifest } from './relevance';
import { EditLog, spliceOf, type Splice } from './shift';
import type { OpenText } from './worker/messages';

/**
 * How an open document relates to its file. A `live` one overlays the file. For the others the disk counts: an editor
 * keeps a tab when its file is `deleted`, and may be slow to reload one that is `outdated` (saved, then changed on
 * disk).
 */
export type DiskState = 'live' | 'outdated' | 'deleted';

/** Editors normalise line endings, so a comparison with the disk ignores them. */
const unixLines = (text: string): string => text.replaceAll('\r\n', '\n');

/** A document in the editor, with the edits that some result has not seen yet. */
export class OpenDocument {
  readonly #document: TextDocument;
  #splices: (Splice & { readonly revision: number })[] = [];
  /** Counts edits, whatever the client does with its versions. */
  revision = 0;
  /** As `compareWithDisk` last found it. */
  diskState: DiskState = 'live';
  #savedRevision: number | undefined;
  /** Tells a deleted file from a new one that has not been saved yet. */
  #hasExisted: boolean;

  constructor({ uri, languageId, version, text }: TextDocumentItem, hasExisted = false) {
    this.#hasExisted = hasExisted;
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
      isScenario: languageId === 'drydock' || isScenarioFile(uri),
    };
  }

  /** Whether its text can be checked by itself, as a template in another language cannot. */
  get isSelfContained(): boolean {
    const { uri, languageId } = this.#document;
    return isDataFile(uri) || isScenarioFile(uri) || /^(?:yaml|json|helm|drydock)\b/.test(languageId);
  }

  get mayBeApplied(): boolean {
    const { text, isScenario } = this.buffer;
    return isScenario || (this.isSelfContained && mayBeManifest(text));
  }

  /** Whether it is a file whose present text was never found on disk. */
  get awaitsSave(): boolean {
    return this.uri.startsWith('file:') && this.#savedRevision !== this.revision;
  }

  /** Returns whether `diskState` changed. */
  compareWithDisk(): boolean {
    if (!this.uri.startsWith('file:')) return false;
    const [before, saved] = [this.diskState, savedText(this.uri)];
    const isMissing = typeof saved !== 'string' && saved.reason === 'missing';
    const isSame = typeof saved === 'string' && unixLines(saved) === unixLines(this.#document.getText());
    this.#hasExisted ||= !isMissing;
    if (isSame) this.#savedRevision = this.revision;
    if (isMissing) this.diskState = this.#hasExisted ? 'deleted' : 'live';
    else this.diskState = isSame || this.awaitsSave ? 'live' : 'outdated';
    return this.diskState !== before;
  }

  edit(changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    const revision = ++this.revision;
    for (const change of changes) {
      const { range, text } = TextDocumentContentChangeEvent.isIncremental(change) ? change : this.#narrow(change.text);
      this.#splices.push({ ...spliceOf(range, text), revision });
      TextDocument.update(this.#document, [{ range, text }], version);
    }
  }

  since(revision = 0): EditLog {
    return new EditLog(this.#splices.filter((splice) => splice.revision > revision));
  }

  /** Drops the edits up to this revision, once no result is older than it. */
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
