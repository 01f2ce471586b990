// Between the keys of a chart's values files, the templates that read them, and the fields that they set.
import {
  code,
  type FieldPath,
  firstOfEach,
  groupsOf,
  isJsonObject,
  list,
  named,
  startsWith,
  valueAt,
} from '../../../base';
import { chartsIn, type Read, readsOf, readsOfKey } from '../../../chart';
import { textAt, writtenNameOf } from '../../../kube';
import type { Position, Range, Source } from '../../../manifest';
import type { Assignment } from '../../content';
import type { Location } from '../../findings/diagnostic';
import { relative } from '../../io/paths';
import { linesOf, locationOfSite } from '../sites';
import { type ChartValues, formatKey, locationOf } from './chart-values';

const OBJECTS_SHOWN_MAX = 10;
const FIELDS_SHOWN_MAX = 4;
const TARGETS_MAX = 100;

/** From `.Values.x` in a template to each file that sets it, the one that wins first. */
export function keysReadAt(values: ChartValues, file: string, position: Position): Location[] {
  const template = [...chartsIn(values.chart)].flatMap(({ templates }) => templates).find(({ path }) => path === file);
  if (!template) return [];
  const offset = linesOf(template).offsetAt(position);
  const here = readsOf(values.chart).reads.filter(
    ({ at }) => at.file.path === file && at.start <= offset && offset <= at.end,
  );
  const paths = here
    .filter(({ keys }) => keys.length > 0)
    .map(({ path, keys }) => {
      const after = keys.filter(({ start }) => start > offset).length;
      return after < keys.length ? path.slice(0, path.length - after) : path;
    });
  const written = paths.flatMap((path) => values.expand(path)).flatMap(({ key }) => values.writings(key));
  return distinctLocations(written.map((each) => locationOf(each, 'key')));
}

/** From a key of a values file to where the templates read it. `source` is the file as the editor has it. */
export function readsOfKeyAt(values: ChartValues, source: Source, position: Position): Location[] {
  const reads = keysAt(values, source, position)?.keys.flatMap((key) => readsOfKey(values.chart, key)) ?? [];
  // Only the actions that spell the key are listed, not those that get it as `.` or in a variable.
  const naming = reads.filter(({ keys }) => keys.length > 0);
  const isLive = ({ guards }: Read): number => Number(values.mayRun(guards));
  const ranked = (naming.length > 0 ? naming : reads).toSorted((a, b) => isLive(b) - isLive(a));
  return distinctLocations(ranked.flatMap(({ at }) => locationOfSite(at) ?? []));
}

/** What a key of a values file does in this set, in Markdown. It names fields, and never their values. */
export function hoverOnKey(
  values: ChartValues,
  assignments: readonly Assignment[],
  source: Source,
  position: Position,
): { range: Range; markdown: string } | undefined {
  const { keys = [], range } = keysAt(values, source, position) ?? {};
  const [first] = keys;
  if (!first || !range) return undefined;
  const nameOfFile = (file: string): string => code(relative(values.chart.folder ?? '', file));
  const below = assignments.flatMap((assignment) => {
    const depths = values
      .originsOf(assignment.key)
      .flatMap((origin) => keys.flatMap((key) => (startsWith(origin, key) ? origin.length - key.length : [])));
    return depths.length > 0 ? { ...assignment, depth: Math.min(assignment.shared, ...depths) } : [];
  });
  // Maps are merged, but a list or a scalar is replaced whole.
  const item = first.findIndex((step) => typeof step === 'number');
  const replaced = item < 0 ? first : first.slice(0, item);
  const winner = isJsonObject(valueAt(values.values, replaced)) ? undefined : values.winner(replaced)?.source.id;
  const overridden = winner !== undefined && winner !== source.id ? `Overridden by ${nameOfFile(winner)}.` : '';
  const objects = groupsOf(below, ({ manifest }) => manifest).map((group) => {
    const [
      {
        manifest: { body },
      },
    ] = group;
    const fields = new Set(
      group.map(({ field, depth }) => code(formatKey(field.slice(0, field.length - depth)) || 'all')),
    );
    return `- ${named({ kind: textAt(body, 'kind'), name: writtenNameOf(body) })}: ${list([...fields], 'and', FIELDS_SHOWN_MAX)}`;
  });
  const more = objects.length > OBJECTS_SHOWN_MAX ? [`- ${objects.length - OBJECTS_SHOWN_MAX} more`] : [];
  const sets = objects.length > 0 ? ['**Sets**', '', ...objects.slice(0, OBJECTS_SHOWN_MAX), ...more].join('\n') : '';
  const readers = new Set(readsOfKeyAt(values, source, position).map(({ file }) => nameOfFile(file)));
  const read = sets === '' && readers.size > 0 ? `Read by ${list([...readers], 'and', FIELDS_SHOWN_MAX)}.` : '';
  const markdown = [overridden, sets, read].filter(Boolean).join('\n\n');
  return markdown ? { range, markdown } : undefined;
}

function keysAt(
  values: ChartValues,
  source: Source,
  position: Position,
): { keys: FieldPath[]; range: Range } | undefined {
  const scopes = values.scopesOf(source.id);
  const field = scopes.length > 0 ? source.fieldAt(position) : undefined;
  return field?.part && { keys: scopes.map((scope) => [...scope, ...field.origin.path]), range: field.range };
}

function distinctLocations(locations: readonly Location[]): Location[] {
  return firstOfEach(locations, ({ file, range: { start } }) => `${file}:${start.line}:${start.character}`).slice(
    0,
    TARGETS_MAX,
  );
}
