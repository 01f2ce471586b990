// Models kubectl's pkg/cmd/events/events.go.
import { asJson, kindOf } from '../../kube';
import { ALL_NAMESPACES, NO_HEADERS, OUTPUT } from '../command/common-flags';
import { text } from '../command/flags';
import { parseResourceName } from '../command/targets';
import type { Verb } from '../command/command';
import { formatTable, seenCell } from '../print/cells';
import { kindAndName, objectPrinter } from '../print/objects';
import { CommandError } from '../send/client';

export const events: Verb = {
  name: 'events',
  summary: 'Print events, the newest last.',
  flags: [
    ...[...OUTPUT, ALL_NAMESPACES, NO_HEADERS],
    text('for', 'Only those of one object, as `pod/web`.'),
    text('types', '`Normal` or `Warning`.'),
  ],
  run(command) {
    const { flags, client, cluster, terminal, namespace } = command;
    const types = flags.list('types').map((type) => type.toLowerCase());
    if (types.some((type) => type !== 'normal' && type !== 'warning'))
      throw new CommandError('`--types` takes `Normal` or `Warning`.');
    const subject = flags.text('for');
    const wanted = subject === undefined ? undefined : parseResourceName(command, subject);
    const isEverywhere = flags.isOn('all-namespaces');
    const chosen = terminal.budget
      .search(terminal.events.list(isEverywhere ? undefined : namespace))
      .filter(({ type = '', involvedObject }) => {
        const { apiVersion = '', kind = '', name } = involvedObject;
        const isAbout = !wanted || (kindOf({ apiVersion, kind }) === wanted.resource.id && name === wanted.name);
        return isAbout && (types.length === 0 || types.includes(type.toLowerCase()));
      });
    const print = objectPrinter(flags.text('output'));
    if (chosen.length === 0) client.printError(`No events found${isEverywhere ? '' : ` in ${namespace} namespace`}.`);
    else if (print)
      client.stdout += print({ apiVersion: 'v1', kind: 'EventList', metadata: {}, items: chosen.map(asJson) });
    else if (flags.has('output')) for (const event of chosen) client.print(kindAndName(asJson(event)));
    else {
      const rows = chosen.map((event) => {
        const {
          metadata,
          type = '',
          reason = '',
          message = '',
          involvedObject: { kind = '', name = '' },
        } = event;
        return [metadata.namespace ?? '', seenCell(event, cluster.nowMs), type, reason, `${kind}/${name}`, message];
      });
      if (!flags.isOn('no-headers')) rows.unshift(['NAMESPACE', 'LAST SEEN', 'TYPE', 'REASON', 'OBJECT', 'MESSAGE']);
      client.stdout += formatTable(rows.map((row) => row.slice(isEverywhere ? 0 : 1)));
    }
  },
};
