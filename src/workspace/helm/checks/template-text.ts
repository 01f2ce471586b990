// Adds what a template's text shows to what its renders have shown, with one finding for each mistake.
import { code, type JsonObject } from '../../../base';
import { type Chart, type ChartFile, type Misprint, misprintsIn, ownChartsIn, slipsIn } from '../../../chart';
import type { Diagnostic, Location } from '../../findings/diagnostic';
import { misprintDiagnostic } from './misprints';
import { slipDiagnostic } from './slips';

export interface Reading {
  readonly chart: Chart;
  /** Coalesced values. Sketches depart from the first. */
  readonly environments: readonly JsonObject[];
  /** Those of them that are rendered. */
  readonly rendered: readonly JsonObject[];
  /** The paths of the templates to read. */
  readonly wanted: ReadonlySet<string | undefined>;
  /** The version of Kubernetes. */
  readonly minor: number;
  readonly checkpoint: () => void;
}

/** `reported` are the findings of the chart's sets, and are not returned. `tried` are those of its other renders. */
export function withWhatTextShows(
  { chart, environments, rendered, wanted, minor, checkpoint }: Reading,
  reported: readonly Diagnostic[],
  tried: readonly Diagnostic[],
): Diagnostic[] {
  const own = new Set(ownChartsIn(chart).flatMap(({ templates }) => templates));
  const isRead = (file: ChartFile): boolean => own.has(file) && wanted.has(file.path);
  const all = slipsIn(chart, environments, minor).filter(({ at }) => isRead(at.file));
  // A slip names the cause, where a trial shows only its effect.
  const slips = offLinesOf(reported, all.map(slipDiagnostic));
  const found = [...offLinesOf(slips, tried), ...slips];
  // Helm names a line of its output, so its error and a misprint in the same template may well be one mistake.
  const errors = [...reported, ...found].filter(
    ({ rule, message }) => rule === 'render-failed' && /\bYAML\b/.test(message),
  );
  const failing = new Set<string | undefined>(placesOf(errors).map(({ file }) => file));
  const isSketched = (file: ChartFile): boolean => {
    checkpoint();
    return isRead(file) && !failing.has(file.path);
  };
  const misprints = misprintsIn(chart, { values: environments[0] ?? {}, rendered, isWanted: isSketched }).filter(
    ({ at }) => own.has(at.file),
  );
  // A render marks the first of two equal keys, and a sketch the second.
  const isKnownRepeat = ({ flaw, at }: Misprint): boolean =>
    flaw.type === 'duplicate-key' &&
    found.some(
      ({ rule, file, message }) => rule === flaw.type && file === at.file.path && message.includes(code(flaw.key)),
    );
  const taken = placesOf([...reported, ...found]);
  return [...found, ...offLinesOf(taken, misprints.filter((each) => !isKnownRepeat(each)).map(misprintDiagnostic))];
}

/**
 * The text cannot always tell which of its branches a set renders, and so may show what was `played`. A value that is
 * `idle` is often so because of a slip where it is read.
 */
export function withoutRepeats(
  found: readonly Diagnostic[],
  played: readonly Diagnostic[],
  idle: readonly Diagnostic[],
): Diagnostic[] {
  return found.flatMap((each) => {
    const alike = played.filter(({ rule }) => rule === each.rule);
    // A render marks the second object, and a sketch the `---` above it.
    if (each.rule === 'missing-separator' && alike.some(({ file }) => file === each.file)) return [];
    return offLinesOf(placesOf(each.rule === 'mismatched-value' ? [...alike, ...idle] : alike), [each]);
  });
}

function placesOf(diagnostics: readonly Diagnostic[]): Location[] {
  return diagnostics.flatMap((each) => [each, ...each.related]);
}

function offLinesOf(taken: readonly Location[], diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const isOnLine = (a: Location, b: Location): boolean =>
    a.file === b.file && a.range.start.line === b.range.start.line;
  return diagnostics.filter((each) => !taken.some((other) => isOnLine(each, other)));
}
