import { compareText, isRolling, objectKey, type ObjectRef, type Origin } from '../../kube';
import type { Run } from '../../kubectl';
import {
  AS_WRITTEN,
  type Concern,
  countOverrides,
  describeWhatIf,
  type Lookups,
  type ObjectTexts,
  type Rollout,
  type StepMark,
  type Timeline,
  type Traffic,
  type WhatIf,
} from '../../timeline';
import { sceneOf, surroundingsOf } from '../connections/worlds';
import { impactOf } from '../impact/impact';
import { commandOf } from '../impact/redaction';
import { type RunConcern, verdictOf, type VerdictOptions } from '../impact/verdict';
import { unplayedInRun } from '../not-simulated';
import type { Simulation } from '../simulate';
import { assumptionsOf, imagesOf } from './assumptions';
import { hopHistoriesOf } from './connections';
import { Describer } from './describer';
import { environmentsOf } from './environments';
import { exposedIn, focusOf, stopsPods } from './focus';
import { RunHistory, type ObjectHistory, laneIdOf } from './history';
import { lanesOf } from './lanes';
import { OriginTable } from './origin-table';
import { ownerTreesOf } from './owner-trees';
import { entriesOf, type Planned, plannedIn } from './plan';
import { revisionsIn } from './revisions';
import { rolloutsOf } from './rollouts';
import { routesOf } from './routes';
import { disclosureOf, isWithheld, withholdUnsent } from './snapshot/export';
import { TouchedObjects } from './snapshot/touched-objects';
import { spansOf } from './spans';
import { type DeployStages, stagesOf } from './stages';
import { isCommand, momentOf, timeScaleOf, type TimeScale } from './time-scale';
import { hasPicture, trafficOf } from './traffic';

export { isClusterManaged } from '../impact/inventory';
export type { NotPlayed } from '../impact/verdict';
export { baselineGivenIn } from './assumptions';
export { laneWrittenAt } from './origin-table';
export { type SavedFile, scenarioWith, setAsScenario } from './save';
export { startsFromSnapshot } from './snapshot/touched-objects';
export type { DeployStages } from './stages';
export { withWhatIfActions, imageRulesOf, withImages } from './what-if';

/** `notPlayed` defaults to the objects that the run's commands sent and whose effects it lacks. */
interface TimelineOptions extends Pick<VerdictOptions, 'findings' | 'caveats' | 'notPlayed'> {
  readonly title: string;
  readonly baseline?: string;
  readonly firstInstall?: string;
  readonly whatIf?: WhatIf;
  /** For a run that starts from a snapshot: how much of that the timeline holds. Only what is touched is judged. */
  readonly snapshot?: 'whole' | 'touched';
  /** For a set: what its run is the first step of. */
  readonly simulation?: Simulation;
  readonly deployStages?: DeployStages;
  /** What to call a field: `web.yaml:12`. */
  readonly labelOf?: (origin: Origin) => string | undefined;
}

export interface BuiltTimeline {
  readonly timeline: Timeline;
  readonly lookups: Lookups;
  /** The fields that the timeline refers to by index. It grows as more of the timeline is read. */
  readonly origins: readonly Origin[];
  /** The object of an entry of the plan, as YAML. */
  readonly versionsOf: (entry: number) => ObjectTexts | undefined;
}

export function timelineOf(played: Run, options: TimelineOptions): BuiltTimeline {
  const touched = options.snapshot && new TouchedObjects(played);
  const exported = options.snapshot === 'touched' ? touched : undefined;
  const run = exported?.trimmedRun() ?? played;
  const { title, baseline, firstInstall, findings, whatIf = AS_WRITTEN, caveats, labelOf, simulation } = options;
  const impact = impactOf(run);
  const isInScope = (ref: ObjectRef): boolean => {
    const object = touched?.find(ref);
    return !touched || !object || touched.has(object);
  };
  const notPlayed = options.notPlayed ?? unplayedInRun(run);
  const verdict = verdictOf(impact, { findings, caveats, notPlayed, isInScope, isWhatIf: countOverrides(whatIf) > 0 });

  const scale = timeScaleOf(run);
  const runHistory = new RunHistory(run, scale);
  const trees = ownerTreesOf(runHistory);
  const originTable = new OriginTable(run);
  const describer = new Describer(runHistory, originTable);
  const traffic = routesOf(trees);
  const lanes = lanesOf(trees, {
    describer,
    originTable,
    objects: impact.objects,
    stuck: new Set(impact.stuck.flatMap(({ ref }) => (isInScope(ref) ? objectKey(ref) : []))),
    exposed: exposedIn(traffic.routes, runHistory),
    revisionOf: revisionsIn(runHistory.histories.values()),
  });
  let charted: Rollout[] | undefined;
  const rollouts = (): Rollout[] => (charted ??= rolloutsOf(impact, trees, scale));
  const concerns = verdict.concerns.map((concern) => concernOnAxis(concern, scale, originTable));
  const nodes = [...runHistory.histories.values()].filter(({ about }) => about.kind === 'Node');
  const distinct = (key: 'kind' | 'namespace'): string[] =>
    [...new Set(lanes.map((lane) => lane[key]))].filter((value) => value !== undefined).sort(compareText);
  const steps = stepMarksOf(run, scale);
  const timeline: Timeline = {
    summary: {
      title,
      baseline,
      whatIf: describeWhatIf(whatIf),
      verdict: { ...verdict, firstInstall, concerns },
      assumptions: assumptionsOf(run, originTable),
      focus: focusOf(concerns, stopsPods(run) ? rollouts() : [], lanes),
      axis: scale.axis,
      steps,
      stages: stagesOf(run, scale, steps, options.deployStages),
      opensOn: !simulation ? 'timeline' : !simulation.upgrade && hasPicture(trees) ? 'cluster' : 'changes',
      moments: [...new Set([0, ...scale.steps.flatMap((moments) => [...moments.values()]), 1])],
      namespaces: distinct('namespace'),
      kinds: distinct('kind'),
      images: exported ? [] : imagesOf(run.final, trees),
      workloads: trees.flatMap(({ root }) => (canRestart(root) ? root.about : [])),
      nodes: nodes.flatMap(({ about, versions }) => (versions.at(-1)?.isGone === false ? about.name : [])),
    },
    lanes,
    get rollouts() {
      return rollouts();
    },
    ...traffic,
    dangling: impact.services.flatMap(({ ref, selectsNothing }) => (selectsNothing ? laneIdOf(ref) : [])),
    nodes: nodes.map((history) => ({ name: history.about.name, spans: spansOf(history) })),
  };
  const withholds = exported && ((ref: ObjectRef): boolean => isWithheld(ref, exported));
  const disclosure = exported && disclosureOf(exported);
  const around = simulation ? sceneOf(simulation.current) : surroundingsOf(played.final);
  let [picture, plan]: [Traffic?, Planned[]?] = [];
  const planned = (): Planned[] =>
    (plan ??= plannedIn(played, { simulation, scale, originTable, runHistory, disclosure }));
  const lookups: Lookups = {
    traffic: () => (picture ??= trafficOf(trees, hopHistoriesOf(played, scale, around), originTable, disclosure)),
    plan: () => entriesOf(planned()),
    labelOf(place) {
      const origin = originTable.origins[place];
      return origin && labelOf?.(origin);
    },
    historyOf(lane) {
      const history = runHistory.histories.get(lane);
      return history && describer.laneHistoryOf(history);
    },
    changeAt(index) {
      const entry = runHistory.entries[index];
      return entry && describer.changeOf(entry);
    },
    log: () => describer.log(),
    environmentsOf(lane) {
      const history = runHistory.histories.get(lane);
      return history ? environmentsOf(history, runHistory, run.final, originTable, withholds) : [];
    },
  };
  return {
    timeline,
    lookups: exported ? withholdUnsent(lookups, exported, runHistory) : lookups,
    origins: originTable.origins,
    versionsOf: (entry) => planned()[entry]?.texts?.(),
  };
}

function concernOnAxis(
  { tone, text, about, at, origin }: RunConcern,
  scale: TimeScale,
  originTable: OriginTable,
): Concern {
  const moment = at === 'end' ? 1 : at && momentOf(scale, at);
  return { tone, text, lane: about && laneIdOf(about), at: moment, place: originTable.at(origin) };
}

function canRestart({ object: { last, isGone } }: ObjectHistory): boolean {
  return isRolling(last) && !isGone;
}

/** A command's mark reaches to the next command, over the lines that only wait or assume. */
function stepMarksOf({ steps }: Run, scale: TimeScale): StepMark[] {
  const starts = steps.flatMap((step, i) =>
    isCommand(step) ? [{ step, from: scale.steps[i]?.get(step.startMs) ?? 0 }] : [],
  );
  return starts.map(({ step, from }, i) => ({
    from,
    to: starts[i + 1]?.from ?? 1,
    command: commandOf(step),
    failed: step.exitCode !== 0,
    line: step.line,
  }));
}
