import type { Axis } from './axis';
import type { Fate, Identity, Moment, OriginId } from './model';

export type Tone = 'error' | 'warning' | 'information';

/** A sentence, with `code` in backticks, and where to look for more. */
export interface Message {
  readonly text: string;
  readonly lane?: string;
  readonly at?: Moment;
  readonly place?: OriginId;
}

export interface Concern extends Message {
  readonly tone: Tone;
}

export interface Verdict {
  /** `information` if nothing went wrong, but something was not played. */
  readonly tone: Tone | 'safe';
  readonly headline: string;
  /** Set if the files were played as a first install. It says why. */
  readonly firstInstall?: string;
  /** Only those that at least one object has. */
  readonly fates: readonly { readonly fate: Fate; readonly count: number }[];
  /** Whether every Service has backends. Missing if none ever has, or if one loses them. */
  readonly traffic?: string;
  readonly ending: string;
  /** The gravest first. */
  readonly concerns: readonly Concern[];
}

export interface StepMark {
  readonly from: Moment;
  readonly to: Moment;
  readonly command: string;
  readonly failed: boolean;
  /** In the scenario, from 1. */
  readonly line?: number;
}

/** Objects that a tool sends together, such as a hook or a sync wave. */
export interface StageMark {
  readonly from: Moment;
  readonly to: Moment;
  readonly title: string;
  /** A phrase, with `code` in backticks. */
  readonly objects: string;
  /** A stage that is `apart` deploys other sets, each with a timeline of its own. */
  readonly state: 'done' | 'failed' | 'unsent' | 'apart';
  readonly lane?: string;
}

export type MainView = 'changes' | 'timeline' | 'cluster';

/** How an image's containers behave: what the user can change in "what if". */
export interface ImageBehaviour {
  readonly image: string;
  readonly startsMs: number;
  readonly stopsMs: number;
  readonly fails: 'none' | 'pull' | 'crash' | 'unready';
}

/** All of a timeline that is not fetched by window. */
export interface Summary {
  readonly title: string;
  /** What a set was applied onto: `git HEAD`. Missing for a scenario. */
  readonly baseline?: string;
  /** Each way in which the run departs from the files. */
  readonly whatIf: readonly string[];
  readonly verdict: Verdict;
  readonly assumptions: readonly Message[];
  /** The lane to select at first. */
  readonly focus?: string;
  readonly opensOn: MainView;
  readonly axis: Axis;
  readonly steps: readonly StepMark[];
  readonly stages: readonly StageMark[];
  /** Every moment at which something happens, and both ends. */
  readonly moments: readonly Moment[];
  readonly namespaces: readonly string[];
  readonly kinds: readonly string[];
  readonly images: readonly ImageBehaviour[];
  /** What can be restarted at the end of the run. */
  readonly workloads: readonly Identity[];
  readonly nodes: readonly string[];
}
