// What Helm finds wrong with the values by a chart's `values.schema.json`.
import {
  code,
  type FieldPath,
  firstOfEach,
  isJsonArray,
  type Json,
  nearest,
  parsePointer,
  startsWith,
  valueAt,
} from '../../../base';
import type { Chart } from '../../../chart';
import { objectAt, type Remedy, textsIn } from '../../../kube';
import { Source } from '../../../manifest';
import { fixOf } from '../../findings/locate';
import { atAnchor, type ChartValues, formatKey, locationOf } from './chart-values';
import type { Objection } from './template-errors';

const ERRORS_MAX = 20;

/** Since Helm 3.18.5: `- at '/image/tag': got number, want string`. */
const BY_POINTER = /^\s*- at '([^']*)': (.*)$/;
/** Before that: `- image.tag: Invalid type. Expected: string, given: integer`. */
const BY_DOTS = /^- (\S+): (.*)$/;
const HEADING = /^([\w.-]+):$/;
const SUMMARY = /^(?:validation failed|'(?:allOf|anyOf|oneOf)' failed|Must validate )/;
const MISSING = /^missing propert(?:y|ies) (.+)|^(\S+) is required$/;
const SURPLUS = /^additional properties (.+) not allowed|^Additional property (\S+) is not allowed/;
const WRONG_TYPE = /^got \w+, want |^Invalid type\./;

interface SchemaError {
  readonly chart: Chart;
  readonly scope: FieldPath;
  readonly key: FieldPath;
  readonly problem: 'missing' | 'surplus' | 'value';
  readonly detail: string;
}

export function schemaObjections(values: ChartValues, stderr: string, redact: (text: string) => string): Objection[] {
  const errors = firstOfEach(errorsIn(values, stderr), ({ key }) => JSON.stringify(key)).slice(0, ERRORS_MAX);
  const details = redact(errors.map(({ detail }) => `: ${detail}`).join('\n')).split('\n');
  return errors.map((error, index) => {
    const { key, problem } = error;
    const name = code(formatKey(key) || 'values');
    if (problem === 'missing') {
      const parent = values.nearestWritten(key);
      return {
        cause: `The chart's schema requires ${name}, which is not set.`,
        at: parent && locationOf(parent, 'key'),
      };
    }
    const found = values.winner(key);
    const written = found && (problem === 'value' ? atAnchor(found) : found);
    const value = valueAt(values.values, key);
    const remedy = remedyFor(error, value);
    const detail = details[index]?.replace(/^: /, '') ?? 'it is not valid';
    return {
      cause:
        problem === 'surplus' ? `The chart's schema has no ${name}.` : `The chart's schema refuses ${name}: ${detail}.`,
      at: written && locationOf(written, problem === 'surplus' ? 'key' : undefined),
      fix: written && remedy && fixOf(written.source, written, remedy),
      // A default of the right type may be a stand-in for what the user must give.
      isWrong: problem === 'surplus' || (WRONG_TYPE.test(error.detail) && value !== null && value !== ''),
    };
  });
}

function* errorsIn(values: ChartValues, stderr: string): Generator<SchemaError> {
  const charts = scopesOf(values.chart, []);
  let [owner] = charts;
  for (const line of stderr.split(/\r?\n/)) {
    const heading = HEADING.exec(line)?.[1];
    owner = charts.find(({ chart, scope }) => heading === (scope.at(-1) ?? chart.name)) ?? owner;
    const [, pointer, said] = BY_POINTER.exec(line) ?? [];
    const [, dotted = '', detail = ''] = said === undefined ? (BY_DOTS.exec(line) ?? []) : ['', '', said];
    if (!owner || detail === '' || SUMMARY.test(detail)) continue;
    const steps = pointer === undefined ? undefined : parsePointer(pointer);
    const key = keyOf(values.values, [
      ...owner.scope.map(String),
      ...(steps ?? (dotted === '(root)' ? [] : dotted.split('.'))),
    ]);
    const [missing, surplus] = [MISSING, SURPLUS].map((pattern) => pattern.exec(detail)?.slice(1).find(Boolean));
    const names = (missing ?? surplus)?.split(', ').map((name) => name.replace(/^'|'$/g, ''));
    // A key that is no word may be a value that has slipped.
    if (!names?.every((name) => /^[\w./-]+$/.test(name)))
      yield { ...owner, key, problem: 'value', detail: names ? 'it has the wrong keys' : detail };
    else
      for (const name of names)
        yield { ...owner, key: [...key, name], problem: missing ? 'missing' : 'surplus', detail };
  }
}

function scopesOf(chart: Chart, scope: FieldPath): { chart: Chart; scope: FieldPath }[] {
  const inner = chart.dependencies.flatMap((each) => (each.chart ? scopesOf(each.chart, [...scope, each.key]) : []));
  return [{ chart, scope }, ...inner];
}

function keyOf(root: Json, steps: readonly string[]): FieldPath {
  return steps.reduce<FieldPath>((key, step) => [...key, isJsonArray(valueAt(root, key)) ? Number(step) : step], []);
}

function remedyFor({ chart, scope, key, problem, detail }: SchemaError, value: Json | undefined): Remedy | undefined {
  if (
    typeof value !== 'string' &&
    /^got (?:number|boolean), want string|Expected: string, given: (?:integer|number|boolean)/.test(detail)
  )
    return { action: 'quote' };
  const inner = startsWith(key, scope) ? key.slice(scope.length) : key;
  if (problem === 'surplus') {
    const to = nearest(String(key.at(-1)), Object.keys(objectAt(schemaAt(chart, inner.slice(0, -1)), 'properties')));
    return to === undefined ? undefined : { action: 'rename', to };
  }
  const meant =
    typeof value === 'string' ? nearest(value, textsIn(valueAt(schemaAt(chart, inner), ['enum']))) : undefined;
  return meant === undefined ? undefined : { action: 'replace', with: meant };
}

/** It follows only `properties` and `items`, which is enough for a suggestion. */
function schemaAt({ files }: Chart, key: FieldPath): Json | undefined {
  const text = files.find(({ name }) => name === 'values.schema.json')?.text ?? '';
  const path = key.flatMap((step) => (typeof step === 'number' ? ['items'] : ['properties', step]));
  return valueAt(new Source('schema', text).sections[0]?.document.value, path);
}
