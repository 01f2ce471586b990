import { expect } from 'vitest';
import { findingsOf, fixesFor, type Simulation } from '../../../src/analysis';
import { after } from '../fixes/support';
import { load, type Settings } from '../fixture';

/** Information, such as `left-behind`, is left out. */
function warningsIn(simulation: Simulation) {
  const { findings, faults } = findingsOf(simulation);
  expect(faults).toEqual([]);
  return findings.filter(({ severity }) => severity !== 'information');
}

export function expectSilence(text: string, settings?: Settings) {
  expect(warningsIn(load(text, settings).simulation).map(({ message }) => message)).toEqual([]);
}

/** The only warning, which must be of this rule: the text that it marks, its message, and the fixes that leave none. */
export function warningOf(rule: string, text: string, settings?: Settings) {
  const { simulation, sources, texts } = load(text, settings);
  const warnings = warningsIn(simulation);
  expect(warnings.map((each) => `${each.severity} ${each.rule}`)).toEqual([`warning ${rule}`]);
  const [finding] = warnings;
  const n = sources.findIndex(({ id }) => id === finding.at.source);
  const { start, end } = sources[n].rangeOf(finding.at);
  const fixes = fixesFor(simulation, finding).filter((fix) => warningsIn(after(simulation, fix)).length === 0);
  return {
    marked: texts[n].split('\n')[start.line].slice(start.character, end.character),
    message: finding.message,
    fix: fixes.map(({ title }) => title).join() || undefined,
  };
}
