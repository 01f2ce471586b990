import { type BuiltTimeline, withWhatIfActions, laneWrittenAt, timelineOf } from '../../analysis';
import { Cancelled, deepEqual } from '../../base';
import type { PreviewRequest, PreviewResponse, Result, PreviewTarget } from '../../protocol';
import { answer } from '../../timeline';
import { isAbsolute } from '../../workspace';
import { isScenarioFile } from '../relevance';
import { pathOf } from '../uris';
import type { WorkerState } from '../worker/state';
import { htmlOf, type Assets } from './html';
import { folderBeside, folderForCopy } from './save';
import { labelOf, resultFor, playTarget, type PlayedTarget } from './play';

interface Opened {
  readonly target: PreviewTarget;
  /** The workspace's result for the file when it was opened. Another result means that the timeline is outdated. */
  readonly workspaceResult: unknown;
  readonly result: Result;
  readonly shown?: BuiltTimeline & {
    readonly played: PlayedTarget;
    readonly chart: (isShared: boolean) => BuiltTimeline;
  };
}

const NOTHING: PreviewResponse = { type: 'nothing' };

/** Keeps the timeline of the open preview, and answers for it. No timeline is built until one is asked for. */
export class Previews {
  #opened: Opened | undefined;
  /** Starts from the clock, so that a restarted server repeats no edition. */
  #edition = Date.now();

  /** `assets` go into an export, in place of the bundle that lies beside the server. */
  constructor(
    /** Read on each request, since the worker may replace either in between. */
    private readonly state: Pick<WorkerState, 'workspace' | 'convert'>,
    private readonly assets?: Assets,
  ) {}

  handle(request: PreviewRequest): PreviewResponse {
    if (request.type === 'folders') return this.#foldersFor(pathOf(request.uri));
    const target = { uri: request.uri, whatIf: request.whatIf };
    const known = deepEqual(target, this.#opened?.target) ? this.#opened : undefined;
    const wantsLatest = request.type === 'open' || request.type === 'export';
    const opened = wantsLatest || !known ? this.#open(target, known) : known;
    // An export from the palette may be of another file than the panel shows.
    if (request.type !== 'export') this.#opened = opened;
    const { result, shown } = opened;
    if (request.type === 'open' || !shown) return { type: 'opened', result };
    const { timeline, lookups, origins, versionsOf, played } = shown;
    switch (request.type) {
      case 'ask':
        return { type: 'answer', answer: answer(timeline, lookups, request.question) };
      case 'locate': {
        const origin = origins[request.place];
        if (!origin) return NOTHING;
        const { uri, range } = this.state.convert.location(played.locate(origin));
        return { type: 'location', uri, ...range };
      }
      case 'compare': {
        const texts = lookups.plan()[request.entry]?.about?.id === request.lane && versionsOf(request.entry);
        return texts ? { type: 'versions', ...texts } : NOTHING;
      }
      case 'identify': {
        const origin = played.originAt(pathOf(request.file), request.position);
        const lane = origin && laneWrittenAt(timeline.lanes, origins, origin);
        return lane === undefined ? NOTHING : { type: 'lane', lane };
      }
      case 'scenario':
        return { type: 'files', ...played.save(request.name) };
      default:
        // A new timeline, so that the bytes do not depend on what the panel has asked, and it is not kept in memory.
        return { type: 'html', html: htmlOf(shown.chart(true), this.assets) };
    }
  }

  #foldersFor(file: string): PreviewResponse {
    const { workspace, convert } = this.state;
    if (!isAbsolute(file)) return { type: 'folders' };
    const beside = folderBeside(workspace, file);
    const scenario = isScenarioFile(file) ? folderForCopy(workspace, file) : beside;
    return { type: 'folders', export: convert.uri(beside), scenario: scenario && convert.uri(scenario) };
  }

  #open(target: PreviewTarget, known: Opened | undefined): Opened {
    const { workspace } = this.state;
    const { uri, whatIf } = target;
    try {
      const workspaceResult = resultFor(workspace, pathOf(uri));
      if (known && workspaceResult && known.workspaceResult === workspaceResult) return known;
      const played = playTarget(workspace, pathOf(uri), whatIf);
      if ('status' in played) return { target, workspaceResult, result: played };
      const run = withWhatIfActions(played.run, whatIf.moves);
      const chart = (isShared: boolean): BuiltTimeline =>
        timelineOf(run, {
          ...played,
          whatIf,
          snapshot: played.hasSnapshot ? (isShared ? 'touched' : 'whole') : undefined,
          labelOf: (origin) => labelOf(played.locate(origin)),
        });
      const charted = chart(false);
      const result: Result = {
        status: 'ready',
        edition: ++this.#edition,
        summary: charted.timeline.summary,
        labels: played.labels,
      };
      return { target, workspaceResult, result, shown: { ...charted, played, chart } };
    } catch (error) {
      if (error instanceof Cancelled || !(error instanceof Error)) throw error;
      return {
        target,
        workspaceResult: undefined,
        result: { status: 'failed', message: `A fault in Drydock stopped it: ${error.message}` },
      };
    }
  }
}
