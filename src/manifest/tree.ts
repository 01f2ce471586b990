import { type Document, isNode, isScalar, type Pair, parseDocument, type Scalar, visit, type YAMLError } from 'yaml';
import { decodeBase64 } from '../base';
import { TREE_PARTS_MAX, TREE_SIZE_MAX } from './limits';
import { underIndentedLines } from './fast-path';
import { keyText, resolvePlain } from './scalars';
import { applyEdits, type Edit, lineEnd, lineStart, type Span } from './text';

/** The syntax of one document. All its scalars are text, and it holds what it can of a broken document. */
export type Tree = Document.Parsed;

const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, merge: false } as const;

export function parseTree(written: string): Tree | undefined {
  if (hasTooManyParts(written)) return undefined;
  const text = written.replace(/\r(?!\n)/g, '\n');
  try {
    const tree = parseDocument(text, OPTIONS);
    const edits = [...finalColons(text, tree), ...(tree.errors.length > 0 ? rewrites(text, tree) : [])];
    const distinct = [...new Map(edits.map((edit) => [edit.start, edit])).values()];
    return distinct.length === 0 ? tree : parseDocument(applyEdits(text, distinct), OPTIONS);
  } catch (error) {
    if (error instanceof RangeError) return undefined; // Nested past the stack.
    throw error;
  }
}

export function hasTooManyParts(text: string): boolean {
  if (text.length > TREE_SIZE_MAX) return true;
  const part = /[\n,[{]|[-?] /g;
  let parts = 0;
  while (parts <= TREE_PARTS_MAX && part.test(text)) parts++;
  return parts > TREE_PARTS_MAX;
}

// What kubectl allows and `yaml` does not is rewritten at the same length, so that every offset still holds.

// Noncharacters stand for nothing, for a line break and for a colon.
const [NOTHING, BREAK, COLON] = ['\uFFFF', '\uFFFE', '\uFDD0'];

/** For kubectl only a colon before a space ends a plain key, so `[2001:db8::]` holds a text and not a map. */
function finalColons(text: string, tree: Tree): Edit[] {
  const edits: Edit[] = [];
  if (!/:[,\]}]/.test(text)) return edits;
  visit(tree, {
    Scalar(_, scalar) {
      const { start, end } = spanOf(scalar);
      if (scalar.type === 'PLAIN' && start < end && /^:[,\]}]/.test(text.slice(end, end + 2)))
        edits.push({ start: end, end: end + 1, text: COLON });
    },
  });
  return edits;
}

function rewrites(text: string, { errors }: Tree): Edit[] {
  const isQuoted = errors.some(({ message }) => /^Missing closing .quote/.test(message));
  const joins = underIndentedLines(text).map((at) => joinLine(text, at, isQuoted));
  return [...errors.flatMap((error) => rewriteFor(text, error) ?? []), ...joins];
}

/** Pulls the text at `end` up to the line before it, folding the gap as YAML would. */
function joinLine(text: string, end: number, isQuoted: boolean): Edit {
  let start = end;
  for (let skipped = -1; skipped !== start;) {
    while (/[ \t\r\n]/.test(text.charAt(start - 1))) start--;
    skipped = start;
    if (!isQuoted) start -= /(?:^|\s)#[^"']*$/.exec(text.slice(lineStart(text, start), start))?.[0].length ?? 0;
  }
  const blankLines = text.slice(start, end).split('\n').length - 2;
  const folded = isQuoted && blankLines > 0 ? BREAK.repeat(blankLines) : ' ';
  return { start, end, text: folded.padEnd(end - start, isQuoted ? NOTHING : ' ') };
}

/** Rewrites two things that only kubectl accepts: an escaped apostrophe, and a `|` on the line below its key. */
function rewriteFor(text: string, { code, pos: [start] }: YAMLError): Edit | undefined {
  if (code === 'BAD_DQ_ESCAPE' && text.startsWith("\\'", start)) return { start, end: start + 2, text: `${NOTHING}'` };
  const isHeader = /^[|>][-+\d]* *$/.test(text.slice(start, lineEnd(text, start)));
  return isHeader && text.slice(0, start).trimEnd().endsWith(':') ? joinLine(text, start, false) : undefined;
}

export function spanOf(node: unknown): Span {
  const [start, end] = (isNode(node) ? node.range : undefined) ?? [0, 0];
  return { start, end };
}

export function textOf({ value, source }: Scalar): string {
  return (typeof value === 'string' ? value : (source ?? ''))
    .replaceAll(NOTHING, '')
    .replaceAll(BREAK, '\n')
    .replaceAll(COLON, ':');
}

export function valueOf(scalar: Scalar): string | number | boolean | null {
  const text = textOf(scalar);
  const tag = scalar.tag?.replace('tag:yaml.org,2002:', '!!');
  if (tag === undefined) return scalar.type === 'PLAIN' || scalar.type === undefined ? resolvePlain(text) : text;
  if (tag === '!!binary') return decodeBase64(text) ?? text;
  return ['!!int', '!!float', '!!bool', '!!null'].includes(tag) ? resolvePlain(text) : text;
}

/** The key as kubectl reads it, if it is one that JSON can have. */
export function keyOf({ key }: Pair): string | undefined {
  const value = isScalar(key) ? valueOf(key) : null;
  return value === null ? undefined : keyText(value);
}

export function isMerge({ key }: Pair): boolean {
  return isScalar(key) && key.type === 'PLAIN' && key.source === '<<';
}
