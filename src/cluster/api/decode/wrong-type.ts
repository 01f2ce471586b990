import {
  code,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  valueAt,
} from '../../../base';
import { type FieldError, parseQuantity, type Remedy, type Shape } from '../../../kube';
import { decodeScalar } from './scalars';

const EXPECTED: Readonly<Record<Shape['type'], string>> = {
  string: 'a string',
  boolean: '`true` or `false`',
  int32: 'a whole number that fits in 32 bits',
  int64: 'a whole number that fits in 64 bits',
  double: 'a number',
  bytes: 'base64 text',
  time: 'a time such as `2026-01-31T12:00:00Z`',
  microTime: 'a time such as `2026-01-31T12:00:00.000000Z`',
  quantity: 'a quantity such as `500m`, `2` or `128Mi`',
  intOrString: 'a whole number or a string',
  struct: 'a mapping',
  map: 'a mapping',
  list: 'a list',
  any: 'a value',
};

export function wrongType(
  body: JsonObject,
  path: FieldPath,
  shape: Shape,
  isSecret = body.kind === 'Secret',
): FieldError {
  const value = valueAt(body, path) ?? null;
  const isWhole = shape.type.startsWith('int') && shape.type !== 'intOrString' && !Number.isInteger(value);
  const expected = isWhole ? 'a whole number' : EXPECTED[shape.type];
  const found = shape.type === 'bytes' && typeof value === 'string' ? '' : `, not ${describe(value, isSecret)}`;
  const remedy = remedyFor(value, shape);
  const explanation = `${fieldNameOf(path)} must be ${expected}${found}.${adviceFor(value, shape, remedy, isSecret)}`;
  const safeRemedy = isSecret && remedy?.action === 'replace' ? undefined : remedy;
  return { type: 'wrong type', field: formatPath(path), path, explanation, remedy: safeRemedy };
}

export function fieldNameOf(path: FieldPath): string {
  const name = code(path.findLast((step) => typeof step === 'string') ?? 'value');
  return typeof path.at(-1) === 'number' ? `Each item of ${name}` : name;
}

export function describe(value: Json, hidesValue = false): string {
  if (value === null) return 'null';
  if (typeof value === 'object') return isJsonArray(value) ? 'a list' : 'a mapping';
  return hidesValue ? `a ${typeof value}` : `the ${typeof value} ${code(value)}`;
}

export function remedyFor(value: Json, { type }: Pick<Shape, 'type'>): Remedy | undefined {
  if (type === 'string') return typeof value === 'object' ? undefined : { action: 'quote' };
  if (typeof value !== 'string') return undefined;
  const meant = meaningOf(value, type);
  return meant === undefined ? undefined : { action: 'replace', with: meant };
}

function meaningOf(text: string, type: Shape['type']): Json | undefined {
  if (type === 'boolean') return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
  if (type === 'int32' || type === 'int64' || type === 'double')
    return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? decodeScalar(Number(text), type) : undefined;
  if (type !== 'quantity') return undefined;
  // `512MB`, `1gi`, `2 GiB`. A lone `K` could mean either `k` or `Ki`.
  const [, number, prefix, binary] = /^([\d.]+) ?([kmgtp])(?:(i)b?|b)$/i.exec(text) ?? [];
  const suffix = binary ? `${prefix?.toUpperCase() ?? ''}i` : prefix?.toUpperCase().replace('K', 'k');
  const quantity = `${number ?? ''}${suffix ?? ''}`;
  return parseQuantity(quantity) && quantity;
}

function adviceFor(value: Json, { type, item }: Shape, remedy: Remedy | undefined, isSecret: boolean): string {
  if (remedy?.action === 'quote') return ' Put it in quotes.';
  if (remedy?.action === 'replace' && type !== 'quantity') return ' Take the quotes away.';
  if (type === 'bytes' && isSecret) return ' Plain text goes under `stringData`.';
  if (type === 'list' && isJsonObject(value) === (item?.type === 'struct')) return ' Start each item with `- `.';
  if (type === 'string' && isJsonObject(value)) return ' If it is text with `: ` or braces in it, put it in quotes.';
  return (type === 'struct' || type === 'map') && isJsonArray(value) ? ' Its fields take no `- `.' : '';
}
