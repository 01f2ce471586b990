// Runs templates on unknown values. It takes both branches of each control, and notes every read on its way.
import type { ChartFile } from '../chart';
import { ANY, type ValuePath } from '../value-path';
import { type Condition, joined, not, UNDECIDED } from './condition';
import { inParseOrder, type Instance, templateOf } from './entries';
import { call } from './functions';
import { afterEdit, type Part } from './output';
import type { Context, Entry, Guard, Read, Site } from './read';
import { Recorder } from './recorder';
import type { Action, Branch, Control, Expression, Node } from './syntax';
import {
  boolean,
  conditionOf,
  constant,
  constantsOf,
  isReference,
  leavesOf,
  onlyTerm,
  type OpenRead,
  outputOf,
  type Term,
  union,
  UNKNOWN,
  type Value,
  valueOf,
} from './value';

/** A step is one thing that an expression may come to. */
const STEPS_MAX = 1_000_000;
const DEPTH_MAX = 200;
/** An expression that may come to more things counts as reading all of them whole. */
const TERMS_MAX = 256;
/** A loop over a longer list of constants runs once, for all of them. */
const UNROLLED_MAX = 32;
/** A helper's text is traced back to this many values. The others have their reads inside the helper. */
const SOURCES_MAX = 32;
/** A helper that prints more parts is no answer to a question. */
const ANSWER_PARTS_MAX = 8;

/** An action that includes a helper by a name that no template defines. */
interface UndefinedHelper extends Context {
  readonly name: string;
  readonly action: Site;
}

export interface ChartReads {
  readonly entries: readonly Entry[];
  readonly reads: readonly Read[];
  /** Each branch, once for each place from which it runs. It is the last of its own `guards`. */
  readonly branches: readonly Context[];
  readonly undefinedHelpers: readonly UndefinedHelper[];
  /** The names of the helpers and templates that can be included. */
  readonly helperNames: readonly string[];
  /** The values that a template changes, with `set` or `merge`. A condition on one cannot be trusted. */
  readonly written: readonly ValuePath[];
  /** False if a template does not parse, or the analysis ran over its budget. Then any value may be read. */
  readonly isComplete: boolean;
}

export interface Definition {
  readonly file: ChartFile;
  readonly nodes: readonly Node[];
}

interface Variable {
  readonly name: string;
  value: Value;
  /** Those of its declaration. An assignment under further guards may not happen. */
  readonly guards: readonly Guard[];
  readonly loops: number;
  readonly outer: Variable | undefined;
}

interface Frame extends Context {
  readonly file: ChartFile;
  readonly dot: Value;
  variables: Variable | undefined;
  /** How many loops around it run an unknown number of times. */
  readonly loops: number;
  readonly depth: number;
  readonly callers: readonly Definition[];
  /** What the helper has printed so far. */
  readonly output: (Part & { readonly value: Value })[];
}

type Caller = Pick<Frame, 'entry' | 'guards' | 'loops' | 'depth' | 'callers'>;

export class Interpreter implements ChartReads {
  readonly entries: readonly Entry[];
  readonly reads: OpenRead[] = [];
  readonly branches: Context[] = [];
  readonly undefinedHelpers: UndefinedHelper[] = [];
  readonly written: ValuePath[] = [];
  isComplete = true;
  readonly #definitions = new Map<string, Definition>();
  readonly #reached = new Set<readonly Node[]>();
  /** A dependency is not at hand, and may define any helper. */
  readonly #lacksHelpers: boolean;
  #steps = 0;

  constructor(instances: readonly Instance[]) {
    this.#lacksHelpers = instances.some(({ chart }) => chart.dependencies.some((each) => !each.chart));
    this.entries = instances.flatMap(({ entries }) => entries).sort(inParseOrder);
    for (const { file, name } of this.entries) {
      const template = templateOf(file);
      this.isComplete &&= template.isComplete;
      this.#definitions.set(name, { file, nodes: template.nodes });
      for (const [defined, nodes] of template.definitions) this.#definitions.set(defined, { file, nodes });
    }
  }

  get helperNames(): string[] {
    return [...this.#definitions.keys()];
  }

  hasRun(nodes: readonly Node[]): boolean {
    return this.#reached.has(nodes);
  }

  run(entry: Entry, definition: Definition, dot: Value): readonly Part[] {
    return this.#enter(definition, dot, [], { entry, guards: [], loops: 0, depth: 0, callers: [] }).output;
  }

  #enter(definition: Definition, dot: Value, includes: readonly Site[], from: Caller): Frame {
    const { entry, guards, loops, depth } = from;
    const variables = { name: '$', value: dot, guards, loops, outer: undefined };
    const [file, callers] = [definition.file, [...from.callers, definition]];
    const frame = { entry, includes, guards, file, dot, variables, loops, depth: depth + 1, callers, output: [] };
    this.#reached.add(definition.nodes);
    this.#nodes(definition.nodes, frame);
    return frame;
  }

  #nodes(nodes: readonly Node[], frame: Frame): void {
    for (const node of nodes) {
      if (this.#steps > STEPS_MAX || frame.depth > DEPTH_MAX) this.isComplete = false;
      else if (node.type === 'text') this.#text(node, frame);
      else if (node.type === 'action') this.#action(node.action, frame);
      else this.#control(node, within(frame, frame.guards, frame.dot));
    }
  }

  #text(node: Node & { type: 'text' }, { output, file, guards }: Frame): void {
    output.push({ value: constant(node.text), output: node, at: { file, start: node.start, end: node.end }, guards });
  }

  #recorder({ start, end }: Action, frame: Frame): Recorder {
    return new Recorder(this, frame, { file: frame.file, start, end });
  }

  #action(action: Action, frame: Frame): void {
    const recorder = this.#recorder(action, frame);
    const value = this.#evaluate(action.expression, frame, recorder);
    if (action.variables.length > 0) return this.#bind(action, [value], frame, recorder);
    const printed = recorder.derive([value], 'printed');
    frame.output.push({
      value: constantsOf(value) ? value : printed,
      output: outputOf(value),
      at: recorder.action,
      guards: frame.guards,
    });
  }

  /** The last of the values goes to the last of the variables. */
  #bind({ variables, isAssignment }: Action, values: readonly Value[], frame: Frame, recorder: Recorder): void {
    const { guards, loops } = frame;
    for (const [i, name] of variables.entries()) {
      const value = values.at(i - variables.length) ?? UNKNOWN;
      const variable = isAssignment ? variableIn(frame, name) : undefined;
      if (!variable) frame.variables = { name, value, guards, loops, outer: frame.variables };
      else variable.value = variable.guards === guards ? value : union([variable.value, value]);
      // The loop's next turn would see it, but the loop is run only once.
      if (variable && variable.loops < loops) recorder.escape(value);
    }
  }

  #control(control: Control, frame: Frame): void {
    const { type, action, body, otherwise } = control;
    const recorder = this.#recorder(action, frame);
    const value = this.#evaluate(action.expression, frame, recorder);
    recorder.test(value);
    const tested = conditionOf(value);
    const condition = tested.type === 'constant' && frame.loops > 0 ? UNDECIDED : tested;
    const guarded = (branch: Branch, holds: Condition, dot = frame.dot): Frame => {
      const keyword = branch === body ? type : 'else';
      const guards: Guard[] = [...frame.guards, { keyword, condition: holds, action: recorder.action, branch }];
      this.branches.push({ entry: frame.entry, includes: frame.includes, guards });
      return within(frame, guards, dot);
    };
    this.#bind(action, [value], frame, recorder);
    if (type === 'range') this.#range(control, value, frame, () => guarded(body, condition), recorder);
    else this.#nodes(body.nodes, guarded(body, condition, type === 'with' ? value : frame.dot));
    if (otherwise) this.#nodes(otherwise.nodes, guarded(otherwise, not(condition)));
  }

  #range({ action, body }: Control, over: Value, frame: Frame, guarded: () => Frame, recorder: Recorder): void {
    const turn = (outer: Frame, key: Value, dot: Value): void => {
      const inner = within(outer, outer.guards, dot);
      this.#bind(action, [key, dot], inner, recorder);
      this.#nodes(body.nodes, inner);
    };
    const lists = over.terms.flatMap((term) => (term.type === 'list' && term.isExact ? [term.items] : []));
    if (lists.length === over.terms.length && lists.flat().length <= UNROLLED_MAX) {
      const outer = lists.length === 1 ? frame : guarded();
      for (const items of lists) for (const [i, item] of items.entries()) turn(outer, constant(i), item);
    } else turn({ ...guarded(), loops: frame.loops + 1 }, UNKNOWN, recorder.name(recorder.child(over, ANY)));
  }

  #evaluate(expression: Expression, frame: Frame, recorder: Recorder): Value {
    const value = this.#valueOf(expression, frame, recorder);
    this.#steps += Math.max(1, value.terms.length);
    if (value.terms.length <= TERMS_MAX) return value;
    recorder.escape(value);
    return UNKNOWN;
  }

  #valueOf(expression: Expression, frame: Frame, recorder: Recorder): Value {
    if (expression.type === 'literal') return constant(expression.value);
    if (expression.type === 'variable')
      return expression.name === '.' ? frame.dot : (variableIn(frame, expression.name)?.value ?? UNKNOWN);
    const args = expression.args.map((arg) => this.#evaluate(arg, frame, recorder));
    if (expression.type === 'field') return this.#field(expression, args, frame, recorder);
    if (expression.name === 'include') return this.#include(args[0] ?? UNKNOWN, args[1] ?? UNKNOWN, frame, recorder);
    if (expression.name === 'tpl') return this.#tpl(args[0] ?? UNKNOWN, args[1] ?? UNKNOWN, frame, recorder);
    return call(expression.name, args, recorder);
  }

  #field(field: Expression & { type: 'field' }, args: readonly Value[], frame: Frame, recorder: Recorder): Value {
    const { keys, start, end } = field;
    let value = this.#evaluate(field.of, frame, recorder);
    for (const { name } of keys) {
      if (name === 'AsMap') continue;
      value = recorder.child(value, name);
      // Where the dot is not known, as in a helper that nothing includes, `.Values` means what it nearly always does.
      if (name === 'Values' && !value.terms.some(({ type }) => type === 'values' || type === 'dict'))
        value = union([valueOf({ type: 'values', path: frame.entry.scope }), value]);
    }
    const at = { file: frame.file, start, end };
    if (args.length === 0) return recorder.name(value, at, keys);
    // If the dot is a value, this asks it for what only the context has.
    if (keys[0]?.name === 'Files' || keys[0]?.name === 'Capabilities') recorder.name(value, at, keys);
    const [method, of, argument] = [keys.at(-1)?.name, onlyTerm(value), onlyTerm(union(args))];
    const name = argument?.type === 'constant' ? String(argument.value) : undefined;
    if (method === 'Has' && name !== undefined) return boolean({ type: 'api', name });
    const file = method === 'Get' && of?.type === 'files' ? of.chart.files.find((f) => f.name === name) : undefined;
    if (file) return valueOf({ type: 'file', file });
    // A method of the values, such as `PathValue`, may read any of them.
    const receivers = value.terms.map((term) => (isReference(term) ? { ...term, path: term.path.slice(0, -1) } : term));
    return recorder.derive([{ terms: receivers }, ...args]);
  }

  #include(name: Value, dot: Value, frame: Frame, recorder: Recorder): Value {
    const names = constantsOf(name);
    if (!names) return recorder.derive([name, dot]);
    const results = names.map((each) => {
      const definition = this.#definitions.get(String(each));
      if (definition) return this.#call(definition, dot, frame, recorder);
      const { entry, includes, guards } = frame;
      if (names.length === 1)
        this.undefinedHelpers.push({ name: String(each), action: recorder.action, entry, includes, guards });
      return recorder.derive([{ terms: leavesOf(dot, this.#lacksHelpers) }]);
    });
    return results.length === 1 && results[0] ? results[0] : union(results);
  }

  /** The templates that values hold are not run here, since they differ from one environment to the next. */
  #tpl(text: Value, dot: Value, frame: Frame, recorder: Recorder): Value {
    const isTemplate = (file: ChartFile): boolean => file.text.includes('{{') && !/\.(?:md|tgz)$/.test(file.name);
    const filesIn = (term: Term): readonly ChartFile[] => {
      if (term.type === 'files') return term.chart.files;
      if (term.type === 'file') return [term.file];
      return term.type === 'constant' ? [{ name: frame.file.name, path: undefined, text: String(term.value) }] : [];
    };
    const leaves = leavesOf(text);
    const results = leaves
      .flatMap(filesIn)
      .filter(isTemplate)
      .map((file) => this.#call({ file, nodes: this.#define(file) }, dot, frame, recorder));
    if (leaves.some(isReference)) recorder.escape(dot);
    const { terms } = union([recorder.derive([{ terms: leaves.filter(isReference) }]), ...results]);
    return { terms, output: afterEdit(text.output, true) };
  }

  /** A text that `tpl` runs may define helpers of its own. */
  #define(file: ChartFile): readonly Node[] {
    const template = templateOf(file);
    for (const [name, nodes] of template.definitions)
      if (!this.#definitions.has(name)) this.#definitions.set(name, { file, nodes });
    return template.nodes;
  }

  #call(definition: Definition, dot: Value, frame: Frame, recorder: Recorder): Value {
    if (frame.callers.filter(({ nodes }) => nodes === definition.nodes).length > 1) {
      recorder.escape(dot);
      return UNKNOWN;
    }
    const { output } = this.#enter(definition, dot, [...frame.includes, recorder.action], frame);
    const [only] = output;
    const texts = output.length === 1 && only?.guards === frame.guards ? constantsOf(only.value) : undefined;
    const parts = { type: 'parts', parts: output } as const;
    if (texts) return { terms: union(texts.map((text) => constant(String(text)))).terms, output: parts };
    const terms = [...UNKNOWN.terms];
    for (const { value } of output)
      for (const term of value.terms) {
        if (term.type === 'files' || term.type === 'file') terms.push(term);
        if (isReference(term) && terms.length <= SOURCES_MAX)
          terms.push({ type: 'derived', path: term.path, action: recorder.action, read: term.read });
      }
    return { terms, condition: whenPrinted(output, frame.guards.length), output: parts };
  }
}

/** Variables that are declared in it end with it. Spreading the frame would be several times slower. */
function within(outer: Frame, guards: readonly Guard[], dot: Value): Frame {
  const { entry, includes, file, variables, loops, depth, callers, output } = outer;
  return { entry, includes, guards, file, dot, variables, loops, depth: depth + 1, callers, output };
}

function variableIn({ variables }: Frame, name: string): Variable | undefined {
  let variable = variables;
  while (variable && variable.name !== name) variable = variable.outer;
  return variable;
}

/** Helpers often answer a question by printing `true` or nothing. */
function whenPrinted(output: Frame['output'], outerGuards: number): Condition {
  if (output.length > ANSWER_PARTS_MAX) return UNDECIDED;
  const cases = output.map(({ value, guards }) => {
    const isText = constantsOf(value)?.every((each) => each !== '');
    const conditions = guards.slice(outerGuards).map(({ condition }) => condition);
    return joined('and', isText ? conditions : [...conditions, UNDECIDED]);
  });
  return joined('or', cases);
}
