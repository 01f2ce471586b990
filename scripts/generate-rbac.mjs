// Usage: node scripts/generate-rbac.mjs FOLDER
// Writes src/cluster/rbac/bootstrap.json, whose notation bootstrap.ts describes. FOLDER has a file such as 1.34.json for
// each release: what `kubectl get clusterroles,clusterrolebindings,roles,rolebindings -A -o json` prints on a new cluster.
import fs from 'node:fs';
import { join } from 'node:path';

const BOOTSTRAP_LABEL = 'kubernetes.io/bootstrapping';

const folder = process.argv[2];
if (!folder) throw new Error('Name the folder that holds the lists.');

const line = (...fields) =>
  fields
    .map((field = '') => String(field))
    .join(' ')
    .trimEnd();

function rowOf({ metadata, aggregationRule, rules, roleRef, subjects = [] }) {
  const labels = Object.entries(metadata.labels).filter(([key]) => key !== BOOTSTRAP_LABEL);
  const gathered = aggregationRule?.clusterRoleSelectors.flatMap(({ matchLabels }) => Object.entries(matchLabels));
  return [
    ...labels.map((label) => line('label', ...label)),
    ...(gathered?.map((label) => line('gathers', ...label)) ??
      (rules ?? []).map(({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }) =>
        nonResourceURLs
          ? line('url', verbs, nonResourceURLs)
          : line('rule', verbs, apiGroups, resources, resourceNames),
      )),
    ...(roleRef ? [line('role', roleRef.kind, roleRef.name)] : []),
    ...subjects.map(({ kind, name, namespace }) => line('subject', kind, name, namespace)),
  ].join(';');
}

function rowsOf(minor) {
  const { items } = JSON.parse(fs.readFileSync(join(folder, `1.${minor}.json`), 'utf8'));
  const keyOf = ({ kind, metadata }) => `${kind} ${metadata.namespace ?? ''} ${metadata.name}`;
  const builtIn = items.filter(({ metadata }) => metadata.labels?.[BOOTSTRAP_LABEL]);
  return Object.fromEntries(builtIn.map((object) => [keyOf(object), rowOf(object)]));
}

const minors = fs.readdirSync(folder).flatMap((name) => /^1\.(\d+)\.json$/.exec(name)?.[1] ?? []);
let newer = {};
const table = minors
  .sort((a, b) => b - a)
  .map((minor) => {
    const rows = rowsOf(minor);
    const changed = Object.keys({ ...newer, ...rows }).filter((key) => rows[key] !== newer[key]);
    newer = rows;
    return { minor: Number(minor), rows: Object.fromEntries(changed.map((key) => [key, rows[key] ?? ''])) };
  });
fs.writeFileSync(new URL('../src/cluster/rbac/bootstrap.json', import.meta.url), `${JSON.stringify(table, null, 2)}\n`);
