// Helm's own error, as findings on the values that cause it, or else on the template.
import { code, list } from '../../../base';
import type { Release } from '../../../kube';
import { type Content, NO_TRACE, sourcesOf } from '../../content';
import { type Diagnostic, fromProblem, type Location, startOf } from '../../findings/diagnostic';
import { child, nameOf, relative, resolve } from '../../io/paths';
import type { ProgramFailure } from '../../io/programs';
import { notRendered, renderFailed } from '../../render/failure';
import { ChartValues } from './chart-values';
import { schemaObjections } from './schema-errors';
import type { ChartSources } from '../render/staging';
import { type Objection, templateObjection } from './template-errors';

/** The chart asks for a dependency or a newer Helm. */
const UNMET_REQUIREMENT = /missing in charts\/|unknown flag: /;
/** The chart refuses its values. With only the default values, that means no more than that the user must give some. */
const REFUSES_VALUES = /execution error at|specifications of the schema/;
/** Helm stops before it has looked at any value. */
const WHATEVER_THE_VALUES =
  /^Error: (?:[A-Z ]+FAILED: )?(?:parse error at|chart requires kubeVersion|error evaluating symlink)/m;

export function refusalOf(
  sources: ChartSources,
  { message, stderr }: ProgramFailure,
  redact: (text: string) => string,
  kubernetes: Release,
): Content {
  const { view, chart, folder } = sources;
  const values = new ChartValues(chart, sourcesOf(view, sources.values));
  const unreadable = syntaxErrors(sources, stderr);
  if (unreadable.length > 0) return { diagnostics: unreadable, trace: NO_TRACE };
  const [given] = sources.values.slice(-1);
  const withValues =
    given === undefined || WHATEVER_THE_VALUES.test(stderr)
      ? ''
      : `With ${list(sources.values.map((file) => code(relative(folder, file))))}, `;
  const lacksValues = given === undefined && REFUSES_VALUES.test(stderr);
  const objections = stderr.includes('specifications of the schema')
    ? schemaObjections(values, stderr, redact)
    : [templateObjection(values, stderr, redact) ?? []].flat();
  const valuesAtFault =
    sources.values.find((file) => stderr.includes(nameOf(file))) ??
    (REFUSES_VALUES.test(stderr) || stderr.includes('invalid release name') ? given : undefined);
  const fallback = valuesAtFault
    ? startOf(valuesAtFault)
    : (errorLocationOf(sources, stderr) ?? metadataLocationOf(sources, stderr));
  if (valuesAtFault && /failed to parse .*cannot unmarshal (?:array|string|number|bool) into/.test(stderr))
    return renderFailed('A values file must be a map of keys, and this one is not.', fallback);
  const mayFitRealCluster = kubernetes.isAssumed && stderr.includes('requires kubeVersion');
  if (objections.length === 0)
    return {
      ...(lacksValues || mayFitRealCluster || UNMET_REQUIREMENT.test(stderr) ? notRendered : renderFailed)(
        withValues + message,
        fallback,
      ),
      awaitsValues: lacksValues,
    };
  const diagnosticsOf = ({ cause, at, related = [], fix, isWrong }: Objection): Diagnostic[] => {
    const isInGiven = at && sources.values.includes(at.file);
    const fail = lacksValues && !isWrong ? notRendered : renderFailed;
    const text =
      isWrong || isInGiven || !withValues
        ? cause
        : withValues + cause.replace(/^[A-Z]/, (first) => first.toLowerCase());
    return fail(text, at ?? fallback).diagnostics.map((each) => ({ ...each, related, fix }));
  };
  return { diagnostics: objections.flatMap(diagnosticsOf), trace: NO_TRACE, awaitsValues: lacksValues };
}

/** Drydock's own account of a values file or `Chart.yaml` that Helm cannot read, which is clearer and has a position. */
function syntaxErrors({ view, files, values }: ChartSources, stderr: string): Diagnostic[] {
  if (!/failed to parse|cannot load (?:values|Chart|requirements)\.yaml/.test(stderr)) return [];
  const suspects = [...values, ...files.filter((file) => /^(?:values|Chart|requirements)\.yaml$/.test(nameOf(file)))];
  return sourcesOf(view, new Set(suspects.filter((file) => stderr.includes(nameOf(file))))).flatMap((source) =>
    source.problems
      .filter(({ rule }) => rule === 'syntax')
      .map((problem) => fromProblem(source, { ...problem, stops: 'file' })),
  );
}

function metadataLocationOf({ view, folder }: ChartSources, stderr: string): Location {
  const file = child(folder, 'Chart.yaml');
  const source = stderr.includes('requires kubeVersion') ? view.source(file) : undefined;
  return source ? { file, range: source.rangeOf({ document: 0, path: ['kubeVersion'] }) } : startOf(file);
}

/** The innermost template and line that Helm's error names. */
function errorLocationOf({ view, folder, files }: ChartSources, stderr: string): Location | undefined {
  for (const [, name = '', number] of [
    ...stderr.matchAll(/((?:charts\/[^\s:]+\/)?templates\/[^\s:)]+|values\.yaml)(?::(\d+))?/g),
  ].reverse()) {
    const file = resolve(folder, name);
    const text = files.includes(file) ? view.text(file) : undefined;
    if (typeof text !== 'string') continue;
    const lines = text.split(/\r?\n/);
    // A YAML error counts the lines of the output, which is the best guess there is.
    const line = Math.min(Number(number ?? /\bline (\d+)/.exec(stderr)?.[1] ?? 1), lines.length) - 1;
    return { file, range: { start: { line, character: 0 }, end: { line, character: lines[line]?.length ?? 0 } } };
  }
  return undefined;
}
