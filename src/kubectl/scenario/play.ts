import { Cluster } from '../../cluster/cluster';
import { Command, type Stdin, type Terminal } from '../command/command';
import { Reader } from '../command/input';
import type { Invocation } from '../command/invocation';
import { EventLog } from '../events';
import type { Files } from '../files';
import type { Run, Step } from '../run';
import { Client, CommandError } from '../send/client';
import type { Scenario, Statement } from './parse';

/** Plays each statement as one step. The cluster is played on, so pass a fork to keep it. */
export function playScenario(scenario: Scenario, files: Files, cluster = Cluster.create()): Run {
  const terminal: Terminal = { cluster, reader: new Reader(files), events: new EventLog(), namespace: 'default' };
  if (!cluster.knowledge.exact) foreseeAll(scenario, { ...terminal });
  const startMs = cluster.nowMs;
  const start = [...cluster.store.all()];
  const steps: Step[] = [];
  for (const statement of scenario.statements) {
    const step = playStatement(statement, scenario, terminal);
    terminal.events.append(step.events, cluster.nowMs);
    steps.push({ ...step, line: statement.line });
  }
  return { startMs, start, steps, final: cluster };
}

function playStatement(statement: Statement, { source }: Scenario, terminal: Terminal): Step {
  const { command, action, heredoc, line } = statement;
  const { cluster } = terminal;
  const client = new Client(cluster);
  switch (action.type) {
    case 'assume':
      cluster.assume(action.rule);
      break;
    case 'sleep':
      cluster.runFor(action.durationMs);
      break;
    case 'kubectl': {
      let stdin: Stdin | undefined = heredoc;
      for (const invocation of action.pipeline) {
        client.stdout = '';
        client.exitCode = 0;
        attempt(invocation.verb.run, invocation, terminal, client, stdin);
        stdin = { source: `${source}#${line}|`, text: client.stdout };
      }
      if (!action.background) return client.toStep(command, cluster.settle());
      cluster.runDue();
    }
  }
  return client.toStep(command, cluster.ending());
}

function foreseeAll({ statements }: Scenario, terminal: Terminal): void {
  for (const { action, heredoc } of statements) {
    for (const invocation of action.type === 'kubectl' ? action.pipeline : []) {
      const { foresee } = invocation.verb;
      if (foresee) attempt(foresee, invocation, terminal, new Client(terminal.cluster), heredoc);
    }
  }
}

function attempt(
  work: (command: Command) => void,
  invocation: Invocation,
  terminal: Terminal,
  client: Client,
  stdin: Stdin | undefined,
): void {
  try {
    work(new Command(invocation, terminal, client, stdin));
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    client.fail(error.message);
  }
}
