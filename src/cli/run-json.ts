import type { Change, ClusterEvent } from '../cluster';
import type { KubeObject } from '../kube';
import { EventLog, type Run, type Step } from '../kubectl';

function* array<T>(items: Iterable<T>, write: (item: T) => Iterable<string>): Generator<string> {
  let separator = '[\n';
  for (const item of items) {
    yield separator;
    yield* write(item);
    separator = ',\n';
  }
  yield separator === ',\n' ? '\n]' : '[]';
}

/** Yields the JSON in pieces, since the whole can be longer than a string may be. */
export function* format(run: Run): Generator<string> {
  const api = run.final.connect();
  const log = new EventLog();
  const seconds = (atMs: number): number => (atMs - run.startMs) / 1000;
  const served = (object: KubeObject): object => {
    const { resource } = api.resolve(object.apiVersion, object.kind);
    return resource ? api.serve(object, resource) : object;
  };
  const changeOf = (entry: Change | ClusterEvent): object => {
    const at = seconds(entry.atMs);
    if ('why' in entry) {
      const { type, object, agent, why } = entry;
      const cause = { actor: agent.actor, reason: why.reason, text: why.text };
      return { at, type, object: served(object), cause, origin: run.final.originOf(object) };
    }
    const event = log.add(entry);
    return { at, type: event.count === 1 ? 'ADDED' : 'MODIFIED', object: event };
  };
  function* stepOf(step: Step): Generator<string> {
    const { command, line, exitCode, stdout, stderr, expectation, ending, notes } = step;
    const assumptions = [...new Set(notes.flatMap((note) => (note.type === 'assumes' ? note.assumption.text : [])))];
    const times = { from: seconds(step.startMs), to: seconds(step.endMs) };
    const head = { command, line, exitCode, stdout, stderr, expectation, ...times, ending, assumptions };
    yield `${JSON.stringify(head).slice(0, -1)},"changes":`;
    // The sort is stable, so an event follows the change that it came after.
    const entries = [...step.changes, ...step.events.filter((event) => log.admits(event))].sort(
      (a, b) => a.revision - b.revision,
    );
    yield* array(entries, (entry) => [JSON.stringify(changeOf(entry))]);
    yield '}';
  }
  yield '{"start":';
  yield* array(run.start, (object) => [JSON.stringify(served(object))]);
  yield ',\n"steps":';
  yield* array(run.steps, stepOf);
  yield '}\n';
}
