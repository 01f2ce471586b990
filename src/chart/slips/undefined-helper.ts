// Helm looks a helper up only when it is included, so a wrong name passes for as long as its block is off.
import { firstOfEach, groupsOf, nearest } from '../../base';
import { type Chart, chartsIn } from '../chart';
import { templateOf } from '../template/entries';
import { siteKey } from '../template/read';
import { mayBeRendered, readsOf } from '../template/reads';
import type { Slip } from './slip';

const prefixOf = (name: string): string => name.split('.')[0] ?? '';

export function undefinedHelpersIn(chart: Chart): Slip[] {
  const { undefinedHelpers, helperNames } = readsOf(chart);
  const missing = [...chartsIn(chart)].flatMap(({ dependencies }) => dependencies.filter((each) => !each.chart));
  const own = chart.templates.flatMap((file) => [...templateOf(file).definitions.keys()].map(prefixOf));
  const [usual] = groupsOf(own, (prefix) => prefix).sort((a, b) => b.length - a.length)[0] ?? [];
  // A dependency that is not at hand may define any name, but hardly one with the prefix of this chart's own.
  const mayBeOfDependency = (prefix: string): boolean =>
    missing.some(({ name }) => prefix !== usual || name.includes(prefix));
  // A text that `tpl` runs may have defined it later.
  const calls = undefinedHelpers.filter(
    (each) => mayBeRendered(each) && !helperNames.includes(each.name) && !mayBeOfDependency(prefixOf(each.name)),
  );
  return firstOfEach(calls, ({ action }) => siteKey(action)).map(({ name, action }) => ({
    type: 'undefined-helper',
    at: action,
    name,
    meant: nearest(name, helperNames),
  }));
}
