// To `semverCompare`, a version such as `v1.33.4-eks-e386d34` is a pre-release, and meets no range that does not name one.
import { firstOfEach } from '../../base';
import type { Chart } from '../chart';
import { siteKey, textOf } from '../template/read';
import { mayBeRendered, readsOf } from '../template/reads';
import type { Slip } from './slip';

const LOWER_BOUND =
  /\bsemverCompare\s+"(>=?\s*v?1\.(\d+)(?:\.\d+)?)"\s+[$\w.]*\.KubeVersion\.(?:Git)?Version(?!\s*\|)\b/dg;

/** `minor` is the cluster's. A bound that it does not pass anyway does no harm. */
export function strictBoundsIn(chart: Chart, minor: number): Slip[] {
  const tests = readsOf(chart).branches.flatMap((each) => (mayBeRendered(each) && each.guards.at(-1)?.action) || []);
  // Another operand of `or` may stand in, as when the API itself is asked for.
  const decisive = firstOfEach(tests, siteKey).filter((action) => !/\bor\b/.test(textOf(action)));
  return decisive.flatMap((action) =>
    [...textOf(action).matchAll(LOWER_BOUND)].flatMap(({ 2: bound, indices }): Slip | [] => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      const at = { file: action.file, start: action.start + start, end: action.start + end };
      return Number(bound) < minor ? { type: 'strict-bound', at } : [];
    }),
  );
}
