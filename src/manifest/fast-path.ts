// The fast path. Nearly every document is plain, and js-yaml reads those several times faster than `yaml` builds a
// tree.
import { type EventType, FAILSAFE_SCHEMA, load, type Schema, type State, Type, YAMLException } from 'js-yaml';
import { NESTING_MAX } from './limits';
import { resolvePlain } from './scalars';

export type FastResult =
  | { readonly status: 'plain'; readonly value: unknown }
  /** Valid for js-yaml, but with something that kubectl reads differently or that deserves a warning. */
  | { readonly status: 'odd'; readonly value: unknown; readonly hasAnchors: boolean }
  | { readonly status: 'too-deep' | 'invalid'; readonly offset: number };

const ODD_TEXT = /^\t|\\\/|\\u[dD][89a-fA-F]|: -[ \r]*$|[mM]ode: +(?:4[04][04]|500|555|550|[67][0-7][0-7])\b/m;
const ODD_STARTS = ':“”‘’\u00a0';

let schema: Schema | undefined;

function goSchema(): Schema {
  const plain = new Type('!plain', {
    kind: 'scalar',
    construct: (text: string | null) => resolvePlain(text ?? ''),
  });
  return (schema ??= FAILSAFE_SCHEMA.extend({ implicit: [plain] }));
}

export function readFast(text: string): FastResult {
  const seen = { oddity: ODD_TEXT.test(text), anchor: false };
  const listener = (event: EventType, state: State & { anchor?: string | null }): void => {
    if (event === 'open') return;
    seen.anchor ||= state.anchor !== null;
    seen.oddity ||= seen.anchor || isOdd(state);
  };
  try {
    const options = { schema: goSchema(), maxDepth: NESTING_MAX, listener };
    const value = load(text, options);
    return seen.oddity ? { status: 'odd', value, hasAnchors: seen.anchor } : { status: 'plain', value };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return failureOf(error);
  }
}

/** js-yaml's error for a second document has no `mark`, although its type says that it has. */
function failureOf({ reason, mark }: { reason: string; mark?: { position: number } }): FastResult {
  return { status: reason.includes('maxDepth') ? 'too-deep' : 'invalid', offset: mark?.position ?? 0 };
}

function isOdd(state: State): boolean {
  const result: unknown = state.result;
  if (typeof result === 'string') {
    const isQuestionMarkInBrackets =
      result.includes('?') && /^\s*[,:\]}]/.test(state.input.slice(state.position, state.position + 200));
    const endsInColon = /^:[,\]}]/.test(state.input.slice(state.position, state.position + 2));
    return (
      isQuestionMarkInBrackets ||
      endsInColon ||
      result === '<<' ||
      (result !== '' && ODD_STARTS.includes(result.charAt(0)))
    );
  }
  if (typeof result === 'number' && !Number.isFinite(result)) return true;
  // Any other value needs the syntax tree if it is a key: before a colon, or alone in braces as in `{{ name }}`.
  if (state.kind === 'mapping' && Object.hasOwn(result ?? {}, '[object Object]')) return true;
  let next = state.position;
  while (state.input[next] === ' ') next++;
  return state.input[next] === ':';
}

/**
 * The offsets of lines that continue a quoted text or a `{ }` with too little indentation for YAML 1.2, but not for
 * kubectl.
 */
export function underIndentedLines(text: string): number[] {
  const starts: number[] = [];
  const onWarning = ({ reason, mark }: YAMLException): void => {
    if (reason === 'deficient indentation') starts.push(mark.position);
  };
  try {
    load(text, { schema: goSchema(), json: true, onWarning });
    return starts;
  } catch {
    return [];
  }
}
