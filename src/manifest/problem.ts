import type { Edit, Span } from './text';

export const PROBLEM_RULES = [
  'syntax',
  'not-an-object',
  'input-limit',
  'missing-separator',
  'duplicate-key',
  'ignored-text',
  'misread-value',
] as const;

export type ProblemRule = (typeof PROBLEM_RULES)[number];

export interface ProblemFix {
  readonly title: string;
  readonly edits: readonly Edit[];
}

/** Something in a text that kubectl refuses, or reads differently from how it was meant. */
export interface Problem extends Span {
  readonly rule: ProblemRule;
  /** Plain text, with `code` in backticks. It quotes no value, which might be a Secret's. */
  readonly message: string;
  /** What kubectl gives up on: the rest of the file, or only this document. A mere warning stops nothing. */
  readonly stops?: 'file' | 'document';
  /** For a key that is given twice: the later value does not hold the earlier one. */
  readonly isLossy?: boolean;
  readonly fix?: ProblemFix;
}

export function fatal(rule: ProblemRule, message: string, { start, end }: Span, fix?: ProblemFix): Problem {
  return { rule, message, start, end, stops: 'file', fix };
}

export function replacing({ start, end }: Span, text: string, title: string): ProblemFix {
  return { title, edits: [{ start, end, text }] };
}
