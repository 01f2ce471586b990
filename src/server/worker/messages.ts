// What the main thread and its workers say to each other. Positions are those of the text that was sent.
import {
  type CompletionItem,
  type Diagnostic,
  type Location,
  NotificationType,
  NotificationType0,
  type Position,
  type Range,
  RequestType,
  type WorkspaceEdit,
} from 'vscode-languageserver-protocol';
import {
  type Choice,
  type Expectations,
  type FileSummary,
  PREVIEW_METHOD,
  type PreviewRequest,
  type PreviewResponse,
  type QuickPickOption,
  type Settings,
} from '../../protocol';
import type { FileContext, Needed, Remote, TakenSnapshot } from '../../workspace';

export interface OpenText {
  readonly uri: string;
  readonly revision: number;
  readonly text: string;
  readonly isScenario: boolean;
}

/** A file that is open in the editor, but is read from disk. */
export interface OpenFile {
  readonly uri: string;
  /** The revision of the editor's outdated text, if it has sent one. */
  readonly revision?: number;
}

export interface Fix {
  readonly title: string;
  readonly edit: WorkspaceEdit;
}

export interface Marker {
  readonly diagnostic: Diagnostic;
  readonly fix?: Fix;
  /** A run found it, but the file's text alone shows it too. */
  readonly instant?: boolean;
  /** `FixesRequest` may have a fix for it that the text alone does not give. */
  readonly mayHaveFix?: boolean;
}

export interface RangeText {
  readonly range: Range;
  readonly text: string;
}

export interface Lens extends RangeText {
  /** The id of the set that it tells of, if that is not the file's active one. */
  readonly set?: string;
}

export interface RangeLink {
  readonly range: Range;
  readonly targets: readonly Location[];
}

/** All that the main thread needs to answer for an open document by itself. */
export interface Annotations {
  /** The revision of the text that was run, which is an earlier one while the document has a syntax error. */
  readonly revision: number;
  readonly summary: FileSummary;
  /** In Markdown. */
  readonly hovers?: readonly RangeText[];
  readonly lenses?: readonly Lens[];
  readonly inlays?: readonly RangeText[];
  readonly definitions?: readonly RangeLink[];
  readonly references?: readonly RangeLink[];
  /** The fields that name a file or a folder. */
  readonly paths?: readonly RangeLink[];
  /** The file is part of a chart or holds its values, so `ValueHoverRequest` and `ValueLinksRequest` may have answers. */
  readonly isInChart?: boolean;
  /** The fields that name a chart or a base which has not been fetched. */
  readonly unfetched?: readonly { readonly range: Range }[];
  /** Where "Keep terminating pods to at most N" is offered. */
  readonly rollouts?: readonly { readonly range: Range }[];
  /** Where `RewritesRequest` may have an answer. */
  readonly rewrites?: readonly { readonly range: Range }[];
}

export interface RunDiagnostics {
  readonly markers: ReadonlyMap<string, readonly Marker[]>;
  /** The revision at which each open document was run. */
  readonly revisions: ReadonlyMap<string, number>;
}

export interface Results extends RunDiagnostics {
  readonly annotations: ReadonlyMap<string, Annotations>;
}

export interface EditorState {
  readonly folders: readonly string[];
  readonly trusted: boolean;
  readonly settings: Settings;
  readonly choices: readonly Choice[];
  /** The ids of the sets that were chosen and the URIs of the files that were opened or saved, the latest last. */
  readonly recent: readonly string[];
  readonly buffers: readonly OpenText[];
  readonly files: readonly OpenFile[];
  /** Whether the editor reports changes within `folders`. */
  readonly isWatched: boolean;
  /** The files that changed on disk since the last time, if that is known. */
  readonly changed: readonly string[] | undefined;
}

export interface DocumentPosition {
  readonly uri: string;
  readonly position: Position;
}

/** The answer, or a sentence on why there is none. */
export type OrProblem<T> = (T & { readonly problem?: undefined }) | { readonly problem: string };

export interface PaceGoal {
  readonly most: string;
  readonly starts: string;
  readonly stops: string;
}

const request = <P, R>(name: string): RequestType<P, R, void> => new RequestType(name);

// To the keystroke worker.
export const CheckRequest = request<{ buffer: OpenText; context: FileContext }, Marker[]>('check');
export const ForgetRequest = request<{ uri: string }, unknown>('forget');
export const ListExpectationsRequest = request<{ text: string }, Expectations>('listExpectations');
export const ScenarioCompletionRequest = request<{ buffer: OpenText; position: Position }, CompletionItem[]>(
  'completeScenario',
);

// To the simulator worker, which holds the workspace and its runs.
export const SyncRequest = request<EditorState, unknown>('sync');
export const RunRequest = request<object, Results>('run');
export const FileSummaryRequest = request<{ uri: string }, FileSummary>('fileSummary');
export const FixesRequest = request<{ uri: string; range: Range }, (Fix & { diagnostic: Diagnostic })[]>('fixes');
export const RewritesRequest = request<DocumentPosition, Fix[]>('rewrites');
export const CompletionRequest = request<{ buffer: OpenText; position: Position }, CompletionItem[]>('complete');
export const ValueHoverRequest = request<{ buffer: OpenText; position: Position }, RangeText | null>('valueHover');
export const ValueLinksRequest = request<{ buffer: OpenText; position: Position }, Location[]>('valueLinks');
export const PaceOffersRequest = request<
  DocumentPosition,
  OrProblem<{ starts: QuickPickOption[]; stops: QuickPickOption[] }>
>('paceOffers');
export const PaceRequest = request<DocumentPosition & PaceGoal, OrProblem<Fix & { cost: string }>>('pace');
export const PlayRequest = request<{ uri: string }, Expectations>('play');
export const RemotesRequest = request<{ uri?: string }, Needed>('remotes');
export const PreviewCall = request<PreviewRequest, PreviewResponse>(PREVIEW_METHOD);

/** From the simulator worker, before a run's diagnostics: a document's role, rule settings and policies. */
export const DidClassify = new NotificationType<{ uri: string; context: FileContext }>('classified');
/** From the simulator worker: a run's diagnostics, ahead of its slower annotations. */
export const DidDiagnose = new NotificationType<RunDiagnostics>('diagnosed');

/** From the simulator worker: a file that it has read has changed, and the editor has not reported that. */
export const DidNoticeChange = new NotificationType0('noticedChange');

export interface KubectlOptions {
  readonly program: string;
  readonly trusted: boolean;
  readonly folder: string;
}

// To the snapshot worker, which waits for the user's kubectl.
export const ContextRequest = request<KubectlOptions, OrProblem<{ context: string }>>('context');
export const SnapshotRequest = request<
  KubectlOptions & { context: string; everywhere: boolean; file: string },
  OrProblem<Omit<TakenSnapshot, 'text'>>
>('snapshot');

// To the worker that fetches. It is started only in a trusted workspace.
export const DownloadRequest = request<{ remote: Remote; folder: string; helm: string }, { problem?: string }>(
  'download',
);
