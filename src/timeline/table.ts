import { isJsonArray, isJsonObject, setOwn } from '../kube/json';

// JSON in which equal values are written once: the thousand versions of a thousand pods share one template.
// It is a list of rows, of which the last is the whole.

/**
 * A scalar; a list, as the indexes of earlier rows; the keys of a map, as they are; or a map, as `~index` of its keys
 * and then the indexes of its values.
 */
type Row = null | boolean | number | string | (number | string)[];

export function writeTable(whole: object): string {
  const rows: string[] = [];
  const byValue = new Map<unknown, number>();
  const byText = new Map<string, number>();
  const addRow = (text: string): number => {
    let index = byText.get(text);
    if (index === undefined) byText.set(text, (index = rows.push(text) - 1));
    return index;
  };
  const add = (value: unknown): number => {
    let index = byValue.get(value);
    if (index !== undefined) return index;
    if (isJsonArray(value)) index = addRow(JSON.stringify(value.map(add)));
    else if (isJsonObject(value)) {
      const keys: string[] = [];
      const row = [0];
      for (const key in value) {
        if (value[key] === undefined) continue;
        keys.push(key);
        row.push(add(value[key]));
      }
      row[0] = ~addRow(JSON.stringify(keys));
      index = addRow(JSON.stringify(row));
    } else index = rows.push(JSON.stringify(value ?? null)) - 1;
    byValue.set(value, index);
    return index;
  };
  add(whole);
  return `[${rows.join()}]`;
}

export function readTable(text: string): unknown {
  const rows: unknown = JSON.parse(text);
  const values: unknown[] = [];
  for (const row of isTable(rows) ? rows : []) values.push(Array.isArray(row) ? compositeOf(row, values) : row);
  return values.at(-1);
}

function compositeOf(row: readonly (number | string)[], values: readonly unknown[]): unknown {
  const items = row.map((item) => (typeof item === 'string' ? item : values[item < 0 ? ~item : item]));
  const [[first], [keys]] = [row, items];
  if (typeof first !== 'number' || first >= 0 || !Array.isArray(keys)) return items;
  const map: Record<string, unknown> = {};
  keys.forEach((key, i) => setOwn(map, String(key), items[i + 1]));
  return map;
}

// A page carries the code that wrote its table, so the outer shape vouches for the rest.
const isTable = (value: unknown): value is Row[] => Array.isArray(value);
