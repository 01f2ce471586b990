import { code, type JsonObject, memoize, named } from '../../base';
import { hasPlaceholder, labelsAt, within, writtenRefOf } from '../../kube';
import { Source } from '../../manifest';
import { rule } from './rule';

/** A longer file is generated, and not worth the time. */
const LENGTH_MAX = 100_000;
/** A chart's values are parsed where a release reads them. */
const YAML_FILE = /(?<!values)\.ya?ml$/;
/** A template, or a JSON with comments, is not meant for a plain parser. */
const TEMPLATE = /\{\{|\{%|<%|%\{|\$\{/;
const COMMENT = /^\s*(?:\/\/|\/\*|#)|\s\/[/*]/m;

export const configUnparsable = rule('config-unparsable', 'install', function* ({ input }) {
  for (const { body, origin } of input.manifests) {
    for (const { key, fault } of body.kind === 'ConfigMap' ? faultsIn(body) : [])
      yield {
        at: { ...within(origin, 'data', key), part: 'key' },
        effect: 'harms',
        message: `No program can read ${code(key)} of ${named(writtenRefOf(body))}: ${fault}`,
      };
  }
});

const faultsIn = memoize((body: JsonObject) =>
  Object.entries(labelsAt(body, 'data')).flatMap(([key, text]) => {
    const faultOf = key.endsWith('.json') ? jsonFaultOf : YAML_FILE.test(key) ? yamlFaultOf : undefined;
    const isPlain = faultOf && text.trim() !== '' && text.length <= LENGTH_MAX && !TEMPLATE.test(text);
    const fault = isPlain ? faultOf(text) : undefined;
    return fault === undefined ? [] : { key, fault };
  }),
);

/** The parser's own message quotes the text, which may hold a password. */
function jsonFaultOf(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    // Some programs read one value from each line.
    const isStream = /after JSON/.test(String(error));
    if (isStream || COMMENT.test(text) || text.split('\n').some(hasPlaceholder)) return undefined;
    const position = /at position (\d+)/.exec(String(error))?.[1];
    return `it is not valid JSON${position === undefined ? '' : `, at its line ${lineOf(text, Number(position))}`}.`;
  }
}

function yamlFaultOf(text: string): string | undefined {
  const problem = new Source('', text).problems.find((each) => each.rule === 'syntax');
  if (!problem || text.split('\n').some(hasPlaceholder)) return undefined;
  return `it is not valid YAML, at its line ${lineOf(text, problem.start)}. ${problem.message}`;
}

const lineOf = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
