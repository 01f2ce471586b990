import { type Location, startOf } from '../findings/diagnostic';
import { textOf, type View } from '../io/view';

/** Where a file has lost lines, if that is its only edit. Any other edit could be about something else. */
export function placeOfDeletion(file: string, now: View, before: View | undefined): Location {
  const [kept, old] = [linesOf(now, file), linesOf(before, file)];
  const first = kept.findIndex((line, i) => line !== old[i]);
  const lost = old.length - kept.length;
  if (lost <= 0 || (first >= 0 && kept.slice(first).some((line, i) => line !== old[first + lost + i])))
    return startOf(file);
  const start = { line: first < 0 ? kept.length - 1 : first, character: 0 };
  return { file, range: { start, end: start } };
}

function linesOf(view: View | undefined, file: string): string[] {
  return (view ? textOf(view, file) : '').trimEnd().split(/\r?\n/);
}
