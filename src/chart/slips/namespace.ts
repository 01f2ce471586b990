// A chart offers a value for the namespace of its objects, and one template was forgotten.
import { firstOfEach, groupsOf } from '../../base';
import type { Chart, ChartFile } from '../chart';
import type { Site } from '../template/read';
import { readsAt } from '../template/reads';
import { isExact, pathKey } from '../value-path';
import type { Slip } from './slip';

/** The value of `metadata.namespace`, where it is one action. */
const NAMESPACE = /^metadata:[ \t]*\r?\n(?:(?:[ {].*)?\r?\n)*? {2}namespace: *"?(\{\{.*\}\})/dgm;
const OF_RELEASE = /^\{\{-? *\$?\w*\.Release\.Namespace *(?:\| *quote *)?-?\}\}$/;
/** So many objects must follow the value for each one that does not. */
const MAJORITY = 3;

export function fixedNamespacesIn(chart: Chart, templates: readonly ChartFile[]): Slip[] {
  const sites = templates.flatMap((file) =>
    [...file.text.matchAll(NAMESPACE)].map(({ indices }): Site => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      return { file, start, end };
    }),
  );
  const fixed = sites.filter(({ file, start, end }) => OF_RELEASE.test(file.text.slice(start, end)));
  if (fixed.length === 0 || fixed.length * (MAJORITY + 1) > sites.length) return [];
  const uses = sites.flatMap((site) => {
    const paths = readsAt(chart, site.file, site).flatMap(({ path, use }) =>
      use === 'printed' && isExact(path) ? [path] : [],
    );
    return firstOfEach(paths, pathKey).map((path) => ({ site, path }));
  });
  const [commonest] = groupsOf(uses, ({ path }) => pathKey(path)).sort((a, b) => b.length - a.length);
  if (!commonest || commonest.length * (MAJORITY + 1) < sites.length * MAJORITY) return [];
  const [override, others] = [commonest[0].path, commonest.map(({ site }) => site)];
  return fixed.map((at) => ({ type: 'fixed-namespace', at, override, others }));
}
