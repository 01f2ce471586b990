// The roles and bindings that the API server makes when it starts. scripts/generate-rbac.mjs writes the table.
//
// The newest release comes first and has a row for each object, under its key. Each older one has the rows that differ
// from the one before it, and an empty row for an object that it lacks. A row is a list of lines, with `;` between them:
//
//   label KEY VALUE      gathers KEY VALUE                role KIND NAME
//   url VERBS URLS       rule VERBS GROUPS RESOURCES NAMES    subject KIND NAME NAMESPACE

import { groupBy, memoize, own, unlessEmpty } from '../../base';
import {
  type KubeObject,
  objectKey,
  type ObjectRef,
  type PolicyRule,
  RBAC_GROUP,
  type RbacSubject,
  type Release,
  uuidOf,
} from '../../kube';
import TABLE from './bootstrap.json';

type Rows = Readonly<Record<string, string | undefined>>;

/** A release that is newer than the table has the objects of its newest. */
const rowsOf = memoize((release: Release): Rows =>
  TABLE.filter(({ minor }, i) => i === 0 || minor >= release.minor).reduce<Rows>(
    (merged, { rows }) => ({ ...merged, ...rows }),
    {},
  ),
);

/** This looks only at the keys, so it is cheap enough for every write. */
export function isBootstrapped(release: Release, ref: ObjectRef): boolean {
  return !!own(rowsOf(release), objectKey(ref));
}

/** A role that gathers others, such as `view`, has no rules here. */
export const bootstrapObjectsOf: (release: Release) => readonly KubeObject[] = memoize((release) =>
  Object.entries(rowsOf(release)).flatMap(([key, row]) => (row ? parseRow(key, row) : [])),
);

function parseRow(key: string, row: string): KubeObject {
  const [kind = '', namespace, name = ''] = key.split(' ');
  const lines = groupBy(
    row.split(';').map((line) => line.split(' ')),
    ([type]) => (type === 'url' ? 'rule' : type),
  );
  const pairsOf = (type: string): [string, string][] =>
    (lines.get(type) ?? []).map(([, first = '', second = '']) => [first, second]);
  const [role] = pairsOf('role');
  const clusterRoleSelectors = unlessEmpty(
    pairsOf('gathers').map(([label, value]) => ({ matchLabels: { [label]: value } })),
  );
  const metadata = {
    name,
    ...(namespace && { namespace }),
    // The same that `identify` draws when it is stored.
    uid: uuidOf(`${key}  0`),
    labels: { 'kubernetes.io/bootstrapping': 'rbac-defaults', ...Object.fromEntries(pairsOf('label')) },
    annotations: { 'rbac.authorization.kubernetes.io/autoupdate': 'true' },
  };
  const fields = role
    ? {
        roleRef: { apiGroup: RBAC_GROUP, kind: role[0], name: role[1] },
        subjects: lines.get('subject')?.map(parseSubject),
      }
    : { aggregationRule: clusterRoleSelectors && { clusterRoleSelectors }, rules: lines.get('rule')?.map(parseRule) };
  return { apiVersion: `${RBAC_GROUP}/v1`, kind, metadata, ...fields };
}

function parseRule([type, ...fields]: readonly string[]): PolicyRule {
  const [verbs = [], second, resources, resourceNames] = fields.map((field) => field.split(','));
  return type === 'url'
    ? { verbs, nonResourceURLs: second }
    : { verbs, apiGroups: second, resources, ...(resourceNames && { resourceNames }) };
}

function parseSubject([, kind = '', name = '', namespace]: readonly string[]): RbacSubject {
  return namespace ? { kind, name, namespace } : { apiGroup: RBAC_GROUP, kind, name };
}
