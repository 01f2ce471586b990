// Models kubectl's pkg/cmd/delete/delete.go.
import { list, named } from '../../base';
import { type KubeObject, refOf } from '../../kube';
import type { Command, Verb } from '../command/command';
import { ALL, ALL_NAMESPACES, DELETION, DRY_RUN, FIELD_SELECTOR, INPUT, SELECTOR } from '../command/common-flags';
import { choice, toggle } from '../command/flags';
import { targetsOf, queriesOf } from '../command/targets';
import { CommandError } from '../send/client';
import { qualifiedKind } from '../send/items';
import { removeObject, waitUntilGone, type RemoveOptions } from '../send/remove';

export const remove: Verb = {
  name: 'delete',
  summary: 'Delete objects, and wait until they are gone.',
  flags: [
    ...[...INPUT, ...DELETION, DRY_RUN, SELECTOR, FIELD_SELECTOR, ALL, ALL_NAMESPACES],
    toggle('force', 'Remove a pod at once, without waiting for it to stop.'),
    toggle('now', 'Give a pod one second to stop.'),
    toggle('ignore-not-found', 'A missing object is no error.'),
    choice('output,o', 'How to print objects.', ['name']),
  ],
  run(command) {
    const { client, flags } = command;
    const removeOptions = removeOptionsOf(command);
    if (removeOptions.gracePeriodSeconds === 0)
      client.warn('A forced deletion does not wait: the containers may still be running.');
    const deleted: KubeObject[] = [];
    const queries = queriesOf(command, command.args);
    // Whole kinds are listed at once: kubectl reaches a Deployment's ReplicaSets before the garbage collector does.
    for (const batch of queries.some(({ ref }) => ref) ? queries.map((query) => [query]) : [queries]) {
      for (const { object } of targetsOf(command, batch)) {
        const isThere = client.api.get(refOf(object)) !== undefined;
        if (isThere && removeObject(client, object, command.writeOptions(), removeOptions).refusal) continue;
        deleted.push(object);
        reportDeleted(command, object, removeOptions);
      }
    }
    if (
      deleted.length === 0 &&
      client.exitCode === 0 &&
      (flags.has('selector') || flags.has('field-selector') || flags.isOn('all'))
    )
      client.print('No resources found');
    if (command.dryRun || !flags.isOn('wait', true) || client.exitCode !== 0) return;
    const left = waitUntilGone(command.cluster, deleted, removeOptions.timeoutMs);
    if (left.length > 0) client.fail(stillThere(command, left));
  },
};

function removeOptionsOf({ flags, removeOptions }: Command): RemoveOptions {
  if (flags.isOn('now') && flags.has('grace-period'))
    throw new CommandError('Give `--now` or `--grace-period`, not both.');
  if (flags.isOn('force') && removeOptions.gracePeriodSeconds !== 0)
    throw new CommandError('`--force` cannot be used with a grace period above 0.');
  return flags.isOn('now') ? { ...removeOptions, gracePeriodSeconds: 1 } : removeOptions;
}

export function reportDeleted(
  { client, flags, dryRunSuffix }: Command,
  object: KubeObject,
  removeOptions: RemoveOptions,
): void {
  const { name, namespace } = object.metadata;
  const isForced = removeOptions.gracePeriodSeconds === 0;
  const operation = `${isForced ? 'force ' : ''}deleted${namespace ? ` from ${namespace} namespace` : ''}`;
  const kind = qualifiedKind(object);
  client.print(flags.text('output') === 'name' ? `${kind}/${name}` : `${kind} "${name}" ${operation}${dryRunSuffix}`);
}

function stillThere({ timeoutMs }: Command, objects: readonly KubeObject[]): string {
  const names = list(objects.map(named), 'and', 3);
  return timeoutMs === undefined
    ? `This would wait for ever: nothing will release ${names}.`
    : `Timed out waiting for ${names} to go.`;
}
