import { type FieldPath, formatPath, isJsonArray, isJsonObject, type Json, own } from '../../../../base';
import { Budget } from '../../../../cel';
import type { ApiWarning, FieldError } from '../../../../kube';
import { earlierItems, isUnchanged } from '../correlation';
import { type Schema, schemaOf } from '../schema';
import { rulesOf } from './compile';
import { type EvaluationSettings, judge, type SchemaPart } from './judge';

// Models k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/validation.go.

export interface Judgement {
  readonly errors: FieldError[];
  readonly warnings: ApiWarning[];
}

/** Evaluates the CEL rules of a schema, and of each schema in it, on the parts of a value that they describe. */
export function validateRules(
  value: Json,
  old: Json | undefined,
  schema: Schema,
  settings: EvaluationSettings,
  path: FieldPath = [],
): Judgement {
  const judgement: Judgement = { errors: [], warnings: [] };
  const budget = Budget.forRequest(settings.overruns);
  const visit = (subject: SchemaPart): void => {
    if (subject.value === null) return;
    for (const [index, rule] of rulesOf(subject.schema).entries()) {
      const result = judge(rule, index, subject, settings, budget);
      if (result && 'type' in result) judgement.errors.push(result);
      else if (result) judgement.warnings.push(result);
    }
    for (const part of partsOf(subject)) visit(part);
  };
  const isSpared = (): boolean => isUnchanged(value, old, schema);
  visit({ value, old, schema, path, printed: formatPath(path), schemaPath: [], isSpared });
  return judgement;
}

function* partsOf(whole: SchemaPart): Generator<SchemaPart> {
  const { value, schema, path, printed } = whole;
  const part = (
    inner: Json,
    old: Json | undefined,
    member: Schema,
    step: string | number,
    at: FieldPath,
  ): SchemaPart => ({
    value: inner,
    old: old ?? undefined,
    schema: member,
    path: [...path, step],
    printed: at[0] === 'properties' ? `${printed}${printed && '.'}${step}` : `${printed}[${step}]`,
    schemaPath: [...whole.schemaPath, ...at],
    // What has no earlier version, as the items of most lists have none, is spared with what holds it.
    isSpared: old === undefined ? whole.isSpared : () => isUnchanged(inner, old, member),
  });
  const items = schemaOf(schema.items);
  if (isJsonArray(value) && items) {
    const earlier = earlierItems(schema, whole.old);
    for (const [index, item] of value.entries()) yield part(item, earlier(item), items, index, ['items']);
  }
  if (!isJsonObject(value)) return;
  for (const [key, inner] of Object.entries(value)) {
    const property = schemaOf(own(schemaOf(schema.properties), key));
    const member = property ?? schemaOf(schema.additionalProperties);
    if (inner !== undefined && member)
      yield part(
        inner,
        own(schemaOf(whole.old), key),
        member,
        key,
        property ? ['properties', key] : ['additionalProperties'],
      );
  }
}
