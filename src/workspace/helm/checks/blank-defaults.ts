// A chart that is tested with other values may leave some of its defaults blank, for each user to give.
import { valueAt } from '../../../base';
import { valuesIn } from '../../../chart';
import type { Diagnostic, Location } from '../../findings/diagnostic';
import { nameOf } from '../../io/paths';
import type { View } from '../../io/view';
import type { SetResult } from '../../set-result';
import { isBlank } from './supplied-values';

/** For a chart's bare defaults. If only blank ones keep them from being rendered, nothing is said of the set. */
export function withoutBlankDefaults(result: SetResult, view: View, awaitsValues: boolean): SetResult {
  const isExcused = (each: Diagnostic): boolean =>
    (awaitsValues && each.rule === 'not-rendered') || [each, ...each.related].some((at) => isBlankDefault(view, at));
  const diagnostics = result.diagnostics.filter((each) => !isExcused(each));
  const isVoid = !result.simulation && diagnostics.length === 0;
  return { ...result, diagnostics, notSimulated: isVoid ? [] : result.notSimulated };
}

export function isBlankDefault(view: View, { file, range }: Location): boolean {
  const source = nameOf(file) === 'values.yaml' ? view.source(file) : undefined;
  const path = source?.fieldAt(range.start)?.origin.path;
  return !!path?.length && isBlank(valueAt(valuesIn(source), path));
}
