import { ensure, type FieldPath, groupBy, type JsonObject } from '../../base';
import { isCustom, kindOf } from '../object';
import type { Shape } from '../schema/shape';
import { textAt } from '../written';
import { kindTable, structTable } from './shape-tables';

/** What a field of an add-on's kind holds, in the release of the add-on that its package describes. */
export interface AddOnShape extends Shape {
  readonly fields?: () => ReadonlyMap<string, AddOnShape>;
  readonly item?: AddOnShape;
  readonly isRequired?: boolean;
  /** The values of an enumeration. */
  readonly choices?: readonly string[];
}

const SCALARS = ['string', 'boolean', 'double', 'quantity', 'intOrString'] as const;

interface ShapedVersion {
  readonly apiVersion: string;
  readonly struct: string;
}

let kinds: ReadonlyMap<string, readonly ShapedVersion[]> | undefined;
let lines: readonly string[] | undefined;
const structs = new Map<string, ReadonlyMap<string, AddOnShape>>();

/** The fields of an object's kind but for `apiVersion`, `kind` and `status`, if a package has this version of it. */
export function addOnShapeOf(body: JsonObject): AddOnShape | undefined {
  const [apiVersion, kind] = [textAt(body, 'apiVersion'), textAt(body, 'kind')];
  if (!isCustom({ apiVersion, kind })) return undefined;
  const struct = versionsOf(kindOf({ apiVersion, kind })).find((each) => each.apiVersion === apiVersion)?.struct;
  return struct === undefined ? undefined : parseType(struct);
}

/** The versions that have a shape, such as `v1beta1`. Takes a kind id. */
export function addOnVersionsOf(kind: string): string[] {
  return versionsOf(kind).map(({ apiVersion }) => apiVersion.slice(apiVersion.indexOf('/') + 1));
}

function versionsOf(id: string): readonly ShapedVersion[] {
  kinds ??= groupBy(
    kindTable()
      .split('\n')
      .map((line) => {
        const [apiVersion = '', kind = '', struct = ''] = line.split(' ');
        return { apiVersion, kind, struct };
      }),
    kindOf,
  );
  return kinds.get(id) ?? [];
}

export function addOnShapeAt(root: AddOnShape | undefined, path: FieldPath): AddOnShape | undefined {
  return path.reduce((shape, step) => shape?.item ?? shape?.fields?.().get(String(step)), root);
}

/** A type is a scalar's name or a struct's number, or starts with `[]` (list), `{}` (map) or `=` (`one|other`). */
function parseType(text: string): AddOnShape {
  if (text.startsWith('[]')) return { type: 'list', item: parseType(text.slice(2)) };
  if (text.startsWith('{}')) return { type: 'map', item: parseType(text.slice(2)) };
  if (text.startsWith('=')) return { type: 'string', choices: text.slice(1).split('|') };
  if (/^\d/.test(text)) return { type: 'struct', fields: () => ensure(structs, text, () => parseStruct(Number(text))) };
  return { type: SCALARS.find((type) => type === text) ?? 'any' };
}

/** A line lists fields as `name:type`, or as `name!type` if they are required. */
function parseStruct(number: number): Map<string, AddOnShape> {
  lines ??= structTable().split('\n');
  const fields = [...(lines[number] ?? '').matchAll(/(\S+?)([:!])(\S+)/g)];
  return new Map(
    fields.map(([, name = '', mark, type = '']) => [name, { ...parseType(type), isRequired: mark === '!' }]),
  );
}
