import { code, list } from '../base';
import type { ImageRule } from '../cluster';
import type { Delivery } from '../delivery';
import type { Release } from '../kube';
import {
  didYouMean,
  type Invocation,
  parseInvocation,
  readWords,
  type Span,
  SyntaxFault,
  VERBS,
  type Word,
} from '../kubectl';
import { parseAssume, parseTime } from './assume';
import { parseDeliver } from './deliver';
import { type Expectation, parseExpect } from './expect';
import { type Given, parseGiven } from './given';
import { HELM_VERBS, type HelmVerb } from './helm/verbs';
import { withoutQuotedSecrets } from './redaction';

export interface Heredoc {
  /** The id by which origins name it. */
  readonly source: string;
  readonly text: string;
  /** Where `text` starts in the scenario, as an offset and as a line from 1. */
  readonly start: number;
  readonly line: number;
}

type StatementAction =
  /** Each command of a pipeline reads what the one before it printed. */
  | { readonly type: 'kubectl'; readonly pipeline: readonly Invocation[]; readonly background: boolean }
  | { readonly type: 'helm'; readonly invocation: Invocation<HelmVerb>; readonly background: boolean }
  | { readonly type: 'sleep'; readonly durationMs: number }
  | { readonly type: 'assume'; readonly rule: ImageRule }
  | { readonly type: 'given'; readonly given: Given }
  | { readonly type: 'deliver'; readonly path: string; readonly delivery: Delivery }
  | { readonly type: 'expect'; readonly expectation: Expectation };

/** What becomes one step. Its span leaves out the heredoc. */
export interface Statement extends Span {
  readonly command: string;
  /** From 1. */
  readonly line: number;
  readonly action: StatementAction;
  readonly heredoc?: Heredoc;
}

export interface ScenarioProblem extends Span {
  readonly message: string;
  /** The line and column of `start`, both from 1. */
  readonly line: number;
  readonly column: number;
}

export interface Scenario {
  readonly source: string;
  readonly statements: readonly Statement[];
  /** A line with a problem has no statement, so a scenario with any should not be played. */
  readonly problems: readonly ScenarioProblem[];
}

const STATEMENTS_MAX = 10_000;
const PROBLEMS_MAX = 200;
const KEYWORDS = ['kubectl', 'helm', 'sleep', 'assume', 'expect', 'given', 'deliver'];

/** `source` is the scenario's id, from which those of its heredocs are made. */
export function parseScenario(written: string, source = 'scenario.drydock'): Scenario {
  // An editor shows a lone carriage return as a line's end, so a comment must not run on past it.
  const text = written.replace(/\r(?!\n)/g, '\n');
  const statements: Statement[] = [];
  const problems: ScenarioProblem[] = [];
  const lineAt = lineCounter(text);
  for (let offset = 0; offset < text.length && problems.length < PROBLEMS_MAX;) {
    let resume: number | undefined;
    try {
      const { words, end } = readWords(text, offset);
      resume = end + 1;
      const [first, last] = [words[0], words.at(-1)];
      if (!first || !last) continue;
      if (statements.length >= STATEMENTS_MAX) {
        resume = text.length;
        throw new SyntaxFault(first, `This is past Drydock's limit of ${STATEMENTS_MAX} commands in one scenario.`);
      }
      const opening = words.findIndex((word) => word.isOperator && word.text.startsWith('<<'));
      const [operator, delimiter] = opening < 0 ? [] : words.splice(opening, 2);
      const bodyStart = resume;
      if (operator) resume = text.length;
      const body = operator && readHeredoc(text, bodyStart, operator, delimiter);
      resume = body?.end ?? resume;
      const action = parseAction(first, words);
      if (action.type === 'given') checkGiven(first, action.given, statements);
      const line = lineAt(first.start);
      const heredoc = body && {
        source: `${source}#${line}`,
        text: body.text,
        start: bodyStart,
        line: lineAt(bodyStart),
      };
      const command = text.slice(first.start, last.end).replace(/\\[^\S\n]*\n\s*/g, '');
      statements.push({ command, line, start: first.start, end: last.end, action, heredoc });
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      const { start, end } = error.span;
      const column = start - (start === 0 ? -1 : text.lastIndexOf('\n', start - 1));
      problems.push({ message: error.message, start, end, line: lineAt(start), column });
      resume ??= endOfLine(text, start) + 1;
    } finally {
      offset = resume ?? text.length;
    }
  }
  return { source, statements, problems: withoutQuotedSecrets(problems, text) };
}

/** The version that a `given kubernetes` line names. */
export function releaseGivenIn({ statements }: Scenario): Release | undefined {
  for (const { action } of statements)
    if (action.type === 'given' && action.given.fact === 'kubernetes') return action.given.release;
  return undefined;
}

/** The cluster is made from these lines before anything is played, so none may follow a step or undo another. */
function checkGiven(keyword: Word, { fact }: Given, above: readonly Statement[]): void {
  const rivals = fact === 'snapshot' || fact === 'baseline' ? ['snapshot', 'baseline'] : [fact];
  for (const { action } of above) {
    if (action.type !== 'assume' && action.type !== 'given')
      throw new SyntaxFault(keyword, '`given` says how the cluster starts, so only `assume` lines may stand above it.');
    if (action.type === 'given' && fact !== 'existing' && rivals.includes(action.given.fact))
      throw new SyntaxFault(keyword, `This cannot stand beside the ${code(`given ${action.given.fact}`)} above.`);
  }
}

/** The line of each of a rising series of offsets. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let counted = 0;
  return (offset) => {
    for (; counted < offset; counted++) if (text[counted] === '\n') line++;
    return line;
  };
}

function endOfLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

function readHeredoc(text: string, start: number, operator: Word, delimiter?: Word): { text: string; end: number } {
  if (!delimiter || delimiter.isOperator)
    throw new SyntaxFault(operator, '`<<` needs a word to end on, as in `<<EOF`.');
  const strip = (lines: string): string => (operator.text === '<<-' ? lines.replace(/^\t+/gm, '') : lines);
  for (let offset = start; offset < text.length;) {
    const end = endOfLine(text, offset);
    if (strip(text.slice(offset, end)).trimEnd() === delimiter.text)
      return { text: strip(text.slice(start, offset)), end: end + 1 };
    offset = end + 1;
  }
  throw new SyntaxFault(delimiter, `No line with only ${code(delimiter.text)} ends this heredoc.`);
}

function parseAction(first: Word, words: readonly Word[]): StatementAction {
  // A pasted session keeps its prompts.
  const [keyword = first, ...rest] = words[0]?.text === '$' ? words.slice(1) : words;
  switch (keyword.text) {
    case 'sleep': {
      const durationMs = rest.length === 1 ? parseTime(rest[0]?.text ?? '') : undefined;
      if (durationMs === undefined)
        throw new SyntaxFault(rest.at(-1) ?? keyword, '`sleep` takes one time of up to a year, such as `10` or `5m`.');
      return { type: 'sleep', durationMs };
    }
    case 'assume':
      return { type: 'assume', rule: parseAssume(keyword, rest) };
    case 'given':
      return { type: 'given', given: parseGiven(keyword, rest) };
    case 'deliver':
      return { type: 'deliver', ...parseDeliver(keyword, rest) };
    case 'expect':
      return { type: 'expect', expectation: parseExpect(keyword, rest) };
    default:
      return parsePipeline(keyword, rest);
  }
}

function parsePipeline(program: Word, rest: readonly Word[]): StatementAction {
  const background = rest.at(-1)?.isOperator === true && rest.at(-1)?.text === '&';
  const stages: Word[][] = [[program]];
  for (const word of background ? rest.slice(0, -1) : rest) {
    if (word.isOperator && word.text === '|' && word !== rest.at(background ? -2 : -1)) stages.push([]);
    else if (word.isOperator || /^(\$\(|`)kubectl$/.test(word.text))
      throw new SyntaxFault(word, `No shell runs a scenario, so ${code(word.text)} is not simulated.`);
    else stages.at(-1)?.push(word);
  }
  // `cat <<EOF | kubectl apply -f -` only hands the heredoc on.
  if (program.text === 'cat' && stages[0]?.length === 1 && stages.length > 1) stages.shift();
  const [first, ...after] = stages[0] ?? [];
  if (first?.text === 'helm' && stages.length === 1)
    return { type: 'helm', invocation: parseInvocation(first, after, HELM_VERBS), background };
  const pipeline = stages.map(([name = program, ...words]) => {
    if (name.text === 'kubectl' || name.text === 'k')
      return parseInvocation({ ...name, text: 'kubectl' }, words, VERBS);
    if (name.text === 'helm') throw new SyntaxFault(name, '`helm` is not simulated in a pipe.');
    const help = didYouMean(name.text, KEYWORDS) || ` A scenario has ${list(KEYWORDS.map(code))}.`;
    throw new SyntaxFault(name, `${code(name.text)} is not simulated.${help}`);
  });
  return { type: 'kubectl', pipeline, background };
}
