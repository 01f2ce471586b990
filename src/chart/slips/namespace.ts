// A chart offers a value for the namespace of its objects, and one template was forgotten.
import { firstOfEach, groupsOf } from '../../base';
import { versionsOfKind } from '../../kube';
import type { Chart, ChartFile } from '../chart';
import { type Site, textOf } from '../template/read';
import { readsAt } from '../template/reads';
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
/** So many objects must follow the value for each one that does not. */
const MAJORITY = 3;

export function fixedNamespacesIn(chart: Chart, templates: readonly ChartFile[]): Slip[] {
  const given = templates.flatMap((file) => [...file.text.matchAll(NAMESPACE)].map((match) => siteOf(file, match, 1)));
  const lacking = templates.flatMap(metadataWithoutNamespaceIn);
  const fixed = [...given.filter((site) => OF_RELEASE.test(textOf(site))), ...lacking];
  const total = given.length + lacking.length;
  if (fixed.length === 0 || fixed.length * (MAJORITY + 1) > total) return [];
  const uses = given.flatMap((site) => {
    const paths = readsAt(chart, site.file, site).flatMap(({ path, use }) =>
      use === 'printed' && isExact(path) ? [path] : [],
    );
    return firstOfEach(paths, pathKey).map((path) => ({ site, path }));
  });
  const [commonest] = groupsOf(uses, ({ path }) => pathKey(path)).sort((a, b) => b.length - a.length);
  if (!commonest || commonest.length * (MAJORITY + 1) < total * MAJORITY) return [];
  const [override, others] = [commonest[0].path, commonest.map(({ site }) => site)];
  return fixed.map((at) => ({ type: 'fixed-namespace', at, override, others }));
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
