import { code, groupsOf, list } from '../../base';
import { type Permission, qualifiedResource } from '../../kube';
import type { Lack } from './baseline';

/** Each follows the name of an object. */
export const LACKS: Record<Lack, string> = {
  'left-files': 'has left the files with this change',
  absent: 'does not exist',
  unknown: 'is not in the workspace',
};

const TARGETS_SHOWN = 4;
const NAMES_SHOWN = 3;

/** `get` and `list` on `pods` and `services`: a phrase for each list of verbs, in the order written. */
export function describePermissions(permissions: readonly Permission[], targetsShown = TARGETS_SHOWN): string[] {
  const byObject = groupsOf(permissions, (each) => `${targetOf(each)} ${nameOf(each) ?? ''}`).map((group) => ({
    target: targetOf(group[0]),
    name: nameOf(group[0]),
    verbs: [...new Set(group.map(({ verb }) => verb))],
  }));
  return groupsOf(byObject, ({ verbs }) => verbs.toSorted().join()).map((alike) => {
    const [{ verbs }] = alike;
    const targets = groupsOf(alike, ({ target }) => target).map((objects) => {
      const names = objects.flatMap(({ name }) => (name === undefined ? [] : code(name)));
      const { target } = objects[0];
      return names.length < objects.length ? target : `${target} named ${list(names, 'or', NAMES_SHOWN)}`;
    });
    return `${verbs.includes('*') ? 'every verb' : list(verbs.map(code))} on ${list(targets, 'and', targetsShown)}`;
  });
}

const nameOf = (permission: Permission): string | undefined =>
  permission.url === undefined ? permission.name : undefined;

function targetOf(permission: Permission): string {
  if (permission.url !== undefined) return permission.url === '*' ? 'every URL' : code(permission.url);
  const { group, resource } = permission;
  if (resource !== '*') return code(qualifiedResource(group, resource));
  return group === '*' ? 'every resource' : `every resource of ${group === '' ? 'the core group' : code(group)}`;
}

export function describeScope(namespace: string | undefined): string {
  return namespace === undefined ? 'across the cluster' : `in namespace ${code(namespace)}`;
}
