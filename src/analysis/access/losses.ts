// The running workloads from which an apply takes a whole grant, with nothing in its place.

import { deepEqual, groupsOf } from '../../base';
import { type Grant, ruleAllowing, type UserGrant } from '../../cluster';
import {
  type AccountRef,
  type AnyRoleBinding,
  containersOf,
  isActive,
  isDeleting,
  isKind,
  isRoleBinding,
  isWorkload,
  objectKey,
  type Permission,
  refOf,
  replicasOf,
} from '../../kube';
import type { PodSource } from '../relations/pod-sources';
import { removalOf } from '../relations/removals';
import type { Trial } from '../trial';
import { accountOf, mountsToken } from './accounts';
import { hasLeftFiles } from './baseline';
import {
  accountsKeyOf,
  beyond,
  changesRbac,
  type GrantShift,
  isMoved,
  permissionsOf,
  shiftOf,
  type Survivor,
  survivorsIn,
} from './changes';

export interface Loss {
  readonly sources: readonly [PodSource, ...PodSource[]];
  readonly formerly: AccountRef;
  readonly account: AccountRef;
  readonly grant: UserGrant;
  /** Empty if the role's rules are unknown. */
  readonly permissions: readonly Permission[];
  /** The grant's binding as the files now have it, unless it is gone. */
  readonly binding: AnyRoleBinding | undefined;
}

export function lossesIn(trial: Trial): Loss[] {
  const exposed = survivorsIn(trial).filter(
    (survivor) =>
      (isMoved(survivor) || changesRbac(trial)) &&
      isRunning(trial, survivor.after) &&
      mountsToken(trial, survivor.after),
  );
  return groupsOf(exposed, accountsKeyOf).flatMap((survivors) => {
    const [formerly, account] = [accountOf(survivors[0].before), accountOf(survivors[0].after)];
    // Whoever makes an account that is not in the workspace makes its bindings too.
    if (isMoved(survivors[0]) && !trial.find(account)) return [];
    // Without their account, new pods do not even start, which is the graver finding.
    if (removalOf(trial, account)) return [];
    const shift = shiftOf(trial, formerly, account, 'pruned');
    const named = shift.after.filter(({ subject }) => subject.kind !== 'Group');
    const kept = named.flatMap(permissionsOf).filter(isOfUse);
    const keepsAny = kept.length > 0 || named.some(({ rules }) => !rules);
    return shift.dropped.flatMap((grant) => {
      const permissions = beyond([grant], shift.after).filter(isOfUse);
      if ((grant.rules && permissions.length === 0) || isReplaced(grant, shift)) return [];
      const binding = currentVersionOf(trial, grant.binding);
      const isMinorRoleDropped = hasLeftFiles(trial, grant.roleRef) && permissions.length <= kept.length;
      if (keepsAny && !binding && (isMinorRoleDropped || isWithdrawn(trial, grant, account))) return [];
      // A program that changes along with its permissions likely needs fewer.
      const [first, ...rest] = survivors.flatMap((survivor) =>
        keepsAny && runsOtherProgram(survivor) ? [] : survivor.after,
      );
      return first ? { sources: [first, ...rest] as const, formerly, account, grant, permissions, binding } : [];
    });
  });
}

function isRunning(trial: Trial, { object }: PodSource): boolean {
  if (isDeleting(object) || hasLeftFiles(trial, refOf(object)) || !trial.store.byUid(object.metadata.uid)) return false;
  if (isKind(object, 'CronJob')) return object.spec.suspend !== true;
  if (isKind(object, 'Job')) return (object.status?.active ?? 0) > 0;
  return isKind(object, 'Pod') ? isActive(object) : isWorkload(object) && replicasOf(object).wanted > 0;
}

/** No version that is played has PodSecurityPolicies, and charts write empty texts for a role that is to allow nothing. */
function isOfUse(permission: Permission): boolean {
  return permission.url !== undefined || !['podsecuritypolicies', ''].includes(permission.resource);
}

/** Whether the grant was narrowed, gave way to another, or was a broader form of one that stays. */
function isReplaced(grant: Grant, { after, added }: GrantShift): boolean {
  const covers = (one: Grant, other: Grant, test: 'some' | 'every'): boolean =>
    permissionsOf(other)[test]((permission) => ruleAllowing(one, permission));
  const isSameBinding = ({ binding }: Grant): boolean => objectKey(refOf(binding)) === objectKey(refOf(grant.binding));
  return (
    added.some((each) => {
      if (!grant.rules || !each.rules) return each.rules?.length !== 0;
      return (
        (isSameBinding(each) && each.rules.length > 0) || covers(grant, each, 'some') || covers(each, grant, 'some')
      );
    }) || after.some((each) => each.subject.kind !== 'Group' && !!each.rules?.length && covers(grant, each, 'every'))
  );
}

/** Whether a binding went along with what it opened to the account: another namespace, or a set that is removed. */
function isWithdrawn({ input }: Trial, { namespace }: Grant, account: AccountRef): boolean {
  return input.removal !== undefined || (namespace !== undefined && namespace !== account.namespace);
}

function runsOtherProgram({ before, after }: Survivor): boolean {
  const programsOf = ({ spec }: PodSource): unknown =>
    containersOf(spec).map(({ container: { image, command, args, env } }) => [image, command, args, env]);
  return !deepEqual(programsOf(before), programsOf(after));
}

function currentVersionOf(trial: Trial, binding: AnyRoleBinding): AnyRoleBinding | undefined {
  const ref = { ...refOf(binding), uid: undefined };
  const stored = hasLeftFiles(trial, ref) ? undefined : trial.store.find(ref);
  return isRoleBinding(stored) ? stored : undefined;
}
