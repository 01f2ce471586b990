// Values that do nothing, as findings on the values files and the templates.
import { code, type FieldPath, firstOfEach, formatPath, memoize, startsWith } from '../../../base';
import {
  type Chart,
  chartsIn,
  documentOf,
  type IdleValue,
  type IdleValues,
  isMisspelling,
  type Site,
  siteKey,
} from '../../../chart';
import { applyRemedy } from '../../../manifest';
import { givenValuesOf } from '../../content';
import type { ApplySet } from '../../discovery/apply-set';
import { type Diagnostic, fileEdits, type Location, notice } from '../../findings/diagnostic';
import type { View } from '../../io/view';
import { locationOfSite } from '../sites';

type Mismatch = IdleValue & { type: 'mismatched' };

const RELATED_MAX = 3;

/** `idle` is of all the sets of the chart. Each of them gives the same findings on its defaults. */
export function idleValueDiagnostics(
  view: View,
  set: ApplySet,
  chart: Chart,
  idle: IdleValues,
  isShared: (file: string) => boolean,
): Diagnostic[] {
  // A chart of Applications often hands each of them all of its own values.
  const isPassedOn = (file: string): boolean => set.deployer?.set.type === 'helm' && !set.files.includes(file);
  const given = idle
    .inEnvironment(givenValuesOf(view, set))
    .filter(({ file: { source } }) => !isPassedOn(source.id) && !isShared(source.id));
  return [...(set.fetchedFrom ? [] : idle.inDefaults), ...given].map((each) => diagnosticOf(each, chart));
}

function diagnosticOf(idle: IdleValue, chart: Chart): Diagnostic {
  const [name, at] = [nameOf(idle, idle.key), keyLocationOf(idle, idle.key)];
  if (idle.type === 'mismatched') return { ...mismatchOf(idle, chart), ...(idle.isOff && { severity: 'information' }) };
  if (idle.type === 'unread') {
    const message = `No template reads ${name}, so ${idle.isBlank ? 'setting it would do' : 'it does'} nothing.`;
    return notice('unused-value', idle.isBlank || idle.isOff ? 'information' : 'warning', message, at);
  }
  const { read, guard } = idle.trap;
  const off = nameOf(idle, idle.trap.switch);
  return {
    ...notice(
      'trapped-value',
      'warning',
      `${name} does nothing: it is read only if ${off} is ${idle.trap.isBoolean ? 'true' : 'set'}.`,
      at,
    ),
    related: [
      ...relatedAt([guard.action], `This block needs ${off}.`),
      ...relatedAt([read.action], `${name} is read here.`),
    ],
  };
}

function mismatchOf(idle: Mismatch, chart: Chart): Diagnostic {
  const { from, to, reads } = idle.twin;
  const [written, read, at] = [nameOf(idle, from), nameOf(idle, to), keyLocationOf(idle, from)];
  const [first, ...rest] = misspeltInTemplates(idle, chart);
  if (first) {
    const newText = String(from.at(-1));
    const message = `${read} is not set, while ${written} is, and no template reads that.`;
    return {
      ...notice('mismatched-value', 'warning', message, first),
      related: [{ ...at, message: `${written} is set here.` }],
      fix: { title: `Change to ${code(newText)}`, edits: [first, ...rest].map((each) => ({ ...each, newText })) },
    };
  }
  const { source, scope } = idle.file;
  const [path, target] = [from.slice(scope.length), to.slice(scope.length)];
  const isRename = isSibling(from, to);
  const remedy = isRename
    ? ({ action: 'rename', to: String(to.at(-1)) } as const)
    : ({ action: 'move', to: target } as const);
  const edits = applyRemedy(source, { document: documentOf(source, path), path }, remedy);
  const title = isRename ? `Rename to ${code(String(to.at(-1)))}` : `Move to ${read}`;
  return {
    ...notice(
      'mismatched-value',
      'warning',
      `No template reads ${written}, so it does nothing. The chart reads ${read}.`,
      at,
    ),
    related: relatedAt(
      reads.map((each) => each.at),
      `${read} is read here.`,
    ),
    fix: edits && { title, edits: fileEdits(source, edits) },
  };
}

/**
 * Where the templates spell the twin, if it is they that have it wrong. Between a default and a template, the spelling
 * that more of the chart's files have is taken for right, and then the longer one, since most slips drop a letter.
 */
function misspeltInTemplates({ file, twin: { from, to, reads }, isDeclared }: Mismatch, chart: Chart): Location[] {
  const [key, twin] = [String(from.at(-1)), String(to.at(-1))];
  if (!file.isDefaults || isDeclared || !isSibling(from, to) || !/^[a-z_]\w*$/i.test(key)) return [];
  if (!isMisspelling(key, twin)) return [];
  const texts = [...chartsIn(chart)].flatMap((each) => [
    ...each.templates,
    ...each.files,
    ...(each.defaults ? [each.defaults] : []),
  ]);
  const filesWith = (word: string): number => texts.filter((each) => identifiersIn(each).has(word)).length;
  if ((filesWith(key) - filesWith(twin) || key.length - twin.length) <= 0) return [];
  const sites = reads.flatMap(({ at, keys, path }) => {
    const spelt = keys.at(to.length - path.length - 1);
    return spelt?.name === twin ? { ...spelt, file: at.file } : [];
  });
  return locationsOf(sites);
}

const identifiersIn = memoize(({ text }: { readonly text: string }) => new Set(text.match(/\w+/g)));

function isSibling(a: FieldPath, b: FieldPath): boolean {
  return formatPath(a.slice(0, -1)) === formatPath(b.slice(0, -1));
}

/** As the file has it. A key with a dot is quoted, or it would look like two. */
function nameOf({ file: { scope } }: IdleValue, path: FieldPath): string {
  const steps = startsWith(path, scope) ? path.slice(scope.length) : path;
  return code(formatPath(steps.map((step) => (String(step).includes('.') ? `"${step}"` : step))));
}

function keyLocationOf({ file: { source, scope } }: IdleValue, key: FieldPath): Location {
  const path = key.slice(scope.length);
  return { file: source.id, range: source.rangeOf({ document: documentOf(source, path), path, part: 'key' }) };
}

function locationsOf(sites: readonly Site[]): Location[] {
  return firstOfEach(sites, siteKey).flatMap((site) => locationOfSite(site) ?? []);
}

function relatedAt(sites: readonly Site[], message: string): Diagnostic['related'] {
  return locationsOf(sites)
    .slice(0, RELATED_MAX)
    .map((each) => ({ ...each, message }));
}
