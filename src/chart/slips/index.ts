import type { JsonObject } from '../../base';
import type { Chart } from '../chart';
import { isPartial } from '../template/entries';
import { readsOf } from '../template/reads';
import { wrongDotsIn } from './dot';
import { fixedNamespacesIn } from './namespace';
import { otherValuesIn } from './other-value';
import type { Slip } from './slip';

export type { Slip } from './slip';

/** In the chart's own templates. `environments` are coalesced values. */
export function slipsIn(chart: Chart, environments: readonly JsonObject[]): Slip[] {
  if (!readsOf(chart).isComplete) return [];
  const templates = chart.templates.filter((file) => !isPartial(file));
  return [
    ...templates.flatMap(wrongDotsIn),
    ...otherValuesIn(chart, environments),
    ...fixedNamespacesIn(chart, templates),
  ];
}
