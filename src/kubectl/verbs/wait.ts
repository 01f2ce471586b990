// Models kubectl's pkg/cmd/wait/wait.go.
import { code, named, valueAt } from '../../base';
import { asJson, type KubeObject, listAt, refOf, textAt } from '../../kube';
import { required } from '../command/arguments';
import { ALL, ALL_NAMESPACES, FIELD_SELECTOR, FILES, OUTPUT, SELECTOR, TIMEOUT } from '../command/common-flags';
import { choice } from '../command/flags';
import { targetsOf, queriesOf } from '../command/targets';
import type { Verb } from '../command/command';
import { parseLooseQuery, textOf } from '../print/jsonpath';
import { CommandError } from '../send/client';
import { waitUntil } from '../send/remove';

const DEFAULT_TIMEOUT_MS = 30_000;

/** Takes the object as it is now, if it is still there, and as it was when the wait began. */
type Condition = (live: KubeObject | undefined, first: KubeObject) => boolean;

export const wait: Verb = {
  name: 'wait',
  summary: 'Wait until objects meet a condition.',
  flags: [
    ...[...FILES, ...OUTPUT, SELECTOR, FIELD_SELECTOR, ALL, ALL_NAMESPACES, TIMEOUT],
    choice('for', 'What to wait for.', ['condition=', 'jsonpath=', 'create', 'delete']),
  ],
  run(command) {
    const { cluster, client, flags } = command;
    const goal = required(command, 'for');
    const holds = parseCondition(goal);
    const givenMs = flags.durationMs('timeout') ?? DEFAULT_TIMEOUT_MS;
    const timeoutMs = givenMs < 0 ? undefined : givenMs;
    const queries = queriesOf(command, command.args);
    if (goal === 'create')
      waitUntil(cluster, () => queries.every((query) => targetsOf(command, [query], true).length > 0), timeoutMs);
    const targets = targetsOf(command, queries, goal === 'delete');
    if (targets.length === 0 && goal !== 'delete' && client.exitCode === 0)
      throw new CommandError('No object matches, so there is nothing to wait for.');
    // One timeout covers all the objects.
    const leftMs = (): number | undefined => timeoutMs && Math.max(0, client.startMs + timeoutMs - cluster.nowMs);
    for (const { object, resource } of targets) {
      const live = (): KubeObject | undefined => client.api.get({ ...refOf(object), uid: undefined });
      if (waitUntil(cluster, () => holds(live(), object), leftMs()))
        command.report(command.serve(live() ?? object, resource), 'condition met');
      else client.fail(`Timed out waiting for ${code(goal)} on ${named(object)}.`);
    }
  },
};

function parseCondition(goal: string): Condition {
  if (goal === 'create') return () => true;
  if (goal === 'delete') return (live, first) => live?.metadata.uid !== first.metadata.uid;
  const [, type, status = 'true'] = /^condition=([^=]+)(?:=(.*))?$/s.exec(goal.toLowerCase()) ?? [];
  if (type) return (live) => live !== undefined && hasCondition(live, type, status);
  const [, path, wanted] = /^jsonpath=(\{.*\}|[^=]+)(?:=(.+))?$/s.exec(goal) ?? [];
  if (!path)
    throw new CommandError(
      `${code(goal)} is not of the form \`condition=Ready\` or \`jsonpath={.status.phase}=Running\`.`,
    );
  const query = parseLooseQuery(path);
  return (live) => {
    const [value] = live ? query(asJson(live)) : [];
    return value !== undefined && (wanted === undefined || textOf(value) === wanted.replace(/^['"]|['"]$/g, ''));
  };
}

/** A condition that is older than the object's generation does not count. */
function hasCondition(object: KubeObject, type: string, status: string): boolean {
  const condition = listAt(object, 'status', 'conditions').find((each) => textAt(each, 'type').toLowerCase() === type);
  const observed = valueAt(condition, ['observedGeneration']) ?? valueAt(object, ['status', 'observedGeneration']);
  const isStale = typeof observed === 'number' && observed < (object.metadata.generation ?? 0);
  return !isStale && textAt(condition, 'status').toLowerCase() === status;
}
