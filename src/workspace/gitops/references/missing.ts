// The rule `dependency-missing`.
import { code, named, shortKind, valueAt } from '../../../base';
import { setField } from '../../../manifest';
import { type Diagnostic, fileEdits, notice } from '../../findings/diagnostic';
import type { View } from '../../io/view';
import { isSuspended } from '../deployer';
import { type Absence, type AbsenceContext, absenceOf } from './absence';
import { hasHash, type ReferenceCatalog, type Referent } from './catalog';
import type { Reference } from './fields';

export function missingAmong(
  references: readonly Reference[],
  catalog: ReferenceCatalog,
  around: AbsenceContext,
  view: View,
): Diagnostic[] {
  return references.flatMap((reference) => {
    const { holder, path } = reference;
    const absence = isSuspended(holder) ? undefined : absenceOf(reference, catalog, around);
    if (!absence) return [];
    const { other } = absence;
    // Anything else may have been made by hand, and what was not read may have taken the deleted object over.
    const isCertain = absence.evidence === 'removed' && absence.isDeleted && catalog.cluster.isComplete;
    const message = messageOf(reference, absence, catalog);
    return {
      ...notice('dependency-missing', isCertain ? 'error' : 'warning', message, holder.locate(path)),
      related: other ? [{ ...other.locate(), message: named(other.ref) }] : [],
      fix: other && absence.evidence !== 'kustomized' ? fixOf(reference, other, catalog, view) : undefined,
    };
  });
}

function consequenceOf({ holder, use, isOptional }: Reference): string {
  if (use === 'dependency') return `${named(holder.ref)} waits for ever`;
  if (isOptional) return `Flux deploys ${named(holder.ref)} without these values`;
  return use === 'project' ? `Argo CD cannot sync ${named(holder.ref)}` : `Flux cannot reconcile ${named(holder.ref)}`;
}

function messageOf(reference: Reference, absence: Absence, { cluster }: ReferenceCatalog): string {
  const { ref, use } = reference;
  const [consequence, wanted] = [consequenceOf(reference), named(ref)];
  const where = ref.namespace === '' ? '' : ` in namespace ${code(ref.namespace)}`;
  const lacking = `${consequence}: the files of ${code(cluster.label)} have no ${wanted}${where}.`;
  switch (absence.evidence) {
    case 'removed': {
      const { other, isDeleted } = absence;
      const hint = other ? ` It is now ${code(`${other.ref.namespace}/${other.ref.name}`.replace(/^\//, ''))}.` : '';
      return isDeleted
        ? `${consequence}: this change deletes ${wanted}.${hint}`
        : `On a new cluster, ${consequence}: this change takes ${wanted} out of the files.${hint}`;
    }
    case 'kustomized': {
      const mend = use === 'settings' ? 'Set `disableNameSuffixHash`, or list' : 'Write that name, or list';
      const cause = `Kustomize renames ${wanted} to ${code(absence.other.ref.name)}, but not in this field`;
      return `${consequence}: ${cause}. ${mend} the field under \`nameReference\` in its \`configurations\`.`;
    }
    case 'namespace': {
      const limit = use === 'settings' ? ', but only the same namespace counts' : '';
      return `${lacking} There is one in ${code(absence.other.ref.namespace)}${limit}.`;
    }
    case 'kind': {
      const limit = use === 'dependency' ? `, but a ${shortKind(ref.kind)} can depend only on its own kind` : '';
      return `${lacking} They have ${named(absence.other.ref)}${limit}.`;
    }
    default:
      return absence.other ? `${lacking} Did you mean ${code(absence.other.ref.name)}?` : lacking;
  }
}

/** Changes the one field in which the reference differs from its referent, if the user's file has it as it is sent. */
function fixOf(reference: Reference, referent: Referent, catalog: ReferenceCatalog, view: View): Diagnostic['fix'] {
  const { holder, path, ref, kinds, use } = reference;
  const [key, another] = (['name', 'namespace', 'kind'] as const).filter((each) => ref[each] !== referent.ref[each]);
  if (key === undefined || another !== undefined || !kinds.includes(referent.ref.kind)) return undefined;
  const namesakes = catalog.referents(ref.kind).named(ref.name);
  const isAmbiguous = namesakes.some((each) => each !== referent && each.object !== holder);
  if (key === 'namespace' && (use === 'settings' || isAmbiguous)) return undefined;
  if (hasHash(referent)) return undefined;
  const { file, range } = holder.locate(path);
  const source = view.source(file);
  const origin = source?.fieldAt(range.start)?.origin;
  if (!source || !origin || valueAt(source.sections[origin.document]?.document.value, origin.path) !== ref.name)
    return undefined;
  const value = key === 'kind' ? shortKind(referent.ref.kind) : referent.ref[key];
  const field = key === 'name' ? origin.path : [...origin.path.slice(0, -1), key];
  const edits = setField(source, { document: origin.document, path: field }, value);
  const title = key === 'name' ? `Change to ${code(value)}` : `Set ${code(key)} to ${code(value)}`;
  return edits && { title, edits: fileEdits(source, edits) };
}
