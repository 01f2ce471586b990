// A chart offers a value for the namespace of its objects, and one template was forgotten.
import { firstOfEach, groupsOf } from '../../base';
import { versionsOfKind } from '../../kube';
import type { Chart, ChartFile } from '../chart';
import { isInBranch, type Site, textOf } from '../template/read';
import { readsAt, readsOf } from '../template/reads';
import { isExact, pathKey } from '../value-path';
import type { Slip } from './slip';

/** The value of `metadata.namespace`, where it is one action. */
const NAMESPACE = /^metadata:[ \t]*\r?\n(?:(?:[ {].*)?\r?\n)*? {2}namespace: *"?(\{\{.*\}\})/dgm;
const OF_RELEASE = /^\{\{-? *\$?\w*\.Release\.Namespace *(?:\| *quote *)?-?\}\}$/;
/** Several branches may each have these two, and share the rest of the metadata. */
const KIND_AND_METADATA =
  /^kind: *(\w+)\s*?\n(?:(?:apiVersion|type):.*\r?\n)*(metadata):[ \t]*\r?\n((?:(?:(?:[ {]|kind:|metadata:).*)?\r?\n)*)/dgm;
/** A line of the metadata that gives the namespace, or prints what may. */
const MAY_GIVE_NAMESPACE = /namespace|\bn?indent 2\b|^ {0,2}\{\{-? *(?:include|template|tpl)\b(?!.*indent)/im;
/** Where an object names the namespace of its fellows: a variable, a monitor's selector, the subject of a binding. */
const REFERENCES = [
  /^ *- name: *(?!\w*(?:HELM|RELEASE))\w*NAMESPACES?[ \t]*\r?\n *value: *"?(\{\{.*\}\})/dgm,
  /^ *matchNames:[ \t]*\r?\n *- *"?(\{\{.*\}\})/dgm,
  /^ *- kind: *ServiceAccount[ \t]*\r?\n *name: *"?\{\{.*\r?\n *namespace: *"?(\{\{.*\}\})/dgm,
];
/** So many objects must follow the value for each one that does not. */
const MAJORITY = 3;

export function fixedNamespacesIn(chart: Chart, templates: readonly ChartFile[]): Slip[] {
  const given = templates.flatMap((file) => [...file.text.matchAll(NAMESPACE)].map((match) => siteOf(file, match, 1)));
  const lacking = templates.flatMap(metadataWithoutNamespaceIn);
  const fixed = [...given.filter((site) => OF_RELEASE.test(textOf(site))), ...lacking];
  const total = given.length + lacking.length;
  const references = chart.templates.flatMap(referencesToReleaseIn);
  if (fixed.length + references.length === 0 || total < MAJORITY || fixed.length * (MAJORITY + 1) > total) return [];
  const uses = given.flatMap((site) => {
    const paths = readsAt(chart, site.file, site).flatMap(({ path, use }) =>
      use === 'printed' && isExact(path) ? [path] : [],
    );
    return firstOfEach(paths, pathKey).map((path) => ({ site, path }));
  });
  const [commonest] = groupsOf(uses, ({ path }) => pathKey(path)).sort((a, b) => b.length - a.length);
  if (!commonest || commonest.length * (MAJORITY + 1) < total * MAJORITY) return [];
  const [override, others] = [commonest[0].path, commonest.map(({ site }) => site)];
  const readsOverride = (site: Site): boolean =>
    readsAt(chart, site.file, site).some(({ path }) => pathKey(path) === pathKey(override));
  // A helper that is not at hand counts as printing all of the values, so there is no telling what heeds it.
  const heedsOverride = (site: Site): boolean =>
    override.length === 0 ||
    readsOverride(site) ||
    readsOf(chart).branches.some(({ guards }) =>
      guards.slice(-1).some((guard) => isInBranch(site, guard) && readsOverride(guard.action)),
    );
  return [
    ...fixed.map((at): Slip => ({ type: 'fixed-namespace', at, override, others })),
    ...references.flatMap((at): Slip | [] =>
      heedsOverride(at) ? [] : { type: 'stale-namespace', at, override, others },
    ),
  ];
}

function referencesToReleaseIn(file: ChartFile): Site[] {
  return REFERENCES.flatMap((pattern) => [...file.text.matchAll(pattern)])
    .map((match) => siteOf(file, match, 1))
    .filter((site) => textOf(site).includes('.Release.Namespace'));
}

/** Of built-in kinds that are in a namespace. A test may run anywhere. */
function metadataWithoutNamespaceIn(file: ChartFile): Site[] {
  if (file.name.startsWith('templates/tests/')) return [];
  return [...file.text.matchAll(KIND_AND_METADATA)].flatMap((match) => {
    const [, kind = '', , metadata = ''] = match;
    const isLacking = versionsOfKind(kind)[0]?.namespaced && !MAY_GIVE_NAMESPACE.test(metadata);
    return isLacking ? siteOf(file, match, 2) : [];
  });
}

function siteOf(file: ChartFile, { indices }: RegExpExecArray, group: number): Site {
  const [start = 0, end = 0] = indices?.[group] ?? [];
  return { file, start, end };
}
