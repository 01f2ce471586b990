import { clone, isJsonArray, isJsonObject, type Json, type JsonObject, memoize, own, setOwn } from '../../../base';
import { ANY, type ApiWarning, type FieldError, type Gate, type Release, type Shape } from '../../../kube';
import { decodeScalar, ZERO } from './scalars';
import { unknownField } from './unknown-field';
import { droppedField, newerField } from './versioned-field';
import { wrongType } from './wrong-type';

type Fields = ReadonlyMap<string, Shape>;

/** What decoding found. Wrong types stop a request; unknown fields do so only under strict validation. */
export interface Faults {
  readonly wrongTypes: FieldError[];
  readonly unknownFields: FieldError[];
  readonly warnings: ApiWarning[];
}

/** The fields that Go serialises even when they are unset. */
const alwaysServed = memoize((fields: Fields) =>
  [...fields].filter(
    ([, { type, pointer, always, lifespan }]) => !pointer && !lifespan && (always === true || isStructInGo(type)),
  ),
);

function isStructInGo(type: Shape['type']): boolean {
  return type === 'struct' || type === 'quantity' || type === 'intOrString';
}

/** Makes the copy of a body that Go would hold after reading it into its types, and serve back. */
export class Decoder implements Faults {
  readonly wrongTypes: FieldError[] = [];
  readonly unknownFields: FieldError[] = [];
  readonly warnings: ApiWarning[] = [];
  readonly #path: (string | number)[] = [];
  #isLenient = false;

  constructor(
    private readonly body: JsonObject,
    private readonly shape: Shape,
    private readonly release: Release | undefined,
  ) {}

  /** Whatever the body shares with `stored` was accepted once, and is copied as it is. */
  decode(stored?: JsonObject): JsonObject {
    return this.#struct(this.body, this.shape, stored);
  }

  #value(value: Json, shape: Shape, stored: Json | undefined): Json | undefined {
    if (value === stored || shape.type === 'any') return clone(value);
    if (value === null) return zeroOf(shape);
    let decoded: Json | undefined;
    if (shape.type === 'list') {
      if (isJsonArray(value)) decoded = this.#list(value, shape.item ?? ANY, isJsonArray(stored) ? stored : undefined);
    } else if (shape.type !== 'struct' && shape.type !== 'map') decoded = decodeScalar(value, shape.type);
    else if (isJsonObject(value)) {
      const previous = isJsonObject(stored) ? stored : undefined;
      decoded = shape.fields ? this.#struct(value, shape, previous) : this.#map(value, shape.item ?? ANY, previous);
    } else if (shape.lenient) decoded = clone(value);
    if (decoded === undefined) this.wrongTypes.push(wrongType(this.body, [...this.#path], shape));
    return decoded;
  }

  #child(step: string | number, value: Json, shape: Shape, stored: Json | undefined): Json | undefined {
    this.#path.push(step);
    const decoded = this.#value(value, shape, stored);
    this.#path.pop();
    return decoded;
  }

  #list(items: Json[], shape: Shape, stored: Json[] | undefined): Json[] {
    return items.map((item, i) => this.#child(i, item, shape, stored?.[i]) ?? null);
  }

  #map(map: JsonObject, shape: Shape, stored: JsonObject | undefined): JsonObject {
    const copy: JsonObject = {};
    for (const key in map) {
      const value = map[key];
      if (value !== undefined) setOwn(copy, key, this.#child(key, value, shape, own(stored, key)));
    }
    return copy;
  }

  #struct(struct: JsonObject, shape: Shape, stored: JsonObject | undefined): JsonObject {
    const fields = shape.fields?.() ?? new Map<string, Shape>();
    const wasLenient = this.#isLenient;
    this.#isLenient ||= shape.lenient === true;
    const copy: JsonObject = {};
    for (const key in struct) {
      const value = struct[key];
      if (value === undefined) continue;
      const field = fields.get(key);
      const previous = stored && own(stored, key);
      if (value === previous) setOwn(copy, key, clone(value));
      else if (!field && shape.item) setOwn(copy, key, clone(value));
      else if (!field || this.release?.has(field.lifespan) === false) this.#reportUnknown(key, field);
      else if (value !== null) {
        const decoded = this.#child(key, value, field, previous);
        if (decoded === undefined || isOmitted(decoded, field)) continue;
        // What a stored object already has is kept, whatever its gate.
        if (!field.gate || previous !== undefined || !this.#drops(key, decoded, field.gate)) copy[key] = decoded;
      }
    }
    this.#isLenient = wasLenient;
    return withZeros(copy, fields, stored);
  }

  #drops(key: string, value: Json, gate: Gate): boolean {
    if (!this.release || this.release.enables(gate)) return false;
    this.warnings.push(...droppedField(this.release, gate, [...this.#path, key], value));
    return true;
  }

  #reportUnknown(key: string, field: Shape | undefined): void {
    if (this.#isLenient) return;
    const path = [...this.#path, key];
    const newer = this.release && field && newerField(this.release, field, path);
    if (newer) this.warnings.push(newer);
    else this.unknownFields.push(unknownField(this.body, this.shape, path, this.release));
  }
}

function withZeros(struct: JsonObject, fields: Fields, stored?: JsonObject): JsonObject {
  for (const [key, field] of alwaysServed(fields)) {
    // A controller may have stored the object without this field, and adding it now would count as a change.
    if (struct[key] !== undefined || (stored && stored[key] === undefined)) continue;
    const zero = zeroOf(field);
    if (zero !== undefined) struct[key] = zero;
  }
  return struct;
}

function zeroOf({ type, fields }: Shape): Json | undefined {
  if (type === 'struct') return fields && withZeros({}, fields());
  return type === 'map' || type === 'list' || type === 'any' ? undefined : ZERO[type];
}

/** Go's `omitempty`. An empty list or map never survives storage, with or without it. */
function isOmitted(value: Json, { type, pointer, always }: Shape): boolean {
  if (type === 'list' || type === 'map') return isEmpty(value);
  return !value && !pointer && !always && type !== 'intOrString' && type !== 'any';
}

function isEmpty(value: Json): boolean {
  return isJsonArray(value) ? value.length === 0 : isJsonObject(value) && Object.keys(value).length === 0;
}
