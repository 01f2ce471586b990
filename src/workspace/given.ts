// A scenario's `given` lines make its cluster the way that a set's settings and baseline make the set's.
import { type Baseline, clusterBefore, type SimulateOptions, type SimulationInput } from '../analysis';
import { Caches } from '../base';
import type { Release } from '../kube';
import { CommandError, type Files, SourceReader, type Run } from '../kubectl';
import { decode, Source } from '../manifest';
import {
  type FileFact,
  PLAIN_DELIVERY,
  playScenario,
  releaseGivenIn,
  type Scenario,
  type ScenarioFiles,
  type Statement,
} from '../scenario';
import { releaseOfSnapshot, snapshotIn, withValuesOf } from './baseline/snapshot';
import { WorkspaceError } from './errors';

export interface PlayOptions extends SimulateOptions {
  readonly exact?: boolean;
  /** From the command line. It overrides `given kubernetes`. */
  readonly kubernetes?: Release;
  /** What the editor or `.drydockrc` says, which `given kubernetes` overrides. */
  readonly declared?: Release;
}

/** There is no run if the scenario has problems. A `given` file that cannot be read is added to them. */
export function playWithGivens(
  written: Scenario,
  files: ScenarioFiles,
  { exact = false, kubernetes, declared, checkpoint }: PlayOptions = {},
): { scenario: Scenario; run?: Run } {
  const reader = new SourceReader(files);
  const problems = [...written.problems];
  const sources = new Map<FileFact, Source>();
  for (const { action, start, end, line } of written.statements) {
    if (action.type !== 'given' || !('path' in action.given)) continue;
    try {
      sources.set(action.given.fact, readGiven(reader, action.given));
    } catch (error) {
      if (!(error instanceof CommandError || error instanceof WorkspaceError)) throw error;
      problems.push({ message: error.message, start, end, line, column: 1 });
    }
  }
  const scenario = { ...written, problems };
  if (problems.length > 0) return { scenario };
  const release = kubernetes ?? releaseGivenIn(scenario) ?? declared ?? releaseOfSnapshot(sources.get('snapshot'));
  const { cluster, step } = clusterBefore({ ...inputOf(scenario, sources, files), release, exact }, { checkpoint });
  return { scenario, run: playScenario(scenario, files, cluster, step) };
}

function readGiven(reader: SourceReader, { fact, path }: { fact: FileFact; path: string }): Source {
  const source = reader.wholeFile(path);
  // It throws if an object is not as a cluster would store it.
  if (fact === 'snapshot' || fact === 'nodes') snapshotIn(source);
  return source;
}

function inputOf(
  { source, statements }: Scenario,
  sources: ReadonlyMap<FileFact, Source>,
  files: Files,
): Omit<SimulationInput, 'release' | 'exact'> {
  const actions = statements.map(({ action }) => action);
  const preamble = actions.slice(0, actions.findLastIndex(({ type }) => type === 'given') + 1);
  const first = actions.find((action) => action.type === 'deliver');
  const nodes = sources.get('nodes');
  const elsewhere = sources.get('elsewhere')?.manifests ?? [];
  return {
    label: source,
    caches: new Caches(),
    manifests: [],
    delivery: first?.delivery ?? PLAIN_DELIVERY,
    baseline: baselineOf(sources, first, files),
    elsewhere: () => elsewhere,
    earlier: sources.get('earlier')?.manifests ?? [],
    nodes: nodes && snapshotIn(nodes).objects.filter(({ kind }) => kind === 'Node'),
    existing: preamble.flatMap((each) =>
      each.type === 'given' && each.given.fact === 'existing' ? each.given.refs : [],
    ),
    imageRules: preamble.flatMap((each) => (each.type === 'assume' ? each.rule : [])),
  };
}

function baselineOf(
  sources: ReadonlyMap<FileFact, Source>,
  first: Extract<Statement['action'], { type: 'deliver' }> | undefined,
  files: Files,
): Baseline {
  const [earlierVersion, taken] = [sources.get('baseline'), sources.get('snapshot')];
  if (earlierVersion) return { type: 'manifests', label: earlierVersion.id, manifests: earlierVersion.manifests };
  if (!taken) return { type: 'empty' };
  const snapshot = snapshotIn(taken);
  const contents = first && files.read(first.path);
  if (!first || !contents || contents.problem !== undefined) return snapshot;
  const { manifests } = new Source(first.path, decode(contents.bytes));
  return withValuesOf(manifests, first.delivery.namespace, snapshot);
}
