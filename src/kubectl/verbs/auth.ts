// Models kubectl's pkg/cmd/auth/cani.go.
import { code, groupsOf, named } from '../../base';
import { Authorizer, type Grant, MASTERS, rbacAmong } from '../../cluster';
import {
  type Action,
  actionsOf,
  compareText,
  groupOf,
  impersonated,
  qualifiedResource,
  RBAC_KINDS,
  type UserInfo,
} from '../../kube';
import type { Command, Verb } from '../command/command';
import { ALL_NAMESPACES, NO_HEADERS } from '../command/common-flags';
import { text, toggle } from '../command/flags';
import { formatTable } from '../print/cells';
import { CommandError } from '../send/client';

/** Who runs a scenario's commands. */
const ADMINISTRATOR = impersonated('admin', [MASTERS]);

const RESOURCE_VERBS = 'get list watch create update patch delete deletecollection use bind impersonate approve *';
const URL_VERBS = 'get put post head options delete patch *';
/** They can be impersonated, though no API serves them. */
const UNSERVED_RESOURCES = ['users', 'groups'];

export const canI: Verb = {
  name: 'auth can-i',
  summary: 'Say whether a user may do something.',
  flags: [
    text('as', 'The user, such as `system:serviceaccount:NAMESPACE:NAME`.'),
    text('as-group', 'A group of that user.'),
    text('subresource', 'Such as `log` or `scale`.'),
    toggle('list', 'Print all that the user may do in the namespace.'),
    toggle('quiet,q', 'Answer only by the exit code.'),
    ALL_NAMESPACES,
    NO_HEADERS,
  ],
  run: (command) => (command.flags.isOn('list') ? listAccess(command) : checkAccess(command)),
};

function userOf({ flags }: Command): UserInfo {
  const name = flags.text('as');
  if (name === undefined && flags.has('as-group'))
    throw new CommandError('`--as-group` needs a user, given by `--as`.');
  return name === undefined ? ADMINISTRATOR : impersonated(name, flags.all('as-group'));
}

/** kubectl asks by creating a review in the user's name, which the user must itself be allowed. */
function openReview(command: Command, resource: string): { authorizer: Authorizer; user: UserInfo } {
  const { client, cluster, terminal } = command;
  const objects = terminal.budget.search(RBAC_KINDS.flatMap((kind) => client.api.list(kind)));
  const [authorizer, user] = [new Authorizer(rbacAmong(objects), cluster.knowledge), userOf(command)];
  if (authorizer.authorize(user, { verb: 'create', group: 'authorization.k8s.io', resource }).answer !== 'yes')
    throw new CommandError(`User ${code(user.name)} may not create ${code(resource)}, and so cannot ask.`);
  return { authorizer, user };
}

function checkAccess(command: Command): void {
  const { flags, client } = command;
  const action = actionOf(command);
  if (flags.isOn('no-headers')) throw new CommandError('`--no-headers` needs `--list`.');
  const namespace = flags.isOn('all-namespaces') || action.url !== undefined ? undefined : command.namespace;
  const { authorizer, user } = openReview(command, 'selfsubjectaccessreviews');
  const decision = authorizer.authorize(user, { ...action, namespace });
  const unresolved = decision.answer === 'yes' ? [] : decision.unresolved;
  if (decision.answer !== 'yes') client.exitCode = 1;
  warnOfUnknown(command, unresolved);
  if (!flags.isOn('quiet')) client.print(decision.answer === 'yes' ? 'yes' : `no${reasonOf(unresolved)}`);
}

function warnOfUnknown({ client }: Command, grants: readonly Grant[]): void {
  for (const { binding, roleRef } of grants.filter(({ rules }) => !rules))
    client.warn(`${named(binding)} may allow more: the rules of ${named(roleRef)} are unknown.`);
}

function reasonOf(unresolved: readonly Grant[]): string {
  const absent = unresolved.filter(({ rules }) => rules).map(({ roleRef }) => roleRef);
  const errors = new Set(
    absent.map(({ kind, name }) => `${kind.toLowerCase()}.rbac.authorization.k8s.io "${name}" not found`),
  );
  const joined = [...errors].join(', ');
  return errors.size === 0 ? '' : ` - RBAC: ${errors.size > 1 ? `[${joined}]` : joined}`;
}

function actionOf(command: Command): Action {
  const { args, flags, client } = command;
  const [verb, target, extra] = args;
  if (verb === undefined || target === undefined || extra !== undefined)
    throw new CommandError('Give a verb and one thing, as in `get pods`, `get pods/web` or `get /healthz`.');
  const subresource = flags.text('subresource');
  const warnUnlessIn = (verbs: string): void => {
    if (!verbs.split(' ').includes(verb)) client.warn(`verb '${verb}' is not a known verb\n`);
  };
  if (target.startsWith('/')) {
    if (subresource) throw new CommandError(`The URL ${code(target)} has no \`--subresource\`.`);
    warnUnlessIn(URL_VERBS);
    return { verb, url: target };
  }
  const [typed = '', ...name] = target.split('/');
  const { group, resource } = resourceFor(command, typed);
  if (!flags.isOn('all-namespaces')) warnUnlessIn(RESOURCE_VERBS);
  return { verb, group, resource: subresource ? `${resource}/${subresource}` : resource, name: name.join('/') };
}

/** A type that the cluster does not serve is asked about as it was typed, in the core group. */
function resourceFor({ client, flags }: Command, typed: string): { group: string; resource: string } {
  const served = typed === '*' ? undefined : client.api.resourceNamed(typed);
  const inGroup = (group: string): string => (group ? ` in group '${group}'` : '');
  if (served) {
    const group = groupOf(served.apiVersion);
    if (!served.namespaced && !flags.isOn('all-namespaces'))
      client.warn(`resource '${served.plural}' is not namespace scoped${inGroup(group)}\n`);
    return { group, resource: served.plural };
  }
  const [resource = '', ...group] = typed.toLowerCase().split('.');
  if (typed !== '*' && !UNSERVED_RESOURCES.includes(typed.toLowerCase()))
    client.warn(`the server doesn't have a resource type '${resource}'${inGroup(group.join('.'))}\n`);
  return { group: '', resource: typed };
}

function listAccess(command: Command): void {
  const { args, flags, client } = command;
  if (args.length > 0) throw new CommandError('`--list` takes no arguments.');
  if (flags.isOn('quiet') || flags.isOn('all-namespaces') || flags.text('subresource'))
    throw new CommandError('`--list` cannot go with `--quiet`, `--all-namespaces` or `--subresource`.');
  const { authorizer, user } = openReview(command, 'selfsubjectrulesreviews');
  const grants = authorizer
    .grantsTo(user)
    .filter(({ namespace }) => namespace === undefined || namespace === command.namespace)
    .sort(
      (a, b) =>
        compareText(a.binding.kind, b.binding.kind) || compareText(a.binding.metadata.name, b.binding.metadata.name),
    );
  warnOfUnknown(command, grants);
  const actions = grants.flatMap(({ rules = [] }) => rules.flatMap(({ rule }) => actionsOf(rule)));
  const headers = flags.isOn('no-headers') ? [] : [['Resources', 'Non-Resource URLs', 'Resource Names', 'Verbs']];
  client.stdout += formatTable([...headers, ...rowsOf(command.terminal.budget.search(actions))]);
}

/** Models CompactRules() and SortableRuleSlice in kubectl's pkg/util/rbac/rbac.go: only a resource's verbs share a row. */
function rowsOf(actions: readonly Action[]): string[][] {
  const rows = groupsOf(actions, (each) =>
    each.url === undefined ? JSON.stringify([each.group, each.resource, each.name]) : Symbol(),
  ).map((group) => {
    const [first] = group;
    const verbs = [...new Set(group.map(({ verb }) => verb))].join(' ');
    if (first.url !== undefined)
      return { order: `${verbs}], ], ], ], ${first.url}]`, cells: ['', `[${first.url}]`, '[]', `[${verbs}]`] };
    const { group: apiGroup, resource, name } = first;
    const cells = [qualifiedResource(apiGroup, resource), '[]', `[${name ?? ''}]`, `[${verbs}]`];
    return { order: `${verbs}], ${apiGroup}], ${resource}], ${name ?? ''}], ]`, cells };
  });
  return rows.sort((a, b) => compareText(a.order, b.order)).map(({ cells }) => cells);
}
