import type { CancellationToken } from 'vscode-languageserver-protocol';
import { definedKindsIn } from '../../analysis';
import { Cancelled, deepEqual, ensure } from '../../base';
import { releaseNamed } from '../../kube';
import type { Source } from '../../manifest';
import type { Choice } from '../../protocol';
import {
  type Diagnostic,
  definitionContextOf,
  deliveryOf,
  type FileContext,
  nodeHost,
  parseBaseline,
  policyContextOf,
  rootsAround,
  type SetResult,
  Workspace,
  type WorkspaceOptions,
} from '../../workspace';
import { pathOf } from '../uris';
import { Converter } from './convert';
import { FilePoller } from './file-poller';
import type { EditorState, OpenFile, OpenText } from './messages';
import { TextChecker } from './text-checker';

const POLL_MS_MIN = 1000;
/** The pause between two looks at the disk, as a multiple of the time that one takes. */
const POLL_PAUSE_FACTOR = 100;
/** An edit of a chart renders each release that other sets see, and a save must not wait for dozens. */
const RELEASES_SEEN_MAX = 4;

/** Keeps a `Workspace` in step with the editor. */
export class WorkerState {
  workspace = new Workspace({ host: nodeHost, roots: [], trusted: false });
  convert = new Converter([]);
  /** As the workspace has them, by URI. */
  readonly buffers = new Map<string, OpenText>();
  files: readonly OpenFile[] = [];
  /** The token of the request that is being served. */
  token: CancellationToken | undefined;
  readonly #checker = new TextChecker();
  readonly #contexts = new Map<string, FileContext>();
  /**
   * The roots around each file that was opened outside every workspace folder. They are kept, since a change of roots
   * drops all caches.
   */
  readonly #outside = new Map<string, WorkspaceOptions['roots']>();
  #options: Omit<WorkspaceOptions, 'host'> | undefined;
  #choices: readonly Choice[] = [];
  #halfTyped: readonly OpenText[] = [];
  #poller: FilePoller | undefined;

  /** `onDiskChange` is called at each poll, for as long as there are changes for `catchUp` to take in. */
  constructor(private readonly onDiskChange: () => void) {}

  readonly checkpoint = (): void => {
    if (this.token?.isCancellationRequested) throw new Cancelled();
  };

  sync(editor: EditorState): void {
    this.#configure(editor);
    this.#chooseBaselines(editor.choices);
    for (const chosen of editor.recent)
      this.workspace.editor.chooseSet(chosen.startsWith('file:') ? pathOf(chosen) : chosen);
    this.files = editor.files;
    const uris = [...editor.files, ...editor.buffers].map(({ uri }) => uri);
    this.convert = new Converter(uris);
    for (const uri of uris) if (uri.startsWith('file:')) this.#poller?.follow(pathOf(uri));
    for (const uri of editor.changed ?? []) this.#poller?.noteReported(pathOf(uri));
    if (editor.changed?.length !== 0) this.workspace.invalidate(editor.changed?.map(pathOf));

    const open = new Set(editor.buffers.map(({ uri }) => uri));
    for (const uri of this.buffers.keys()) if (!open.has(uri)) this.#close(uri);
    this.#halfTyped = editor.buffers.filter((buffer) => this.#isHalfTyped(buffer));
    for (const buffer of editor.buffers) if (!this.#halfTyped.includes(buffer)) this.buffers.set(buffer.uri, buffer);
    for (const { uri, text } of this.buffers.values()) this.workspace.setBuffer(pathOf(uri), text);
  }

  /**
   * Takes in the changes that the editor did not report. Only a run calls it, so that their results are always
   * published.
   */
  catchUp(): void {
    const changed = this.#poller?.takeChanges() ?? [];
    if (changed.length > 0) this.workspace.invalidate(changed);
  }

  /** What only a run can tell stays as the last one told it, until `learnFromRun`. */
  classify(uri: string): FileContext {
    const context = { ...this.#contexts.get(uri), ...this.workspace.editor.contextOf(pathOf(uri)) };
    this.#contexts.set(uri, context);
    return context;
  }

  /** The document's new context, if the run has changed which admission policies, definitions or tool it meets. */
  learnFromRun(buffer: OpenText): FileContext | undefined {
    const known = this.#contexts.get(buffer.uri);
    const result = known && known.role !== 'input' && !buffer.isScenario ? this.resultFor(buffer.uri) : undefined;
    const policies = result && policyContextOf(result, this.parse(buffer));
    const definitions = result && definitionContextOf(result, this.parse(buffer));
    const sender = result && (this.senderFor(buffer.uri) ?? result);
    const simulation = sender?.simulation;
    const definedKinds = simulation ? definedKindsIn(simulation) : known?.definedKinds;
    const isAppliedByFlux = sender && deliveryOf(sender.set).tool === 'flux';
    const context = known && { ...known, policies, definitions, definedKinds, isAppliedByFlux };
    if (!context || deepEqual(context, known)) return undefined;
    this.#contexts.set(buffer.uri, context);
    return context;
  }

  /** The diagnostics that the keystroke worker gives for this text. */
  check(buffer: OpenText): Diagnostic[] {
    return this.#checker.check(buffer, this.#contexts.get(buffer.uri));
  }

  parse({ uri, text }: OpenText): Source {
    return this.#checker.parse(uri, text);
  }

  /**
   * False while a file of the set is half typed or outdated, since edits would be for another text than the editor's.
   */
  canEdit({ set }: SetResult): boolean {
    const outdated = this.files.filter(({ revision }) => revision !== undefined);
    const files = [...set.files, ...(set.settingFiles ?? []), ...(set.deployer?.set.files ?? [])];
    return ![...this.#halfTyped, ...outdated].some(({ uri }) => files.includes(pathOf(uri)));
  }

  /** The result of the file's active set. */
  resultFor(uri: string): SetResult | undefined {
    const set = this.workspace.editor.activeSet(pathOf(uri));
    return set && this.workspace.check(set);
  }

  /** The result of the set that sends the file's own objects. */
  senderFor(uri: string): SetResult | undefined {
    const set = this.workspace.editor.sendingSet(pathOf(uri));
    return set && this.workspace.check(set);
  }

  /**
   * Whether an edit has just broken the syntax. Runs keep the earlier text, or the file's objects and the findings
   * about them would vanish.
   */
  #isHalfTyped(buffer: OpenText): boolean {
    const earlier = this.buffers.get(buffer.uri);
    if (!earlier || earlier.text === buffer.text || buffer.isScenario) return false;
    const isBroken = (text: OpenText): boolean => this.check(text).some(({ rule }) => rule === 'syntax');
    return !isBroken(earlier) && isBroken(buffer);
  }

  #close(uri: string): void {
    this.buffers.delete(uri);
    this.#contexts.delete(uri);
    this.#checker.forget(uri);
    this.workspace.setBuffer(pathOf(uri), undefined);
  }

  #configure({ folders, trusted, settings, buffers, files, isWatched, choices }: EditorState): void {
    const roots = folders.filter((uri) => uri.startsWith('file:')).map(pathOf);
    const isOutside = (path: string): boolean => !roots.some((root) => path.startsWith(root.replace(/\/?$/, '/')));
    for (const path of [...buffers, ...files].map(({ uri }) => pathOf(uri)).filter(isOutside))
      ensure(this.#outside, path, () => rootsAround(nodeHost, [path]));
    const around = [...this.#outside].flatMap(([path, found]) => (isOutside(path) ? found : []));
    const options = {
      trusted,
      roots: [...roots, ...new Map(around.map((root) => [JSON.stringify(root), root])).values()],
      programs: { helm: settings.helmPath, kustomize: settings.kustomizePath, kubectl: settings.kubectlPath },
      baseline: parseBaseline(settings.baseline, roots[0] ?? process.cwd()),
      kubernetes: releaseNamed(choices.find(({ set }) => set === undefined)?.kubernetes ?? ''),
    };
    if (deepEqual(options, this.#options)) return;
    if (!this.#poller) this.#pollAfter(POLL_MS_MIN);
    const searched = options.roots.map((root) => (typeof root === 'string' ? root : root.folder));
    this.#poller = new FilePoller(isWatched ? roots : [], searched);
    this.workspace = new Workspace({
      ...options,
      releasesSeenMax: RELEASES_SEEN_MAX,
      host: this.#poller.host,
      checkpoint: this.checkpoint,
    });
    this.#options = options;
    this.#choices = [];
  }

  #pollAfter(delayMs: number): void {
    setTimeout(() => {
      const startMs = performance.now();
      if (this.#poller?.hasChanges()) this.onDiskChange();
      this.#pollAfter(Math.max(POLL_MS_MIN, (performance.now() - startMs) * POLL_PAUSE_FACTOR));
    }, delayMs);
  }

  #chooseBaselines(choices: readonly Choice[]): void {
    if (deepEqual(choices, this.#choices)) return;
    this.#choices = choices;
    for (const { set, baseline } of choices)
      if (baseline !== undefined) this.workspace.chooseBaseline(set, parseBaseline(baseline, process.cwd()));
  }
}
