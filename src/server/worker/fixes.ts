import type { Diagnostic, Range } from 'vscode-languageserver-protocol';
import {
  causesNoFinding,
  fixesFor,
  limitTerminating,
  type Simulation,
  sleepOffersOf,
  type TerminationOffer,
  terminationOffersOf,
} from '../../analysis';
import { code, duration, firstOfEach } from '../../base';
import type { QuickPickOption } from '../../protocol';
import { parseTime } from '../../scenario';
import type { SetResult } from '../../workspace';
import { contains, overlaps } from '../shift';
import { rangeIn, sourcesOf } from './annotations';
import { pathOf } from '../uris';
import { plainTitle } from './convert';
import type { WorkerState } from './state';
import type { DocumentPosition, OrProblem, Fix, PaceGoal } from './messages';

const COMMON_SECONDS = [1, 2, 5, 10, 30, 60];
const NO_ROLLOUT = { problem: 'This Deployment is not part of the last run. Mend its errors, and try again.' };

type Offered = Fix & { diagnostic: Diagnostic };

/** The fixes for the findings in a range. Each has been proved by a run, except a refusal's only possible remedy. */
export function fixesIn(state: WorkerState, uri: string, range: Range): Offered[] {
  const { workspace } = state;
  const results = workspace.editor.setsToCheck(pathOf(uri)).map((set) => workspace.check(set));
  const offered = results.flatMap((result) => (state.canEdit(result) ? fixesOf(state, result, uri, range) : []));
  return firstOfEach(offered, ({ title, edit }) => JSON.stringify([title, edit]));
}

function fixesOf({ convert, checkpoint }: WorkerState, result: SetResult, uri: string, range: Range): Offered[] {
  const { simulation } = result;
  const here = result.diagnostics.filter((each) => each.file === pathOf(uri) && overlaps(each.range, range));
  return here.flatMap((each) => {
    const { diagnostic, fix } = convert.marker(each);
    const proved = simulation && each.finding ? fixesFor(simulation, each.finding, { checkpoint }) : [];
    const written = proved.flatMap(({ title, edits }) => {
      const changes = result.textEdits(edits);
      return changes ? { title: plainTitle(title), edit: convert.edit(changes) } : [];
    });
    return [...(fix ? [fix] : []), ...written].map((offered) => ({ ...offered, diagnostic }));
  });
}

/** The changes that are offered on a field although it has no finding. Each has been proved to cause none. */
export function rewritesAt(state: WorkerState, { uri, position }: DocumentPosition): Fix[] {
  const [result, file] = [state.senderFor(uri), pathOf(uri)];
  const simulation = result?.simulation;
  if (!simulation || !state.canEdit(result)) return [];
  return sourcesOf(result, file)
    .flatMap((source) => sleepOffersOf(simulation, source))
    .flatMap((offer) => {
      const range = rangeIn(result, file, offer.at);
      const changes = range && contains(range, position) && result.textEdits(offer.fix.edits);
      return changes && causesNoFinding(simulation, offer, { checkpoint: state.checkpoint })
        ? { title: offer.fix.title, edit: state.convert.edit(changes) }
        : [];
    });
}

function rolloutAt(
  state: WorkerState,
  { uri, position }: DocumentPosition,
): { result: SetResult; simulation: Simulation; offer: TerminationOffer } | undefined {
  const [result, file] = [state.senderFor(uri), pathOf(uri)];
  const simulation = result?.simulation;
  if (!simulation || !state.canEdit(result)) return undefined;
  const offer = sourcesOf(result, file)
    .flatMap((source) => terminationOffersOf(simulation, source))
    .find(({ at }) => {
      const range = rangeIn(result, file, at);
      return range && contains(range, position);
    });
  return offer && { result, simulation, offer };
}

export function paceOffers(
  state: WorkerState,
  at: DocumentPosition,
): OrProblem<{ starts: QuickPickOption[]; stops: QuickPickOption[] }> {
  const offer = rolloutAt(state, at)?.offer;
  if (!offer) return NO_ROLLOUT;
  const answers = (suggestedMs: number): QuickPickOption[] => [
    { label: duration(suggestedMs), value: `${suggestedMs}ms`, description: `from ${offer.basis}` },
    ...COMMON_SECONDS.filter((seconds) => seconds * 1000 !== suggestedMs).map((seconds) => ({ label: `${seconds}s` })),
  ];
  return { starts: answers(offer.startsMs), stops: answers(offer.stopsMs) };
}

export function pace(
  state: WorkerState,
  { most, starts, stops, ...at }: DocumentPosition & PaceGoal,
): OrProblem<Fix & { cost: string }> {
  const [startsMs, stopsMs] = [parseTime(starts), parseTime(stops)];
  if (!/^[1-9]\d{0,5}$/.test(most)) return { problem: `${code(most)} is not a number of pods.` };
  if (startsMs === undefined || stopsMs === undefined)
    return { problem: `${code(startsMs === undefined ? starts : stops)} is not a time such as \`5s\` or \`1m30s\`.` };
  const rollout = rolloutAt(state, at);
  if (!rollout) return NO_ROLLOUT;

  const { result, simulation, offer } = rollout;
  const answer = limitTerminating(
    simulation,
    offer.at,
    { max: Number(most), startsMs, stopsMs },
    { checkpoint: state.checkpoint },
  );
  if (!answer.fix) return { problem: answer.reason };
  const changes = result.textEdits(answer.fix.edits);
  if (!changes) return { problem: `The fields are rendered, so set them yourself. ${answer.cost}` };
  return { title: answer.fix.title, edit: state.convert.edit(changes), cost: answer.cost };
}
