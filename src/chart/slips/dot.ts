// `with` and `range` move the dot, and `if` does not. A helper is left out, since its caller decides what the dot is.
import type { Span } from '../../manifest';
import type { ChartFile } from '../chart';
import { templateOf } from '../template/entries';
import type { Site } from '../template/read';
import type { Control, Expression, Node } from '../template/syntax';
import type { Slip } from './slip';

const CONTEXT_KEYS = ['Values', 'Release', 'Chart', 'Capabilities', 'Files', 'Template'];
/** These print their last argument in another form. */
const FORMATTERS = ['toYaml', 'toJson', 'indent', 'nindent', 'quote', 'trim'];
/** With these, a template may copy the context into a value. */
const EDITS_DOT = /\b(?:set|merge\w*|mustMerge\w*)\s+[.$]/;

export function wrongDotsIn(file: ChartFile): Slip[] {
  /** Where the dot is the context. `around` is the innermost `if`. */
  function* inContext(nodes: readonly Node[], around?: Control): Generator<Slip> {
    for (const node of nodes) {
      if (node.type === 'text') continue;
      const { start, end, expression, variables } = node.action;
      if (node.type === 'action') {
        if (variables.length === 0 && printsDot(expression))
          yield { type: 'context-printed', at: { file, start, end }, keyword: keywordOf(around) };
        continue;
      }
      if (node.type === 'if') yield* inContext(node.body.nodes, node);
      else if (isValue(expression) && !EDITS_DOT.test(file.text)) {
        const fields = [...inValue(node.body.nodes)];
        if (fields[0]) yield { type: 'context-lost', at: fields[0], fields, control: node.type };
      }
      yield* inContext(node.otherwise?.nodes ?? []);
    }
  }

  function* inValue(nodes: readonly Node[]): Generator<Site> {
    for (const node of nodes) {
      if (node.type === 'text') continue;
      const { expression } = node.action;
      for (const span of contextFieldsIn(expression)) yield { file, ...span };
      if (node.type === 'action') continue;
      if (node.type === 'if' || isValue(expression) || isFieldOfDot(expression)) yield* inValue(node.body.nodes);
      yield* inValue(node.otherwise?.nodes ?? []);
    }
  }

  function keywordOf(control: Control | undefined): Site | undefined {
    if (!control || !isFieldChain(control.action.expression)) return undefined;
    const start = file.text.indexOf('if', control.action.start);
    return { file, start, end: start + 'if'.length };
  }

  return [...inContext(templateOf(file).nodes)];
}

const isDot = (expression: Expression): boolean => expression.type === 'variable' && expression.name === '.';
const isFieldChain = (expression: Expression): boolean => expression.type === 'field' && expression.args.length === 0;
const isFieldOfDot = (expression: Expression): boolean => expression.type === 'field' && isDot(expression.of);

function isValue(expression: Expression): boolean {
  return expression.type === 'field' && isFieldChain(expression) && expression.keys[0]?.name === 'Values';
}

function printsDot(expression: Expression): boolean {
  const last = expression.type === 'call' && FORMATTERS.includes(expression.name) ? expression.args.at(-1) : undefined;
  return last ? printsDot(last) : isDot(expression);
}

/** With one key only, such a field is just empty. With more, Helm stops. */
function contextFieldsIn(expression: Expression): Span[] {
  if (expression.type === 'call') return expression.args.flatMap(contextFieldsIn);
  if (expression.type !== 'field') return [];
  const { of, keys, args, start } = expression;
  const [first, second] = keys;
  const own = isDot(of) && first && second && CONTEXT_KEYS.includes(first.name) ? [{ start, end: first.end }] : [];
  return [...own, ...[of, ...args].flatMap(contextFieldsIn)];
}
