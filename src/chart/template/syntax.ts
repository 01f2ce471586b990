// The syntax of a Go template. Models Go's text/template/parse, but keeps what it can of a half-typed file.
import type { Span } from '../../manifest';

/** One step of a field chain. Its span is the name, without the dot. */
export interface Key extends Span {
  readonly name: string;
}

/** A pipeline is written out as nested calls: `a | f b` is `f b a`. */
export type Expression = Span &
  (
    | { readonly type: 'literal'; readonly value: string | number | boolean | null }
    /** The dot is the variable `.`. */
    | { readonly type: 'variable'; readonly name: string }
    /** With `args`, its last key is a method: `.Files.Get "a"`. */
    | { readonly type: 'field'; readonly of: Expression; readonly keys: readonly Key[]; readonly args: Expressions }
    | { readonly type: 'call'; readonly name: string; readonly args: Expressions }
  );

type Expressions = readonly Expression[];

/** Its span runs from `{{` to `}}`. `template` and `block` are calls of `include`. */
export interface Action extends Span {
  readonly expression: Expression;
  /** Those that it declares or assigns to. An action that has any prints nothing. */
  readonly variables: readonly string[];
  readonly isAssignment: boolean;
}

export interface Branch extends Span {
  readonly nodes: readonly Node[];
}

/** `else if` is a control that stands alone in `otherwise`. */
export interface Control {
  readonly type: 'if' | 'with' | 'range';
  readonly action: Action;
  readonly body: Branch;
  readonly otherwise: Branch | undefined;
}

/** A text is what is left once `{{-` and `-}}` have trimmed it. */
export type Node =
  | (Span & { readonly type: 'text'; readonly text: string })
  | { readonly type: 'action'; readonly action: Action }
  | Control;

export interface Template {
  readonly nodes: readonly Node[];
  readonly definitions: ReadonlyMap<string, readonly Node[]>;
  /** False if some of it could not be understood. */
  readonly isComplete: boolean;
}

const NESTING_MAX = 100;

/** Most tries at an operand meet one of these. */
const ENDS_COMMAND = '|)}';
const SPACE = /\s*/y;
const CLOSE = /-?\}\}/y;
const KEYWORD = /(?:if|with|range|else|end|define|block|template|break|continue)(?![\p{L}\p{N}_])/uy;
const NAME = /[\p{L}_][\p{L}\p{N}_]*/uy;
const KEY = /\.[\p{L}_][\p{L}\p{N}_]*/uy;
const VARIABLE = /\$[\p{L}\p{N}_]*/uy;
const DECLARATION = /\$[\p{L}\p{N}_]*(?:\s*,\s*\$[\p{L}\p{N}_]*)?\s*:?=/uy;
const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/y;
const NUMBER = /[-+]?\.?\d(?:[eEpP][-+]|[\w.])*|'(?:[^'\\\n]|\\.)+'/y;
const WORDS = new Map([
  ['true', true],
  ['false', false],
  ['nil', null],
]);
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

export function parseTemplate(text: string): Template {
  return new Parser(text).parse();
}

/** A branch, and the keyword of the action that ends it. The parser stands just after that keyword. */
interface Closed extends Branch {
  readonly closer: 'else' | 'end' | undefined;
}

class Parser {
  readonly #text: string;
  readonly #definitions = new Map<string, readonly Node[]>();
  #at = 0;
  #depth = 0;
  #isComplete = true;
  #trimsNextText = false;

  constructor(text: string) {
    this.#text = text;
  }

  parse(): Template {
    let branch = this.#branch();
    let { nodes } = branch;
    while (branch.closer) {
      this.#isComplete = false;
      this.#close();
      branch = this.#branch();
      nodes = nodes.concat(branch.nodes);
    }
    return { nodes, definitions: this.#definitions, isComplete: this.#isComplete };
  }

  #branch(): Closed {
    const [text, start] = [this.#text, this.#at];
    const nodes: Node[] = [];
    for (;;) {
      const found = text.indexOf('{{', this.#at);
      const open = found < 0 ? text.length : found;
      const trims = /^\{\{-\s/.test(text.slice(open, open + 4));
      this.#addText(nodes, open, trims);
      this.#at = Math.min(text.length, open + (trims ? 3 : 2));
      if (found < 0) return { nodes, start, end: open, closer: undefined };
      const keyword = this.#token(KEYWORD);
      if (keyword === 'else' || keyword === 'end') return { nodes, start, end: open, closer: keyword };
      const node = this.#node(keyword, open);
      if (node) nodes.push(node);
    }
  }

  #addText(nodes: Node[], end: number, trimsEnd: boolean): void {
    const written = this.#text.slice(this.#at, end);
    const rest = this.#trimsNextText ? written.trimStart() : written;
    const [start, text] = [end - rest.length, trimsEnd ? rest.trimEnd() : rest];
    if (text !== '') nodes.push({ type: 'text', text, start, end: start + text.length });
  }

  #node(keyword: string | undefined, start: number): Node | undefined {
    if (keyword === 'if' || keyword === 'with' || keyword === 'range') return this.#control(keyword, start);
    if (keyword === 'define' || keyword === 'block' || keyword === 'template') return this.#named(keyword, start);
    if (keyword === undefined && !this.#skipComment()) return { type: 'action', action: this.#action(start) };
    this.#close();
    return undefined;
  }

  #skipComment(): boolean {
    if (!this.#text.startsWith('/*', this.#at)) return false;
    const end = this.#text.indexOf('*/', this.#at + 2);
    this.#at = end < 0 ? this.#text.length : end + 2;
    return true;
  }

  #control(type: Control['type'], start: number): Control {
    const action = this.#action(start);
    const body = this.#nested(() => this.#branch());
    if (body?.closer !== 'else') return { type, action, body: this.#ended(body), otherwise: undefined };
    const chained = this.#token(KEYWORD);
    if (chained === 'if' || chained === 'with') {
      const next = this.#nested(() => this.#control(chained, body.end));
      return { type, action, body, otherwise: next && { nodes: [next], start: body.end, end: this.#at } };
    }
    this.#close();
    return { type, action, body, otherwise: this.#ended(this.#nested(() => this.#branch())) };
  }

  #named(keyword: 'define' | 'block' | 'template', start: number): Node | undefined {
    const name = this.#operand() ?? this.#missing();
    const args = [name, this.#pipeline() ?? this.#nil()];
    const expression = { type: 'call', name: 'include', args, start: name.start, end: this.#at } as const;
    const action = { expression, variables: [], isAssignment: false, start, end: this.#close() };
    if (keyword !== 'template') {
      const { nodes } = this.#ended(this.#nested(() => this.#branch()));
      if (name.type === 'literal') this.#definitions.set(String(name.value), nodes);
    }
    return keyword === 'define' ? undefined : { type: 'action', action };
  }

  #ended(branch: Closed | undefined): Branch {
    if (branch?.closer !== 'end') this.#isComplete = false;
    this.#close();
    return branch ?? { nodes: [], start: this.#at, end: this.#at };
  }

  /** Past the limit, the rest of the file is given up. */
  #nested<T>(parse: () => T): T | undefined {
    if (this.#depth >= NESTING_MAX) {
      [this.#at, this.#isComplete] = [this.#text.length, false];
      return undefined;
    }
    this.#depth++;
    const parsed = parse();
    this.#depth--;
    return parsed;
  }

  #action(start: number): Action {
    const declaration = this.#token(DECLARATION);
    const variables = declaration?.match(/\$[^\s,:=]*/g) ?? [];
    const isAssignment = declaration !== undefined && !declaration.endsWith(':=');
    const expression = this.#pipeline() ?? this.#missing();
    return { expression, variables, isAssignment, start, end: this.#close() };
  }

  /** Moves past `}}`. An action that is not closed ends before the next one, or with its line. */
  #close(): number {
    const from = this.#at;
    const close = this.#token(CLOSE);
    this.#trimsNextText = close === '-}}';
    if (close === undefined) {
      this.#isComplete = false;
      this.#at = from;
      this.#match(/[^\n]*?(?:\}\}|(?=\{\{|\n|$))/y);
    }
    return this.#at;
  }

  #pipeline(): Expression | undefined {
    let piped = this.#command([]);
    for (let length = 0; piped && length < NESTING_MAX && this.#token(/\|/y); length++)
      piped = this.#command([piped]) ?? piped;
    return piped;
  }

  #command(piped: Expressions): Expression | undefined {
    const head = this.#operand();
    if (!head) return undefined;
    const args: Expression[] = [];
    for (let arg = this.#operand(); arg; arg = this.#operand()) args.push(arg);
    args.push(...piped);
    if (args.length === 0 || (head.type !== 'call' && head.type !== 'field')) return head;
    return { ...head, args: [...head.args, ...args], end: args.reduce((end, arg) => Math.max(end, arg.end), head.end) };
  }

  #operand(): Expression | undefined {
    this.#match(SPACE);
    const start = this.#at;
    if (ENDS_COMMAND.includes(this.#text[start] ?? '}')) return undefined;
    const of = this.#term(start);
    const keys: Key[] = [];
    for (let key = of && this.#match(KEY); key; key = this.#match(KEY))
      keys.push({ name: key.slice(1), start: this.#at - key.length + 1, end: this.#at });
    if (keys.length > 0 && this.#match(/\./y)) this.#isComplete = false;
    return of && keys.length > 0 ? { type: 'field', of, keys, args: [], start, end: this.#at } : of;
  }

  #term(start: number): Expression | undefined {
    const literal = (value: string | number | boolean | null): Expression => ({
      type: 'literal',
      value,
      start,
      end: this.#at,
    });
    const text = this.#match(STRING);
    if (text !== undefined) return literal(unquoted(text));
    const number = this.#match(NUMBER);
    if (number !== undefined) return literal(Number(number));
    if (this.#text[start] === '.') {
      // The dot of `.Values` belongs to its first key.
      this.#at = this.#match(KEY) === undefined ? start + 1 : start;
      return { type: 'variable', name: '.', start, end: start + 1 };
    }
    const variable = this.#match(VARIABLE);
    if (variable !== undefined) return { type: 'variable', name: variable, start, end: this.#at };
    if (this.#match(/\(/y)) return this.#parenthesized();
    const name = this.#match(NAME);
    if (name === undefined) return undefined;
    const word = WORDS.get(name);
    return word === undefined ? { type: 'call', name, args: [], start, end: this.#at } : literal(word);
  }

  #parenthesized(): Expression {
    const inner = this.#nested(() => this.#pipeline()) ?? this.#missing();
    if (!this.#token(/\)/y)) this.#isComplete = false;
    return inner;
  }

  #missing(): Expression {
    this.#isComplete = false;
    return this.#nil();
  }

  #nil(): Expression {
    return { type: 'literal', value: null, start: this.#at, end: this.#at };
  }

  #token(pattern: RegExp): string | undefined {
    this.#match(SPACE);
    return this.#match(pattern);
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) return undefined;
    const start = this.#at;
    this.#at = pattern.lastIndex;
    return this.#text.slice(start, this.#at);
  }
}

function unquoted(written: string): string {
  const inner = written.slice(1, -1);
  return written.startsWith('`') ? inner : inner.replace(/\\(.)/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
}
