import { code, type FieldPath, isJsonArray, isJsonObject, type JsonObject, list, nearest } from '../base';
import { readTree, type ReadResult } from './tree-reader';
import { TOO_DEEP, TOO_LARGE_FOR_TREE, TOO_MANY_VALUES, VALUES_MAX } from './limits';
import { spanOfField, type Part } from './locate';
import { fatal, type Problem, replacing } from './problem';
import { readFast } from './fast-path';
import type { Chunk } from './split';
import { contentStart, restOfLine, type Span } from './text';
import { hasTooManyParts, parseTree, type Tree } from './tree';

export interface Item {
  readonly body: JsonObject;
  readonly path: FieldPath;
}

/** One document. Its offsets count from its own start, so an edit elsewhere in the file leaves it valid. */
export class Document {
  readonly text: string;
  readonly format: Chunk['format'];
  /** Missing if it could not be read. */
  readonly value: unknown;
  readonly problems: readonly Problem[];
  #items: Item[] | Problem | undefined;
  #tree: { readonly parsed: Tree | undefined } | undefined;

  constructor(text: string, format: Chunk['format']) {
    this.text = text;
    this.format = format;
    ({ value: this.value, problems: this.problems } = this.#read());
  }

  get tree(): Tree | undefined {
    // kubectl adds a final newline, which a block scalar then keeps.
    return (this.#tree ??= { parsed: parseTree(this.text.endsWith('\n') ? this.text : `${this.text}\n`) }).parsed;
  }

  markOf(path: FieldPath, part?: Part): Span {
    return spanOfField(this.text, this.tree, path, part);
  }

  /** The objects that kubectl makes of it: itself, or the items of a List. */
  entries(): Item[] | Problem {
    return (this.#items ??= this.#withinLimit(this.#unpack()));
  }

  #withinLimit(entries: Item[] | Problem): Item[] | Problem {
    if (!Array.isArray(entries) || this.text.length < VALUES_MAX) return entries;
    const oversized = entries.find(({ body }) => valuesIn(body) > VALUES_MAX);
    return oversized ? fatal('input-limit', TOO_MANY_VALUES, this.markOf(oversized.path)) : entries;
  }

  #unpack(): Item[] | Problem {
    const { value } = this;
    if (value === undefined || value === null) return [];
    if (!isTyped(value)) return this.#untyped(value, []);
    const { apiVersion, kind, items } = value;
    if (!isJsonArray(items)) {
      if (kind !== 'List') return [{ body: value, path: [] }];
      return fatal('not-an-object', 'A `List` needs a list of `items`.', this.markOf(['items']));
    }
    const entries: Item[] = [];
    for (const [index, item] of items.entries()) {
      const inherits = isJsonObject(item) && !item.kind && !item.apiVersion;
      const body = inherits ? { ...item, apiVersion, kind: kind.replace(/List$/, '') } : item;
      const path = ['items', index];
      if (!isTyped(body)) return this.#untyped(item, path);
      if (isJsonArray(body.items)) {
        const problem = fatal('not-an-object', 'kubectl takes no List within a List.', this.markOf(path));
        return { ...problem, stops: 'document' };
      }
      entries.push({ body, path });
    }
    return entries;
  }

  #untyped(value: unknown, path: FieldPath): Problem {
    if (!isJsonObject(value)) {
      const message = 'This is no Kubernetes object, which is a map with `apiVersion` and `kind`.';
      return fatal('not-an-object', message, this.markOf(path));
    }
    const missing = ['apiVersion', 'kind'].filter((name) => !isName(value[name]));
    for (const name of missing) {
      const misspelt = nearest(name, Object.keys(value));
      if (misspelt === undefined) continue;
      const key = this.markOf([...path, misspelt], 'key');
      const message = `kubectl refuses an object without ${code(name)}, which is written ${code(misspelt)} here.`;
      return fatal('not-an-object', message, key, replacing(key, name, `Rename to ${code(name)}`));
    }
    const message = `kubectl refuses an object without ${list(missing.map(code))}.`;
    const [first = ''] = missing;
    // Every values file comes here, and one with neither key is marked at its start without a second parse.
    const tree =
      path.length === 0 && !Object.hasOwn(value, 'kind') && !Object.hasOwn(value, first) ? undefined : this.tree;
    return fatal('not-an-object', message, spanOfField(this.text, tree, [...path, first]));
  }

  #read(): ReadResult {
    const { text, format } = this;
    const refused = (rule: Problem['rule'], message: string, offset = contentStart(text)): ReadResult => ({
      problems: [fatal(rule, message, restOfLine(text, Math.max(0, Math.min(offset, text.length - 1))))],
    });
    if (format === 'json') return { value: JSON.parse(text), problems: [] };
    if (format === 'not-json') return refused('syntax', 'After two JSON objects, kubectl takes only valid JSON.');
    if (text.startsWith('%')) return refused('syntax', 'kubectl takes no `%` directive.');
    const fast = readFast(text);
    if (fast.status === 'plain') return { value: fast.value, problems: [] };
    if (fast.status === 'too-deep') return refused('input-limit', TOO_DEEP, fast.offset);
    if (this.tree) return readTree(text, this.tree);

    // The document is too long for a syntax tree, so it gets no warnings, but its values are right.
    if (fast.status === 'odd' && !fast.hasAnchors) return { value: fast.value, problems: [] };
    return refused(
      'input-limit',
      hasTooManyParts(text) ? TOO_LARGE_FOR_TREE : TOO_DEEP,
      fast.status === 'invalid' ? fast.offset : undefined,
    );
  }
}

function valuesIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((sum: number, child) => sum + valuesIn(child), 1);
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function isTyped(value: unknown): value is JsonObject & { apiVersion: string; kind: string } {
  return isJsonObject(value) && isName(value.apiVersion) && isName(value.kind);
}
