import { printable } from './main-io';

const PATIENCE_MS = 300;
const CLEAR_LINE = '\r\u001b[K';

/** One line on a terminal that says what is being done. Quick work and pipes see nothing. */
export class Progress {
  readonly #startMs = Date.now();
  #isShown = false;

  show(what: string, done: number, total: number): void {
    const { stderr } = process;
    if (!stderr.isTTY || process.env.TERM === 'dumb' || Date.now() - this.#startMs < PATIENCE_MS) return;
    const line = `[${done + 1}/${total}] ${printable(what).replaceAll('\n', ' ')}`;
    stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    this.#isShown = true;
  }

  end(): void {
    if (this.#isShown) process.stderr.write(CLEAR_LINE);
  }
}
