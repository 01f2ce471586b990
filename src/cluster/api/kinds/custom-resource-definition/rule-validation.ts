import { code, deepEqual, isJsonObject, leavesOf, startsWith, sum } from '../../../../base';
import { declarationOf, estimateCost, type Program, REQUEST_BYTES_MAX } from '../../../../cel';
import {
  asJson,
  type CustomResourceDefinition,
  type Draft,
  LIST_TYPE,
  objectAt,
  type Release,
  RULES,
  textAt,
} from '../../../../kube';
import { type Rule, rulesOf } from '../../custom/rules/compile';
import { stepsOf } from '../../custom/rules/field-path';
import { asResource, type Schema, schemaOf, schemasOf } from '../../custom/schema';
import type { Field } from '../../validation/field';
import { oneOf } from '../../validation/text';

// Models how k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go checks CEL rules.

const RULE_COST_MAX = 10_000_000;
const SCHEMA_COST_MAX = 100_000_000;
/** Of the rules that make a schema cost too much, Kubernetes names this many. */
const COSTLIEST_NAMED = 4;
const ADVICE =
  'Set `maxItems`, `maxProperties` and `maxLength` on what it reads, and on the lists and maps that hold it.';

const ruleReason = oneOf('FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate');

export interface RuleSettings {
  readonly release: Release;
  /** Whether the stored definition has this expression too. */
  readonly isStored: (expression: string) => boolean;
  /** Whether it has this whole schema, whose rules then stand as they are. */
  readonly isUnchanged: (schema: Schema) => boolean;
}

export function ruleSettingsOf(old: Draft<CustomResourceDefinition> | undefined, release: Release): RuleSettings {
  const schemas = (old?.spec?.versions ?? []).map(({ schema }) => asJson(schema?.openAPIV3Schema ?? {}));
  let texts: Set<unknown> | undefined;
  return {
    release,
    isStored: (expression) => (texts ??= new Set(leavesOf(schemas).map(([, leaf]) => leaf))).has(expression),
    isUnchanged: (schema) => schemas.some((stored) => deepEqual(asResource(stored), schema)),
  };
}

/** What is checked of a rule without compiling it. */
export function validateRuleFields(at: Field<Schema>, rule: Schema, schema: Schema): void {
  const text = (key: string): string => textAt(rule, key).trim();
  const isBlank = (key: string): boolean => Boolean(rule[key]) && !text(key);
  if (!text('rule')) at.to('rule').required();
  else if (isBlank('message') || /[\r\n]/.test(text('message')))
    at.to('message').invalid('A message must be one line of text.');
  else if (!text('message') && /[\r\n]/.test(text('rule')))
    at.to('message').required('A rule of several lines needs a `message`.');
  if (isBlank('messageExpression')) at.to('messageExpression').required('`messageExpression` may not be blank.');
  if (rule.reason !== undefined) ruleReason(at.to('reason').holding(textAt(rule, 'reason')));
  if (!stepsOf(textAt(rule, 'fieldPath'), schema))
    at.to('fieldPath').invalid("This must lead to a field of the schema, as `.name` or `.labels['a.b']` may.");
}

/** Where a schema stands in the one that holds it. */
interface Nesting {
  /** How many of its values one object can hold, if the lists and maps around it have limits. */
  readonly count: number | undefined;
  /** Whether an update can tell which stored value a new one replaces. */
  readonly hasEarlier: boolean;
}

interface Cost {
  readonly at: Field<unknown>;
  readonly cost: number;
}

/** Compiles each rule of a structural schema, and adds up what they may cost. */
export function compileRules(root: Field<Schema>, settings: RuleSettings): void {
  if (root.value && settings.isUnchanged(root.value)) return;
  const faults = root.errors.map(({ path }) => path);
  const costs: Cost[] = [];
  const visit = (at: Field<Schema>, schema: Schema, position: Nesting): void => {
    for (const [child, inner] of childrenOf(at, schema, position))
      child.ifSet((field, value) => visit(field, value, inner));
    if (rulesOf(schema).length === 0 || faults.some((path) => startsWith(path, at.path))) return;
    const rules = at.to(RULES).holding(schemasOf(schema[RULES]));
    if (!declarationOf(schema)) rules.report('Internal error', 'Only a schema with a `type` can have rules.');
    else
      for (const [i, rule] of rulesOf(schema).entries())
        costs.push(...compileRule(rules.item(i), rule, position, settings));
  };
  root.ifSet((at, schema) => visit(at, schema, { count: 1, hasEarlier: true }));
  const total = sum(costs, ({ cost }) => cost);
  if (total <= SCHEMA_COST_MAX) return;
  const costliest = costs.filter(({ cost }) => cost >= SCHEMA_COST_MAX / 100).sort((a, b) => b.cost - a.cost);
  const explanation = `Together, the rules of this schema may cost ${excess(total, SCHEMA_COST_MAX)}.`;
  for (const { at } of costliest.slice(0, COSTLIEST_NAMED))
    at.forbidden(`${explanation} This is one of the costliest. ${ADVICE}`);
  (costliest[0]?.at.printedAs(root) ?? root).forbidden(explanation);
}

function* childrenOf(at: Field<Schema>, schema: Schema, outer: Nesting): Generator<[Field<Schema>, Nesting]> {
  const isMap = schema.additionalProperties !== undefined;
  const limit = schema.type === 'array' ? schema.maxItems : isMap ? schema.maxProperties : 1;
  const count = outer.count !== undefined && typeof limit === 'number' ? outer.count * Math.max(0, limit) : undefined;
  const position = { count, hasEarlier: outer.hasEarlier && (schema.type !== 'array' || schema[LIST_TYPE] === 'map') };
  const properties = at.to('properties').holding(objectAt(schema.properties));
  for (const [key, member] of Object.entries(properties.value ?? {}))
    yield [properties.entry(key).holding(schemaOf(member)), position];
  for (const key of ['additionalProperties', 'items'])
    if (isJsonObject(schema[key])) yield [at.to(key).holding(schema[key]), position];
}

function compileRule(at: Field<Schema>, rule: Rule, position: Nesting, { release, isStored }: RuleSettings): Cost[] {
  const { written, schema } = rule;
  const self = declarationOf(schema);
  const costs: Cost[] = [];
  const compile = (key: 'rule' | 'messageExpression', count: number): Program | undefined => {
    const noun = key === 'rule' ? 'The rule' : code(key);
    const compiled = rule.compiled(key, release, isStored);
    if (compiled.status === 'invalid') at.to(key).invalid(`${noun} does not compile: ${compiled.message}.`);
    if (compiled.status !== 'compiled' || !self) return undefined;
    const cost = count * estimateCost(compiled.program.checked, self, release);
    if (cost > RULE_COST_MAX) at.to(key).forbidden(`${noun} may cost ${excess(cost, RULE_COST_MAX)}. ${ADVICE}`);
    costs.push({ at: at.to(key), cost });
    return compiled.program;
  };
  const program = compile('rule', position.count ?? Math.floor(REQUEST_BYTES_MAX / ((self?.bytesMin ?? 0) + 1)));
  // To Kubernetes, a rule that does not compile does not use `oldSelf` either.
  if (!program && written.optionalOldSelf && rule.compiled('rule', release, isStored).status === 'invalid')
    at.to('rule').printedAs('optionalOldSelf').invalid('`optionalOldSelf` needs a rule that compiles.');
  if (!program) return costs;
  if (written.messageExpression) compile('messageExpression', 1);
  if (!program.uses('oldSelf'))
    at.to('optionalOldSelf').ifSet((field) => field.invalid('This is only for a rule that uses `oldSelf`.'));
  else if (!position.hasEarlier)
    at.to('rule').invalid(`Within a list, \`oldSelf\` needs ${code(`${LIST_TYPE}: map`)}, which pairs its items.`);
  return costs;
}

function excess(cost: number, limit: number): string {
  const factor = cost / limit;
  return `${factor > 100 ? 'over 100' : Math.ceil(factor * 10) / 10} times what Kubernetes allows`;
}
