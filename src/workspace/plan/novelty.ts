// Tells the findings that a change brings from those that were there before it.
import { groupBy } from '../../base';
import { objectKey, writtenRefOf } from '../../kube';
import { PROBLEM_RULES, type Source } from '../../manifest';
import type { Diagnostic } from '../findings/diagnostic';

/** Findings, with the files that they are in. */
export interface Found {
  readonly diagnostics: readonly Diagnostic[];
  readonly sourceOf: (file: string) => Source | undefined;
}

export interface Novelty {
  readonly old: ReadonlySet<Diagnostic>;
  /** Neither old nor known to be new: the baseline could not have shown them, and their lines have not changed. */
  readonly uncovered: ReadonlySet<Diagnostic>;
  /** Their places are those of the baseline's files. */
  readonly mended: readonly Diagnostic[];
}

type PlaceOf = (diagnostic: Diagnostic, found: Found) => unknown;

const lineOf: PlaceOf = ({ file, range }, { sourceOf }) => [file, sourceOf(file)?.lineAt(range.start.line)];

/** A finding is old if the baseline says the same of the same object, wherever that has moved. Each counts once. */
export function noveltyOf(now: Found, before: Found): Omit<Novelty, 'uncovered'> {
  const [old, unmatched] = [new Set<Diagnostic>(), new Set(before.diagnostics)];
  const places: readonly PlaceOf[] = [
    lineOf,
    ({ file }) => file,
    // A file that one side lacks may have been renamed.
    ({ file }) => (now.sourceOf(file) && before.sourceOf(file) ? file : ''),
  ];
  for (const placeOf of places) {
    const candidates = groupBy(unmatched, (each) => keyOf(each, before, placeOf));
    for (const diagnostic of now.diagnostics) {
      const match = old.has(diagnostic) ? undefined : candidates.get(keyOf(diagnostic, now, placeOf))?.pop();
      if (match && unmatched.delete(match)) old.add(diagnostic);
    }
  }
  return { old, mended: [...unmatched] };
}

/** Whether the baseline has each line that a finding points at, and as often. */
export function isOnUnchangedLines(diagnostic: Diagnostic, now: Found, before: Found): boolean {
  return [diagnostic, ...diagnostic.related].every(({ file, range }) => {
    const [current, earlier] = [now.sourceOf(file), before.sourceOf(file)];
    if (!current || !earlier) return false;
    const line = current.lineAt(range.start.line);
    const countIn = ({ text }: Source): number => text.split(/\r?\n/).filter((each) => each === line).length;
    return countIn(current) <= countIn(earlier);
  });
}

/** The objects of a document that cannot be read are missing from its set. */
export function hidesObjects({ rule, severity }: Diagnostic): boolean {
  return severity === 'error' && PROBLEM_RULES.some((each) => each === rule);
}

/** The files whose findings are not, line for line, what they were. */
export function unsettledFilesOf(now: Found, before: Found): Set<string> {
  const byKey = (found: Found): Map<string, Diagnostic[]> =>
    groupBy(found.diagnostics, (each) => keyOf(each, found, lineOf));
  const [current, earlier] = [byKey(now), byKey(before)];
  const unequal = [...current, ...earlier].filter(([key]) => current.get(key)?.length !== earlier.get(key)?.length);
  return new Set(unequal.flatMap(([, findings]) => findings.map(({ file }) => file)));
}

function keyOf(each: Diagnostic, found: Found, placeOf: PlaceOf): string {
  return JSON.stringify([each.rule, each.severity, each.message, holderOf(each, found), placeOf(each, found)]);
}

/** The object that is written at the finding's place, if the file holds plain objects. */
function holderOf({ file, range }: Diagnostic, { sourceOf }: Found): string | undefined {
  const source = sourceOf(file);
  const document = source?.fieldAt(range.start)?.origin.document;
  const manifest = source?.manifests.find(({ origin }) => origin.document === document);
  return manifest && objectKey(writtenRefOf(manifest.body));
}
