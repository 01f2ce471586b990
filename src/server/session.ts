import { setTimeout as pause } from 'node:timers/promises';
import {
  type CancellationToken,
  FileChangeType,
  type FileEvent,
  type RequestParam,
  type RequestType,
  type TextDocumentContentChangeEvent,
  type TextDocumentItem,
} from 'vscode-languageserver-protocol';
import { groupBy } from '../base';
import type { Choice, FileStatus } from '../protocol';
import { ignore, type Client } from './client';
import { Diagnostics } from './diagnostics';
import { savedText } from './uris';
import { OpenDocument } from './documents';
import { isRootFile, isExcluded, mayBeInput } from './relevance';
import { RunQueue } from './run-queue';
import { EditLog } from './shift';
import { affects, STATUS_BY_DISK_STATE, UNRELATED } from './status';
import { isRelevantOnDisk, Tabs } from './tabs';
import { Thread } from './thread';
import {
  DidClassify,
  DidDiagnose,
  DidNoticeChange,
  RunRequest,
  FileSummaryRequest,
  SyncRequest,
  type Annotations,
  type Results,
} from './worker/messages';

const TYPING_PAUSE_MS = 400;
/** A checkout changes many files, and is reported in several batches. */
const FILE_EVENTS_PAUSE_MS = 100;
/** A run's hovers arrive just after its diagnostics. A request waits this long for them, so that the two agree. */
const ANNOTATIONS_WAIT_MS = 500;

/** What the main thread knows: the open documents, and the results of the last run. It parses and simulates nothing. */
export class Session {
  readonly documents = new Map<string, OpenDocument>();
  readonly diagnostics: Diagnostics;
  readonly #simulator: Thread;
  readonly #runs = new RunQueue(
    (token) => this.#run(token),
    () => this.client.statusChanged(),
  );
  /** The open documents that may concern Kubernetes. Others cost nothing. */
  readonly #relevant = new Set<OpenDocument>();
  readonly #tabs = new Tabs();
  readonly #typingTimers = new WeakMap<OpenDocument, NodeJS.Timeout>();
  /** The revision with which each document's last run began. */
  readonly #sent = new WeakMap<OpenDocument, number>();
  #annotations = new Map<string, Annotations>();
  /** True between a run's diagnostics and the rest of its results, unless a save outdates both. */
  #areAnnotationsDue = false;
  #choices: readonly Choice[];
  /** What decides among the sets of a file. Opening an environment's values file counts as choosing its set. */
  #recent: readonly string[];
  #changedFiles: Set<string> | 'unknown' = new Set();
  #isSynced = false;
  /** Set if the last run was cancelled or failed, so that there is no result for the present files. */
  #interruption: { readonly failure?: string } | undefined;
  #lastCrash: string | undefined;

  constructor(readonly client: Client) {
    this.#choices = client.options.choices;
    this.#recent = this.#choices.flatMap(({ set, baseline }) => (baseline === undefined ? (set ?? []) : []));
    this.diagnostics = new Diagnostics(client, this.documents);
    this.#simulator = new Thread(
      (reason) => this.#simulatorCrashed(reason),
      (worker) => {
        worker.onNotification(DidClassify, ({ uri, context }) => this.diagnostics.classify(uri, context));
        worker.onNotification(DidNoticeChange, () => this.#runs.request());
        worker.onNotification(DidDiagnose, (runDiagnostics) => {
          this.#areAnnotationsDue = true;
          this.diagnostics.acceptRun(runDiagnostics);
        });
      },
    );
  }

  open(item: TextDocumentItem): void {
    // VS Code calls a new file untitled until it is saved.
    const document = new OpenDocument(item, this.client.options.companion);
    this.documents.set(item.uri, document);
    if (document.mayBeApplied || mayBeInput(item.uri)) this.#track(document);
  }

  tabsChanged(uris: readonly string[]): void {
    if (this.#tabs.replace(uris)) this.#runs.requestAfter(FILE_EVENTS_PAUSE_MS);
  }

  edit(uri: string, changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    const document = this.documents.get(uri);
    if (!document) return;
    const wasEdited = this.editsSinceRun(uri).isEdited;
    document.edit(changes, version);
    if (!this.#relevant.has(document)) {
      if (document.mayBeApplied) this.#track(document);
      else document.forgetBefore(document.revision);
      return;
    }
    if (document.diskState !== 'live' && this.#compareWithDisk([document])) this.#runs.supersede();
    void this.diagnostics.check(uri);
    if (!wasEdited) this.client.statusChanged();
    clearTimeout(this.#typingTimers.get(document));
    this.#typingTimers.set(
      document,
      setTimeout(() => this.#typingPaused(document), TYPING_PAUSE_MS),
    );
  }

  save(uri: string): void {
    this.#areAnnotationsDue = false;
    this.#noteRecent(uri);
    this.#noteChange(uri);
    // A change under `.git` makes the workspace ask git again for what it failed to give.
    this.#noteChange(uri.replace(/[^/]*$/, '.git'));
    this.#review([uri]);
    this.#compareWithDisk([...this.#relevant].filter((document) => document.uri === uri));
    if (this.#isActive) this.#runs.supersede();
  }

  close(uri: string): void {
    const document = this.documents.get(uri);
    this.documents.delete(uri);
    if (!document || !this.#relevant.delete(document)) return;
    this.#annotations.delete(uri);
    this.diagnostics.forget(uri);
    this.#noteChange(uri);
    this.#runs.requestAfter(FILE_EVENTS_PAUSE_MS);
  }

  filesChanged(events: readonly FileEvent[]): void {
    const isUnderBuffer = ({ uri, type }: FileEvent): boolean => {
      const document = type === FileChangeType.Changed && this.#annotations.has(uri) && this.documents.get(uri);
      return !!document && !this.#compareWithDisk([document]) && document.diskState === 'live';
    };
    const changed = events.filter((event) => !isExcluded(event.uri) && !isUnderBuffer(event)).map(({ uri }) => uri);
    this.#review(changed);
    for (const uri of changed) this.#noteChange(uri);
    if (changed.length > 0 && this.#isActive) this.#runs.requestAfter(FILE_EVENTS_PAUSE_MS);
  }

  /** The folders or the settings changed. */
  reconfigure(): void {
    if (this.#isActive) this.#runs.supersede();
  }

  /** `written` is a new file that the choice needs, and that no watcher may have reported yet. */
  async choose(choice: Choice, written?: string): Promise<void> {
    if (written !== undefined) this.#changedFiles = 'unknown';
    const isReplaced = ({ set, baseline }: Choice): boolean =>
      set === choice.set && typeof baseline === typeof choice.baseline;
    this.#choices = [...this.#choices.filter((earlier) => !isReplaced(earlier)), choice];
    if (choice.set !== undefined && choice.baseline === undefined) this.#noteRecent(choice.set);
    this.client.choicesChanged(this.#choices);
    this.#runs.supersede();
    await this.#runs.until();
  }

  /** The last run's annotations. For a document that no run has seen yet, it waits for one. */
  async annotationsOf(uri: string): Promise<Annotations | undefined> {
    if (this.#areAnnotationsDue)
      await Promise.race([this.#runs.until(() => !this.#areAnnotationsDue), pause(ANNOTATIONS_WAIT_MS)]);
    await this.#runs.until(() => this.#annotations.has(uri) || !this.#isRelevant(uri));
    return this.#annotations.get(uri);
  }

  /** The edits since the annotations were prepared. */
  editsSinceRun(uri: string): EditLog {
    return this.documents.get(uri)?.since(this.#annotations.get(uri)?.revision) ?? new EditLog();
  }

  async statusOf(uri: string): Promise<FileStatus> {
    // A run's findings are published only with those of the last keystroke.
    await this.diagnostics.check(uri);
    const document = this.documents.get(uri);
    if (!(document ? this.#relevant.has(document) : isRelevantOnDisk(uri))) return UNRELATED;
    const known = this.#annotations.get(uri);
    if (this.#runs.isBusy) return { state: 'running', subject: known?.summary };
    if (this.#interruption?.failure)
      return { state: 'stale', subject: { type: 'failed', reason: this.#interruption.failure } };
    if (document && document.diskState !== 'live') return STATUS_BY_DISK_STATE[document.diskState];
    const subject = document ? known?.summary : await this.ask(FileSummaryRequest, { uri });
    const isEdited = [...this.#annotations].some(
      ([other, own]) => this.editsSinceRun(other).isEdited && (other === uri || affects(other, own.summary, subject)),
    );
    return { state: this.#interruption || isEdited ? 'stale' : 'current', subject };
  }

  /** The document's text if it is live, or else the file's. It is blank for a file that cannot be read. */
  textOf(uri: string): string {
    const document = this.documents.get(uri);
    if (document && this.#compareWithDisk([document])) this.#runs.request();
    const text = document?.diskState === 'live' ? document.buffer.text : savedText(uri);
    return typeof text === 'string' ? text : '';
  }

  /** Sends a request to the simulator worker, which answers for the texts of the last `sync`. */
  ask<P, R>(type: RequestType<P, R, void>, params: RequestParam<P>, token?: CancellationToken): Promise<R> {
    if (!this.#isSynced) this.sync();
    return this.#simulator.request(type, params, token);
  }

  /** Sends the editor's state to the simulator worker. That is all that a restarted worker needs. */
  sync(): void {
    const { folders, settings, options, watchesFiles: isWatched } = this.client;
    const changed = isWatched && this.#changedFiles !== 'unknown' ? [...this.#changedFiles] : undefined;
    const documents = groupBy(this.#relevant, ({ diskState }) => diskState);
    const buffers = documents.get('live')?.map(({ buffer }) => buffer) ?? [];
    const files = [
      ...(documents.get('outdated')?.map(({ uri, revision }) => ({ uri, revision })) ?? []),
      ...[...this.#tabs.relevant].filter((uri) => !this.documents.has(uri)).map((uri) => ({ uri })),
    ];
    const editor = {
      folders,
      settings,
      trusted: options.trusted,
      choices: this.#choices,
      recent: this.#recent,
      isWatched,
    };
    ignore(this.#simulator.request(SyncRequest, { ...editor, buffers, files, changed }));
    this.#changedFiles = new Set();
    this.#isSynced = true;
  }

  /**
   * Starts a run where no save will: in an untitled buffer, or after an undo, revert or checkout restored the saved
   * text.
   */
  #typingPaused(document: OpenDocument): void {
    if (!this.#relevant.has(document)) return;
    const hasMoved = this.#compareWithDisk([document]);
    const isDue = this.client.settings.simulateOn === 'type' || !document.awaitsSave;
    if (hasMoved || (isDue && document.revision !== this.#sent.get(document))) this.#runs.request();
  }

  /** Returns whether the `diskState` of any of them changed, which calls for a run. */
  #compareWithDisk(documents: Iterable<OpenDocument>): boolean {
    const moved = [...documents].filter((document) => document.compareWithDisk());
    for (const { uri, diskState } of moved) {
      this.#noteChange(uri);
      if (diskState !== 'live') this.diagnostics.forget(uri);
    }
    return moved.length > 0;
  }

  async #run(token: CancellationToken): Promise<void> {
    const documents = [...this.#relevant];
    this.#compareWithDisk(documents);
    for (const document of documents) this.#sent.set(document, document.revision);
    try {
      this.sync();
      const run = this.#simulator.request(RunRequest, {}, token);
      this.#accept(await this.client.withProgress('Simulating', () => this.#runs.cancel(), run), documents);
    } catch (error) {
      if (token.isCancellationRequested) this.#interruption = {};
      else if (this.#isSynced) this.#fail(error instanceof Error ? error.message : String(error));
    }
    this.#areAnnotationsDue = false;
    if (this.#compareWithDisk(this.#relevant)) this.#runs.request();
  }

  #accept({ annotations, ...runDiagnostics }: Results, documents: readonly OpenDocument[]): void {
    for (const document of documents) document.forgetBefore(runDiagnostics.revisions.get(document.uri) ?? 0);
    this.#interruption = this.#lastCrash = undefined;
    this.#annotations = new Map(annotations);
    this.diagnostics.acceptRun(runDiagnostics);
    this.client.annotationsChanged();
  }

  /** After a first crash the run is retried at once. After a second, it waits for the user's next action. */
  #simulatorCrashed(reason: string): void {
    this.client.log(`The worker that simulates died: ${reason}.`);
    this.#isSynced = false;
    if (this.#lastCrash === undefined) this.#runs.request();
    else this.#fail(reason);
    this.#lastCrash = reason;
  }

  #fail(cause: string): void {
    const failure = `Drydock could not simulate: ${cause}`;
    if (this.#interruption?.failure !== failure) ignore(this.client.warn(failure));
    this.#interruption = { failure };
  }

  /** Whether anything needs runs. A synced worker counts, since a preview may outlive every open document. */
  get #isActive(): boolean {
    return this.#relevant.size > 0 || this.#tabs.relevant.size > 0 || this.#isSynced;
  }

  /**
   * Cancels the run that is under way, because a document's keystrokes are checked only once a run has begun with it.
   */
  #track(document: OpenDocument): void {
    document.compareWithDisk();
    this.#relevant.add(document);
    this.#noteRecent(document.uri);
    this.#runs.supersede();
  }

  /** Changes to these files may have made open ones relevant. */
  #review(changed: readonly string[]): void {
    const hasRootFile = changed.some(isRootFile);
    this.#tabs.review((uri) => hasRootFile || changed.includes(uri));
    for (const [uri, document] of hasRootFile ? this.documents : [])
      if (!this.#relevant.has(document) && mayBeInput(uri)) this.#track(document);
  }

  #isRelevant(uri: string): boolean {
    const document = this.documents.get(uri);
    return document !== undefined && this.#relevant.has(document);
  }

  #noteRecent(chosen: string): void {
    this.#recent = [...this.#recent.filter((other) => other !== chosen), chosen];
  }

  #noteChange(uri: string): void {
    if (this.#isActive && this.#changedFiles !== 'unknown') this.#changedFiles.add(uri);
  }
}
