// The plan of a set, and the changes of each later command, as the preview lists them.
import { count, memoize } from '../../base';
import type { Run, Step } from '../../kubectl';
import { type ObjectTexts, type PlanEntry, yamlOf } from '../../timeline';
import { refusalPhrase } from '../impact/fates';
import { commandOf } from '../impact/redaction';
import { changesByCommand, type DetailedChange } from '../plan/changes';
import { consequenceLine, describePods, detailsOf, isOnlyRelabelled, isRunHook, predicateOf } from '../plan/lines';
import { detailedPlanOf } from '../plan/plan';
import type { Simulation } from '../simulate';
import { identityOf, type RunHistory } from './history';
import type { OriginTable } from './origin-table';
import { Replay } from './replay';
import type { Disclosure } from './snapshot/export';
import { momentOf, type TimeScale } from './time-scale';

export interface Planned {
  readonly entry: PlanEntry;
  readonly texts?: () => ObjectTexts;
}

interface Context {
  readonly simulation: Simulation | undefined;
  readonly scale: TimeScale;
  readonly originTable: OriginTable;
  readonly runHistory: RunHistory;
  readonly disclosure: Disclosure | undefined;
}

/** Each costs a copy of the cluster's list of objects, so a long scenario tells its last ones. */
const COMMANDS_MAX = 100;

export const entriesOf = memoize((planned: readonly Planned[]) => planned.map(({ entry }) => entry));

export function plannedIn(run: Run, context: Context): Planned[] {
  const { simulation, scale } = context;
  const commands = [...commandsIn(run, simulation ? 1 : 0)].flatMap(({ step, index, alone }) => {
    const command = { text: commandOf(step), at: momentOf(scale, { step: index, atMs: step.startMs }) };
    return changesByCommand(alone).map((told) => plannedOf(told, context, command));
  });
  return [...(simulation ? planOfSet(simulation, context) : []), ...commands];
}

function planOfSet(simulation: Simulation, context: Context): Planned[] {
  const { told, consequences: all } = detailedPlanOf(simulation);
  const changes = told.map(({ change }) => change);
  const consequences = all.flatMap((consequence): Planned | [] => {
    const { text, about } = consequence;
    const type = consequenceLine(consequence).mark === '!' ? 'harm' : 'remark';
    // An export may name an object of the snapshot in a harm, as in a finding, but not in a mere remark.
    if (type === 'remark' && context.disclosure) return [];
    return { entry: { type, text, details: [], about: about && context.runHistory.find(about)?.about } };
  });
  const relabelled = changes.filter(isOnlyRelabelled).length;
  const labels = `${count(relabelled, 'object gets', 'objects get')} new version labels, and no other change.`;
  return [
    ...consequences.filter(({ entry }) => entry.type === 'harm'),
    ...told.filter(({ change }) => !isOnlyRelabelled(change)).map((each) => plannedOf(each, context)),
    ...consequences.filter(({ entry }) => entry.type === 'remark'),
    ...(relabelled > 0 ? [{ entry: { type: 'remark', text: labels, details: [] } } as const] : []),
  ];
}

function plannedOf(
  { ref, change, refusal, versions }: DetailedChange,
  context: Context,
  command?: PlanEntry['command'],
): Planned {
  const { runHistory, originTable, disclosure } = context;
  const history = runHistory.find(ref);
  const isWithheld = [ref.name, change.formerly ?? ref.name].some(
    (name) => disclosure?.reads({ ...ref, name }) === false,
  );
  const entry: PlanEntry = {
    type: isRunHook(change) ? 'hook' : change.action,
    command,
    about: history?.about ?? identityOf(ref),
    text: refusal ? refusalPhrase(refusal) : predicateOf(change),
    pods: describePods(change) || undefined,
    details: isWithheld ? [] : detailsOf(change),
    place: history && originTable.ofObject(history.object),
  };
  const texts = (): ObjectTexts => {
    // What is refused is never stored, so its keys are in another order than the stored object's.
    const sortsKeys = change.action === 'refuse';
    const [before = '', after = ''] = versions().map((each) =>
      each === undefined ? '' : `${yamlOf(each, sortsKeys)}\n`,
    );
    return { title: `${change.kind} ${change.name}`, before, after };
  };
  return { entry, texts };
}

/** Each command from the `first` step on that sends or deletes something, as a run of its own. */
function* commandsIn(run: Run, first: number): Generator<{ step: Step; index: number; alone: Run }> {
  const told = new Set(
    run.steps
      .slice(first)
      .filter(({ outcomes }) => outcomes.length > 0)
      .slice(-COMMANDS_MAX),
  );
  if (told.size === 0) return;
  const replay = new Replay(run.start);
  for (const [index, step] of run.steps.entries()) {
    if (told.has(step))
      yield { step, index, alone: { ...run, startMs: step.startMs, start: replay.objects(), steps: [step] } };
    replay.apply(step.changes);
  }
}
