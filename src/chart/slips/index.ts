import type { JsonObject } from '../../base';
import type { Chart } from '../chart';
import { isPartial } from '../template/entries';
import { readsOf } from '../template/reads';
import { forgottenValuesIn } from './alternatives';
import { stuckSwitchesIn } from './default-true';
import { lostContextsIn } from './lost-context';
import { fixedNamespacesIn } from './namespace';
import { otherValuesIn } from './other-value';
import { printedContextsIn } from './printed-context';
import { misfitFormatsIn } from './printf';
import type { Slip } from './slip';
import { undeclaredValuesIn } from './undeclared-value';
import { undefinedHelpersIn } from './undefined-helper';
import { strictBoundsIn } from './version';
import { wrongGuardsIn } from './wrong-guard';

export type { Slip } from './slip';

/** In the chart's own templates. `environments` are coalesced values, and `minor` is the version of Kubernetes. */
export function slipsIn(chart: Chart, environments: readonly JsonObject[], minor: number): Slip[] {
  if (!readsOf(chart).isComplete) return [];
  const templates = chart.templates.filter((file) => !isPartial(file));
  const slips = [
    ...templates.flatMap(printedContextsIn),
    ...lostContextsIn(chart),
    ...undefinedHelpersIn(chart),
    ...otherValuesIn(chart, environments),
    ...undeclaredValuesIn(chart, environments),
    ...wrongGuardsIn(chart, environments),
    ...stuckSwitchesIn(chart),
    ...forgottenValuesIn(chart),
    ...misfitFormatsIn(chart, environments),
    ...fixedNamespacesIn(chart, templates),
    ...strictBoundsIn(chart, minor),
  ];
  // One misspelt key can be several kinds of slip.
  const overlap = ({ at: a }: Slip, { at: b }: Slip): boolean =>
    a.file === b.file && a.start < b.end && b.start < a.end;
  return slips.filter((slip, i) => slips.findIndex((other) => overlap(slip, other)) === i);
}
