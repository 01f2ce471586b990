// Models SubstituteVariables() in kustomize/kustomize_varsub.go of fluxcd/pkg.
import {
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  leavesOf,
  memoize,
  setOwn,
  valueAt,
} from '../../../base';
import { objectAt, textAt } from '../../../kube';
import { Source } from '../../../manifest';
import { GROWTH_MAX, substitute } from './envsubst';
import type { Variables } from './variables';

const SUBSTITUTE = 'kustomize.toolkit.fluxcd.io/substitute';
/** Go's YAML printer quotes these, or prints them as a block. */
const QUOTED = /^[-?:](?:\s|$)|^[\s,[\]{}#&*!|>'"%@`]|^---|^\.\.\.|:(?:\s|$)|\s#|\s$|[\p{Cc}\u{FEFF}]/u;

/** A field in which the substitution goes wrong. Without a name, its syntax does. */
export interface Fault {
  readonly path: FieldPath;
  readonly unset?: string;
  /** It stands only in a default that is not taken. */
  readonly isIdle?: boolean;
}

function isExempt(body: JsonObject): boolean {
  return ['labels', 'annotations'].some((field) => textAt(body, 'metadata', field, SUBSTITUTE) === 'disabled');
}

/**
 * Flux prints the object, replaces in that text and reads it again. The user's quotes are gone by then, so `"${PORT}"`
 * becomes a number.
 */
export function substituted(body: JsonObject, variables: Variables): { body: JsonObject; faults: Fault[] } {
  const faults: Fault[] = [];
  let growth = 0;
  const inText = (text: string, path: FieldPath): string => {
    if (!/\$[{$]/.test(text) || growth > GROWTH_MAX) return text;
    const result = substitute(text, variables, (name) => environmentOf(body).has(name));
    growth += result.text.length - text.length;
    const idle = new Set(result.idle);
    for (const unset of result.unset) faults.push({ path, unset, isIdle: idle.has(unset) });
    if (result.isMalformed) faults.push({ path });
    return result.text;
  };
  const visit = (value: Json | undefined, path: FieldPath): Json | undefined => {
    if (typeof value === 'string') {
      const text = inText(value, path);
      return text === value || QUOTED.test(value) ? text : reread(text);
    }
    if (isJsonArray(value)) return value.map((item, index) => visit(item, [...path, index]) ?? null);
    if (!isJsonObject(value)) return value;
    const copy: JsonObject = {};
    for (const [key, inner] of Object.entries(value))
      setOwn(copy, inText(key, [...path, key]), visit(inner, [...path, key]));
    return copy;
  };
  const isTouched = !isExempt(body) && /\$[{$]/.test(JSON.stringify(body));
  return { body: isTouched ? objectAt(visit(body, [])) : body, faults };
}

/** The variables under any `env`, be that a list or a map. `A: ${A}` is how a container takes one from Flux. */
const environmentOf = memoize((body: JsonObject): ReadonlySet<string> => {
  const settings = leavesOf(body).flatMap(([path, value]) => {
    if (path.at(-2) === 'env' && typeof path.at(-1) === 'string') return { name: String(path.at(-1)), value };
    const isListed = path.at(-3) === 'env' && path.at(-1) === 'name';
    return isListed ? { name: textAt(body, ...path), value: valueAt(body, path.with(-1, 'value')) } : [];
  });
  const passedOn = settings.filter(({ name, value }) => typeof value === 'string' && value.includes(`\${${name}`));
  return new Set(settings.map(({ name }) => name).filter((name) => !passedOn.some((each) => each.name === name)));
});

function reread(text: string): Json {
  const { sections, problems } = new Source('', `value: ${text}\n`);
  const isSound = !problems.some(({ rule }) => rule === 'syntax');
  return isSound ? (valueAt(sections[0]?.document.value, ['value']) ?? null) : text;
}
