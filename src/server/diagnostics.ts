import type { Diagnostic, Location } from 'vscode-languageserver-protocol';
import type { FileContext } from '../workspace';
import { ignore, type Client } from './client';
import type { OpenDocument } from './documents';
import type { EditLog } from './shift';
import { Thread } from './thread';
import { CheckRequest, ForgetRequest, type Marker, type RunDiagnostics } from './worker/messages';

/** The keystroke check of one document: what its text alone shows to be wrong. */
interface KeystrokeCheck {
  context: FileContext;
  markers: readonly Marker[];
  /** What the markers are of. */
  revision?: number;
  checkedIn?: FileContext;
  underWay?: Promise<void>;
}

const keyOf = ({ code, range: { start } }: Diagnostic): string => `${String(code)} ${start.line} ${start.character}`;

/** Publishes the findings of the last run, together with those of the last keystroke. */
export class Diagnostics {
  /** Keystrokes have a worker of their own, so that they never wait for a run. */
  readonly checker: Thread;
  readonly #checks = new Map<string, KeystrokeCheck>();
  readonly #published = new Map<string, string>();
  #lastRun: RunDiagnostics = { markers: new Map(), revisions: new Map() };

  constructor(
    private readonly client: Client,
    private readonly documents: ReadonlyMap<string, OpenDocument>,
  ) {
    this.checker = new Thread((reason) => client.log(`The worker that checks keystrokes died: ${reason}.`));
  }

  /** Starts the keystroke checks of a document. They wait for its role, or a patch would be refused as a manifest. */
  classify(uri: string, context: FileContext): void {
    const known = this.#checks.get(uri);
    const document = this.documents.get(uri);
    if (document?.diskState !== 'live' || !document.isSelfContained) return;
    if (JSON.stringify(known?.context) === JSON.stringify(context)) return;
    if (known) known.context = context;
    else this.#checks.set(uri, { context, markers: [] });
    void this.check(uri);
  }

  /** The markers of the document's present text. Keystrokes that come during a check share the next one. */
  async check(uri: string): Promise<readonly Marker[]> {
    const [check, document] = [this.#checks.get(uri), this.documents.get(uri)];
    if (!check || !document) return [];
    await (check.underWay ??= this.#catchUp(check, document).finally(() => (check.underWay = undefined)));
    return check.markers;
  }

  forget(uri: string): void {
    if (this.#checks.delete(uri)) ignore(this.checker.request(ForgetRequest, { uri }));
    this.#publish(uri);
  }

  acceptRun({ markers, revisions }: RunDiagnostics): void {
    this.#lastRun = { markers, revisions };
    for (const uri of new Set([...this.#published.keys(), ...markers.keys(), ...this.#checks.keys()]))
      this.#publish(uri);
  }

  /** Whether `FixesRequest` is worth sending. A keystroke's marker counts if the last run's markers of its rule do. */
  mayHaveFix(uri: string, isWanted: (marker: Marker) => boolean): boolean {
    const rules = new Set(
      this.#lastRun.markers.get(uri)?.flatMap((marker) => (marker.mayHaveFix ? [marker.diagnostic.code] : [])),
    );
    return [...this.#stillValid(uri), ...(this.#checks.get(uri)?.markers ?? [])].some(
      (marker) => isWanted(marker) && rules.has(marker.diagnostic.code),
    );
  }

  /**
   * The last run's markers that are still valid. After an edit, the keystroke check replaces those that need no run.
   */
  #stillValid(uri: string): Marker[] {
    const markers = this.#lastRun.markers.get(uri) ?? [];
    const edits = this.#editsSinceRun(uri);
    if (!edits?.isEdited) return [...markers];
    return markers.flatMap((marker) => {
      const diagnostic = !marker.instant && edits.shift(marker.diagnostic);
      return diagnostic ? { ...marker, diagnostic } : [];
    });
  }

  async #catchUp(check: KeystrokeCheck, document: OpenDocument): Promise<void> {
    const { uri } = document;
    const isBehind = (): boolean => check.revision !== document.revision || check.checkedIn !== check.context;
    while (isBehind() && this.#checks.get(uri) === check) {
      const [{ buffer }, { context }] = [document, check];
      try {
        check.markers = await this.checker.request(CheckRequest, { buffer, context });
      } catch (error) {
        check.markers = [];
        this.client.log(`${uri} could not be checked: ${String(error)}`);
      }
      check.revision = buffer.revision;
      check.checkedIn = context;
      // A run often brings a new context, and its findings need not wait for the next check.
      if (isBehind()) this.#publish(uri);
    }
    this.#publish(uri);
  }

  #publish(uri: string): void {
    const check = this.#checks.get(uri);
    const { version, revision } = this.documents.get(uri) ?? {};
    if (check && check.revision !== revision) return; // The check that is under way will publish.

    const fromRun = this.#stillValid(uri).map(({ diagnostic }) => this.#withRelatedShifted(diagnostic));
    const shown = new Set(fromRun.map(keyOf));
    const fromCheck = check?.markers.map(({ diagnostic }) => diagnostic) ?? [];
    const diagnostics = [...fromRun, ...fromCheck.filter((diagnostic) => !shown.has(keyOf(diagnostic)))];

    // Each version of an open document is published, even with no diagnostics: clients wait for that.
    const digest = diagnostics.length > 0 || check ? JSON.stringify([version, diagnostics]) : undefined;
    if (digest === this.#published.get(uri)) return;
    if (digest === undefined) this.#published.delete(uri);
    else this.#published.set(uri, digest);
    ignore(this.client.connection.sendDiagnostics({ uri, version, diagnostics }));
  }

  #editsSinceRun(uri: string): EditLog | undefined {
    return this.documents.get(uri)?.since(this.#lastRun.revisions.get(uri));
  }

  #withRelatedShifted(diagnostic: Diagnostic): Diagnostic {
    const shift = (location: Location): Location => this.#editsSinceRun(location.uri)?.shift(location) ?? location;
    const related = diagnostic.relatedInformation?.map((each) => ({ ...each, location: shift(each.location) }));
    return { ...diagnostic, relatedInformation: related };
  }
}
