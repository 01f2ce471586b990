import { code, list, named } from '../../base';
import { type ObjectRef, writtenRefOf } from '../../kube';
import type { Run, StageRecord } from '../../kubectl';
import type { Moment, StageMark, StepMark } from '../../timeline';
import { laneIdOf } from './history';
import { momentOf, type TimeScale } from './time-scale';

/** The deployers that are ready before a set is sent, and those of the set that follow it. Each list is one stage. */
export interface DeployStages {
  readonly earlier: readonly (readonly ObjectRef[])[];
  readonly later: readonly (readonly ObjectRef[])[];
}

const NAMES_SHOWN = 3;
/** Of the last commands, in a long scenario. */
const STAGES_MAX = 200;

/** A delivery in one stage has none to tell apart. */
export function stagesOf(run: Run, scale: TimeScale, steps: readonly StepMark[], around?: DeployStages): StageMark[] {
  const played = run.steps.flatMap(({ stages = [] }, step) =>
    stages.map((record, i): StageMark => {
      const at = (atMs: number): Moment => momentOf(scale, { step, atMs });
      const from = at(record.startMs);
      const to = record.result === 'done' ? at(stages[i + 1]?.startMs ?? record.endMs) : endOfCommand(steps, from);
      return { ...contentsOf(record), title: titleOf(record), state: record.result, from, to };
    }),
  );
  const { earlier = [], later = [] } = around ?? {};
  if (earlier.length + later.length === 0 && run.steps.every(({ stages = [] }) => stages.length < 2)) return [];
  return [
    ...spread(earlier, 'Depends on', 0, steps[0]?.from ?? 0).map((stage) => ({ ...stage, lane: undefined })),
    ...played,
    ...spread(later, 'Then deploys', scale.axis.at(-1)?.from ?? 1, 1),
  ].slice(-STAGES_MAX);
}

function endOfCommand(steps: readonly StepMark[], at: Moment): Moment {
  return steps.findLast(({ from }) => from <= at)?.to ?? 1;
}

/** `a pre-install hook` is `Pre-install hook`. */
function titleOf({ title }: StageRecord): string {
  return title.replace(/^(?:a |the |its )?(.)/, (_, first: string) => first.toUpperCase());
}

function contentsOf({ manifests, outcomes, faulty }: StageRecord): Pick<StageMark, 'objects' | 'lane'> {
  const sent = faulty ?? outcomes.map(({ ref }) => ref);
  const refs = sent.length > 0 ? sent : manifests.map(({ body }) => writtenRefOf(body));
  const names = [...new Set(refs.map((ref) => named(ref)))];
  const lead = faulty?.[0] ?? sent.at(-1);
  return {
    objects: list(names, 'and', NAMES_SHOWN),
    lane: lead && laneIdOf(lead),
  };
}

/** Other sets have no time on this axis, so their stages share a part of it in which the clock stands still. */
function spread(stages: DeployStages['earlier'], title: string, from: Moment, to: Moment): StageMark[] {
  const width = (to - from) / stages.length;
  return stages.map((refs, i) => {
    const [first] = refs;
    const isOneKind = refs.every(({ kind }) => kind === first?.kind);
    const names = refs.map((ref, j) => (j > 0 && isOneKind ? code(ref.name) : named(ref)));
    return {
      ...{ title, state: 'apart', from: from + i * width, to: from + (i + 1) * width },
      objects: list(names, 'and', NAMES_SHOWN),
      lane: first && laneIdOf(first),
    };
  });
}
