import type { Command } from '../command/command';
import { ALL_NAMESPACES, INPUT, SELECTOR } from '../command/common-flags';
import { toggle } from '../command/flags';
import { sayNoneFound, targetsOf, wishesOf, type Target, type Wish } from '../command/targets';
import type { Verb } from '../command/verb';
import { describeObject } from '../print/describe';

export const describe: Verb = {
  name: 'describe',
  summary: 'Print objects in detail, with their events.',
  flags: [...INPUT, SELECTOR, ALL_NAMESPACES, toggle('show-events', 'List the events of each object.')],
  run(command) {
    const { cluster, terminal, flags } = command;
    const wishes = wishesOf(command, command.args, true);
    const targets = wishes.flatMap((wish) => namedOrPrefixed(command, wish));
    if (targets.length === 0) sayNoneFound(command, wishes);
    const descriptions = targets.map(({ object }) =>
      describeObject(object, cluster, flags.isOn('show-events', true) ? terminal.events.about(object) : undefined),
    );
    command.client.stdout += descriptions.join('\n\n');
  },
};

/** A name that no object has stands for all that start with it. */
function namedOrPrefixed(command: Command, wish: Wish): Target[] {
  const { resource, ref } = wish;
  const isPrefix = ref && !command.cluster.store.find(ref) && command.args.length === 2;
  const alike = isPrefix
    ? targetsOf(command, [{ resource }]).filter(({ object }) => object.metadata.name.startsWith(ref.name))
    : [];
  return alike.length > 0 ? alike : targetsOf(command, [wish]);
}
