import { code, count, list, named } from '../../base';
import { type Grant, isBootstrapped, type UserGrant } from '../../cluster';
import {
  accountNamedBy,
  accountRef,
  type AccountRef,
  type AnyRoleBinding,
  bindingReferencesOf,
  isKind,
  isRoleBinding,
  type KubeObject,
  type ObjectRef,
  refOf,
  userOfAccount,
  within,
} from '../../kube';
import { accountOf, accountPathOf, mountsToken, sourcesRunningAs } from '../access/accounts';
import { authorizerAt } from '../access/authorizers';
import { permissionsOf } from '../access/changes';
import { describePermissions, describeScope } from '../access/phrases';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { bullets, type FieldHover, hoversAt, type LinkedField, objectHovers, paragraphs } from './text';

const GRANTS_SHOWN = 5;
const LINES_PER_GRANT = 6;
const TARGETS_PER_LINE = 8;
const ROLES_IN_LENS = 2;

/** What an account may do, wherever it is named, and what a binding's role allows. */
export function* accessHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  if (isKind(object, 'ServiceAccount'))
    yield* objectHovers(describeAccount(trial, accountRef(object.metadata.namespace, object.metadata.name)));
  if (isRoleBinding(object)) yield* bindingHovers(trial, object);
  const source = trial.sources.of(object);
  if (source?.spec.serviceAccountName)
    yield { path: accountPathOf(source), markdown: describeAccount(trial, accountOf(source)) };
}

function* bindingHovers(trial: Trial, binding: AnyRoleBinding): Iterable<FieldHover> {
  const { namespace } = binding.metadata;
  const grant = authorizerAt(trial, 'end', namespace).grantOf(binding);
  const heading = `**${named(grant.roleRef)}**${remarkOn(trial, grant.roleRef)} · granted ${describeScope(namespace)}`;
  const markdown = paragraphs(heading, describeRules(trial, grant));
  yield* [...hoversAt([], ['roleRef'], markdown), ...hoversAt(['roleRef'], ['name'], markdown)];
  for (const [i, subject] of (binding.subjects ?? []).entries()) {
    const account = accountNamedBy(subject, namespace);
    if (account) yield { path: ['subjects', i, 'name'], markdown: describeAccount(trial, account) };
  }
}

/** But for those that every account of every cluster has. */
function grantsOf(trial: Trial, account: AccountRef): UserGrant[] {
  return authorizerAt(trial, 'end', account.namespace)
    .grantsTo(userOfAccount(account))
    .filter(
      ({ binding, subject }) => subject.kind !== 'Group' || !isBootstrapped(trial.cluster.release, refOf(binding)),
    );
}

function describeAccount(trial: Trial, account: AccountRef): string {
  const grants = grantsOf(trial, account);
  const isKnown = authorizerAt(trial, 'end').knowsBindings(account.namespace);
  const shown = grants.slice(0, GRANTS_SHOWN);
  return paragraphs(
    `**${named(account)} of namespace ${code(account.namespace)} · ${count(grants.length, 'binding')}**`,
    describeUsers(trial, account),
    ...shown.map((grant) => describeGrant(trial, grant)),
    grants.length > shown.length && `Also by ${names(grants.slice(GRANTS_SHOWN).map(({ binding }) => binding))}.`,
    grants.length === 0 && 'Like every account, it may discover the API and ask what it may do.',
    !isKnown && '*The cluster may have bindings that are not in the workspace.*',
  );
}

function describeUsers(trial: Trial, account: AccountRef): string | false {
  const sources = sourcesRunningAs(trial, account);
  const tokenless = sources.filter((source) => !mountsToken(trial, source)).map(({ object }) => object);
  const caveat = tokenless.length > 0 ? ` No token is mounted for ${names(tokenless)}.` : '';
  return sources.length > 0 && `Used by ${names(sources.map(({ object }) => object))}.${caveat}`;
}

function describeGrant(trial: Trial, grant: UserGrant): string {
  const { binding, roleRef, namespace, subject } = grant;
  const scope = describeScope(namespace);
  const through = subject.kind === 'Group' ? ` to the group ${code(subject.name)}` : '';
  return paragraphs(
    `**${scope.charAt(0).toUpperCase()}${scope.slice(1)}**, ${named(binding)}${remarkOn(trial, refOf(binding))} grants ${named(roleRef)}${through}:`,
    describeRules(trial, grant),
  );
}

function remarkOn(trial: Trial, ref: ObjectRef): string {
  if (isBootstrapped(trial.cluster.release, ref)) return ' (built in)';
  return trial.find({ ...ref, uid: undefined })?.isElsewhere ? ' (elsewhere in the workspace)' : '';
}

function describeRules(trial: Trial, grant: Grant): string {
  const { role, rules, roleRef } = grant;
  if (!rules) return `${named(roleRef)} is not in the workspace, so its rules are unknown.`;
  if (!role) return `Nothing: ${named(roleRef)} does not exist.`;
  const lines = describePermissions(permissionsOf(grant), TARGETS_PER_LINE);
  const parts = rules
    .map(({ source }) => source)
    .filter((source) => source !== role && !isBootstrapped(trial.cluster.release, refOf(source)));
  return paragraphs(
    bullets(lines, (line) => line, { shown: LINES_PER_GRANT }) || 'Nothing: no rule applies here.',
    parts.length > 0 && `It gathers the rules of ${names(parts)}.`,
  );
}

/** The lens of a ServiceAccount. */
export function accountSummaryOf(trial: Trial, { metadata }: KubeObject): string {
  const account = accountRef(metadata.namespace, metadata.name);
  const roles = new Set(grantsOf(trial, account).map(({ roleRef }) => `${roleRef.kind} ${roleRef.name}`));
  const users = sourcesRunningAs(trial, account).length;
  const bound = roles.size > 0 ? `bound to ${list([...roles], 'and', ROLES_IN_LENS)}` : 'no binding found';
  return users > 0 ? `${bound}, used by ${count(users, 'workload')}` : bound;
}

/** From a binding to its role and its accounts. */
export function bindingLinks(trial: Trial, object: KubeObject): LinkedField[] {
  return (isRoleBinding(object) ? bindingReferencesOf(object) : []).map(({ path, ref }) => {
    const at = trial.find(ref)?.at;
    return [path, at ? [within(at, 'metadata', 'name')] : []];
  });
}
