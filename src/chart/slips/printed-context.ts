// `if` does not move the dot, as `with` does. A helper is left out, since its caller decides what the dot is.
import type { ChartFile } from '../chart';
import { templateOf } from '../template/entries';
import type { Site } from '../template/read';
import type { Control, Expression, Node } from '../template/syntax';
import type { Slip } from './slip';

/** These print their last argument in another form. */
const FORMATTERS = ['toYaml', 'toJson', 'indent', 'nindent', 'quote', 'trim'];

export function printedContextsIn(file: ChartFile): Slip[] {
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
      yield* inContext(node.otherwise?.nodes ?? []);
    }
  }

  function keywordOf(control: Control | undefined): Site | undefined {
    if (control?.action.expression.type !== 'field' || control.action.expression.args.length > 0) return undefined;
    const start = file.text.indexOf('if', control.action.start);
    return { file, start, end: start + 'if'.length };
  }

  return [...inContext(templateOf(file).nodes)];
}

function printsDot(expression: Expression): boolean {
  const last = expression.type === 'call' && FORMATTERS.includes(expression.name) ? expression.args.at(-1) : undefined;
  return last ? printsDot(last) : expression.type === 'variable' && expression.name === '.';
}
