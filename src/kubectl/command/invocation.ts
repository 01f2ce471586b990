import { code, ensure, list, memoize, nearest } from '../../base';
import { NAMESPACE } from './common-flags';
import { type Flag, Flags } from './flags';
import type { Verb, VerbSyntax } from './command';
import { SyntaxFault, type Word } from './words';

/** One parsed command line. */
export interface Invocation<V = Verb> {
  readonly verb: V;
  readonly args: readonly string[];
  /** What follows `--`. */
  readonly trailing: readonly string[];
  readonly flags: Flags;
}

export const GLOBAL_FLAGS: readonly Flag[] = [NAMESPACE];

/** Other spellings of the words of verbs. */
const ALIASES = new Map(
  Object.entries({
    ns: 'namespace',
    cm: 'configmap',
    deploy: 'deployment',
    cj: 'cronjob',
    svc: 'service',
    ing: 'ingress',
    resourcequota: 'quota',
    pdb: 'poddisruptionbudget',
    pc: 'priorityclass',
    sa: 'serviceaccount',
  }),
);

const isFlag = ({ text }: Word): boolean => text.startsWith('-') && text !== '-';

/** Reads the words after the program's name. A verb or flag that is not simulated is a syntax error. */
export function parseInvocation<V extends VerbSyntax>(
  program: Word,
  words: readonly Word[],
  verbs: readonly V[],
): Invocation<V> {
  const { verb, rest } = takeVerb(program, words, verbs);
  const known = [...GLOBAL_FLAGS, ...verb.flags];
  const given = new Map<string, string[]>();
  const args: string[] = [];
  const queue = rest.toReversed();
  for (let word; (word = queue.pop()) && word.text !== '--';) {
    if (!isFlag(word)) args.push(word.text);
    else {
      for (const [flag, attached] of flagsIn(word, known, `${program.text} ${verb.name}`)) {
        const value = attached ?? flag.bare ?? queue.pop()?.text;
        if (value === undefined) throw new SyntaxFault(word, `${code(`--${flag.name}`)} needs a value.`);
        const wanted = flag.wants?.(value);
        if (wanted) throw new SyntaxFault(word, `${code(`--${flag.name}`)} takes ${wanted}, not ${code(value)}.`);
        ensure(given, flag.name, () => []).push(value);
      }
    }
  }
  const trailing = queue.reverse().map(({ text }) => text);
  const flags = new Flags(given);
  const gap = verb.unsimulated?.({ args, trailing, flags });
  if (gap !== undefined) throw new SyntaxFault(queue[0] ?? program, gap);
  return { verb, args, trailing, flags };
}

/** The verbs as a tree of their words: `set`, and below it `image`. */
interface VerbTree {
  verb?: VerbSyntax;
  readonly next: Map<string, VerbTree>;
}

const treeOf = memoize((verbs: readonly VerbSyntax[]): VerbTree => {
  const newTree = (): VerbTree => ({ next: new Map() });
  const root = newTree();
  for (const verb of verbs)
    verb.name.split(' ').reduce((branch, word) => ensure(branch.next, word, newTree), root).verb = verb;
  return root;
});

/** The verb's words may have flags between them, as in `kubectl -n shop set image`. */
function takeVerb<V extends VerbSyntax>(
  program: Word,
  words: readonly Word[],
  verbs: readonly V[],
): { verb: V; rest: Word[] } {
  const taken: Word[] = [];
  let branch = treeOf(verbs);
  let path = program.text;
  let isValue = false;
  for (const [i, word] of words.entries()) {
    if (branch.next.size === 0) break;
    if (isValue || isFlag(word)) {
      const isAwaited = (flag: Flag): boolean => awaitsValue(flag, word);
      isValue = !isValue && (GLOBAL_FLAGS.some(isAwaited) || verbs.some(({ flags }) => flags.some(isAwaited)));
      continue;
    }
    const spelling = ALIASES.get(word.text) ?? word.text;
    const next = branch.next.get(spelling);
    if (!next) throw unknownVerbFault(word, words[i - 1], path, branch);
    branch = next;
    path += ` ${spelling}`;
    taken.push(word);
  }
  const verb = verbs.find((each) => each === branch.verb);
  if (verb) return { verb, rest: words.filter((word) => !taken.includes(word)) };
  throw new SyntaxFault(
    taken.at(-1) ?? program,
    `${code(path)} needs ${list([...branch.next.keys()].map(code), 'or')}.`,
  );
}

/** A word that continues no verb may be the value of an unknown flag, which is then the one to blame. */
function unknownVerbFault(word: Word, previous: Word | undefined, path: string, { verb, next }: VerbTree): SyntaxFault {
  if (previous && isFlag(previous) && !previous.text.includes('='))
    flagsIn(previous, [...GLOBAL_FLAGS, ...(verb?.flags ?? [])], verb && path);
  return new SyntaxFault(
    word,
    `${code(`${path} ${word.text}`)} is not simulated.${didYouMean(word.text, [...next.keys()])}`,
  );
}

function awaitsValue({ name, short, bare }: Flag, { text }: Word): boolean {
  return bare === undefined && (text === `--${name}` || text === `-${short ?? '-'}`);
}

/** The flags in one word, each with the value attached to it: `--all`, `--output=json`, `-ojson`, `-Rf`. */
function flagsIn(word: Word, known: readonly Flag[], command: string | undefined): [Flag, string | undefined][] {
  const refuse = (spelling: string): never => {
    const suggestion =
      spelling.length > 2
        ? didYouMean(
            spelling,
            known.map(({ name }) => `--${name}`),
          )
        : '';
    const place = command ? ` for ${code(command)}` : '';
    throw new SyntaxFault(word, `The flag ${code(spelling)} is not simulated${place}.${suggestion}`);
  };
  const [, name, value] = /^--([^=]*)(?:=(.*))?$/s.exec(word.text) ?? [];
  if (name !== undefined) return [[known.find((flag) => flag.name === name) ?? refuse(`--${name}`), value]];
  const found: [Flag, string | undefined][] = [];
  for (let i = 1; i < word.text.length; i++) {
    const letter = word.text.charAt(i);
    const flag = known.find(({ short }) => short === letter) ?? refuse(`-${letter}`);
    const tail = word.text.slice(i + 1);
    if (tail.startsWith('=') || (tail && flag.bare === undefined)) return [...found, [flag, tail.replace(/^=/, '')]];
    found.push([flag, undefined]);
  }
  return found;
}

export function didYouMean(typed: string, candidates: readonly string[]): string {
  const meant = nearest(typed, candidates);
  return meant === undefined ? '' : ` Did you mean ${code(meant)}?`;
}
