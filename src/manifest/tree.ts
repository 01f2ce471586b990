import { type Document, isNode, isScalar, type Pair, parseDocument, type Scalar } from 'yaml';
import { TREE_SIZE_MAX } from './limits';
import { underIndentedLines } from './quick';
import { keyText, resolvePlain } from './scalars';
import { applyEdits, type Edit, lineStart, type Span } from './text';

/** The syntax of one document. All its scalars are text, and it holds what it can of a broken document. */
export type Tree = Document.Parsed;

const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, merge: false } as const;

export function parseTree(written: string): Tree | undefined {
  if (written.length > TREE_SIZE_MAX) return undefined;
  const text = written.replace(/\r(?!\n)/g, '\n');
  try {
    const tree = parseDocument(text, OPTIONS);
    if (tree.errors.length === 0) return tree;
    const edits = [...escapedApostrophes(text, tree), ...underIndentedLines(text).map((at) => joinLine(text, at))];
    return edits.length === 0 ? tree : parseDocument(applyEdits(text, edits), OPTIONS);
  } catch (error) {
    if (error instanceof RangeError) return undefined; // Nested past the stack.
    throw error;
  }
}

// What kubectl allows and `yaml` does not is rewritten at the same length, so that every offset still holds.

function joinLine(text: string, start: number): Edit {
  const previous = lineStart(text, start - 1);
  const comment = /(?:^|\s)#[^"']*$/.exec(text.slice(previous, start));
  const from = comment ? previous + comment.index : start - (text[start - 2] === '\r' ? 2 : 1);
  return { start: from, end: start, text: ' '.repeat(start - from) };
}

function escapedApostrophes(text: string, tree: Tree): Edit[] {
  return tree.errors
    .filter(({ code, pos }) => code === 'BAD_DQ_ESCAPE' && text.startsWith("\\'", pos[0]))
    .map(({ pos: [start] }) => ({ start, end: start + 2, text: `${DROPPED}'` }));
}

/** A noncharacter, which no YAML text may hold. */
const DROPPED = '\uFFFF';

export function spanOf(node: unknown): Span {
  const [start, end] = (isNode(node) ? node.range : undefined) ?? [0, 0];
  return { start, end };
}

export function textOf({ value, source }: Scalar): string {
  return (typeof value === 'string' ? value : (source ?? '')).replaceAll(DROPPED, '');
}

export function valueOf(scalar: Scalar): string | number | boolean | null {
  const text = textOf(scalar);
  const tag = scalar.tag?.replace('tag:yaml.org,2002:', '!!');
  if (tag === undefined) return scalar.type === 'PLAIN' || scalar.type === undefined ? resolvePlain(text) : text;
  if (tag === '!!binary') return fromBase64(text);
  return ['!!int', '!!float', '!!bool', '!!null'].includes(tag) ? resolvePlain(text) : text;
}

function fromBase64(text: string): string {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
  } catch {
    return text;
  }
}

/** The key as kubectl reads it, if it is one that JSON can have. */
export function keyOf({ key }: Pair): string | undefined {
  const value = isScalar(key) ? valueOf(key) : null;
  return value === null ? undefined : keyText(value);
}

export function isMerge({ key }: Pair): boolean {
  return isScalar(key) && key.type === 'PLAIN' && key.source === '<<';
}
