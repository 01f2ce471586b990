import { printable } from './main-io';

const PATIENCE_MS = 300;
const CLEAR_LINE = '\r\u001b[K';

type Progress = (what: string, done: number, total: number) => void;

/** Keeps one line on a terminal that says what is being done. Quick work and pipes see nothing. */
export function withProgress<T>(work: (progress: Progress) => T): T {
  const { stderr, env } = process;
  const shownFromMs = stderr.isTTY && env.TERM !== 'dumb' ? Date.now() + PATIENCE_MS : Infinity;
  try {
    return work((what, done, total) => {
      if (Date.now() < shownFromMs) return;
      const line = `[${done + 1}/${total}] ${printable(what).replaceAll('\n', ' ')}`;
      stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    });
  } finally {
    if (Date.now() >= shownFromMs) stderr.write(CLEAR_LINE);
  }
}
