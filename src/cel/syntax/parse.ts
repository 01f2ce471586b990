import type * as CelJs from '@marcbachmann/cel-js';
import { code } from '../../base';
import { fitsInt, Uint } from '../values/values';
import { CompileError, type Expression, type Item, type Macro } from './expression';
import { OPTIONAL_MARK, respell } from './respell';

// Few runs meet an expression. The build gives the library a file of its own, which is read on first use.
declare const require: (name: '@marcbachmann/cel-js') => typeof CelJs;

type Node = CelJs.ASTNode;

/** The API server's limit. */
const LENGTH_MAX = 100_000;
/** Ours, which keeps the checker and the interpreter within the stack. A chain of `||` is as deep as it is long. */
const DEPTH_MAX = 500;

export interface Vocabulary {
  /** Whether a dotted name is one of a variable, a type or a function, and not a selection. */
  isName(name: string): boolean;
  isFunction(name: string): boolean;
  /** Throws if this release lacks what came with that one. */
  require(since: number, name: string): void;
}

let parser: CelJs.Environment | undefined;

export function parse(text: string, vocabulary: Vocabulary): Expression {
  if (text.length > LENGTH_MAX) throw new CompileError(`it has more than ${LENGTH_MAX} characters`, 'unknown');
  const { Environment, ParseError } = require('@marcbachmann/cel-js');
  parser ??= new Environment({
    enableOptionalTypes: true,
    limits: { maxListElements: LENGTH_MAX, maxMapEntries: LENGTH_MAX },
  });
  const source = respell(text);
  try {
    return new Lowering(vocabulary).lower(parser.parse(source).ast);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    if (!(error instanceof ParseError)) throw error;
    if (error.code === 'limit_exceeded') throw tooDeep();
    const rest = source.slice(error.range?.start).trim();
    if (/^(prototype|__proto__)\b/.test(rest) || /protobuf\.\w+\s*\{|[[{]\s*,\s*[\]}]/.test(source))
      throw new CompileError('it has a form that Drydock does not read', 'unknown');
    throw new CompileError(rest ? `its syntax is wrong at ${code(rest.slice(0, 30))}` : 'it ends too soon');
  }
}

const tooDeep = (): CompileError => new CompileError('it is nested too deeply for Drydock', 'unknown');

/** By name and number of arguments: what it is, how many variables it has, and the first release to take it. */
const MACROS = new Map<string, readonly [macro: Macro, variables: number, since?: number]>([
  ['all/2', ['all', 1]],
  ['exists/2', ['exists', 1]],
  ['exists_one/2', ['existsOne', 1]],
  ['filter/2', ['map', 1]],
  ['map/2', ['map', 1]],
  ['map/3', ['map', 1]],
  ['all/3', ['all', 2, 33]],
  ['exists/3', ['exists', 2, 33]],
  ['exists_one/3', ['existsOne', 2, 33]],
  ['existsOne/3', ['existsOne', 2, 33]],
  ['transformList/3', ['map', 2, 33]],
  ['transformList/4', ['map', 2, 33]],
  ['transformMap/3', ['transformMap', 2, 33]],
  ['transformMap/4', ['transformMap', 2, 33]],
  ['transformMapEntry/3', ['transformMapEntry', 2, 33]],
  ['transformMapEntry/4', ['transformMapEntry', 2, 33]],
  ['sortBy/2', ['sortBy', 1, 35]],
]);

function dottedName(node: Node): string | undefined {
  if (node.op !== '.') return node.op === 'id' ? node.args : undefined;
  const prefix = dottedName(node.args[0]);
  return prefix && `${prefix}.${node.args[1]}`;
}

const isMark = (node: Node | undefined): boolean => node?.op === 'id' && node.args === OPTIONAL_MARK;

function variableIn(node: Node | undefined, macro: string): string {
  if (node?.op !== 'id') throw new CompileError(`${code(macro)} must start with the name of a variable`);
  return node.args;
}

function integer(value: bigint): Expression {
  if (!fitsInt(value)) throw new CompileError(`${code(String(value))} is too large for an int`);
  return { kind: 'literal', value };
}

/** Turns the library's tree into ours, with macros and dotted names resolved. */
class Lowering {
  private depth = 0;

  constructor(private readonly vocabulary: Vocabulary) {}

  readonly lower = (node: Node): Expression => {
    if (++this.depth > DEPTH_MAX) throw tooDeep();
    const expression = this.convert(node);
    this.depth--;
    return expression;
  };

  private convert(node: Node): Expression {
    switch (node.op) {
      case 'value': {
        const value = node.args;
        if (typeof value === 'bigint') return integer(value);
        const isPlain = typeof value !== 'object' || value === null || value instanceof Uint8Array;
        return { kind: 'literal', value: isPlain ? value : new Uint(value.value) };
      }
      case 'id':
        return { kind: 'name', name: node.args };
      case '.':
      case '.?': {
        const name = dottedName(node);
        if (name && this.vocabulary.isName(name)) return { kind: 'name', name };
        const mode = node.op === '.' ? 'value' : 'optional';
        return { kind: 'select', mode, operand: this.lower(node.args[0]), field: node.args[1] };
      }
      case 'list':
        return { kind: 'list', items: node.args.flatMap((item, i) => this.item(item, item, node.args[i - 1])) };
      case 'map': {
        const entries = node.args.flatMap(([key, value], i) =>
          this.item(key, value, node.args[i - 1]?.[0]).map((item) => ({ ...item, key: this.lower(key) })),
        );
        return { kind: 'map', entries };
      }
      case 'call':
        return node.args[0] === 'has' ? this.presence(node.args[1]) : this.call(...node.args);
      case 'rcall':
        return this.method(...node.args);
      case '!_':
        return this.call('!', [node.args]);
      case '-_': {
        const literal = node.args.op === 'value' ? node.args.args : undefined;
        if (typeof literal === 'number') return { kind: 'literal', value: -literal };
        return typeof literal === 'bigint' ? integer(-literal) : this.call('-', [node.args]);
      }
      default:
        return this.call(node.op, node.args);
    }
  }

  private item(head: Node, value: Node, before: Node | undefined): Item[] {
    return isMark(head) ? [] : [{ value: this.lower(value), isOptional: isMark(before) }];
  }

  private call(name: string, args: readonly Node[], isMethod = false): Expression {
    return { kind: 'call', name, isMethod, args: args.map(this.lower) };
  }

  private presence([field, ...others]: readonly Node[]): Expression {
    if (field?.op !== '.' || others.length > 0) throw new CompileError('`has` takes one field, as in `has(a.b)`');
    return { kind: 'select', mode: 'presence', operand: this.lower(field.args[0]), field: field.args[1] };
  }

  private method(name: string, receiver: Node, args: readonly Node[]): Expression {
    const last = args.at(-1);
    if (last && args.length === 2 && (name === 'optMap' || name === 'optFlatMap')) {
      const [operand, variable, body] = [this.lower(receiver), variableIn(args[0], name), this.lower(last)];
      return { kind: 'optionalMap', isFlat: name === 'optFlatMap', operand, variable, body };
    }
    const form = MACROS.get(`${name}/${args.length}`);
    if (!form || !last) {
      const qualified = `${dottedName(receiver) ?? ''}.${name}`;
      if (this.vocabulary.isFunction(qualified)) return this.call(qualified, args);
      return this.call(name, [receiver, ...args], true);
    }
    const [macro, count, since = 0] = form;
    this.vocabulary.require(since, count === 2 ? `${name}(key, value, …)` : name);
    const variables = args.slice(0, count).map((arg) => variableIn(arg, name));
    if (variables[0] === variables[1]) throw new CompileError(`the variables of ${code(name)} have one name`);
    const rest = args.slice(count);
    const filter = name === 'filter' || rest.length > 1 ? rest[0] : undefined;
    const body = name === 'filter' ? (args[0] ?? last) : last;
    return {
      kind: 'comprehension',
      macro,
      range: this.lower(receiver),
      variables,
      filter: filter && this.lower(filter),
      body: this.lower(body),
    };
  }
}
