import type { Finding, Place } from '../../analysis';
import { code, formatPath } from '../../base';
import type { ManifestEdit, Origin, Remedy } from '../../kube';
import {
  applyEdits,
  applyRemedy,
  type Edit,
  insertDocument,
  moveDocument,
  removeDocument,
  removeField,
  setField,
  Source,
} from '../../manifest';
import { isInRevision } from '../baseline/revision';
import type { Trace } from '../content';
import { type Diagnostic, type FileEdit, fileEdits, type Location } from './diagnostic';

export function diagnosticOf(finding: Finding, trace: Trace, locate: (place: Place) => Location): Diagnostic {
  const { rule, severity, message, at, remedy } = finding;
  const written = remedy && trace.editable(at);
  const diagnostic = {
    rule,
    severity,
    message,
    ...locate(at),
    related: finding.related
      .filter((other) => !isInRevision(other.at))
      .map((other) => ({ ...locate(other.at), message: other.message })),
    fix: written && fixOf(written.source, written.origin, remedy),
    finding,
  };
  return trace.blame?.(diagnostic) ?? diagnostic;
}

export function fixOf(source: Source, at: Pick<Origin, 'document' | 'path'>, remedy: Remedy): Diagnostic['fix'] {
  const edits = applyRemedy(source, at, remedy);
  return edits && { title: titleOf(remedy), edits: fileEdits(source, edits) };
}

function titleOf(remedy: Remedy): string {
  if (remedy.action === 'quote') return 'Quote the value';
  if (remedy.action === 'rename') return `Rename to ${code(remedy.to)}`;
  if (remedy.action === 'move') return `Move to ${code(formatPath(remedy.to))}`;
  return `Change to ${code(typeof remedy.with === 'string' ? remedy.with : JSON.stringify(remedy.with))}`;
}

/** Turns manifest edits into one text edit for each file. Undefined if any of them cannot be made safely. */
export function textEditsOf(editable: Trace['editable'], edits: readonly ManifestEdit[]): FileEdit[] | undefined {
  // Each edit sees the text that the one before left, as two may add to the same missing map.
  const drafts = new Map<Source, Source>();
  const change = (at: Origin, action: ManifestEdit['action'], edit: Editing): boolean => {
    const written = editable(at, action);
    if (!written) return false;
    const draft = drafts.get(written.source) ?? written.source;
    const changes = edit(draft, written.origin);
    if (changes) drafts.set(written.source, new Source(draft.id, applyEdits(draft.text, changes), draft));
    return changes !== undefined;
  };
  const carryOut = (edit: ManifestEdit): boolean => {
    if (edit.action === 'set')
      return change(edit.at, edit.action, (source, at) => setField(source, at, edit.written ?? edit.value));
    if (edit.action === 'remove') return change(edit.at, edit.action, removeField);
    if (edit.action === 'rename') return change(edit.at, edit.action, (source, at) => applyRemedy(source, at, edit));
    if (edit.action === 'insert-after')
      return change(edit.at, edit.action, (source, at) => insertDocument(source, at.document + 1, edit.body));
    const [from, to] = [editable(edit.at, edit.action), editable(edit.before, edit.action)];
    const moved = from?.source.sections[from.origin.document]?.document.text;
    if (moved === undefined || !to) return false;
    return from?.source === to.source
      ? change(edit.at, edit.action, (source, at) => moveDocument(source, at.document, to.origin.document))
      : change(edit.before, edit.action, (source, at) => insertDocument(source, at.document, moved)) &&
          change(edit.at, edit.action, (source, at) => removeDocument(source, at.document));
  };
  if (!edits.every(carryOut)) return undefined;
  return [...drafts].flatMap(([source, draft]) => fileEdits(source, [difference(source.text, draft.text)]));
}

type Editing = (source: Source, at: Origin) => Edit[] | undefined;

/** The one edit that turns `before` into `after`. It spans whole lines, so it splits no `\r\n` or surrogate pair. */
function difference(before: string, after: string): Edit {
  const [old, now] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const start = old.slice(0, head).join('').length;
  const end = start + old.slice(head, old.length - tail).join('').length;
  return { start, end, text: now.slice(head, now.length - tail).join('') };
}
