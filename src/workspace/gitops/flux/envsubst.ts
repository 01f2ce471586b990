// Models envsubst/parse/parse.go and envsubst/funcs.go of fluxcd/pkg.
import { own, PATHSPEC, reachOfGlob } from '../../../base';
import type { Variables } from './variables';

export interface Substituted {
  /** A variable that is unknown or unset stays in it, as `${NAME}`. */
  readonly text: string;
  /** Those that have no value, and either no default or one that was meant for a shell. */
  readonly unset: readonly string[];
  /** Those of `unset` that stand only in defaults that are not taken. Flux evaluates these too. */
  readonly idle: readonly string[];
  /** Whether some `${` starts nothing that Flux can read, which fails the build. */
  readonly isMalformed: boolean;
}

const HEAD = /^(?<length>#?)(?<name>[\p{L}\d_]+)(?<operator>:[-=?+]|=|:|,,?|\^\^?|\/[/#%]?|##?|%%?|(?=\}))/u;
const DEFAULTS = /^(?::[-=?+]|=)$/;
const NESTING_MAX = 16;
/** The API server takes no object of this size, so the variables that are left need not be replaced. */
export const GROWTH_MAX = 4 * 1024 * 1024;

/** `isInEnvironment` tells of the variables that the object gives to its own containers. */
export function substitute(
  text: string,
  { values, areAll }: Variables,
  isInEnvironment: (name: string) => boolean = () => false,
): Substituted {
  const unset: string[] = [];
  const idle = new Set<number>();
  let [position, isMalformed, growth] = [0, false, 0];

  let assigned: ReadonlySet<string> | undefined;
  const isOwnVariable = (name: string): boolean =>
    (assigned ??= assignedIn(text)).has(name) || (/[a-z]/.test(name) && text.includes('\n') && areInCapitals(values));

  /** Up to the end, or inside an expression, up to its closing brace. */
  const read = (depth: number): string => {
    let result = '';
    while (position < text.length && (depth === 0 || text[position] !== '}')) {
      const pair = text.slice(position, position + 2);
      const isEscape = pair === '$$' && depth === 0;
      position += isEscape || pair === '${' ? 2 : 1;
      result += pair === '${' ? expression(depth + 1) : pair.charAt(0);
    }
    return result;
  };

  const expression = (depth: number): string => {
    const [start, earlier] = [position, unset.length];
    const { length = '', name, operator = '' } = HEAD.exec(text.slice(position, position + 300))?.groups ?? {};
    position += length.length + (name?.length ?? 0) + operator.length;
    const argument = name === undefined || depth > NESTING_MAX ? undefined : read(depth);
    if (name === undefined || argument === undefined || text[position] !== '}' || !takes(operator, argument)) {
      [isMalformed, position] = [true, depth > NESTING_MAX ? text.length : Math.max(start, position)];
      return `\${${text.slice(start, position)}`;
    }
    position++;
    const value = own(values, name);
    if (value && DEFAULTS.test(operator)) for (let i = earlier; i < unset.length; i++) idle.add(i);
    const isLost = (): boolean =>
      isInEnvironment(name) || (!DEFAULTS.test(operator) && (areAll || isOwnVariable(name)));
    if (value === undefined && isLost()) unset.push(name);
    const known = value === undefined && areAll && DEFAULTS.test(operator) ? '' : value;
    if (typeof known !== 'string' || growth > GROWTH_MAX) return `\${${name}}`;
    const result = length ? String(new TextEncoder().encode(known).length) : applied(operator, known, argument);
    growth += result.length;
    return result;
  };

  const result = read(0);
  const taken = new Set(unset.filter((_, i) => !idle.has(i)));
  return { text: result, unset, idle: unset.filter((name) => !taken.has(name)), isMalformed };
}

/** Then those that are not in the files are in capitals too, and any other name is a script's or a dashboard's. */
function areInCapitals(values: Variables['values']): boolean {
  const names = Object.keys(values);
  return names.length > 0 && names.every((name) => name === name.toUpperCase());
}

/** The variables that a shell script sets, and so does not expect of Flux. `A=${A}` is how it takes one from Flux. */
function assignedIn(text: string): Set<string> {
  const isScript = /^#!|\$\(|^[ \t]*(?:set -|echo |if \[|for \w+ in )/m.test(text);
  const settings = isScript
    ? text.matchAll(/^[ \t]*(?:(?:(?:export|local) )?(\w+)=(?!.*\$\{\1\b)|for (\w+) in )/gm)
    : [];
  return new Set([...settings].map(([, name, ofLoop]) => name ?? ofLoop ?? ''));
}

function takes(operator: string, argument: string): boolean {
  if (operator.startsWith('/')) return /(?<!\\)\//.test(argument);
  return /^[,^]/.test(operator) ? argument === '' : true;
}

function applied(operator: string, value: string, argument: string): string {
  if (DEFAULTS.test(operator)) return value || argument;
  if (operator.startsWith('/')) return replaced(operator, value, argument);
  if (operator === ':') return sliced(value, argument);
  if (/^[#%]/.test(operator)) return trimmed(operator, value, argument);
  const [head, tail] = operator.length === 2 ? [value, ''] : [value.slice(0, 1), value.slice(1)];
  return operator === '' ? value : (operator.startsWith('^') ? head.toUpperCase() : head.toLowerCase()) + tail;
}

function replaced(operator: string, value: string, argument: string): string {
  const cut = argument.search(/(?<!\\)\//);
  const [from = '', to = ''] = [argument.slice(0, cut), argument.slice(cut + 1)].map((each) =>
    each.replace(/\\([/\\])/g, '$1'),
  );
  if (operator === '//') return value.replaceAll(from, () => to);
  if (operator === '/%') return value.endsWith(from) ? value.slice(0, value.length - from.length) + to : value;
  return operator === '/' || value.startsWith(from) ? value.replace(from, () => to) : value;
}

function sliced(value: string, argument: string): string {
  const [offset = NaN, length = Infinity] = argument
    .split(':')
    .map((each) => (/^[-+]?\d+$/.test(each) ? Number(each) : NaN));
  if (Number.isNaN(offset) || Number.isNaN(length)) return value;
  const start = offset < 0 ? Math.max(0, value.length + offset) : offset;
  return value.slice(start, start + length);
}

/** `#` and `%` take off the shortest start or end that fits the glob, and doubled, the longest. */
function trimmed(operator: string, value: string, glob: string): string {
  const isStart = operator.startsWith('#');
  const fromEnd = (text: string): string => (isStart ? text : text.split('').reverse().join(''));
  const lengths = [...reachOfGlob(fromEnd(glob), fromEnd(value), PATHSPEC)]
    .filter((each) => each > 0)
    .sort((a, b) => a - b);
  const length = lengths.at(operator.length === 2 ? -1 : 0) ?? 0;
  return isStart ? value.slice(length) : value.slice(0, value.length - length);
}
