// Models kubectl's pkg/cmd/label/label.go and pkg/cmd/annotate/annotate.go.
import { code, named, own, withoutKeys } from '../../base';
import { labelValue } from '../../cluster';
import { type KubeObject, type Labels, toGoJson } from '../../kube';
import { checkArgument, type KeyChanges, parseChanges, splitChanges } from '../command/arguments';
import { CHANGE_CAUSE, type Command, type Verb } from '../command/command';
import { ALL, ALL_NAMESPACES, FIELD_SELECTOR, INPUT, LOCAL, RECORD, SELECTOR, WRITING } from '../command/common-flags';
import { editEach } from '../command/edit';
import { toggle } from '../command/flags';
import { findTargets } from '../command/targets';
import { CommandError } from '../send/client';

const FLAGS = [
  ...[...INPUT, ...WRITING, SELECTOR, FIELD_SELECTOR, ALL, ALL_NAMESPACES, LOCAL, RECORD],
  toggle('overwrite', 'Replace the value of a key that is there.'),
  toggle('list', 'Print the keys and their values.'),
];

type MapField = 'labels' | 'annotations';

function changed({ flags }: Command, object: KubeObject, field: MapField, { added, removed }: KeyChanges): Labels {
  const old = object.metadata[field];
  const guarded = field === 'annotations' ? withoutKeys(old, CHANGE_CAUSE) : old;
  const taken = added.find(([key, value]) => (own(guarded, key) ?? value) !== value);
  if (taken && !flags.isOn('overwrite'))
    throw new CommandError(`${named(object)} already has ${code(taken[0])}. Add \`--overwrite\` to replace it.`);
  return { ...withoutKeys(old, ...removed), ...Object.fromEntries(added) };
}

function editMap(
  command: Command,
  field: MapField,
  operationOf: (changes: KeyChanges, old: Labels | undefined, next: Labels) => string,
): void {
  const { names, changes: words } = splitChanges(command);
  const changes = parseChanges(words);
  const isListing = command.flags.isOn('list');
  if (words.length === 0 && !isListing) throw new CommandError('Give at least one `key=value` or `key-`.');
  if (field === 'labels') for (const [, value] of changes.added) checkArgument(labelValue, value);
  editEach(command, findTargets(command, names), ({ metadata }, live) => {
    const old = metadata[field];
    const next = (metadata[field] = changed(command, live, field, changes));
    if (!isListing) return operationOf(changes, old, next);
    for (const key of Object.keys(next).sort()) command.client.print(`${key}=${own(next, key) ?? ''}`);
    return undefined;
  });
}

export const label: Verb = {
  name: 'label',
  summary: 'Set or remove labels.',
  flags: FLAGS,
  run: (command) =>
    editMap(command, 'labels', ({ removed }, old, next) => {
      for (const key of removed) if (own(old, key) === undefined) command.client.print(`label "${key}" not found.`);
      // kubectl compares the old and the new object as JSON to choose between `labeled`, `unlabeled` and `not labeled`.
      const [before, after] = [old ? toGoJson(old) : '', toGoJson(next)];
      if (before === after) return 'not labeled';
      return after.length < before.length && !command.flags.isOn('overwrite') ? 'unlabeled' : 'labeled';
    }),
};

export const annotate: Verb = {
  name: 'annotate',
  summary: 'Set or remove annotations.',
  flags: FLAGS,
  run: (command) => editMap(command, 'annotations', () => 'annotated'),
};
