// The tools that Drydock models match names with several libraries, each with rules of its own. No pattern makes this backtrack.

interface Dialect {
  /** `?`, `[a-c]`, and `\` before a character. */
  readonly hasClasses: boolean;
  /** Whether `*` and `?` match a slash. */
  readonly crossesFolders: boolean;
  /** `{a,b}`. */
  readonly hasAlternatives: boolean;
  /** Whether `**` before a slash stands for any number of folders, or none. */
  readonly hasGlobstar: boolean;
}

/** `*` stands for any text, slashes included; nothing else is special. */
const STARS: Dialect = { hasClasses: false, crossesFolders: true, hasAlternatives: false, hasGlobstar: false };
/** gobwas/glob with no separators, which Argo CD uses for all that follows no other rule. */
export const GOBWAS: Dialect = { hasClasses: true, crossesFolders: true, hasAlternatives: true, hasGlobstar: false };
/** bmatcuk/doublestar, for an Application's values files. */
export const DOUBLESTAR: Dialect = {
  hasClasses: true,
  crossesFolders: false,
  hasAlternatives: true,
  hasGlobstar: true,
};
/** Go's path.Match, for a git generator's `directories`. */
export const PATH_MATCH: Dialect = {
  hasClasses: true,
  crossesFolders: false,
  hasAlternatives: false,
  hasGlobstar: false,
};
/** `git ls-files`, for a git generator's `files`. */
export const PATHSPEC: Dialect = { hasClasses: true, crossesFolders: true, hasAlternatives: false, hasGlobstar: false };

const TOKEN = /\\.|\[[!^]?[^\]]+\]|(?<=^|\/)\*\*(?:\/|$)|\*+|./gs;
const STAR_OR_TEXT = /\*+|[^*]+/g;
const WILDCARD = /[*?[{]/;

/** The lengths of the beginnings of a text that a part of a pattern matches. */
type Reach = ReadonlySet<number>;

export function matchesGlob(pattern: string, text: string, dialect = STARS): boolean {
  return reachOfGlob(pattern, text, dialect).has(text.length);
}

export function reachOfGlob(pattern: string, text: string, dialect = STARS): Reach {
  const open: { readonly from: Reach; readonly ends: number[] }[] = [];
  let reach: Reach = new Set([0]);
  for (const token of pattern.match(dialect.hasClasses ? TOKEN : STAR_OR_TEXT) ?? []) {
    const group = open.at(-1);
    if (token === '{' && dialect.hasAlternatives) open.push({ from: reach, ends: [] });
    else if (group && (token === ',' || token === '}')) {
      group.ends.push(...reach);
      reach = token === ',' ? group.from : new Set(open.pop()?.ends);
    } else reach = advanced(reach, token, text, dialect);
  }
  return open.length === 0 ? reach : new Set();
}

function advanced(reach: Reach, token: string, text: string, dialect: Dialect): Reach {
  const isWild = (at: number): boolean => at < text.length && (dialect.crossesFolders || text[at] !== '/');
  if (!token.startsWith('*')) {
    if (!dialect.hasClasses)
      return new Set([...reach].filter((at) => text.startsWith(token, at)).map((at) => at + token.length));
    const fits = (at: number): boolean => (token === '?' ? isWild(at) : isOneOf(token, text.charAt(at)));
    return new Set([...reach].filter(fits).map((at) => at + 1));
  }
  const isGlobstar = dialect.hasGlobstar && /^\*\*\/?$/.test(token);
  const ends = new Set(reach);
  for (const at of ends) if (isGlobstar ? at < text.length : isWild(at)) ends.add(at + 1);
  if (!token.endsWith('/')) return ends;
  const slashes = advanced(ends, '/', text, dialect);
  return isGlobstar ? new Set([...reach, ...slashes]) : slashes;
}

/** `token` is a character, an escaped one, or a class such as `[!a-c]`. */
function isOneOf(token: string, character: string): boolean {
  const [, negation, members] = /^\[([!^]?)(.+)\]$/s.exec(token) ?? [];
  if (members === undefined || character === '') return character === token.at(-1);
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gs)];
  return ranges.some(([, low = '', high = low]) => low <= character && character <= high) === (negation === '');
}

/** The folders with which a pattern starts, up to its first wildcard. */
export function baseOfGlob(pattern: string): string {
  const steps = pattern.split('/');
  const wild = steps.findIndex((step) => WILDCARD.test(step));
  return (wild < 0 ? steps : steps.slice(0, wild)).join('/');
}
