// Models apis/v1/referencegrant_types.go of kubernetes-sigs/gateway-api.

import type { FieldPath } from '../../base';
import { allReferencesOf, groupOf, hasPlaceholder, type KubeObject, listAt, type Reference, textAt } from '../../kube';
import { allIn, type World } from '../world';
import { GATEWAY_GROUP, REFERENCE_GRANT } from './kinds';

const GUARDED_USES = ['backend', 'certificate', 'subject'];

/** In a mesh, a route that attaches only to Services needs no ReferenceGrant. */
export function needsGrant(holder: KubeObject, { ref, use }: Reference): boolean {
  if (groupOf(holder.apiVersion) !== GATEWAY_GROUP || !GUARDED_USES.includes(use)) return false;
  if (ref.namespace === undefined || ref.namespace === holder.metadata.namespace) return false;
  const parents = allReferencesOf(holder).filter((each) => each.use === 'parent');
  return parents.length === 0 || parents.some((each) => !/^Service(?:\.|$)/.test(each.ref.kind));
}

/** The entries that a grant must have for the reference. One in `to` may leave the name out. */
export function grantEntriesFor(holder: KubeObject, { ref }: Reference): Record<'from' | 'to', Record<string, string>> {
  const [kind = '', ...group] = ref.kind.split('.');
  return {
    from: { group: GATEWAY_GROUP, kind: holder.kind, namespace: holder.metadata.namespace ?? '' },
    to: { group: group.join('.'), kind, name: ref.name },
  };
}

export interface GrantMismatch {
  readonly path: FieldPath;
  readonly wanted: string;
}

/** The fields in which the closest entries of a grant differ from what the reference needs. */
export function mismatchesOf(grant: KubeObject, holder: KubeObject, reference: Reference): GrantMismatch[] {
  return Object.entries(grantEntriesFor(holder, reference)).flatMap(([side, entry]) => {
    const differencesAt = (i: number): GrantMismatch[] =>
      Object.entries(entry).flatMap(([key, wanted]) => {
        const path = ['spec', side, i, key];
        const written = textAt(grant, ...path);
        return written === wanted || (key === 'name' && written === '') || hasPlaceholder(written)
          ? []
          : { path, wanted };
      });
    const byEntry = listAt(grant, 'spec', side).map((_, i) => differencesAt(i));
    return byEntry.sort((a, b) => a.length - b.length)[0] ?? differencesAt(0);
  });
}

export function grantFor(world: World, holder: KubeObject, reference: Reference): KubeObject | undefined {
  return allIn(world, REFERENCE_GRANT, reference.ref.namespace).find(
    (grant) => mismatchesOf(grant, holder, reference).length === 0,
  );
}
