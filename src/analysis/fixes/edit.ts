import { deepEqual, type FieldPath, isJsonArray, isJsonObject, type Json, own, valueAt } from '../../base';
import { holds, type Manifest, type ManifestEdit } from '../../kube';

/** The manifests as they would be read after the edits. Each keeps its origin, so findings can be compared. */
export function applyEdits(manifests: readonly Manifest[], edits: readonly ManifestEdit[]): Manifest[] {
  const result = [...manifests];
  for (const [n, edit] of edits.entries()) {
    const i = result.findIndex((manifest) => holds(manifest.origin, edit.at));
    const target = result[i];
    if (!target) continue;
    if (edit.action === 'move-before') {
      result.splice(i, 1);
      const place = result.findIndex((manifest) => holds(manifest.origin, edit.before));
      result.splice(Math.max(0, place), 0, target);
    } else if (edit.action === 'insert-after') {
      result.splice(i + 1, 0, {
        body: edit.body,
        origin: { source: target.origin.source, document: -1 - n, path: [] },
      });
    } else {
      const body = edited(target.body, edit.at.path.slice(target.origin.path.length), edit);
      if (isJsonObject(body) && !deepEqual(body, target.body)) result[i] = { ...target, body };
    }
  }
  return result;
}

function edited(value: Json | undefined, [step, ...rest]: FieldPath, edit: ManifestEdit): Json | undefined {
  if (step === undefined) return edit.action === 'set' ? edit.value : undefined;
  const child = edited(valueAt(value, [step]), rest, edit);
  if (typeof step === 'number') {
    const items = isJsonArray(value) ? value : [];
    return child === undefined ? items.toSpliced(step, 1) : items.toSpliced(step, 1, child);
  }
  const map = isJsonObject(value) ? value : {};
  const renamed = edit.action === 'rename' && rest.length === 0 ? { [edit.to]: own(map, step) } : {};
  return Object.fromEntries(
    Object.entries({ ...map, [step]: child, ...renamed }).filter(([, each]) => each !== undefined),
  );
}
