// Follows the indentation of a sketch as a YAML parser would. A parser of the library's cannot pass over the marks.
import { ANY, type Shape } from '../../kube';
import {
  type Entry,
  type Level,
  type Misfit,
  misfitOfBlock,
  misfitOfKey,
  misfitOfScalar,
  rootShapeOf,
  shapeUnder,
} from './fields';
import { Mounts } from './mounts';
import { ANY_MARK, MARK } from './sketch';

export type Flaw =
  | Misfit
  | { readonly type: 'no-volume'; readonly name: string }
  /** It goes on the line of what comes before it. */
  | { readonly type: 'joined' }
  /** The same, of the `---` between two objects. */
  | { readonly type: 'joined-separator' }
  /** Stray text follows the last line from `toYaml`. */
  | { readonly type: 'trailing' }
  /** The first line from `toYaml` has another indentation than the rest. */
  | { readonly type: 'ragged'; readonly first: number; readonly rest: number }
  /** It is indented under what has a value already, or to no open level. */
  | { readonly type: 'misindented'; readonly column: number }
  /** It is an item among keys, or a key among items. */
  | { readonly type: 'mixed'; readonly isItem: boolean };

export interface FlawAt {
  readonly flaw: Flaw;
  readonly offset: number;
  /** The key of a file such as `config.yaml`, if the flaw is in its text. */
  readonly inFile?: string;
}

/** What `toYaml` prints for these may be a scalar. */
const UNTYPED_MARKS = `${MARK.item}${MARK.yaml}`;
const BLOCK_MARKS = `${MARK.list}${MARK.map}${UNTYPED_MARKS}`;
const DEPTH_MAX = 100;
const SPACES = /[ \t]*/y;
const DASH = /-(?: +|(?=\r?\n|$))/y;
const KEY = new RegExp(
  `("[^"\\n]*"|'[^'\\n]*'|[^\\s"'#[{|>${BLOCK_MARKS}](?:[^\\n:#]|:(?=\\S)|(?<=\\S)#)*):(?=\\s|$)`,
  'y',
);
const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'/y;
const FLOW_TOKEN = /"(?:[^"\\]|\\[^])*"|(?<=[\s[{,])'(?:[^']|'')*'|[[\]{}]/g;
const ANCHOR_OR_TAG = /(?:[&!]\S*[ \t]*)*/y;
const BLOCK = new RegExp(`[${BLOCK_MARKS}]\\n *${MARK.rest}`, 'y');
/** Nothing more, a comment, or a hole, which may be empty or start a line of its own. */
const LINE_END = new RegExp(`[ \\t]*(?:[#${MARK.hole}].*)?\\r?(?:\\n|$)`, 'y');
const LONE_HOLE = new RegExp(`${MARK.hole}(?=[ \\t]*$)`, 'my');
const STRAY_WORD = /[!-9;-~]+(?=[ \t]*$)/my;
const PLAIN = /(?:[^\n#]|(?<=\S)#)*/y;
/** What a plain scalar cannot hold: a key, or lines from `toYaml` that `indent` has moved in. */
const NOT_PLAIN = new RegExp(`(?<!\\S)\\S*:(?=\\s|$)|[${MARK.list}${MARK.map}]|(?<=  )[${UNTYPED_MARKS}]`);
/**
 * Helm splits at the start of a line even if text follows. A `---` at the end of a line, with an object under it, was
 * meant to split too. A hole that has a line to itself may be empty, or end that line.
 */
const SEPARATOR = new RegExp(
  `^---|(?<=[^\\s#-])(?<!^ *${MARK.hole}+)---(?=\\s*\\n(?:#.*\\r?\\n)*(?:apiVersion|kind):)`,
  'm',
);

/** `nameAt` gives the last key of the value that is printed at an offset. A document ends at its first flaw of syntax. */
export function flawsIn(text: string, nameAt: (offset: number) => string): FlawAt[] {
  let start = 0;
  return text.split(SEPARATOR).flatMap((document) => {
    const offset = start;
    start += document.length + '---'.length;
    if (!/^ *kind:/m.test(document)) return [];
    const { flaws } = new Layout(document, rootShapeOf(document), (at) => nameAt(offset + at));
    const end = document.length;
    if (offset + end < text.length && !document.endsWith('\n'))
      flaws.push({ flaw: { type: 'joined-separator' }, offset: end });
    return flaws.map((each) => ({ ...each, offset: offset + each.offset }));
  });
}

class Layout {
  readonly flaws: FlawAt[] = [];
  /** The maps and lists that are open, from the outermost inwards. */
  readonly #levels: Level[] = [];
  readonly #root: Entry;
  readonly #mounts = new Mounts();
  #at = 0;
  #lineStart = 0;
  #isDone = false;

  constructor(
    private readonly text: string,
    root: Pick<Entry, 'shape' | 'isAddOn'>,
    private readonly nameAt: (offset: number) => string,
  ) {
    this.#root = { key: undefined, state: 'open', ...root };
    while (this.#at < text.length && !this.#isDone) {
      this.#lineStart = this.#at;
      this.#line();
      this.#at = text.indexOf('\n', this.#at) + 1 || text.length;
    }
    if (this.#isDone || this.flaws.length > 0) return;
    const mount = this.#mounts.withoutVolume();
    if (mount) this.#note({ type: 'no-volume', name: mount.name }, mount.offset);
  }

  get #entry(): Entry {
    return this.#levels.at(-1)?.entry ?? this.#root;
  }

  get #column(): number {
    return this.#at - this.#lineStart;
  }

  #line(): void {
    this.#match(SPACES);
    const [first = '\n', level, entry] = [this.text[this.#at], this.#levels.at(-1), this.#entry];
    if (first === '\n' || first === '\r') return;
    const isDeeper = this.#column > (level?.column ?? -1);
    const ragged = entry.state === 'unknown' && first !== MARK.yaml ? this.#raggedness() : undefined;
    if (ragged) return this.#stop(ragged);
    if (entry.state === 'unknown' && (isDeeper || (first === '-' && !level?.isList && this.#column === level?.column)))
      return;
    if (entry.state === 'literal' && isDeeper && this.#column >= (entry.textColumn ??= this.#column)) return;
    if (first === '#') return;
    if (entry.state === 'literal' && first === MARK.rest)
      return this.#stop({ type: 'ragged', first: entry.textColumn ?? 0, rest: this.#column });
    const hasValue =
      entry.state === 'literal' ||
      (entry.key !== undefined && entry.shape !== ANY && (entry.state === 'word' || entry.state === 'closed'));
    if (hasValue && isDeeper && this.#peek(LONE_HOLE)) return this.#stop({ type: 'misindented', column: this.#column });
    if (!isDeeper || !this.#continuesScalar(entry)) this.#node();
  }

  /** A list under a field's one word is more words of that to YAML, but was hardly meant so. */
  #continuesScalar({ state, key, shape }: Entry): boolean {
    const text = this.#peek(PLAIN) ?? '';
    if ((state !== 'word' && state !== 'words') || NOT_PLAIN.test(text) || UNTYPED_MARKS.includes(text[0] ?? ' '))
      return false;
    return state === 'words' || key === undefined || shape === ANY || !this.#peek(DASH);
  }

  /** At the start of a line, or after a dash. */
  #node(): void {
    const first = this.text[this.#at] ?? '';
    if (this.#peek(DASH) !== undefined) return this.#item();
    if (BLOCK_MARKS.includes(first) && this.#peek(BLOCK)) return this.#block(first);
    const key = this.#peek(KEY)?.slice(0, -1);
    if (key !== undefined && !key.startsWith(`${MARK.hole} `)) return this.#pair(key);
    const isAfterDash = /\S/.test(this.text.slice(this.#lineStart, this.#at));
    const isText = ANY_MARK.test(first) || first === '?';
    if ((isText && !isAfterDash) || this.#peek(PLAIN)?.includes(`:${MARK.hole}`)) return this.#passOver();
    if (this.#entry.state === 'open' && this.#column > (this.#levels.at(-1)?.column ?? -1)) return this.#value();
    const joined = this.#match(/\w+:(?=\S)/y) !== undefined;
    this.#stop(joined ? { type: 'joined' } : { type: 'misindented', column: this.#column });
  }

  #item(): void {
    const level = this.#enter(true);
    if (!level) return;
    level.entry = { key: undefined, state: 'open', shape: level.shape.item ?? ANY, isAddOn: level.isAddOn };
    this.#match(DASH);
    if (this.#levels.length > DEPTH_MAX) this.#isDone = true;
    else if (this.text[this.#at] === MARK.hole || this.#peek(LINE_END) === undefined) this.#node();
  }

  #pair(written: string): void {
    const level = this.#enter(false);
    if (!level) return;
    const key = written.trim().replace(/^(["'])(.*)\1$/, '$2');
    if (level.shape.fields && /^\w+:\w/.test(key))
      return this.#stop({ type: 'joined' }, this.#at + key.indexOf(':') + 1);
    if (level.entry.key !== undefined && level.entry.state !== 'open') level.keys.add(level.entry.key);
    const misfit = misfitOfKey(key, level, this.#levels);
    // A second object starts here, and each of its other keys would be marked too.
    if (misfit?.type === 'duplicate-key' && (key === 'apiVersion' || key === 'kind')) return this.#stop(misfit);
    // The keys of one block are misplaced together.
    if (misfit?.type !== 'unknown-field' || !level.hasUnknownField) this.#note(misfit);
    level.hasUnknownField ||= misfit?.type === 'unknown-field';
    level.entry = { key, state: 'open', shape: shapeUnder(level, key), isAddOn: level.isAddOn };
    this.#at += written.length + 1;
    this.#match(SPACES);
    this.#value();
  }

  #value(): void {
    const entry = this.#entry;
    this.#match(ANCHOR_OR_TAG);
    const [start, first = '\n'] = [this.#at, this.text[this.#at]];
    if ('\r\n#'.includes(first)) return;
    if (first === '|' || first === '>') {
      entry.state = /^.[-+]?\d/.test(this.text.slice(start, start + 3)) ? 'unknown' : 'literal';
      this.#match(/.[-+\d]*/y);
      if (first === '|' && entry.shape.type === 'string' && /\.ya?ml$/.test(entry.key ?? '')) this.#file(entry.key);
      return this.#endLine();
    }
    if ('"\'[{'.includes(first)) {
      if (first === '[' || first === '{') this.#skipFlow();
      else this.#isDone = this.#match(QUOTED) === undefined;
      this.#scalar(this.text.slice(start, this.#at), start);
      entry.state = 'closed';
      return this.#endLine();
    }
    const plain = this.#peek(PLAIN) ?? '';
    const joined = plain.search(NOT_PLAIN);
    if (joined >= 0) return this.#stop({ type: 'joined' }, start + joined);
    this.#scalar(plain.trim(), start);
    entry.state = /\S\s+\S/.test(plain) ? 'words' : 'word';
    // What `toYaml` prints here is taken for a scalar, and so has no further lines.
    if (UNTYPED_MARKS.includes(plain.at(-1) ?? ' ')) this.#match(/.*\n/y);
  }

  /** The text of a literal that is itself YAML, up to the end of its first document. */
  #file(inFile: string | undefined): void {
    const start = this.text.indexOf('\n', this.#at) + 1 || this.text.length;
    const end = new RegExp(`^ {0,${this.#levels.at(-1)?.column ?? 0}}\\S|^ *---`, 'gm');
    end.lastIndex = start;
    const text = this.text.slice(start, end.exec(this.text)?.index);
    // Another program's placeholders may stand for any text.
    if (/\{\{|\{%|<%/.test(text)) return;
    for (const { flaw, offset } of new Layout(text, { shape: ANY, isAddOn: false }, () => '').flaws)
      this.flaws.push({ flaw, offset: start + offset, inFile });
  }

  /** A map or a list in brackets counts as one. */
  #scalar(text: string, offset: number): void {
    this.#note(misfitOfScalar(text, this.#entry), offset);
    if (this.#entry.shape.type === 'string') this.#mounts.addScalar(text, offset, this.#levels);
    else if (this.#entry.key === undefined || this.#entry.key.startsWith('volume'))
      this.#mounts.addUnknown(this.#levels);
  }

  /** The lines from `toYaml`. The default tells less of their type than their place does: many a list starts as `{}`. */
  #block(mark: string): void {
    const [column, start, { state, shape }] = [this.#column, this.#at, this.#entry];
    const ragged = this.#raggedness();
    const isAfterDash = /\S/.test(this.text.slice(this.#lineStart, start));
    if (ragged && !(isAfterDash && UNTYPED_MARKS.includes(mark))) return this.#stop(ragged);
    const peer = this.#levels.findLast((level) => level.column === column);
    const isFirst = state === 'open' && column >= (this.#levels.at(-1)?.column ?? 0);
    const isUnder = isFirst && (!peer || shape.type === 'list' || (shape === ANY && mark !== MARK.map));
    const isInList = isUnder ? shape.type === 'list' : peer?.isList;
    if (mark === MARK.item && isInList) return this.#stop({ type: 'mixed', isItem: false });
    if (isUnder) {
      this.#note(misfitOfBlock(this.nameAt(start), this.#levels, undefined));
      // Whether a list or a map has been opened is known only from the field.
      if (shape.type === 'list' || shape.type === 'map' || shape.type === 'struct')
        this.#enterBlock(shape.type === 'list');
      else this.#entry.state = 'unknown';
    } else {
      const isList = peer?.isList ?? false;
      if (mark === MARK.list && peer && !isList && peer.shape.type === 'struct')
        return this.#stop({ type: 'mixed', isItem: true });
      // Keys may follow a list that is level with its own key.
      const level = this.#enter(isList);
      if (level) this.#note(misfitOfBlock(this.nameAt(start), this.#levels, level));
      if (level) level.entry = { ...level.entry, state: isList ? 'unknown' : 'closed' };
    }
    if (this.#isDone) return;
    this.#mounts.addUnknown(this.#levels);
    this.#match(BLOCK);
    if (this.#peek(STRAY_WORD)) this.#stop({ type: 'trailing' });
    this.#endLine();
  }

  #raggedness(): Flaw | undefined {
    const [first, rest] = [this.#column, this.#peek(BLOCK)?.replace(/[^ ]/g, '').length];
    return rest === undefined || rest === first ? undefined : { type: 'ragged', first, rest };
  }

  /** The template may go on to add keys to a list's last item. */
  #enterBlock(isList: boolean): void {
    const level = this.#enter(isList);
    if (level && isList) level.entry.state = 'unknown';
  }

  /** A line that may be anything, or nothing. All that is further in than the level around it is passed over too. */
  #passOver(): void {
    while ((this.#levels.at(-1)?.column ?? -1) > this.#column) this.#levels.pop();
    if (this.#column === 0) this.#isDone = true;
    this.#entry.state = 'unknown';
    this.#mounts.addUnknown(this.#levels);
  }

  /** The level that a key or an item at this column belongs to. It is opened if need be. */
  #enter(isList: boolean): Level | undefined {
    const [levels, column, entry] = [this.#levels, this.#column, this.#entry];
    const inner = levels.at(-1);
    const isUnder = !inner || column > inner.column || (isList && !inner.isList && column === inner.column);
    if (isUnder && entry.state === 'open') {
      const { shape, isAddOn, key } = entry;
      const fits =
        shape.type === 'any' ||
        shape.lenient === true ||
        (isList ? shape.type === 'list' : shape.type === 'map' || shape.type === 'struct');
      if (!fits) this.#note({ type: 'wrong-type', key, expected: shape.type, found: isList ? 'a list' : 'a map' });
      const own: Shape = fits ? shape : ANY;
      levels.push({
        column,
        isList,
        key,
        shape: own,
        isAddOn,
        keys: new Set(),
        entry: { key: undefined, state: 'closed', shape: ANY, isAddOn },
      });
      entry.state = 'closed';
      return levels.at(-1);
    }
    const index = levels.findLastIndex((level) => level.column === column && level.isList === isList);
    if (index >= 0) {
      levels.length = index + 1;
      return levels[index];
    }
    const isMixed = levels.some((level) => level.column === column);
    this.#stop(isMixed ? { type: 'mixed', isItem: isList } : { type: 'misindented', column });
    return undefined;
  }

  #skipFlow(): void {
    let depth = 0;
    for (const { 0: token, index } of this.text.slice(this.#at).matchAll(FLOW_TOKEN)) {
      depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}');
      if (depth === 0) return void (this.#at += index + 1);
    }
    this.#isDone = true;
  }

  #endLine(): void {
    if (this.#isDone || this.#peek(LINE_END) !== undefined) return;
    this.#match(SPACES);
    this.#stop({ type: 'joined' });
  }

  #note(flaw: Flaw | undefined, offset = this.#at): void {
    if (flaw) this.flaws.push({ flaw, offset });
  }

  #stop(flaw: Flaw, offset = this.#at): void {
    this.#note(flaw, offset);
    this.#isDone = true;
  }

  #peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    return pattern.test(this.text) ? this.text.slice(this.#at, pattern.lastIndex) : undefined;
  }

  #match(pattern: RegExp): string | undefined {
    const found = this.#peek(pattern);
    this.#at += found?.length ?? 0;
    return found;
  }
}
