// The subjects of a binding that name no one, where something shows who was meant.

import { firstOfEach, groupBy, memoize } from '../../base';
import type { UserGrant } from '../../cluster';
import {
  accountNamedBy,
  accountRef,
  type AccountRef,
  ACCOUNTS_GROUP,
  type AnyRoleBinding,
  AUTHENTICATED,
  hasPlaceholder,
  objectKey,
  type RbacSubject,
  roleRefOf,
  userOfAccount,
} from '../../kube';
import { isTypoOf } from '../near-miss/typos';
import type { Trial } from '../trial';
import { accountOf, isNamespaceGuessed, sourcesRunningAs } from './accounts';
import { authorizerAt } from './authorizers';
import { successorsOf } from './baseline';
import { type Candidate, candidatesFor, isAffixedLike, isUsedElsewhere, isVariantOf } from './names';

export interface MissingSubject {
  readonly index: number;
  readonly subject: RbacSubject;
  /** The one that it names, unless it names a user or a group. */
  readonly account: AccountRef | undefined;
  /** More than one only if the evidence fits each equally. */
  readonly meant: readonly [RbacSubject, ...RbacSubject[]];
}

export function missingSubjectsOf(trial: Trial, binding: AnyRoleBinding): MissingSubject[] {
  return (binding.subjects ?? []).flatMap((subject, index) => {
    if ([subject.name, subject.namespace ?? ''].some(hasPlaceholder)) return [];
    const account = accountNamedBy(subject, binding.metadata.namespace);
    const [first, ...rest] = account
      ? meantByAccount({ trial, binding, missing: account })
      : meantByName(trial, binding, subject);
    return first ? { index, subject, account, meant: [first, ...rest] as const } : [];
  });
}

const SYSTEM_NAME = /^system:serviceaccounts?(?::([a-z0-9-]+)(?::([a-z0-9.-]+))?)?$/;

/** A user or group can have any name, but for those that Kubernetes gives and those of the set's unbound accounts. */
function meantByName(trial: Trial, binding: AnyRoleBinding, { kind, name }: RbacSubject): RbacSubject[] {
  const [isSystem, namespace, account] = SYSTEM_NAME.exec(name) ?? [];
  if (account !== undefined) return [accountRef(namespace, account)].filter((each) => lacksRole(trial, each, binding));
  if (isSystem ?? name === AUTHENTICATED) {
    const group = isSystem ? [ACCOUNTS_GROUP, namespace ?? []].flat().join(':') : name;
    const isNamed = binding.subjects?.some((each) => each.kind === 'Group' && each.name === group);
    return isNamed ? [] : [{ kind: 'Group', name: group }];
  }
  const namesakes = kind === 'User' ? (ownAccountsIn(trial).get(name) ?? []) : [];
  return namesakes.filter((each) => isUnbound(trial, each) && sourcesRunningAs(trial, each).length > 0);
}

const ownAccountsIn = memoize((trial: Trial) =>
  groupBy(
    trial.all('ServiceAccount').map(({ metadata }) => accountRef(metadata.namespace, metadata.name)),
    ({ name }) => name,
  ),
);

interface Search {
  readonly trial: Trial;
  readonly binding: AnyRoleBinding;
  readonly missing: AccountRef;
}

type Clue = (candidate: Candidate<AccountRef>, search: Search) => boolean;

/** The strongest first. The less a name resembles the missing one, the more else must speak for it. */
const CLUES: Readonly<Record<string, Clue>> = {
  typo: ({ ref }, { missing }) => ref.namespace === missing.namespace && isTypoOf(missing.name, ref.name),
  ownNamesake: ({ ref, from }, { binding, missing }) =>
    from === 'set' && (ref.name === missing.name || isAffixedLike(binding.metadata.name, ref.name, missing.name)),
  namesakeInCluster: ({ ref, from }, { trial, missing }) =>
    from === 'cluster' && ref.name === missing.name && isUnbound(trial, ref),
  ownVariant: ({ ref, from }, { trial, binding, missing }) =>
    from === 'set' &&
    ref.namespace === missing.namespace &&
    isVariantOf(binding.metadata.name, ref.name, missing.name) &&
    hasOwnRole(trial, binding) &&
    (isUnbound(trial, ref) || (isNamedAfter(binding, ref) && !isNamedAfter(binding, missing))),
  prefixedInCluster: ({ ref, from }, { trial, missing }) =>
    from === 'cluster' &&
    ref.namespace === missing.namespace &&
    ref.name.endsWith(`-${missing.name}`) &&
    isUnbound(trial, ref),
};

const isNamedAfter = ({ metadata }: AnyRoleBinding, { name }: AccountRef): boolean => metadata.name.startsWith(name);

const isOwnDefault: Clue = ({ ref, from }, { trial, binding }) =>
  from === 'set' && ref.name === 'default' && hasOwnRole(trial, binding) && isUnbound(trial, ref);

function meantByAccount(search: Search): AccountRef[] {
  const { trial, binding, missing } = search;
  if (exists(trial, missing)) return [];
  for (const suspects of suspectsOf(search)) {
    const meant = firstOfEach(suspects, objectKey).filter((account) => lacksRole(trial, account, binding));
    if (meant.length > 0) return isUsedElsewhere(trial, missing) ? [] : meant;
  }
  return [];
}

/** A list of accounts for each kind of evidence. */
function* suspectsOf(search: Search): Iterable<AccountRef[]> {
  const { trial, binding, missing } = search;
  const candidates = candidatesFor(trial, missing).map(({ ref, from }) => ({
    ref: accountRef(ref.namespace, ref.name),
    from,
  }));
  if (candidates.some(({ ref, from }) => from === 'set' && ref.name === missing.name && mayGoAnywhere(trial, ref)))
    return;
  for (const clue of missing.name === 'default' ? [isOwnDefault] : Object.values(CLUES))
    yield candidates.filter((candidate) => clue(candidate, search)).map(({ ref }) => ref);
  yield successorsOf(trial, missing).map(({ namespace, name }) => accountRef(namespace, name));
  if (hasOwnRole(trial, binding)) yield accountsOfNamesakes(trial, missing);
}

/** Every namespace has an account `default`. Only that of the namespace `default` is often written for want of another. */
function exists(trial: Trial, account: AccountRef): boolean {
  if (sourcesRunningAs(trial, account).length > 0) return true;
  if (account.name === 'default') return account.namespace !== 'default';
  return !!trial.find(account) || trial.wasRefused(account) || trial.cluster.knowledge.isDeclared(account);
}

/** Files that name no namespace may be meant for the subject's. A chart must work in any. */
function mayGoAnywhere(trial: Trial, account: AccountRef): boolean {
  if (trial.input.delivery.method === 'helm' || !isNamespaceGuessed(trial, account.namespace)) return false;
  const stored = trial.store.find(account);
  const holder = stored && trial.outcomeOf(stored) ? stored : sourcesRunningAs(trial, account)[0]?.object;
  return !!holder && trial.written(holder, 'metadata', 'namespace') === undefined;
}

/** Whether the set brings the binding's role too, which is then likely made for one of its own accounts. */
function hasOwnRole(trial: Trial, binding: AnyRoleBinding): boolean {
  const role = trial.store.find(roleRefOf(binding));
  return !!role && !!trial.outcomeOf(role);
}

const sourcesByName = memoize(({ sources }: Trial) =>
  groupBy(sources.written, ({ object: { metadata } }) => objectKey(accountRef(metadata.namespace, metadata.name))),
);

/** The unbound accounts of the workloads that have the missing name, as when a chart's account is named by a value. */
function accountsOfNamesakes(trial: Trial, missing: AccountRef): AccountRef[] {
  return (sourcesByName(trial).get(objectKey(missing)) ?? [])
    .map(accountOf)
    .filter((account) => isUnbound(trial, account));
}

function grantsOf(trial: Trial, account: AccountRef): UserGrant[] {
  return authorizerAt(trial, 'pruned', account.namespace).grantsTo(userOfAccount(account));
}

function isUnbound(trial: Trial, account: AccountRef): boolean {
  return grantsOf(trial, account).every(({ subject }) => subject.kind === 'Group');
}

function lacksRole(trial: Trial, account: AccountRef, binding: AnyRoleBinding): boolean {
  const role = objectKey(roleRefOf(binding));
  return !grantsOf(trial, account).some(
    ({ roleRef, namespace }) =>
      objectKey(roleRef) === role && [undefined, binding.metadata.namespace].includes(namespace),
  );
}
