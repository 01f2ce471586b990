import { mayHaveFix } from '../../analysis';
import { Cancelled, groupBy } from '../../base';
import {
  applyPolicy,
  type Diagnostic,
  distinct,
  type FileContext,
  type SetResult,
  withoutRepeats,
} from '../../workspace';
import { isScenarioFile } from '../relevance';
import { pathOf } from '../uris';
import { annotate } from './annotations';
import { summarize } from './file-summary';
import type { Annotations, Marker, OpenText, Results, RunDiagnostics } from './messages';
import { annotateScenario, checkScenario, failuresOf } from './scenario';
import type { WorkerState } from './state';

const keyOf = ({ rule, range: { start } }: Diagnostic): string => `${rule} ${start.line} ${start.character}`;

/** What a run sends before it ends. */
interface Ahead {
  context(uri: string, context: FileContext): void;
  diagnostics(runDiagnostics: RunDiagnostics): void;
}

/** Runs the sets of each open file, and each open scenario. The findings do not wait for the hovers. */
export function runAll(state: WorkerState, sendAhead: Ahead): Results {
  const { workspace } = state;
  const buffers = [...state.buffers.values()];
  for (const { uri } of buffers) sendAhead.context(uri, state.classify(uri));
  const open = [...buffers, ...state.files.map((file) => ({ ...file, isScenario: isScenarioFile(file.uri) }))];
  const sets = new Set(
    open.flatMap(({ uri, isScenario }) =>
      isScenario ? [] : workspace.editor.setsToCheck(pathOf(uri)).map((set) => workspace.check(set)),
    ),
  );
  for (const buffer of buffers) {
    const context = state.learnFromRun(buffer);
    if (context) sendAhead.context(buffer.uri, context);
  }
  const failures = open.flatMap(({ uri, isScenario }) => (isScenario ? failuresIn(state, uri) : []));
  const runDiagnostics = {
    markers: markersOf(state, [...sets], open.length > 0 ? [...workspace.diagnostics(), ...failures] : []),
    revisions: new Map(open.map(({ uri, revision = 0 }) => [uri, revision])),
  };
  sendAhead.diagnostics(runDiagnostics);

  const annotations = buffers.map(
    (buffer) => [buffer.uri, { revision: buffer.revision, ...annotationsOf(state, buffer) }] as const,
  );
  return { ...runDiagnostics, annotations: new Map(annotations) };
}

function failuresIn({ workspace, buffers }: WorkerState, uri: string): Diagnostic[] {
  const file = pathOf(uri);
  try {
    const played = workspace.playScenario(file);
    if (!played) return [];
    // The keystroke worker finds these in a buffer.
    const inText = buffers.has(uri) ? [] : checkScenario(file, played.text, workspace.editor.contextOf(file));
    return [...inText, ...applyPolicy(failuresOf(file, played), workspace.rulesFor(file), () => undefined)];
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    const [start, message] = [{ line: 0, character: 0 }, `The scenario was not played. ${faultOf(error)}`];
    return [{ file, range: { start, end: start }, rule: 'internal-fault', severity: 'warning', message, related: [] }];
  }
}

const faultOf = (error: unknown): string => `This is a fault in Drydock: ${String(error)}`;

/** An internal error fails only this document's annotations. */
function annotationsOf(state: WorkerState, { uri, isScenario }: OpenText): Omit<Annotations, 'revision'> {
  const { workspace } = state;
  const file = pathOf(uri);
  try {
    state.checkpoint();
    if (isScenario) return annotateScenario(workspace.playScenario(file));
    const [result, sender] = [state.resultFor(uri), state.senderFor(uri)];
    const checked = workspace.editor.setsToCheck(file);
    const unfetched = checked.flatMap((set) => workspace.remotes.unfetchedBy(workspace.check(set)));
    return {
      summary: summarize(workspace, file, result),
      isInChart: checked.some(({ type }) => type === 'helm'),
      unfetched: unfetched.filter((at) => at.file === file).map(({ range }) => ({ range })),
      ...(sender && annotate(state, sender, file, result?.set.id)),
    };
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    return { summary: { type: 'failed', reason: faultOf(error) } };
  }
}

function markersOf(
  state: WorkerState,
  sets: readonly SetResult[],
  others: readonly Diagnostic[],
): Map<string, Marker[]> {
  const { convert, buffers } = state;
  const provable = new Set(
    sets.flatMap(({ simulation, diagnostics }) =>
      diagnostics.filter(({ finding }) => simulation && finding && mayHaveFix(simulation, finding)),
    ),
  );
  const all = distinct([...withoutRepeats(sets.map(({ diagnostics }) => diagnostics)), ...others]);
  const markers = new Map<string, Marker[]>();
  for (const [uri, diagnostics] of groupBy(all, ({ file }) => convert.uri(file))) {
    const buffer = buffers.get(uri);
    const alone = new Set(buffer ? state.check(buffer).map(keyOf) : []);
    const markerOf = (each: Diagnostic): Marker => {
      const instant = alone.has(keyOf(each));
      return {
        diagnostic: convert.marker(each).diagnostic,
        instant,
        mayHaveFix: provable.has(each) || (!instant && each.fix !== undefined),
      };
    };
    markers.set(uri, diagnostics.map(markerOf));
  }
  return markers;
}
