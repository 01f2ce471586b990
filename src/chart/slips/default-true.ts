// To `default`, `false` is as empty as no value at all.
import { firstOfEach } from '../../base';
import type { Chart } from '../chart';
import { type Read, siteKey, textOf } from '../template/read';
import { renderedReadsOf } from '../template/reads';
import { isExact } from '../value-path';
import type { Slip } from './slip';

const PIPED_TO_DEFAULT = /^\s*\|\s*default\s+(?:true|"true")(?=\s*[|)}-])/;
const PASSED_TO_DEFAULT = /\bdefault\s+(?:true|"true")\s+$/;

export function stuckSwitchesIn(chart: Chart): Slip[] {
  const slips = renderedReadsOf(chart).flatMap((read): Slip | [] =>
    read.keys.length > 0 && isExact(read.path) && defaultsToTrue(read)
      ? { type: 'stuck-switch', at: read.at, path: read.path }
      : [],
  );
  return firstOfEach(slips, ({ at }) => siteKey(at));
}

/** In a pipe, it must be the whole of what comes before. */
function defaultsToTrue({ action, at }: Read): boolean {
  const [before, after] = [textOf({ ...action, end: at.start }), textOf({ ...action, start: at.end })];
  return (
    PASSED_TO_DEFAULT.test(before) || (PIPED_TO_DEFAULT.test(after) && /(?:[{(=-]|\b(?:if|with))\s*$/.test(before))
  );
}
