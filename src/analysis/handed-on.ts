// A deployer's inline values and variables may end in a Secret of another set, whatever their keys are called.
import {
  clone,
  decodeBase64,
  ensure,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  valueAt,
} from '../base';
import {
  DEPLOYED_VALUES,
  handsOnValues,
  LAST_APPLIED,
  type Manifest,
  objectAt,
  objectKey,
  REDACTED,
  SecretValues,
  secretValuesIn,
  textsIn,
  writtenRefOf,
} from '../kube';
import { Source } from '../manifest';
import { placeholderText } from './impact/redaction';
import type { Baseline, SimulationInput } from './input';

/** A shorter text is a part of some Secret's value by chance. */
const PART_LENGTH_MIN = 6;

/** The values of the Secrets among the `deployed` objects, and those of the `given` texts that are a part of one. */
export function handedOnAmong(
  given: readonly string[],
  deployed: readonly JsonObject[],
): { values: string[]; names: string[] } {
  const values = deployed.flatMap(secretValuesIn);
  const whole = values.flatMap((value) => [value, decodeBase64(value) ?? '']).join('\n');
  const parts = given.flatMap(scalarsIn).filter((text) => text.length >= PART_LENGTH_MIN && whole.includes(text));
  const names = deployed.map((body) => writtenRefOf(body)).flatMap(({ name, namespace }) => [name, namespace]);
  return { values: [...values, ...parts], names };
}

/** Argo CD's `values` and a patch are YAML within a text. */
function scalarsIn(text: string): string[] {
  const documents = text.includes(': ') ? new Source('', text).sections : [];
  return [text, ...documents.flatMap(({ document }) => textsIn(valueAt(document.value, [])))];
}

/**
 * The input with a placeholder in each field of a deployer that hands a value on to a Secret, in any of its versions.
 * `deployedBy` gives all that the deployers with these keys deploy. It is the same input if nothing is to be hidden.
 */
export function withoutHandedOnValues(
  input: SimulationInput,
  deployedBy: (keys: readonly string[]) => readonly JsonObject[],
): SimulationInput {
  const { manifests, earlier, earlierAtBaseline, upgrade, baseline, delivery } = input;
  const keyOf = (body: JsonObject): string => objectKey(writtenRefOf(body, delivery.namespace));
  const committed = baseline.type === 'manifests' ? baseline.manifests : [];
  const fields = [committed, earlierAtBaseline ?? [], earlier, manifests, upgrade?.manifests ?? []]
    .flat()
    .flatMap(({ body }) => inlineFieldsOf(body).map((field) => ({ ...field, key: keyOf(body) })));
  if (fields.length === 0) return input;
  const deployed = deployedBy([...new Set(fields.map(({ key }) => key))]);
  const { values, names } = handedOnAmong(
    fields.map(({ text }) => text),
    deployed,
  );
  const secrets = new SecretValues(values, names);
  const handedOn = fields.filter(({ text }) => secrets.hide(text) !== text);
  if (handedOn.length === 0) return input;

  const idOf = (key: string, path: FieldPath): string => JSON.stringify([key, path]);
  const versions = new Map(handedOn.map(({ key, path }) => [idOf(key, path), new Map<string, number>()]));
  const hidden = (body: JsonObject): JsonObject => {
    const standIns = inlineFieldsOf(body).flatMap(({ path, text }) => {
      const seen = versions.get(idOf(keyOf(body), path));
      return seen ? { path, text: placeholderText(ensure(seen, text, () => seen.size + 1)) } : [];
    });
    return standIns.length > 0 ? withFields(body, standIns) : body;
  };
  const hiddenIn = (all: readonly Manifest[]): Manifest[] => all.map((each) => ({ ...each, body: hidden(each.body) }));
  return {
    ...input,
    baseline: baselineWith(baseline, hidden),
    earlierAtBaseline: earlierAtBaseline && hiddenIn(earlierAtBaseline),
    earlier: hiddenIn(earlier),
    manifests: hiddenIn(manifests),
    upgrade: upgrade && { ...upgrade, manifests: hiddenIn(upgrade.manifests) },
  };
}

interface InlineField {
  readonly path: FieldPath;
  readonly text: string;
}

function inlineFieldsOf(body: JsonObject): InlineField[] {
  const under = (value: Json | undefined, path: FieldPath): InlineField[] => {
    if (isJsonArray(value)) return value.flatMap((item, i) => under(item, [...path, i]));
    if (isJsonObject(value)) return Object.entries(value).flatMap(([key, inner]) => under(inner, [...path, key]));
    const isInline = value !== REDACTED && path.some((step) => DEPLOYED_VALUES.test(String(step)));
    return isInline ? textsIn(value).map((text) => ({ path, text })) : [];
  };
  return handsOnValues(body) ? under(body.spec, ['spec']) : [];
}

function withFields(body: JsonObject, fields: readonly InlineField[]): JsonObject {
  const copy = clone(body);
  for (const { path, text } of fields) {
    const parent = valueAt(copy, path.slice(0, -1));
    if (typeof parent === 'object' && parent) Object.assign(parent, { [String(path.at(-1))]: text });
  }
  Reflect.deleteProperty(objectAt(copy, 'metadata', 'annotations'), LAST_APPLIED);
  return copy;
}

function baselineWith(baseline: Baseline, hidden: (body: JsonObject) => JsonObject): Baseline {
  if (baseline.type === 'empty') return baseline;
  if (baseline.type === 'manifests')
    return { ...baseline, manifests: baseline.manifests.map((each) => ({ ...each, body: hidden(each.body) })) };
  const filled = { ...baseline.filled };
  for (const [i, object] of baseline.objects.entries()) {
    const shown = hidden(filled[i] ?? object);
    if (shown !== object) filled[i] = shown;
  }
  return { ...baseline, filled };
}
