import { expect } from 'vitest';
import { findingsOf, type Fix, simulate, type Simulation } from '../../../src/analysis';
import { applyEdits } from '../../../src/analysis/fixes/edit';
import { fixesFor } from '../../../src/analysis/fixes/prove';
import { load } from '../fixture';

/** The run of the files once a fix has edited them. */
export const after = ({ input }: Simulation, { edits }: Fix) =>
  simulate({ ...input, manifests: applyEdits(input.manifests, edits) });

/** The fixes that are offered for the first finding. */
export function fixes(text: string) {
  const { simulation } = load(text);
  return { simulation, offered: fixesFor(simulation, findingsOf(simulation).findings[0]) };
}

/** The titles of the fixes for the one finding. Each must leave none. */
export function mendedBy(text: string) {
  const { simulation, offered } = fixes(text);
  expect(findingsOf(simulation).findings).toHaveLength(1);
  for (const fix of offered) expect(findingsOf(after(simulation, fix)).findings).toEqual([]);
  return offered.map(({ title }) => title);
}
