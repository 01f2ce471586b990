import {
  type Alias,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Pair,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { deepEqual, isJsonArray, isJsonObject, type Json, type JsonObject, setOwn } from '../base';
import { ALIASED_VALUES_MAX, NESTING_MAX, PROBLEMS_MAX, TOO_DEEP, TOO_MANY_ALIASES, VALUE_LENGTH } from './limits';
import { duplicateKey, misreadPair, misreadScalar, missingSeparator, overriddenByMerge } from './misreadings';
import { fatal, type Problem, type ProblemRule, replacing } from './problem';
import { syntaxProblem } from './syntax';
import { isMerge, keyOf, spanOf, textOf, type Tree, valueOf } from './tree';

export interface ReadResult {
  /** Missing if a problem stops the document from being read. */
  readonly value?: unknown;
  readonly problems: readonly Problem[];
}

/**
 * Reads a syntax tree as kubectl would read its text, and reports each problem.
 * Models decode.go of go.yaml.in/yaml/v2, and the conversion to JSON in yaml.go of sigs.k8s.io/yaml.
 */
export function readTree(text: string, tree: Tree): ReadResult {
  const syntax = syntaxProblem(text, tree);
  if (syntax?.stops) return { problems: [syntax] };
  const reader = new TreeReader(text);
  const value = reader.read(tree.contents, 0);
  if (reader.refusal) return { problems: [reader.refusal] };
  return { value, problems: syntax ? [...reader.warnings, syntax] : reader.warnings };
}

/** An anchored value, with how many values it holds and how deep they go. */
interface Anchored {
  readonly value: Json;
  readonly size: number;
  readonly height: number;
}

class TreeReader {
  refusal: Problem | undefined;
  readonly warnings: Problem[] = [];
  readonly #text: string;
  readonly #anchors = new Map<string, Anchored>();
  #written = 0;
  #aliased = 0;
  #deepest = 0;

  constructor(text: string) {
    this.#text = text;
  }

  read(node: unknown, depth: number): Json {
    if (!isNode(node) || this.refusal) return null;
    if (depth > NESTING_MAX) return this.#refuse(node, TOO_DEEP, 'input-limit');
    if (isAlias(node)) return this.#alias(node, depth);
    const [before, deepestBefore] = [this.#written++ + this.#aliased, this.#deepest];
    this.#deepest = depth;
    if (node.anchor !== undefined) this.#anchors.delete(node.anchor);
    if (isCollection(node) && node.flow) this.#refuseIndicators(node);
    const value = isMap(node)
      ? this.#map(node, depth)
      : isSeq(node)
        ? node.items.map((item) => this.read(item, depth + 1))
        : this.#scalar(node);
    if (node.anchor !== undefined) {
      if (!/^[\w-]+$/.test(node.anchor))
        this.#refuse(node, "An anchor's name takes only letters, digits, `-` and `_`.");
      const size = this.#written + this.#aliased - before;
      this.#anchors.set(node.anchor, { value, size, height: this.#deepest - depth });
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #refuseIndicators({ items }: YAMLMap | YAMLSeq): void {
    for (const node of items.flatMap((item) => (isPair(item) ? [item.key, item.value] : item))) {
      const text = isScalar(node) && node.type === 'PLAIN' ? textOf(node) : '';
      if (!text.startsWith(':') && !text.includes('?', 1)) continue;
      const mend = replacing(spanOf(node), JSON.stringify(text), 'Quote the value');
      this.refusal ??= fatal(
        'syntax',
        text.startsWith(':') ? COLON_IN_BRACKETS : QUESTION_MARK_IN_BRACKETS,
        spanOf(node),
        mend,
      );
    }
  }

  #alias(alias: Alias, depth: number): Json {
    const anchored = this.#anchors.get(alias.source);
    if (!anchored) return this.#refuse(alias, 'No anchor above has this name. If the `*` is text, quote the value.');
    this.#aliased += anchored.size;
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    if (this.#aliased > ALIASED_VALUES_MAX) return this.#refuse(alias, TOO_MANY_ALIASES, 'input-limit');
    return this.#deepest > NESTING_MAX ? this.#refuse(alias, TOO_DEEP, 'input-limit') : anchored.value;
  }

  #scalar(scalar: Scalar): Json {
    const value = valueOf(scalar);
    if (typeof value === 'string') this.#written += Math.floor(value.length / VALUE_LENGTH);
    if (typeof value === 'number' && !Number.isFinite(value)) {
      return this.#refuse(scalar, 'kubectl reads this as a number that JSON cannot hold. Quote it.');
    }
    if (scalar.type === 'QUOTE_DOUBLE') {
      const { start, end } = spanOf(scalar);
      const escapes = this.#text.slice(start, end).replaceAll('\\\\', '');
      if (/\\\/|\\u[dD][89a-fA-F]/.test(escapes)) {
        return this.#refuse(scalar, "kubectl's YAML has neither `\\/` nor surrogate escapes. Write the character.");
      }
    }
    this.#warn(misreadScalar(scalar));
    return value;
  }

  #map(map: YAMLMap, depth: number): JsonObject {
    const object: JsonObject = {};
    const pairs = new Map<string, Pair>();
    const starts = depth === 0 ? objectStarts(map) : [];
    for (const start of starts) this.#warn(missingSeparator(this.#text, start));
    for (const pair of map.items) {
      const key = this.read(pair.key, depth + 1);
      const value = this.read(pair.value, depth + 1);
      if (isMerge(pair)) {
        this.#merge(object, pairs, pair, value);
        continue;
      }
      const name = typeof key === 'string' ? key : keyOf(pair);
      if (name === undefined) {
        this.#refuse(isScalar(pair.key) ? pair.key : map, key === null ? NULL_KEY : COLLECTION_KEY);
        break;
      }
      const earlier = pairs.get(name);
      if (earlier && starts.length === 0) this.#warn(duplicateKey(earlier, name, isLost(object[name], value)));
      this.#warn(misreadPair(pair, name));
      pairs.set(name, pair);
      setOwn(object, name, value);
    }
    return object;
  }

  /** Unlike in the YAML specification, kubectl's `<<` also replaces the keys that are written before it. */
  #merge(object: JsonObject, pairs: ReadonlyMap<string, Pair>, merge: Pair, value: Json): void {
    for (const source of isJsonArray(value) ? value.toReversed() : [value]) {
      if (!isJsonObject(source)) return void this.#refuse(merge.key, '`<<` merges only a map, or a list of maps.');
      for (const [name, merged] of Object.entries(source)) {
        const earlier = pairs.get(name);
        if (earlier && object[name] !== merged) this.#warn(overriddenByMerge(earlier, name));
        setOwn(object, name, merged);
      }
    }
  }

  #warn(problem: Problem | undefined): void {
    if (problem && this.warnings.length < PROBLEMS_MAX) this.warnings.push(problem);
  }

  #refuse(node: unknown, message: string, rule: ProblemRule = 'syntax'): null {
    this.refusal ??= fatal(rule, message, spanOf(node));
    return null;
  }
}

const QUESTION_MARK_IN_BRACKETS = "Within `[ ]` or `{ }`, kubectl's YAML ends a value at `?`. Quote it.";
const COLON_IN_BRACKETS = "Within `[ ]` or `{ }`, kubectl's YAML lets no value start with `:`. Quote it.";
const NULL_KEY = 'kubectl reads this key as null, which JSON does not allow. Quote it.';
const COLLECTION_KEY = 'YAML reads this as a map whose key is no text. If it is text, such as `{{ name }}`, quote it.';

/** The keys at which another object begins, in a document that holds several for lack of a `---`. */
function objectStarts({ items, flow }: YAMLMap): Pair[] {
  const times = (name: string): number => items.filter((pair) => keyOf(pair) === name).length;
  if (flow || times('kind') < 2 || times('metadata') < 2) return [];
  const seen = new Set<string | undefined>();
  return items.filter((pair) => {
    const begins = seen.has(keyOf(pair)) && seen.has('kind') && seen.has('metadata');
    if (begins) seen.clear();
    seen.add(keyOf(pair));
    return begins;
  });
}

function isLost(earlier: Json | undefined, later: Json): boolean {
  return earlier !== null && !deepEqual(earlier, {}) && !deepEqual(earlier, []) && !deepEqual(earlier, later);
}
