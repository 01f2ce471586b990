import { groupBy } from '../../../kube/collections';
import type { JsonObject } from '../../../kube/json';
import { compareText, groupOf } from '../../../kube/object';
import { code } from '../../../kube/wording';
import type { Command } from '../../command/command';
import { text } from '../../command/flags';
import { resourceNamed } from '../../command/targets';
import type { Verb } from '../../command/verb';
import { CommandError } from '../../send/client';
import { generator, required, unlessEmpty } from './generator';

const RBAC = 'rbac.authorization.k8s.io';

function headOf(kind: string): { name: string; summary: string; apiVersion: string; kind: string } {
  return { name: `create ${kind.toLowerCase()}`, summary: `Create a ${kind}.`, apiVersion: `${RBAC}/v1`, kind };
}

/** `deploy/scale` is `deployments/scale` in the group `apps`. */
function grantOf(command: Command, typed: string): { group: string; resource: string } {
  const [name = '', ...subresource] = typed.split('/');
  if (name.startsWith('*')) return { group: name.slice('*.'.length), resource: ['*', ...subresource].join('/') };
  const { apiVersion, plural } = resourceNamed(command, name);
  return { group: groupOf(apiVersion), resource: [plural, ...subresource].join('/') };
}

function role(kind: string): Verb {
  return generator({
    ...headOf(kind),
    flags: [
      text('verb', 'What it allows.'),
      text('resource', 'On which kinds.'),
      text('resource-name', 'On which objects.'),
    ],
    make(command) {
      const { flags } = command;
      for (const name of ['verb', 'resource']) required(command, name);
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
      return { rules };
    },
  });
}

function accountOf(typed: string): JsonObject {
  const [namespace, name, extra] = typed.split(':');
  if (!namespace || !name || extra !== undefined)
    throw new CommandError(`${code(typed)} is not of the form \`namespace:name\`.`);
  return { kind: 'ServiceAccount', namespace, name };
}

function binding(kind: string, roleKinds: readonly string[]): Verb {
  const flagOf = (roleKind: string): string => roleKind.toLowerCase();
  return generator({
    ...headOf(kind),
    flags: [
      ...roleKinds.map((roleKind) => text(flagOf(roleKind), `The ${roleKind} to grant.`)),
      text('user', 'A user who gets it.'),
      text('group', 'A group that gets it.'),
      text('serviceaccount', 'An account that gets it, as `namespace:name`.'),
    ],
    make({ flags }) {
      const [roleKind, other] = roleKinds.filter((each) => flags.has(flagOf(each)));
      if (!roleKind || other) throw new CommandError('Name exactly one role to grant.');
      const people = ['User', 'Group'].flatMap((who) =>
        flags.all(flagOf(who)).map((name) => ({ apiGroup: RBAC, kind: who, name })),
      );
      return {
        roleRef: { apiGroup: RBAC, kind: roleKind, name: flags.text(flagOf(roleKind)) },
        subjects: unlessEmpty([...people, ...flags.all('serviceaccount').map(accountOf)]),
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
  role('Role'),
  role('ClusterRole'),
  binding('RoleBinding', ['Role', 'ClusterRole']),
  binding('ClusterRoleBinding', ['ClusterRole']),
];
