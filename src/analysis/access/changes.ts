// What an apply does to permissions.

import { deepEqual, firstOfEach, groupsOf, memoize } from '../../base';
import { type Grant, ruleAllowing, subjectKey, type UserGrant } from '../../cluster';
import {
  accountNamedBy,
  type AccountRef,
  actionsOf,
  isRoleBinding,
  objectKey,
  type ObjectRef,
  type Permission,
  podShapeOf,
  RBAC_KINDS,
  type RbacSubject,
  refOf,
  type UserInfo,
  userOfAccount,
} from '../../kube';
import type { PodSource } from '../relations/pod-sources';
import type { Trial } from '../trial';
import { accountOf, sourcesRunningAs } from './accounts';
import { authorizerAt, type TrialPoint } from './authorizers';
import { hasLeftFiles } from './baseline';

/** What one user, group or account gains and loses, or the workloads that go from one account to another. Plain data. */
export interface PermissionChange {
  readonly subject: ObjectRef;
  /** The account that the workloads ran as before, if that is another. */
  readonly formerly?: AccountRef;
  /** Those that run as the subject. */
  readonly workloads: readonly ObjectRef[];
  readonly gained: readonly Permission[];
  readonly lost: readonly Permission[];
  /** The roles with unknown rules that come or go, and that may make up for either. */
  readonly unknownRoles: readonly ObjectRef[];
}

export interface GrantShift {
  readonly before: readonly UserGrant[];
  readonly after: readonly UserGrant[];
  /** Those of `before` and of `after` that have no equal in the other. */
  readonly dropped: readonly UserGrant[];
  readonly added: readonly UserGrant[];
}

/** A workload that is there before and after the apply. */
export interface Survivor {
  readonly before: PodSource;
  readonly after: PodSource;
}

export function permissionChangesIn(trial: Trial): PermissionChange[] {
  const moves = groupsOf(survivorsIn(trial).filter(isMoved), accountsKeyOf);
  const moved = new Set(moves.flat().map(({ after }) => after));
  const changes = [
    ...(changesRbac(trial) ? subjectsIn(trial) : []).map((subject) => ({
      subject,
      workloads: sourcesRunningAs(trial, subject).flatMap((source) => (moved.has(source) ? [] : refOf(source.object))),
      ...differenceOf(shiftOf(trial, subject, subject, 'end')),
    })),
    ...moves.map((group) => {
      const [formerly, subject] = [accountOf(group[0].before), accountOf(group[0].after)];
      const workloads = group.map(({ after }) => refOf(after.object));
      return { subject, formerly, workloads, ...differenceOf(shiftOf(trial, formerly, subject, 'end')) };
    }),
  ];
  return changes.filter(({ gained, lost, unknownRoles }) => gained.length + lost.length + unknownRoles.length > 0);
}

function differenceOf({ before, after, dropped, added }: GrantShift): Omit<PermissionChange, 'subject' | 'workloads'> {
  const unknown = [...dropped, ...added].flatMap(({ rules, roleRef }) => (rules ? [] : roleRef));
  return { gained: beyond(added, before), lost: beyond(dropped, after), unknownRoles: firstOfEach(unknown, objectKey) };
}

export function permissionsOf({ rules = [], namespace }: Grant): Permission[] {
  const actions = rules.flatMap(({ rule }) => actionsOf(rule));
  return namespace === undefined
    ? actions
    : actions.flatMap((each) => (each.url === undefined ? { ...each, namespace } : []));
}

/** What some grants allow and the others do not. */
export function beyond(grants: readonly Grant[], others: readonly Grant[]): Permission[] {
  const permissions = firstOfEach(grants.flatMap(permissionsOf), (each) => JSON.stringify(each));
  return permissions.filter((permission) => !others.some((other) => ruleAllowing(other, permission)));
}

/** From what one subject has at the start to what another, or the same, has later. */
export function shiftOf(trial: Trial, from: ObjectRef, to: ObjectRef, moment: TrialPoint): GrantShift {
  const before = authorizerAt(trial, 'start', from.namespace).grantsTo(userOf(from));
  const after = authorizerAt(trial, moment, to.namespace).grantsTo(userOf(to));
  const without = (grants: readonly UserGrant[], others: readonly Grant[]): UserGrant[] =>
    grants.filter((grant) => !others.some((other) => isEqual(grant, other)));
  return { before, after, dropped: without(before, after), added: without(after, before) };
}

function isEqual(a: Grant, b: Grant): boolean {
  const rulesOf = ({ rules }: Grant): unknown => rules?.map(({ rule }) => rule);
  return a.namespace === b.namespace && deepEqual(a.roleRef, b.roleRef) && deepEqual(rulesOf(a), rulesOf(b));
}

function userOf({ kind, name, namespace }: ObjectRef): UserInfo {
  const account = accountNamedBy({ kind, name, namespace });
  if (account) return userOfAccount(account);
  return kind === 'Group' ? { name: '', groups: [name] } : { name, groups: [] };
}

/** Everyone whom a stored binding names, before or after. */
function subjectsIn({ run, store }: Trial): ObjectRef[] {
  const bindings = [
    ...run.start.filter(isRoleBinding),
    ...store.list('RoleBinding'),
    ...store.list('ClusterRoleBinding'),
  ];
  const named = bindings.flatMap(({ subjects = [], metadata }) =>
    subjects.map(
      (subject): RbacSubject =>
        accountNamedBy(subject, metadata.namespace) ?? { kind: subject.kind, name: subject.name },
    ),
  );
  return firstOfEach(named, (subject) => subjectKey(subject));
}

export const changesRbac = memoize(
  (trial: Trial): boolean =>
    trial.run.steps.some(({ changes }) => changes.some(({ object }) => RBAC_KINDS.includes(object.kind))) ||
    RBAC_KINDS.some((kind) => trial.store.list(kind).some((object) => hasLeftFiles(trial, refOf(object)))),
);

/** Those whose permissions may differ. Unless the apply changes RBAC, these are only the set's own. */
export function survivorsIn(trial: Trial): Survivor[] {
  return (changesRbac(trial) ? trial.sources.all : trial.sources.written).flatMap((after) => {
    const { before: object } = trial.outcomeOf(after.object) ?? { before: after.object };
    const shape = object && podShapeOf(object);
    return object && shape ? { before: { ...shape, object }, after } : [];
  });
}

export function isMoved({ before, after }: Survivor): boolean {
  return accountOf(before).name !== accountOf(after).name;
}

export function accountsKeyOf({ before, after }: Survivor): string {
  return `${objectKey(accountOf(before))} ${accountOf(after).name}`;
}
