import { isJsonArray, isJsonObject, type Json, type JsonObject, own } from '../../base';
import { INT_OR_STRING, LIST_KEYS, LIST_TYPE, listAt, objectAt } from '../../kube';
import { Budget } from '../values/budget';
import { Converted, fromInput, toJson, Watch, type Watcher } from '../values/json';
import { HOUR, MINUTE, parseDuration, parseTimestamp, SECOND } from '../values/time';
import {
  Duration,
  Failure,
  ListValue,
  MapValue,
  Optional,
  type Result,
  RuntimeError,
  Scalar,
  Unknown,
  type Value,
} from '../values/values';
import { propertiesOf } from './declaration';
import { escaped, unescaped } from './names';

// Models UnstructuredToVal() in k8s.io/apiserver/pkg/cel/common/values.go.

/** A value of a custom object, with the types that its schema gives it. The watcher's paths start at the value. */
export function typed(value: Json, schema: JsonObject, watcher?: Watcher): Converted {
  return new Converted(convert(value, schema, watcher && new Watch(watcher)));
}

export function optional(converted: Converted | undefined): Converted {
  const result = converted?.result;
  return new Converted(result instanceof Failure ? result : new Optional(result));
}

function convert(value: Json, schema: JsonObject, watch: Watch | undefined): Result {
  const masked = watch?.read(value);
  if (masked) return masked;
  if (value === null && schema.nullable) return null;
  switch (schema[INT_OR_STRING] ? (typeof value === 'string' ? 'string' : 'integer') : schema.type) {
    case undefined:
      return fromInput(value, watch);
    case 'object':
      return isJsonObject(value) ? new TypedMap(value, schema, watch) : mistyped();
    case 'array':
      return isJsonArray(value) ? new TypedList(value, schema, watch) : mistyped();
    case 'string':
      return typeof value === 'string' ? formatted(value, schema[INT_OR_STRING] ? '' : schema.format) : mistyped();
    case 'number':
      return typeof value === 'number' ? value : mistyped();
    case 'integer':
      return Number.isInteger(value) ? fromInput(value) : mistyped();
    default:
      return typeof value === 'boolean' ? value : mistyped();
  }
}

const mistyped = (): RuntimeError => new RuntimeError('a value is not of the type that its schema gives');

function formatted(text: string, format: Json | undefined): Result {
  switch (format) {
    case 'byte':
      return bytesOf(text);
    case 'date':
      return parseTimestamp(`${text}T00:00:00Z`);
    case 'date-time': {
      // The schema's format takes more spellings than `timestamp()` does.
      const time = parseTimestamp(text);
      return time instanceof Failure ? new Unknown('it reads a time that is not written as RFC 3339 has it') : time;
    }
    case 'duration': {
      const duration = parseDuration(text);
      return duration instanceof Failure ? durationInWords(text) : duration;
    }
    default:
      return text;
  }
}

/** Kubernetes checks this format in the standard alphabet, and then reads it in the one for URLs. */
function bytesOf(text: string): Result {
  if (!/^(?:[-\w]{4})*(?:[-\w]{2}==|[-\w]{3}=)?$/.test(text))
    return new RuntimeError('a value is not in the base64 alphabet for URLs, in which rules read bytes');
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (byte) => byte.charCodeAt(0));
}

const UNITS: readonly (readonly [RegExp, bigint])[] = [
  [/^(?:ns$|nano)/, 1n],
  [/^(?:us$|µs$|micro)/, 1000n],
  [/^(?:ms$|milli)/, 1_000_000n],
  [/^(?:s$|sec)/, SECOND],
  [/^(?:m$|min)/, MINUTE],
  [/^(?:h$|hr$|hour)/, HOUR],
  [/^(?:d$|day)/, 24n * HOUR],
  [/^(?:w$|wk$|week)/, 7n * 24n * HOUR],
];

/** Such as `2d` or `3 weeks`. Models ParseDuration() in k8s.io/kube-openapi/pkg/validation/strfmt/duration.go. */
function durationInWords(text: string): Result {
  const parts = [...text.toLowerCase().matchAll(/(?<!\d)(\d{1,18})\s*([a-zµ]+)/g)].flatMap(
    ([, amount = '', word = '']) => UNITS.filter(([name]) => name.test(word)).map(([, unit]) => BigInt(amount) * unit),
  );
  return parts.length > 0 ? new Duration(parts.reduce((a, b) => a + b)) : new RuntimeError('a value is not a duration');
}

const identityOf = (value: Result | undefined): string =>
  value instanceof Scalar ? String(value.key) : JSON.stringify([toJson(value, new Budget())]);

function identifierOf(schema: JsonObject): ListValue['identify'] {
  if (schema[LIST_TYPE] === 'set') return identityOf;
  if (schema[LIST_TYPE] !== 'map') return undefined;
  const keys = listAt(schema[LIST_KEYS]).map((key) => (typeof key === 'string' ? (escaped(key) ?? key) : ''));
  return (item) => (item instanceof MapValue ? keys.map((key) => identityOf(item.get(key))).join() : '');
}

class TypedList extends ListValue {
  readonly size: number;

  constructor(
    private readonly array: readonly Json[],
    private readonly schema: JsonObject,
    private readonly watch: Watch | undefined,
  ) {
    super(identifierOf(schema));
    this.size = array.length;
  }

  at(index: number): Result {
    return convert(this.array[index] ?? null, objectAt(this.schema.items), this.watch?.to(index));
  }
}

/** An object, whose fields have escaped names and are absent if they are null, or else a map. */
class TypedMap extends MapValue {
  private readonly properties: JsonObject | undefined;

  constructor(
    private readonly object: JsonObject,
    private readonly schema: JsonObject,
    private readonly watch: Watch | undefined,
  ) {
    super();
    this.properties = propertiesOf(schema);
  }

  keys(): string[] {
    const keys = Object.keys(this.object).filter((key) => this.object[key] !== undefined);
    return this.properties ? keys.map((key) => escaped(key) ?? key) : keys;
  }

  get(name: Value): Result | undefined {
    return this.read(name, undefined);
  }

  override compared(name: Value): Result | undefined {
    return this.read(name, {});
  }

  /** `undeclared` is the schema of a field that was kept though it has none. */
  private read(name: Value, undeclared: JsonObject | undefined): Result | undefined {
    if (typeof name !== 'string') return undefined;
    const { properties, schema, watch } = this;
    const key = properties ? unescaped(name) : name;
    const value = own(this.object, key);
    const declared = properties ? own(properties, key) : schema.additionalProperties;
    const member = isJsonObject(declared) ? declared : undeclared;
    if (value === undefined || !member || (value === null && properties)) return watch?.to(key).read(undefined);
    return convert(value, member, watch?.to(key));
  }
}
