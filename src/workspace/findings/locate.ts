import type { Finding, Place } from '../../analysis';
import type { ManifestEdit } from '../../kube/manifest';
import type { Origin } from '../../kube/origin';
import type { Remedy } from '../../kube/refusal';
import { formatPath } from '../../kube/json';
import { code } from '../../kube/wording';
import { applyRemedy, type Edit, insertDocument, moveDocument, removeField, setField, type Source } from '../../manifest';
import type { Trace } from '../content';
import { type Diagnostic, type FileEdit, fileEdits, type Location } from './diagnostic';

export function diagnosticOf(finding: Finding, trace: Trace, locate: (place: Place) => Location): Diagnostic {
  const { rule, severity, message, at, remedy } = finding;
  const edits = remedy && edited(trace, at, (source, origin) => applyRemedy(source, origin, remedy));
  return {
    rule,
    severity,
    message,
    ...locate(at),
    related: finding.related.map((other) => ({ ...locate(other.at), message: other.message })),
    fix: remedy && edits && { title: titleOf(remedy), edits },
    finding,
  };
}

function titleOf(remedy: Remedy): string {
  if (remedy.action === 'quote') return 'Quote the value';
  if (remedy.action === 'rename') return `Rename to ${code(remedy.to)}`;
  if (remedy.action === 'move') return `Move to ${code(formatPath(remedy.to))}`;
  return `Change to ${code(typeof remedy.with === 'string' ? remedy.with : JSON.stringify(remedy.with))}`;
}

/** All of them as edits of the user's files, or nothing if any has no safe place there. */
export function textEditsOf(trace: Trace, edits: readonly ManifestEdit[]): FileEdit[] | undefined {
  const all = edits.map((edit) => edited(trace, edit.at, (source, at) => carryOut(trace, edit, source, at)));
  return all.every((each) => each !== undefined) ? all.flat() : undefined;
}

function carryOut(trace: Trace, edit: ManifestEdit, source: Source, at: Origin): Edit[] | undefined {
  if (edit.action === 'set') return setField(source, at, edit.value);
  if (edit.action === 'remove') return removeField(source, at);
  if (edit.action === 'rename') return applyRemedy(source, at, edit);
  if (edit.action === 'insert-after') return insertDocument(source, at.document + 1, edit.body);
  const before = trace.editable(edit.before);
  return before?.source === source ? moveDocument(source, at.document, before.origin.document) : undefined;
}

function edited(trace: Trace, at: Origin, edit: (source: Source, at: Origin) => Edit[] | undefined): FileEdit[] | undefined {
  const written = trace.editable(at);
  const edits = written && edit(written.source, written.origin);
  return edits && fileEdits(written.source, edits);
}
