import type { Answer, Answers, ObjectTexts, OriginId, Question, Questions, Summary, Topic, WhatIf } from '../timeline';

export type { ObjectTexts };

/** What a preview shows: a manifest's apply set or a scenario, with any "what if" changes. */
export interface PreviewTarget {
  readonly uri: string;
  readonly whatIf: WhatIf;
}

/** Counts from 0, as the editor does. */
export interface TextPosition {
  readonly line: number;
  readonly character: number;
}

export interface SetLabels {
  readonly set: string;
  readonly baseline: string;
}

export type Freshness = 'current' | 'stale' | 'running';

export type Result =
  | {
      readonly status: 'ready';
      /** Differs from one timeline to the next. */
      readonly edition: number;
      readonly summary: Summary;
      /** Missing for a scenario. */
      readonly labels?: SetLabels;
    }
  | { readonly status: 'empty' | 'failed'; readonly message: string };

/** `entry` is an index into the plan. A save may have made another plan since, so its object is named too. */
interface Comparison {
  readonly type: 'compare';
  readonly entry: number;
  readonly lane: string;
}

/** From the extension to the server. All but `open` and `folders` are about the result that was last opened. */
export type PreviewRequest = PreviewTarget &
  (
    | { readonly type: 'open' | 'export' }
    | { readonly type: 'folders' }
    | { readonly type: 'ask'; readonly question: Question }
    | { readonly type: 'locate'; readonly place: OriginId }
    | Comparison
    | { readonly type: 'identify'; readonly file: string; readonly position: TextPosition }
    /** `name` is the scenario's file name without its extension. */
    | { readonly type: 'scenario'; readonly name: string }
  );

export type PreviewResponse =
  | { readonly type: 'opened'; readonly result: Result }
  | { readonly type: 'answer'; readonly answer: Answer }
  | { readonly type: 'location'; readonly uri: string; readonly start: TextPosition; readonly end: TextPosition }
  | ({ readonly type: 'versions' } & ObjectTexts)
  | { readonly type: 'lane'; readonly lane: string }
  | { readonly type: 'html'; readonly html: string }
  /**
   * The URIs of folders where an export and a scenario can be written without changing any set. Missing if there is
   * none.
   */
  | { readonly type: 'folders'; readonly export?: string; readonly scenario?: string }
  | {
      readonly type: 'files';
      readonly files: readonly { readonly name: string; readonly text: string }[];
      readonly playsTheSame: boolean;
    }
  | { readonly type: 'nothing' };

/** An action that the user asks for in the webview, and that the extension carries out. */
export type Intent =
  | { readonly type: 'reveal'; readonly place: OriginId }
  | Comparison
  | { readonly type: 'reveal-line'; readonly line: number }
  | { readonly type: 'what-if'; readonly whatIf: WhatIf }
  | { readonly type: 'switch-set' | 'switch-baseline' | 'save-scenario' | 'export' | 'retry' };

export type Update =
  | {
      readonly type: 'show';
      readonly target?: PreviewTarget;
      /** Missing until the first run ends. */
      readonly result?: Result;
      readonly freshness: Freshness;
    }
  | { readonly type: 'select'; readonly lane: string };

export type FromWebview =
  Intent | { readonly type: 'ready' } | { readonly type: 'ask'; readonly id: number; readonly question: Question };

/** An answer is missing if there is no timeline to ask. */
export type ToWebview = Update | { readonly type: 'answer'; readonly id: number; readonly answer?: Answer };

/** All that the preview reads. The editor provides one, and an exported file another. */
export interface PreviewSource {
  ask<T extends Topic>(topic: T, query: Questions[T]): Promise<Answers[T] | undefined>;
  subscribe(listener: (update: Update) => void): void;
  /** Missing where there is no editor to act. */
  readonly send?: (intent: Intent) => void;
}
