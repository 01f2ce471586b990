// The kinds of add-ons are known even without their definitions, so one that is misspelt is not assumed to be served.
import { editsBetween, nearest } from '../../../base';
import { ADD_ON_KINDS, groupOf, hasPlaceholder, type Refusal } from '../../../kube';
import { unknownKind } from './unserved';

/** A newer release may have more kinds, so only a name that is one slip away from a known one is refused. */
export function misspeltAddOn(apiVersion: string, kind: string): Refusal | undefined {
  const group = groupOf(apiVersion);
  if (ADD_ON_KINDS.has(`${kind}.${group}`)) return undefined;
  // No definition can have a kind with punctuation, or with letters beyond ASCII.
  const plain = kind.normalize('NFKC').replace(/[^a-z\d-]/gi, '');
  if (plain !== kind && !hasPlaceholder(kind))
    return unknownKind(apiVersion, kind, plain ? ['kind', plain] : undefined);
  for (const id of ADD_ON_KINDS.keys()) {
    const dot = id.indexOf('.');
    const [meantKind, meantGroup] = [id.slice(0, dot), id.slice(dot + 1)];
    if (group === meantGroup && isSlipOf(kind, meantKind)) return unknownKind(apiVersion, kind, ['kind', meantKind]);
    if (kind === meantKind && isMisspelt(group, meantGroup))
      return unknownKind(apiVersion, kind, ['apiVersion', meantGroup + apiVersion.slice(group.length)]);
  }
  return undefined;
}

/** A capital that is added or changed makes another word: `XMesh`, `SCTPRoute`. */
function isSlipOf(kind: string, meant: string): boolean {
  const capitalsOf = (word: string): string => word.replace(/[a-z]/g, '');
  const edits = editsBetween(kind.toLowerCase(), meant.toLowerCase());
  return edits === 0 || (edits === 1 && capitalsOf(kind) === capitalsOf(meant));
}

/** A fork puts something before a group, as in `azmonitoring.coreos.com`, and an experiment goes under `x-k8s.io`. */
function isMisspelt(group: string, meant: string): boolean {
  const isSibling = group.endsWith(meant) || [group, meant].some((each) => each.endsWith('.x-k8s.io'));
  return !isSibling && editsBetween(group, meant) <= 2 && nearest(group, [meant]) !== undefined;
}
