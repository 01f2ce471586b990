import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver-protocol';
import { completionsAt } from '../../analysis';
import { startsWith } from '../../base';
import { Lines } from '../../manifest';
import type { WorkerState } from './state';
import type { OpenText } from './messages';

const WORD_BEFORE = /["']?[\w./-]*$/;
const WORD_AFTER = /^[\w./-]*["']?/;

/** Labels, names and ports of the last run that suit the field at the cursor, and the fields of add-ons' kinds. */
export function complete(state: WorkerState, buffer: OpenText, position: Position): CompletionItem[] {
  const simulation = state.senderFor(buffer.uri)?.simulation;
  if (!simulation) return [];
  const { text } = buffer;
  const line = new Lines(text).spanOfLine(position.line);
  const cursor = Math.min(line.start + position.character, line.end);
  const start = cursor - (WORD_BEFORE.exec(text.slice(Math.max(line.start, cursor - 300), cursor))?.[0].length ?? 0);
  const end = cursor + (WORD_AFTER.exec(text.slice(cursor, line.end))?.[0].length ?? 0);

  // What is half typed need not parse, so a whole word stands in for it.
  const isNewEntry = (text.slice(line.start, start) + text.slice(end, line.end)).trim() === '';
  const source = state.parse({ ...buffer, text: text.slice(0, start) + (isNewEntry ? 'x: x' : 'x') + text.slice(end) });
  const at = (offset: number): Position => ({ line: position.line, character: offset - line.start });
  const field = source.fieldAt(at(start));
  if (!field || (field.part !== 'value' && !isNewEntry)) return [];

  const { document, path } = field.origin;
  const manifest = source.sections[document]?.manifests.find(({ origin }) => startsWith(path, origin.path));
  if (!manifest) return [];
  const within = path.slice(manifest.origin.path.length, isNewEntry ? -1 : undefined);
  const quote = /^["']/.exec(text.slice(start, cursor))?.[0] ?? '';
  return completionsAt(simulation, manifest.body, within, isNewEntry).map(({ label, detail }) => ({
    label,
    detail,
    kind: label.endsWith(':') ? CompletionItemKind.Field : CompletionItemKind.Value,
    filterText: quote + label.replace(/^"/, ''),
    textEdit: { range: { start: at(start), end: at(end) }, newText: label },
  }));
}
