import { basename } from 'node:path';
import {
  baselineGivenIn,
  type DeployStages,
  type Finding,
  type NotPlayed,
  type Place,
  imageRulesOf,
  simulate,
  type Simulation,
  startsFromSnapshot,
  withImages,
  withoutHandedOnValues,
} from '../../analysis';
import { code } from '../../base';
import type { Origin } from '../../kube';
import type { Run } from '../../kubectl';
import { type Position, Source } from '../../manifest';
import type { Result, SetLabels } from '../../protocol';
import type { Concern, WhatIf } from '../../timeline';
import {
  deployStagesOf,
  type Diagnostic,
  type Location,
  type ScenarioResult,
  type SetResult,
  type Workspace,
} from '../../workspace';
import { isScenarioFile } from '../relevance';
import { notPlayedIn } from '../worker/file-summary';
import { saveCopy, saveSet, type Saved } from './save';

/** A set or a scenario that has been played, with its images' behaviour as the user changed it. */
export interface PlayedTarget {
  readonly title: string;
  readonly run: Run;
  readonly simulation?: Simulation;
  readonly deployStages?: DeployStages;
  readonly labels?: SetLabels;
  readonly baseline?: string;
  readonly firstInstall?: string;
  readonly notPlayed?: readonly NotPlayed[];
  readonly hasSnapshot: boolean;
  readonly findings: readonly Finding[];
  readonly caveats: readonly Concern[];
  readonly locate: (place: Place) => Location;
  readonly originAt: (file: string, position: Position) => Origin | undefined;
  readonly save: (name: string) => Saved;
}

export type Unplayable = Exclude<Result, { status: 'ready' }>;

/** What the workspace knows of a file. It is the same object until something changes. */
export function resultFor(workspace: Workspace, file: string): SetResult | ScenarioResult | undefined {
  if (isScenarioFile(file)) return workspace.playScenario(file);
  const set = workspace.editor.activeSet(file);
  return set && workspace.check(set);
}

export function playTarget(workspace: Workspace, file: string, whatIf: WhatIf): PlayedTarget | Unplayable {
  const result = resultFor(workspace, file);
  if (result)
    return 'set' in result ? playSet(workspace, result, whatIf) : playScenario(workspace, file, result, whatIf);
  const advice =
    'Open a Kubernetes manifest, a kustomization, a file of a chart or a `.drydock` scenario, and run "Drydock: Simulate Apply" there.';
  return { status: 'empty', message: `${code(basename(file))} is in no apply set. ${advice}` };
}

export function labelOf({ file, range }: Location): string {
  return `${basename(file)}:${range.start.line + 1}`;
}

function playSet(workspace: Workspace, result: SetResult, whatIf: WhatIf): PlayedTarget | Unplayable {
  const { set, simulation, diagnostics, locate, fieldAt } = result;
  const notices = diagnostics.filter(({ finding, severity }) => !finding && severity !== 'information');
  const tell = (notice: Diagnostic): string => `${code(labelOf(notice))}: ${notice.message}`;
  if (!simulation || (simulation.input.manifests.length === 0 && notices.length > 0 && !set.removal))
    return {
      status: 'failed',
      message: [...notices.map(tell), 'Mend that and save, and the preview runs again.'].join('\n'),
    };
  const written = withoutHandedOnValues(simulation.input, (keys) => workspace.deployedBy(set, keys));
  const imageRules = [...written.imageRules, ...imageRulesOf(whatIf.images)];
  const isAsChecked = written === simulation.input && whatIf.images.length === 0;
  const played = isAsChecked ? simulation : simulate({ ...written, imageRules });
  const baseline = written.baseline.label ?? 'empty cluster';
  return {
    title: set.label,
    run: played.shown,
    simulation: played,
    deployStages: deployStagesOf(result),
    hasSnapshot: written.baseline.type === 'snapshot',
    labels: { set: set.label, baseline },
    baseline,
    firstInstall: firstInstallOf(simulation),
    notPlayed: notPlayedIn(workspace, result),
    findings: diagnostics.flatMap(({ finding, severity }) => (finding ? { ...finding, severity } : [])),
    caveats: notices.map((notice) => ({ tone: notice.severity, text: tell(notice) })),
    locate,
    originAt: (file, position) => fieldAt(file, position)?.origin,
    save: (name) => saveSet(played, whatIf.moves, name),
  };
}

function firstInstallOf({ input: { baseline }, upgrade }: Simulation): string | undefined {
  if (upgrade) return undefined;
  return baseline.label === undefined ? 'First install' : `First install, as nothing differs from ${baseline.label}`;
}

function playScenario(
  workspace: Workspace,
  file: string,
  written: ScenarioResult,
  whatIf: WhatIf,
): PlayedTarget | Unplayable {
  const title = basename(file);
  const { text, originalLine } = withImages(written.text, whatIf.images);
  const played = (written.run && workspace.playScenario(file, text)) ?? written;
  const { scenario, run } = played;
  if (!run) {
    const problems = scenario.problems.map(({ line, message }) => `${code(`${title}:${line}`)}: ${message}`);
    return { status: 'failed', message: [...problems, 'Mend that and save, and the scenario plays again.'].join('\n') };
  }
  if (run.steps.length === 0)
    return {
      status: 'empty',
      message: `${code(title)} has no command. Add one, such as \`kubectl apply -f web.yaml\`, and save.`,
    };
  const back = ({ line, character }: Position): Position => ({ line: originalLine(line + 1) - 1, character });
  return {
    title,
    run: { ...run, steps: run.steps.map((step) => ({ ...step, line: step.line && originalLine(step.line) })) },
    baseline: baselineGivenIn(scenario),
    hasSnapshot: startsFromSnapshot(scenario),
    findings: [],
    caveats: [],
    locate(place) {
      const location = played.locate(place);
      return location.file === file
        ? { file, range: { start: back(location.range.start), end: back(location.range.end) } }
        : location;
    },
    originAt(at, position) {
      if (at !== file) return workspace.sourceOf(at)?.fieldAt(position)?.origin;
      const heredoc = scenario.statements.findLast(({ line }) => originalLine(line) <= position.line)?.heredoc;
      const inside = heredoc && { ...position, line: position.line + 1 - originalLine(heredoc.line) };
      return inside && new Source(heredoc.source, heredoc.text).fieldAt(inside)?.origin;
    },
    save: (name) => saveCopy(workspace, file, { scenario, run }, whatIf.moves, name),
  };
}
