import { compareText } from '../../kube/object';
import type { Origin } from '../../kube/origin';
import type { Run } from '../../kubectl/run';
import type { Concern, Lookups, StepMark, Timeline } from '../../timeline';
import type { Finding } from '../finding';
import { Chronicle, commandOf } from './chronicle';
import { environmentsOf } from './environments';
import { lanesOf } from './lanes';
import { Places } from './places';
import { rolloutsOf } from './rollouts';
import { isCommand, scaleOf, type Scale } from './scale';
import { assumptionsOf, imagesOf } from './setting';
import { spansOf } from './spans';
import { wiringOf } from './traffic';
import { branchesOf } from './tree';
import { outagesIn, stuckIn } from './trouble';
import { verdictOf } from './verdict';

export { laneWrittenAt } from './places';
export { planAsScenario, scenarioWith, type SavedFile } from './saving';
export { continued, rulesOf, withImages } from './what-if';

export interface TimelineOptions {
  readonly title: string;
  readonly findings?: readonly Finding[];
  /** The findings are of the run without its "what if", so they do not explain what that leads to. */
  readonly departs?: boolean;
  /** What went wrong around the run, such as a file that cannot be read, so that it never looks like a clean one. */
  readonly caveats?: readonly Concern[];
  /** What to call a field: `web.yaml:12`. */
  readonly labelOf?: (origin: Origin) => string | undefined;
}

export interface Charted {
  readonly timeline: Timeline;
  readonly lookups: Lookups;
  /** What each of the timeline's places stands for. */
  readonly origins: readonly Origin[];
}

const RESTARTABLE = /^(Deployment|StatefulSet|DaemonSet)$/;

export function timelineOf(
  run: Run,
  { title, findings = [], departs = false, caveats = [], labelOf }: TimelineOptions,
): Charted {
  const scale = scaleOf(run);
  const places = new Places(run);
  const chronicle = new Chronicle(run, scale, places);
  const branches = branchesOf(chronicle);
  const stuck = stuckIn(run, branches, places);
  const lanes = lanesOf(chronicle, branches, new Set(stuck.keys()), places);
  const wiring = wiringOf(branches);
  const rollouts = rolloutsOf(branches);
  const outages = outagesIn(lanes, scale.axis);
  const { dangling } = wiring;
  const verdict = verdictOf({
    run,
    chronicle,
    places,
    lanes,
    stuck: [...stuck.values()],
    outages,
    dangling,
    findings,
    departs,
    caveats,
  });
  const ids = new Set(lanes.map(({ id }) => id));
  const nodes = [...chronicle.histories.values()].filter(({ about }) => about.kind === 'Node');
  const distinct = (key: 'kind' | 'namespace'): string[] =>
    [...new Set(lanes.map((lane) => lane[key]))].filter((value) => value !== undefined).sort(compareText);
  const timeline: Timeline = {
    summary: {
      title,
      verdict,
      assumptions: assumptionsOf(run.final, chronicle),
      focus: verdict.concerns.find(({ lane }) => lane)?.lane ?? (rollouts[0]?.about ?? lanes[0])?.id,
      axis: scale.axis,
      steps: stepMarksOf(run, scale),
      moments: [...new Set([0, ...scale.steps.flatMap((moments) => [...moments.values()]), 1])],
      namespaces: distinct('namespace'),
      kinds: distinct('kind'),
      images: imagesOf(run.final, branches),
      workloads: branches
        .filter(({ history }) => RESTARTABLE.test(history.about.kind) && history.versions.at(-1)?.look)
        .map(({ history }) => history.about),
      nodes: run.final.store.list('Node').map(({ metadata }) => metadata.name),
    },
    lanes,
    changes: chronicle.changes,
    happenings: chronicle.happenings.filter(({ about }) => ids.has(about.id)),
    rollouts,
    ...wiring,
    nodes: nodes.map(({ about, versions }) => ({ name: about.name, spans: spansOf(versions) })),
  };
  const lookups: Lookups = {
    labelOf(place) {
      const origin = places.origins[place];
      return origin && labelOf?.(origin);
    },
    environmentsOf: (lane) => environmentsOf(chronicle.histories.get(lane), run.final),
  };
  return { timeline, lookups, origins: places.origins };
}

/** A command's mark reaches to the next command, over the lines that only wait or assume. */
function stepMarksOf({ steps }: Run, scale: Scale): StepMark[] {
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
