// Models kubectl's pkg/cmd/replace/replace.go.
import { DELETION, INPUT, SAVE_CONFIG, VALIDATE, WRITING } from '../command/common-flags';
import { toggle } from '../command/flags';
import { readItems } from '../command/input';
import type { Verb } from '../command/command';
import { createItem, refuseUnnamed } from '../send/apply';
import { CommandError } from '../send/client';
import { requestOf } from '../send/items';
import { removeObject, waitUntilGone } from '../send/remove';
import { withSavedConfig } from './create/generator';
import { reportDeleted } from './delete';

const FORCE_TIMEOUT_MS = 300_000;

export const replace: Verb = {
  name: 'replace',
  summary: 'Overwrite objects with the files.',
  flags: [
    ...INPUT,
    ...WRITING,
    ...DELETION,
    VALIDATE,
    SAVE_CONFIG,
    toggle('force', 'Delete the objects and create them again.'),
  ],
  run(command) {
    const { client, cluster, flags, dryRun } = command;
    const isForced = flags.isOn('force');
    if (isForced && dryRun) throw new CommandError('`--force` cannot be tried with `--dry-run`.');
    if (!isForced && (flags.has('grace-period') || flags.has('timeout')))
      throw new CommandError('`--grace-period` and `--timeout` work only with `--force`.');
    const writeOptions = command.writeOptions();
    const items = readItems(command).filter((item) => !refuseUnnamed(client, item));
    if (isForced) {
      const isFaulty = client.exitCode !== 0;
      const removeOptions = {
        ...command.removeOptions,
        ...(!flags.has('grace-period') && { gracePeriodSeconds: undefined }),
      };
      const doomed = items.flatMap(({ ref }) => client.api.get(ref) ?? []);
      for (const live of doomed)
        if (!removeObject(client, live, writeOptions, removeOptions).refusal)
          reportDeleted(command, live, removeOptions);
      waitUntilGone(cluster, doomed, removeOptions.timeoutMs ?? FORCE_TIMEOUT_MS);
      // After a fault in its input, kubectl has deleted what it could read, and creates nothing.
      if (isFaulty) return;
    }
    for (const item of items.map((each) => withSavedConfig(command, each))) {
      if (dryRun === 'client') {
        command.report(item.body, 'replaced');
        continue;
      }
      const { after } = isForced
        ? createItem(client, item, writeOptions, 'replaced')
        : client.record(
            item,
            'replaced',
            client.api.replace(item.resource, item.body, requestOf(writeOptions, item.origin)),
          );
      if (after) command.report(command.serve(after, item.resource), 'replaced');
    }
  },
};
