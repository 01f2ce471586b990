import { code, groupBy, type JsonObject, unlessEmpty } from '../../../base';
import { asJson, compareText, groupOf, type ObjectOf, RBAC_GROUP } from '../../../kube';
import { parsePairs, required } from '../../command/arguments';
import type { Command, Verb } from '../../command/command';
import { text, type Flag, type Flags } from '../../command/flags';
import { resourceNamed } from '../../command/targets';
import { CommandError } from '../../send/client';
import { generator } from './generator';

/** Resources that an RBAC rule can name although no API serves them. */
const IMPERSONATED = ['users', 'groups'];
const URL_VERBS = ['*', 'get', 'post', 'put', 'delete', 'patch', 'head', 'options'];

function headOf(kind: string): { name: string; summary: string; apiVersion: string; kind: string } {
  return { name: `create ${kind.toLowerCase()}`, summary: `Create a ${kind}.`, apiVersion: `${RBAC_GROUP}/v1`, kind };
}

/** `deploy/scale` is `deployments/scale` in the group `apps`. */
function grantOf(command: Command, typed: string): { group: string; resource: string } {
  const [name = '', ...subresource] = typed.split('/');
  if (name.startsWith('*')) return { group: name.slice('*.'.length), resource: ['*', ...subresource].join('/') };
  if (IMPERSONATED.includes(name)) return { group: '', resource: typed };
  const { apiVersion, plural } = resourceNamed(command, name);
  return { group: groupOf(apiVersion), resource: [plural, ...subresource].join('/') };
}

const RULE_FLAGS = [
  text('verb', 'What it allows.'),
  text('resource', 'On which kinds.'),
  text('resource-name', 'On which objects.'),
];

function rulesOf(command: Command): JsonObject[] {
  const { flags } = command;
  const urls = flags.list('non-resource-url');
  required(command, 'verb');
  if (urls.length === 0) required(command, 'resource');
  const verbs = flags.list('verb').includes('*') ? ['*'] : [...new Set(flags.list('verb'))];
  const grants = flags.list('resource').map((typed) => grantOf(command, typed));
  const rules = [...groupBy(grants, ({ group }) => group)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([group, ofGroup]) => ({
      apiGroups: [group],
      resources: [...new Set(ofGroup.map(({ resource }) => resource))],
      resourceNames: unlessEmpty(flags.all('resource-name')),
      verbs,
    }));
  return urls.length > 0 ? [...rules, urlRule(urls, verbs)] : rules;
}

function urlRule(urls: string[], verbs: string[]): JsonObject {
  const verb = verbs.find((each) => !URL_VERBS.includes(each));
  if (verb !== undefined) throw new CommandError(`${code(verb)} is not a verb for a URL.`);
  const url = urls.find((each) => !/^(\*|\/[^*]*\*?)$/.test(each));
  if (url !== undefined)
    throw new CommandError(`${code(url)} must start with \`/\`, and may have \`*\` only at its end.`);
  return { nonResourceURLs: urls, verbs };
}

const role = generator({ ...headOf('Role'), flags: RULE_FLAGS, make: (command) => ({ rules: rulesOf(command) }) });

const clusterRole = generator({
  ...headOf('ClusterRole'),
  flags: [
    ...RULE_FLAGS,
    text('non-resource-url', 'On which paths, such as `/healthz`.'),
    text('aggregation-rule', 'The labels of the roles that it gathers, as `key=value`.'),
  ],
  make(command) {
    const { flags } = command;
    const matchLabels = parsePairs(flags.list('aggregation-rule'));
    if (!matchLabels) return { rules: rulesOf(command) };
    if (flags.has('non-resource-url') || RULE_FLAGS.some(({ name }) => flags.has(name)))
      throw new CommandError('A role with `--aggregation-rule` has no rules of its own.');
    return { aggregationRule: { clusterRoleSelectors: [{ matchLabels }] } };
  },
});

export const SUBJECT_FLAGS: readonly Flag[] = [
  text('user', 'A user who gets the role.'),
  text('group', 'A group that gets it.'),
  text('serviceaccount', 'An account that gets it, as `namespace:name`.'),
];

type Subject = NonNullable<ObjectOf<'RoleBinding'>['subjects']>[number];

/** An account that is written as `:name` lives in `home`. */
export function subjectsOf(flags: Flags, arrange = (names: readonly string[]) => names, home = ''): Subject[] {
  const people = ['User', 'Group'].flatMap((kind) =>
    arrange(flags.all(kind.toLowerCase())).map((name) => ({ apiGroup: RBAC_GROUP, kind, name })),
  );
  return [...people, ...arrange(flags.all('serviceaccount')).map((typed) => accountOf(typed, home))];
}

function accountOf(typed: string, home: string): Subject {
  const [written, name, extra] = typed.split(':');
  const namespace = written === '' ? home : written;
  if (!namespace || !name || extra !== undefined)
    throw new CommandError(`${code(typed)} is not of the form \`namespace:name\`.`);
  return { kind: 'ServiceAccount', namespace, name };
}

function binding(kind: string, roleKinds: readonly string[]): Verb {
  const flagOf = (roleKind: string): string => roleKind.toLowerCase();
  return generator({
    ...headOf(kind),
    flags: [...roleKinds.map((roleKind) => text(flagOf(roleKind), `The ${roleKind} to grant.`)), ...SUBJECT_FLAGS],
    make({ flags }) {
      const [roleKind, other] = roleKinds.filter((each) => flags.has(flagOf(each)));
      if (!roleKind || other) throw new CommandError('Name exactly one role to grant.');
      return {
        roleRef: { apiGroup: RBAC_GROUP, kind: roleKind, name: flags.text(flagOf(roleKind)) },
        subjects: unlessEmpty(subjectsOf(flags).map(asJson)),
      };
    },
  });
}

export const ACCESS_GENERATORS: readonly Verb[] = [
  generator({
    name: 'create serviceaccount',
    summary: 'Create a ServiceAccount.',
    apiVersion: 'v1',
    kind: 'ServiceAccount',
  }),
  role,
  clusterRole,
  binding('RoleBinding', ['Role', 'ClusterRole']),
  binding('ClusterRoleBinding', ['ClusterRole']),
];
