// What the server and the extension say to each other beyond the Language Server Protocol.
import { NotificationType, NotificationType0, RequestType, type Range } from 'vscode-languageserver-protocol';
import type { Freshness } from './preview';
import type { Choice } from './settings';

/** Run by `workspace/executeCommand`. Each takes a document's URI first. */
export const SERVER_COMMANDS = {
  switchApplySet: 'drydock.switchApplySet',
  switchBaseline: 'drydock.switchBaseline',
  switchVersion: 'drydock.switchKubernetesVersion',
  takeSnapshot: 'drydock.takeSnapshot',
  fetch: 'drydock.fetch',
  limitTerminating: 'drydock.limitTerminating',
  applyFix: 'drydock.applyFix',
} as const;

/** The extension's own command. It takes a document's URI, a position in it, and the id of a set to switch to. */
export const SIMULATE_APPLY = 'drydock.simulateApply';

export interface SetName {
  readonly id: string;
  readonly label: string;
  /** The name of the cluster to which Flux or Argo CD deploys it. */
  readonly cluster?: string;
}

interface Membership {
  readonly set: SetName;
  /** The other sets that the file belongs to. */
  readonly alternatives: readonly SetName[];
}

/** An object or a file whose effects the result lacks. */
export interface Unplayed {
  /** Such as `HelmRelease db`. */
  readonly label: string;
  /** Why it was not played, and how to change that. */
  readonly explanation: string;
}

/** The version of Kubernetes that was played. `isAssumed` holds if nothing says that the cluster has it. */
export interface VersionName {
  readonly label: string;
  readonly isAssumed: boolean;
}

/** What Drydock did with a file, as the status bar tells it. */
export type FileSummary =
  | (Membership & {
      readonly type: 'set';
      readonly baseline: string;
      readonly kubernetes: VersionName;
      /** What was checked, a sentence each. */
      readonly details: readonly string[];
      readonly notPlayed: readonly Unplayed[];
    })
  | (Partial<Membership> & { readonly type: 'failed'; readonly reason: string; readonly kubernetes?: VersionName })
  | { readonly type: 'skipped'; readonly reason: string }
  | { readonly type: 'scenario'; readonly kubernetes: VersionName; readonly notPlayed: readonly Unplayed[] }
  | { readonly type: 'unrelated' };

export interface FileStatus {
  /** `stale` after an edit that no run has seen yet. */
  readonly state: Freshness;
  /** Missing until the file's first run ends. */
  readonly subject?: FileSummary;
}

/** Takes a `PreviewRequest`, and gives a `PreviewResponse`. */
export const PREVIEW_METHOD = 'drydock/preview';

export const StatusRequest = new RequestType<{ uri: string }, FileStatus, void>('drydock/status');
export const DidChangeStatus = new NotificationType0('drydock/didChangeStatus');
/** From the extension: the `file:` URIs of all tabs. Each counts as open, even if its text was never sent. */
export const DidChangeTabs = new NotificationType<{ uris: readonly string[] }>('drydock/didChangeTabs');
export const DidChoose = new NotificationType<{ choices: readonly Choice[] }>('drydock/didChoose');

export interface QuickPickOption {
  readonly label: string;
  readonly description?: string;
  /** A heading. Options that share one are listed together. */
  readonly group?: string;
  /** Defaults to the label. */
  readonly value?: string;
}

export interface QuickPick {
  readonly title: string;
  readonly prompt: string;
  /** The likeliest first. */
  readonly answers: readonly QuickPickOption[];
  /** The user may type an answer that is not listed. */
  readonly open?: boolean;
}

/** From the server: shows a quick pick. The result is the chosen value, or null if the user chose none. */
export const AskRequest = new RequestType<QuickPick, string | null, void>('drydock/ask');

export interface Expectation {
  readonly text: string;
  readonly range: Range;
  /** Only if the scenario was played. */
  readonly verdict?: { readonly passed: boolean; readonly message: string };
}

export interface Expectations {
  readonly expectations: readonly Expectation[];
  /** Why the scenario could not be played. */
  readonly obstacle?: { readonly message: string; readonly range: Range };
}

export const ExpectationsRequest = new RequestType<{ uri: string; play: boolean }, Expectations, void>(
  'drydock/expectations',
);
