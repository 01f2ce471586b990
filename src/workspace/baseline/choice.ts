import { resolve } from '../io/paths';

export type BaselineChoice =
  | { readonly type: 'empty' }
  | { readonly type: 'git'; readonly ref: string }
  | { readonly type: 'snapshot'; readonly file: string };

/** With no choice, the baseline is git's HEAD. */
export function isCommit(choice: BaselineChoice | undefined): boolean {
  return choice === undefined || choice.type === 'git';
}

/** Reads `empty`, `git:REF` or a path. A ref that git could take for a flag is refused. */
export function parseBaseline(text: string, folder: string): BaselineChoice | undefined {
  if (text === '' || /\p{Cc}/u.test(text)) return undefined;
  if (text === 'empty') return { type: 'empty' };
  if (!text.startsWith('git:')) return { type: 'snapshot', file: resolve(folder, text) };
  const ref = text.slice('git:'.length);
  return /^[^-\s]/.test(ref) ? { type: 'git', ref } : undefined;
}
