// A patch for an object that is not at hand is left out of the build, but its own fields can still be judged.
import { slipsAmong } from '../../analysis';
import { isJsonObject } from '../../base';
import { builtInKind, textAt } from '../../kube';
import type { Diagnostic } from '../findings/diagnostic';
import type { BuildStep } from './steps';
import { fieldBelow, locationOf } from './transformers';

export function slipsInPatches(skipped: readonly BuildStep[]): Diagnostic[] {
  return skipped.flatMap((step) => {
    if (step.type !== 'patch') return [];
    const { at, value } = step.patch;
    const shape = builtInKind(textAt(value, 'apiVersion'), textAt(value, 'kind'))?.shape;
    const slips = shape && isJsonObject(value) ? slipsAmong(value, shape) : [];
    return slips.map(({ path, explanation }): Diagnostic => ({
      rule: 'unknown-field',
      severity: 'warning',
      message: `Refused or dropped, once the patch meets its object: ${explanation}`,
      ...locationOf(fieldBelow(at, ...path), 'key'),
      related: [],
    }));
  });
}
