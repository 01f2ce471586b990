// Valid YAML that kubectl silently reads as something other than what was meant.
import { isScalar, type Pair, type Scalar } from 'yaml';
import { code } from '../base';
import { isStrayKey, strayKeyShown } from '../kube';
import { type Problem, replacing } from './problem';
import { NO_BREAK_SPACE } from './syntax';
import { lineEndingOf, lineStart } from './text';
import { spanOf, textOf, valueOf } from './tree';

/** File modes that people mean as octal, and that make no sense as decimal numbers. */
const OCTAL_MODE = /^(?:4[04][04]|500|55[05]|[67][0-7][0-7])$/;

export function misreadPair({ key, value }: Pair, name: string): Problem | undefined {
  if (!isScalar(key)) return undefined;
  const written = textOf(key);
  if (written.toLowerCase() !== name.toLowerCase()) {
    const message = `kubectl reads the key ${code(written)} as ${code(name)}. Quote it to keep it.`;
    return misread(key, message, `"${written}"`, 'Quote the key');
  }
  const noBreaks = key.type === 'PLAIN' ? /^\u00a0+/.exec(written)?.[0].length : undefined;
  if (noBreaks) return misread(key, NO_BREAK_SPACE, ' '.repeat(noBreaks) + written.slice(noBreaks), 'Use spaces');
  if (!isScalar(value) || value.type !== 'PLAIN') return undefined;
  const digits = textOf(value);
  if ((name !== 'defaultMode' && name !== 'mode') || !OCTAL_MODE.test(digits)) return undefined;
  const octal = `0${Number(valueOf(value)).toString(8)}`;
  const message = `Without a leading zero, ${code(digits)} is a decimal number: the file mode ${code(octal)}.`;
  return misread(value, message, `0${digits}`, `Write ${code(`0${digits}`)}`);
}

export function misreadScalar(scalar: Scalar): Problem | undefined {
  const inner = scalar.type === 'PLAIN' ? /^[“”‘’]([^“”‘’\n]*)[“”‘’]$/.exec(textOf(scalar))?.[1] : undefined;
  if (inner === undefined) return undefined;
  const message = 'Curly quotes (“ ”) quote nothing in YAML, so they become part of the text.';
  return misread(scalar, message, JSON.stringify(inner), 'Use straight quotes');
}

function misread(scalar: Scalar, message: string, text: string, title: string): Problem {
  return { rule: 'misread-value', message, ...spanOf(scalar), fix: replacing(spanOf(scalar), text, title) };
}

/** A key without a value may really be a value, perhaps a Secret's, so it is not always shown in full. */
function keyShown({ value }: Pair, name: string): string {
  const isBare = value === null || (isScalar(value) && textOf(value) === '');
  return code(isBare && isStrayKey(name, null) ? strayKeyShown(name) : name);
}

export function duplicateKey(earlier: Pair, name: string, isLossy: boolean): Problem {
  const message = `${keyShown(earlier, name)} is given again further down, and kubectl silently keeps only the last.`;
  return { rule: 'duplicate-key', message, isLossy, ...spanOf(earlier.key) };
}

export function overriddenByMerge(earlier: Pair, name: string): Problem {
  const message = `kubectl lets the \`<<\` further down replace ${keyShown(earlier, name)}. Put the \`<<\` first.`;
  return { rule: 'duplicate-key', message, ...spanOf(earlier.key) };
}

/** `first` is the key with which the second object begins. */
export function missingSeparator(text: string, first: Pair): Problem {
  const start = lineStart(text, spanOf(first.key).start);
  return {
    rule: 'missing-separator',
    message: 'The object above is never applied: with no `---` before this line, kubectl lets this one overwrite it.',
    ...spanOf(first.key),
    fix: replacing({ start, end: start }, `---${lineEndingOf(text)}`, 'Add `---`'),
  };
}
