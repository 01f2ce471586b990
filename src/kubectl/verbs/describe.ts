// Models kubectl's pkg/cmd/describe/describe.go.
import type { Command, Verb } from '../command/command';
import { ALL_NAMESPACES, INPUT, SELECTOR } from '../command/common-flags';
import { toggle } from '../command/flags';
import { type CommandTarget, printNoneFound, queriesOf, type ResourceQuery, targetsOf } from '../command/targets';
import { describeObject } from '../print/describe';

export const describe: Verb = {
  name: 'describe',
  summary: 'Print objects in detail, with their events.',
  flags: [...INPUT, SELECTOR, ALL_NAMESPACES, toggle('show-events', 'List the events of each object.')],
  run(command) {
    const { cluster, terminal, flags } = command;
    const queries = queriesOf(command, command.args, true);
    const targets = queries.flatMap((query) => namedOrPrefixed(command, query));
    if (targets.length === 0) printNoneFound(command, queries);
    const descriptions = targets.map(({ object }) =>
      describeObject(object, cluster, flags.isOn('show-events', true) ? terminal.events.about(object) : undefined),
    );
    command.client.stdout += descriptions.join('\n\n');
  },
};

/** If no object has the name, kubectl describes all whose names start with it. */
function namedOrPrefixed(command: Command, query: ResourceQuery): CommandTarget[] {
  const { resource, ref } = query;
  const isPrefix = ref && !command.client.api.get(ref) && command.args.length === 2;
  const alike = isPrefix
    ? targetsOf(command, [{ resource }]).filter(({ object }) => object.metadata.name.startsWith(ref.name))
    : [];
  return alike.length > 0 ? alike : targetsOf(command, [query]);
}
