// Models kubectl's pkg/cmd/get/get.go.
import { code, groupsOf, type Json, own } from '../../base';
import type { Resource } from '../../cluster';
import { asJson, compareText, parseQuantity } from '../../kube';
import type { Command, Verb } from '../command/command';
import {
  ALL_NAMESPACES,
  FIELD_SELECTOR,
  FORMATS,
  INPUT,
  MANAGED_FIELDS,
  NO_HEADERS,
  SELECTOR,
} from '../command/common-flags';
import { choice, text, toggle } from '../command/flags';
import { type CommandTarget, printNoneFound, queriesOf, targetsOf } from '../command/targets';
import { formatTable, joined, labelsCell } from '../print/cells';
import { parseLooseQuery, textOf } from '../print/jsonpath';
import { kindAndName, listOf, objectPrinter } from '../print/objects';
import { columnsOf } from '../print/tables';
import type { Column } from '../print/tables/table';
import { CommandError } from '../send/client';

const CUSTOM_COLUMNS = 'custom-columns=';

export const get: Verb = {
  name: 'get',
  summary: 'Print objects.',
  flags: [
    ...[...INPUT, SELECTOR, FIELD_SELECTOR, ALL_NAMESPACES, MANAGED_FIELDS, NO_HEADERS],
    choice('output,o', 'How to print objects.', ['wide', ...FORMATS, CUSTOM_COLUMNS]),
    toggle('show-labels', 'Add a column of labels.'),
    toggle('show-kind', 'Write each name with its kind.'),
    text('label-columns,L', 'Add a column for each of these labels.'),
    text('sort-by', 'The field to sort by, as `.metadata.name`.'),
    toggle('ignore-not-found', 'A missing object is no error.'),
  ],
  run(command) {
    const { flags, client } = command;
    const format = flags.text('output');
    const print = objectPrinter(format);
    const queries = queriesOf(command, command.args, true);
    const targets = sorted(targetsOf(command, queries), flags.text('sort-by'));
    if (targets.length === 0 && flags.isOn('ignore-not-found')) return;
    if (print) {
      const items = targets.map(({ object, resource }) => command.serve(object, resource));
      const shown = queries.length === 1 && queries[0]?.ref ? items : [listOf(items, { resourceVersion: '' })];
      client.stdout += shown.map(print).join('');
    } else if (format === 'name') for (const { object } of targets) client.print(kindAndName(asJson(object)));
    else if (format?.startsWith(CUSTOM_COLUMNS)) client.stdout += tableOf(command, targets, parseColumns(format));
    else if (targets.length === 0) printNoneFound(command, queries);
    else {
      const withKind = flags.isOn('show-kind') || new Set(queries.map(({ resource }) => resource.id)).size > 1;
      const tables = groupsOf(targets, ({ resource }) => resource.id).map((ofKind) =>
        tableOf(command, ofKind, standardColumns(command, ofKind[0].resource, withKind)),
      );
      client.stdout += tables.join(flags.isOn('no-headers') ? '' : '\n');
    }
  },
};

type PrintedColumn = Pick<Column, 'header' | 'cell'>;

function standardColumns({ flags, cluster }: Command, resource: Resource, withKind: boolean): PrintedColumn[] {
  const columns: PrintedColumn[] = columnsOf(resource, cluster.store, withKind).filter(
    ({ isWide }) => !isWide || flags.text('output') === 'wide',
  );
  if (flags.isOn('all-namespaces') && resource.namespaced)
    columns.unshift({ header: 'NAMESPACE', cell: ({ metadata }) => metadata.namespace });
  for (const key of flags.list('label-columns'))
    columns.push({
      header: key.slice(key.lastIndexOf('/') + 1).toUpperCase(),
      cell: ({ metadata }) => own(metadata.labels, key),
    });
  if (flags.isOn('show-labels'))
    columns.push({ header: 'LABELS', cell: ({ metadata }) => labelsCell(metadata.labels) });
  return columns;
}

function parseColumns(format: string): PrintedColumn[] {
  return format
    .slice(CUSTOM_COLUMNS.length)
    .split(',')
    .map((column) => {
      const [, header, path] = /^([^:]*):(.+)$/s.exec(column) ?? [];
      if (header === undefined || !path)
        throw new CommandError(`${code(column)} is not a column such as \`NAME:.metadata.name\`.`);
      const query = parseLooseQuery(path);
      return { header, cell: (object) => joined(query(asJson(object)).map(goText)) };
    });
}

/** As Go prints a value that it knows nothing of: `map[app:web]`, `[80 443]`. */
function goText(value: Json | undefined): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '<nil>');
  if (Array.isArray(value)) return `[${value.map(goText).join(' ')}]`;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `map[${keys
    .sort()
    .map((key) => `${key}:${goText(value[key])}`)
    .join(' ')}]`;
}

function tableOf(
  { flags, cluster }: Command,
  targets: readonly CommandTarget[],
  columns: readonly PrintedColumn[],
): string {
  const rows = targets.map(({ object }) => columns.map(({ cell }) => String(cell(object, cluster.nowMs) ?? '')));
  return formatTable(flags.isOn('no-headers') ? rows : [columns.map(({ header }) => header), ...rows]);
}

function sorted(targets: CommandTarget[], path: string | undefined): CommandTarget[] {
  if (path === undefined) return targets;
  const query = parseLooseQuery(path);
  const keyed = targets.map((target) => ({ target, key: textOf(query(asJson(target.object))[0] ?? '') }));
  return keyed.sort((a, b) => compareValues(a.key, b.key)).map(({ target }) => target);
}

/** Numbers and quantities by size, and text with its runs of digits by value: `db-9` before `db-10`. */
function compareValues(a: string, b: string): number {
  const [left, right] = [parseQuantity(a), parseQuantity(b)];
  const padded = (value: string): string => value.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return left && right ? Number(left.nanos - right.nanos) : compareText(padded(a), padded(b));
}
