// The template functions that hand on their arguments or parts of them. Any other is taken to read all that it is given.
import { own } from '../../base';
import { ANY, type ValuePath } from '../value-path';
import { type Condition, joined, not, type Scalar, UNDECIDED } from './condition';
import { afterEdit, type Output } from './output';
import type { Recorder } from './recorder';
import {
  boolean,
  conditionOf,
  constant,
  constantsOf,
  dict,
  listOf,
  NOTHING,
  onlyTerm,
  outputOf,
  type Term,
  union,
  UNKNOWN,
  type Value,
  valueOf,
} from './value';

type Model = (args: readonly Value[], recorder: Recorder) => Value;

/** How many combinations of constants a text function is worked out for. */
const COMBINATIONS_MAX = 32;
/** What is indented further counts as unknown text. */
const INDENT_MAX = 200;

export function call(name: string, args: readonly Value[], recorder: Recorder): Value {
  const plain = name.startsWith('must') ? name.charAt(4).toLowerCase() + name.slice(5) : name;
  const value =
    own(MODELS, plain)?.(args, recorder) ?? folded(own(TEXT_FUNCTIONS, plain), args) ?? recorder.derive(args);
  const output = outputOfCall(plain, args);
  return output ? { terms: value.terms, condition: value.condition, output } : value;
}

function outputOfCall(name: string, args: readonly Value[]): Output | undefined {
  const last = args.at(-1) ?? UNKNOWN;
  switch (name) {
    case 'toYaml':
    case 'toYamlPretty': {
      const inner = outputOf(last);
      if (inner.type === 'value') return { type: 'yaml', path: inner.path };
      return inner.type === 'unknown' ? { type: 'yaml', path: undefined } : undefined;
    }
    case 'indent':
    case 'nindent': {
      const [width, another] = constantsOf(args[0] ?? UNKNOWN) ?? [];
      const isKnown = typeof width === 'number' && width >= 0 && width <= INDENT_MAX && another === undefined;
      if (isKnown) return { type: 'indented', inner: outputOf(last), width, startsLine: name === 'nindent' };
      return { type: 'indented', inner: outputOf(UNKNOWN), width: 0, startsLine: true };
    }
    case 'trim':
      return { type: 'trimmed', inner: outputOf(last) };
    case 'quote':
    case 'squote':
      return { type: 'quoted' };
    case 'default':
      return afterEdit(last.output, true);
    case 'fail':
      return { type: 'text', text: '' };
    case 'replace':
    case 'trimSuffix':
      return afterEdit(last.output, false);
    default:
      return undefined;
  }
}

const tested =
  (condition: (args: readonly Value[]) => Condition): Model =>
  (args, recorder) => {
    for (const arg of args) recorder.test(arg);
    return boolean(condition(args));
  };

const oneOf =
  (type: 'and' | 'or'): Model =>
  (args, recorder) => {
    for (const arg of args) recorder.test(arg);
    return { ...union(args), condition: joined(type, args.map(conditionOf)) };
  };

const negated = tested(([operand = UNKNOWN]) => not(conditionOf(operand)));
const inspected = tested(() => UNDECIDED);
const firstArgument: Model = ([value = UNKNOWN]) => union([value, UNKNOWN]);
const item: Model = ([list = UNKNOWN], recorder) => recorder.name(recorder.child(list, ANY));
const items: Model = (lists, recorder) => listOf([item([union(lists)], recorder)], false);
const someItems: Model = (args, recorder) => items(args.slice(0, 1), recorder);
const withItem: Model = ([list = UNKNOWN, added = UNKNOWN], recorder) => listOf([item([list], recorder), added], false);

const index: Model = ([from = UNKNOWN, ...keys], recorder) =>
  recorder.name(
    keys.reduce((value, key) => union(stepsOf(key, recorder).map((step) => recorder.child(value, step))), from),
  );

const keysOf: Model = (maps, recorder) => {
  recorder.test(item([union(maps)], recorder));
  return UNKNOWN;
};

const merge: Model = ([target = UNKNOWN, ...sources], recorder) => {
  const source = union(sources);
  for (const term of target.terms) {
    if (term.type === 'dict') term.merged = union([term.merged, source]);
    if (term.type === 'values' && !term.isCopy) recorder.write(term.path);
  }
  if (target.terms.some((term) => term.type !== 'dict' || term.isRoot)) recorder.escape(source);
  return target.terms.every(({ type }) => type === 'dict') ? target : union([target, source]);
};

const set: Model = ([target = UNKNOWN, key = UNKNOWN, value = UNKNOWN], recorder) => {
  const steps = stepsOf(key, recorder);
  for (const term of target.terms)
    for (const step of steps) {
      if (term.type === 'values' && !term.isCopy) recorder.write([...term.path, step]);
      if (term.type !== 'dict') continue;
      if (step === ANY) term.others = union([term.others, value, UNKNOWN]);
      else term.entries.set(String(step), union([term.entries.get(String(step)) ?? NOTHING, value, UNKNOWN]));
    }
  if (target.terms.some((term) => term.type !== 'dict' || term.isRoot)) recorder.escape(value);
  return target;
};

const MODELS: Readonly<Record<string, Model>> = {
  and: oneOf('and'),
  or: oneOf('or'),
  coalesce: oneOf('or'),
  default: oneOf('or'),
  not: negated,
  empty: negated,
  eq: tested(equality),
  ne: tested((args) => not(equality(args))),
  has(args, recorder) {
    const [needle = UNKNOWN, among = UNKNOWN] = args;
    const list = onlyTerm(among);
    const isKnown = list?.type === 'list' && list.isExact && list.items.every((each) => constantsOf(each));
    return isKnown ? tested(equality)([needle, ...list.items], recorder) : recorder.derive(args);
  },
  kindIs: inspected,
  kindOf: inspected,
  typeIs: inspected,
  typeIsLike: inspected,
  typeOf: inspected,
  required: ([, value = UNKNOWN]) => value,
  ternary([yes = UNKNOWN, no = UNKNOWN, test = UNKNOWN], recorder) {
    recorder.test(test);
    return union([yes, no]);
  },

  index,
  get: index,
  hasKey: (args, recorder) => inspected([index(args, recorder)], recorder),
  dig(args, recorder) {
    const [fallback = UNKNOWN, from = UNKNOWN] = args.slice(-2);
    return oneOf('or')([index([from, ...args.slice(0, -2)], recorder), fallback], recorder);
  },
  pluck: ([key = UNKNOWN, ...maps], recorder) => listOf([index([union(maps), key], recorder)], false),
  pick([from = UNKNOWN, ...keys], recorder) {
    return keys.reduce((picked, key) => set([picked, key, index([from, key], recorder)], recorder), valueOf(dict()));
  },
  dict(args, recorder) {
    const made = dict();
    for (let i = 0; i < args.length; i += 2) {
      const [key = UNKNOWN, value = constant('')] = args.slice(i, i + 2);
      const name = onlyTerm(key);
      if (name?.type === 'constant') made.entries.set(String(name.value), value);
      else set([valueOf(made), key, value], recorder);
    }
    return valueOf(made);
  },
  set,
  unset: ([target = UNKNOWN, key = UNKNOWN], recorder) => set([target, key, UNKNOWN], recorder),
  omit: firstArgument,
  merge,
  mergeOverwrite: merge,
  deepCopy: ([value = UNKNOWN]) => ({ terms: value.terms.map(copyOf) }),
  keys: keysOf,
  len: keysOf,
  values: items,

  list: (args) => listOf(args, true),
  tuple: (args) => listOf(args, true),
  first: ([list = UNKNOWN], recorder) => index([list, constant(0)], recorder),
  last(args, recorder) {
    const list = onlyTerm(union(args));
    return (list?.type === 'list' ? list.items.at(-1) : undefined) ?? item(args, recorder);
  },
  append: withItem,
  prepend: withItem,
  concat: items,
  compact: someItems,
  initial: someItems,
  rest: someItems,
  reverse: someItems,
  uniq: someItems,
};

function stepsOf(key: Value, recorder: Recorder): ValuePath {
  const steps = constantsOf(key)?.map((step) => (typeof step === 'number' ? step : String(step)));
  if (!steps) recorder.derive([key]);
  return steps ?? [ANY];
}

function copyOf(term: Term): Term {
  if (term.type === 'values') return { ...term, isCopy: true };
  return term.type === 'dict' ? { ...term, entries: new Map(term.entries) } : term;
}

function equality([left = UNKNOWN, ...others]: readonly Value[]): Condition {
  const equals = (a: Term | undefined, b: Term | undefined): Condition | undefined => {
    if (b?.type !== 'constant') return undefined;
    if (a?.type === 'constant') return { type: 'constant', holds: a.value === b.value };
    return a?.type === 'values' ? { type: 'equals', path: a.path, value: b.value } : undefined;
  };
  const first = onlyTerm(left);
  return joined(
    'or',
    others.map(onlyTerm).map((other) => equals(first, other) ?? equals(other, first) ?? UNDECIDED),
  );
}

/** Names of templates and keys are often put together from constants. */
type TextFunction = (...args: string[]) => Value | undefined;

const split: TextFunction = (separator = '', text = '') => listOf(text.split(separator).map(constant), true);

const TEXT_FUNCTIONS: Readonly<Record<string, TextFunction>> = {
  print: (...parts) => constant(parts.join('')),
  printf: (format = '', ...rest) =>
    /%[^svd]/.test(format) ? undefined : constant(format.replace(/%./g, () => rest.shift() ?? '')),
  toString: (text = '') => constant(text),
  lower: (text = '') => constant(text.toLowerCase()),
  trim: (text = '') => constant(text.trim()),
  splitList: split,
  // It gives a map, but one that `range` goes through in order.
  split,
};

const TEXT_LENGTH_MAX = 10_000;

function folded(compute: TextFunction | undefined, args: readonly Value[]): Value | undefined {
  if (!compute) return undefined;
  let combinations: Scalar[][] = [[]];
  for (const arg of args) {
    const choices = constantsOf(arg);
    if (!choices || choices.length * combinations.length > COMBINATIONS_MAX) return undefined;
    if (choices.some((choice) => String(choice).length > TEXT_LENGTH_MAX)) return undefined;
    combinations = combinations.flatMap((earlier) => choices.map((choice) => [...earlier, choice]));
  }
  return union(combinations.map((each) => compute(...each.map(String)) ?? UNKNOWN));
}
