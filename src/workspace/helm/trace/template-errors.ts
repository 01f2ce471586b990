// Which value made a template fail.
import { code, type FieldPath, firstOfEach, isJsonArray, isJsonObject, type Json, valueAt } from '../../../base';
import { type ChartFile, type Read, readsOf, type Site, textOf } from '../../../chart';
import type { Diagnostic, Location } from '../../findings/diagnostic';
import { templateNamed } from '../files';
import { linesOf, locationOfSite } from '../sites';
import { atAnchor, type ChartValues, formatKey, locationOf, nameOfKey, type WrittenValue } from './chart-values';
import { textOfScalar } from './likeness';

/** One reason why Helm refuses a set. */
export interface Objection extends Partial<Pick<Diagnostic, 'related' | 'fix'>> {
  readonly cause: string;
  /** Missing if no file that the user can open has the value. */
  readonly at: Location | undefined;
  /** A value is wrong whatever else is set, and not merely left for the user to give. */
  readonly isWrong?: boolean;
}

/** A position in Helm's error. */
interface Frame {
  readonly name: string;
  readonly file: ChartFile;
  readonly offset: number;
}

interface Suspect {
  readonly key: FieldPath;
  readonly value: Json | undefined;
  readonly read: Read;
}

const SAID_LENGTH_MAX = 400;
const FRAME = /([^\s:()"]+\/templates\/[^\s:()"]+):(\d+):(\d+)/g;
const NO_MAP = /nil pointer evaluating|can't evaluate field|index of (?:untyped )?nil/;
const WRONG_TYPE =
  /wrong type for value; expected ([^;]+); got ([^\n]+)|invalid value; expected (\S+)|range can't iterate|incompatible types for comparison/;
const ACTION = /\{\{[^}\n']*/g;
const IN_TPL = /^[^]*\bgotpl:[\d:]+\s+(?:executing "gotpl" at <(.*?)>:\s+)?(.+)/;
/** Printed without quotes, such a text is not read back as itself. */
const BREAKS_YAML = /^[*&!%@`{[]|: |:$|\n./;
const QUOTES = /\b(?:s?quote|to\w*(?:Yaml|Json)|b64enc|sha\w+|n?indent)\b/;

/** `redact` takes Secret values out of a part of Helm's error. */
export function templateObjection(
  values: ChartValues,
  stderr: string,
  redact: (text: string) => string,
): Objection | undefined {
  const frames = [...stderr.matchAll(FRAME)].flatMap(([, name = '', line, column]) => {
    const file = templateNamed(values.chart, name);
    return file ? { name, file, offset: linesOf(file).spanOfLine(Number(line) - 1).start + Number(column) } : [];
  });
  const [outer, inner] = [frames[0], frames.at(-1)];
  const unparsed = /YAML parse error on (\S+):/.exec(stderr)?.[1];
  if (unparsed !== undefined) return unquoted(values, unparsed);
  if (!outer || !inner) return undefined;
  const reads = readsOf(values.chart).reads.filter(
    ({ entry, guards }) => entry.name === outer.name && values.mayRun(guards),
  );
  if (stderr.includes('execution error at')) return refused(values, reads, outer, stderr, redact);
  const suspects = suspectsOf(
    values,
    reads.filter(({ action }) => holdsFrame(action, inner)),
  );
  const inValue = stderr.includes('error calling tpl') ? failingTemplate(values, suspects, stderr, redact) : undefined;
  if (inValue) return inValue;
  const named = suspects.filter(({ read }) => holdsFrame(read.at, inner));
  const likely = named.length > 0 ? named : suspects;
  return NO_MAP.test(stderr) ? noMap(values, likely) : wrongType(values, likely, stderr);
}

function holdsFrame({ file, start, end }: Site, frame: Frame): boolean {
  return file === frame.file && start <= frame.offset && frame.offset <= end;
}

function suspectsOf(values: ChartValues, reads: readonly Read[]): Suspect[] {
  return reads.flatMap((read) => values.expand(read.path).map((each) => ({ ...each, read })));
}

function usedAt({ key, read }: Suspect): Diagnostic['related'] {
  const at = locationOfSite(read.at);
  return at ? [{ ...at, message: `The template uses ${nameOfKey(key)} here.` }] : [];
}

/** The first that the set's own files write, or else the first that any does. */
function preferGiven<T extends { readonly key: FieldPath }>(
  values: ChartValues,
  suspects: readonly T[],
): [T, WrittenValue] | undefined {
  const written = suspects.flatMap((suspect): [T, WrittenValue][] => {
    const winner = values.winner(suspect.key);
    return winner ? [[suspect, winner]] : [];
  });
  return written.find(([, { isGiven }]) => isGiven) ?? written[0];
}

function typeOf(value: Json | undefined): string {
  if (value === undefined || value === null) return 'empty';
  return isJsonArray(value) ? 'a list' : isJsonObject(value) ? 'a map' : `a ${typeof value}`;
}

function canHold(value: Json | undefined, step: string | number): boolean {
  return typeof step === 'number' ? isJsonArray(value) : isJsonObject(value);
}

/** A value that `tpl` runs. Helm quotes its text, and then says what is wrong with it. */
function failingTemplate(
  values: ChartValues,
  suspects: readonly Suspect[],
  stderr: string,
  redact: (text: string) => string,
): Objection | undefined {
  const isQuoted = (action: string): boolean => stderr.includes(JSON.stringify(action).slice(1, -1));
  const quoted = suspects
    .flatMap(templatesIn)
    .filter(({ value }) => textOfScalar(value).match(ACTION)?.every(isQuoted));
  const [, expression, reason] = IN_TPL.exec(stderr) ?? [];
  const candidates = quoted.filter(({ value }) => textOfScalar(value).includes(expression ?? ''));
  const [suspect, other] = firstOfEach(candidates, ({ key }) => JSON.stringify(key));
  const written = suspect && !other ? values.winner(suspect.key) : undefined;
  if (!suspect || !written || reason === undefined) return undefined;
  const where = expression === undefined ? '' : ` at ${code(redact(expression))}`;
  const cause = `The chart runs ${nameOfKey(suspect.key)} as a template, which fails${where}: ${redact(reason)}.`;
  return { cause, at: locationOf(atAnchor(written)), related: usedAt(suspect), isWrong: expression === undefined };
}

/** The texts in a value that have an action. */
function templatesIn(suspect: Suspect): Suspect[] {
  const { key, value } = suspect;
  if (typeof value === 'string') return value.includes('{{') ? [suspect] : [];
  const entries = isJsonArray(value) ? [...value.entries()] : Object.entries(isJsonObject(value) ? value : {});
  return entries.flatMap(([step, inner]) => templatesIn({ ...suspect, key: [...key, step], value: inner }));
}

function noMap(values: ChartValues, suspects: readonly Suspect[]): Objection | undefined {
  const broken = suspects.flatMap((suspect) => {
    const depth = suspect.key.findIndex(
      (step, index) => !canHold(valueAt(values.values, suspect.key.slice(0, index)), step),
    );
    return depth < 0 ? [] : { suspect, key: suspect.key.slice(0, depth) };
  });
  const [culprit = broken[0], written] = preferGiven(values, broken) ?? [];
  if (!culprit) return undefined;
  const { suspect, key } = culprit;
  const reads = `The template reads ${nameOfKey(suspect.key)}, but ${code(formatKey(key))}`;
  if (!written) return { cause: `${reads} is not set.`, at: locationOfSite(suspect.read.at) };
  const cause = `${reads} is ${typeOf(valueAt(values.values, key))}, and not a map.`;
  return { cause, at: locationOf(atAnchor(written)), related: usedAt(suspect), isWrong: true };
}

function wrongType(values: ChartValues, suspects: readonly Suspect[], stderr: string): Objection | undefined {
  const [error, expected = '', got = '', expectedOfNil] = WRONG_TYPE.exec(stderr) ?? [];
  if (error === undefined) return undefined;
  const isLoop = error.startsWith('range');
  const wanted = isLoop ? 'a list or a map' : typeInGo(expected || (expectedOfNil ?? ''));
  const isAtFault = ({ value }: Suspect): boolean => {
    const type = typeOf(value);
    if (got) return type === typeInGo(got);
    return expectedOfNil ? type === 'empty' : type !== 'empty' && !(isLoop && wanted?.includes(type));
  };
  const candidates = suspects.filter(isAtFault);
  const [suspect = candidates[0], written] = preferGiven(values, candidates) ?? [];
  if (!suspect) return undefined;
  const need = wanted ? `needs ${wanted} for` : 'compares another type with';
  const cause = `The template ${need} ${nameOfKey(suspect.key)}, which is ${typeOf(suspect.value)}.`;
  if (!written) return { cause, at: locationOfSite(suspect.read.at) };
  return { cause, at: locationOf(atAnchor(written)), related: usedAt(suspect), isWrong: true };
}

function typeInGo(name: string): string | undefined {
  if (name.startsWith('[]')) return 'a list';
  if (/^map\[|Values$/.test(name)) return 'a map';
  return /^(?:float|int)\d*$/.test(name) ? 'a number' : { string: 'a string', bool: 'a boolean' }[name.trim()];
}

/** `required` or `fail`. Helm names the action in the template itself, which may be an `include`. */
function refused(
  values: ChartValues,
  reads: readonly Read[],
  outer: Frame,
  stderr: string,
  redact: (text: string) => string,
): Objection | undefined {
  const said = /execution error at \([^)]*\): *([^]*?)(?:\s*Use --debug flag.*\s*)?$/.exec(stderr)?.[1] ?? '';
  const within = reads.filter(({ action, includes }) => holdsFrame(includes[0] ?? action, outer));
  const quotes = (site: Site): boolean =>
    [...textOf(site).matchAll(/"([^"%\\]{4,})|`([^`%]{4,})/g)].some(([, plain, raw]) =>
      said.includes((plain ?? raw ?? '').trim()),
    );
  const requiring = within.filter(
    ({ action }) => /\brequired\b/.test(textOf(action)) && (quotes(action) || holdsFrame(action, outer)),
  );
  const blank = suspectsOf(values, requiring).filter(({ value }) => (value ?? '') === '');
  const gist = redact(said)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const cause = `The chart refuses its values: ${gist.length > SAID_LENGTH_MAX ? `${gist.slice(0, SAID_LENGTH_MAX)}…` : gist}`;
  const [lacking] = blank;
  if (lacking) {
    const written = values.given.length > 0 ? values.nearestWritten(lacking.key) : values.winner(lacking.key);
    const named = `${cause.replace(/(?<![.!?…])$/, '.')} Set ${code(formatKey(lacking.key))}.`;
    if (written) return { cause: named, at: locationOf(written, 'key'), related: usedAt(lacking) };
    const [given] = values.given.slice(-1);
    return given
      ? { cause: named, at: undefined, related: usedAt(lacking) }
      : { cause: named, at: locationOfSite(lacking.read.action) };
  }
  // The values that decide whether the `fail` is reached, the innermost first.
  const guards = readsOf(values.chart)
    .branches.filter(({ entry, includes, guards: around }) => {
      const { action, branch } = around.at(-1) ?? {};
      if (entry.name !== outer.name || !action || !branch || !values.mayRun(around)) return false;
      const body = { file: action.file, start: branch.start, end: branch.end };
      return includes[0]
        ? holdsFrame(includes[0], outer) && saysAnyOf(body, said)
        : holdsFrame(body, outer) && outer.file.text.startsWith('fail', outer.offset);
    })
    .flatMap(({ guards: around }) => around.map(({ action }) => action))
    .reverse();
  const deciding = guards.flatMap((guard) =>
    reads.filter(({ action, includes }) => action === guard || includes.includes(guard)),
  );
  const suspects = suspectsOf(values, [...deciding, ...within]).filter(({ value }) => !isJsonObject(value));
  const isNamed = ({ key }: Suspect): boolean =>
    new RegExp(`(?<![\\w.])(?:\\.?Values\\.)?${formatKey(key).replace(/\W/g, '\\$&')}(?![\\w])`).test(said);
  const isQuoted = ({ key, value }: Suspect): boolean =>
    typeof value === 'string' && value.length > 3 && said.includes(value) && values.winner(key)?.isGiven === true;
  const tested = suspects.filter(({ read }) => deciding.includes(read));
  const demanded = tested.some(isNamed) ? undefined : blankKeyNamedIn(values, said);
  if (demanded) {
    const site = locationOfSite({ file: outer.file, start: outer.offset, end: outer.offset });
    return {
      cause,
      at: locationOf(demanded, 'key'),
      related: site ? [{ ...site, message: 'The chart stops here.' }] : [],
    };
  }
  const [suspect, written] =
    preferGiven(values, [
      ...tested.filter(isNamed),
      ...tested,
      ...suspects.filter((each) => isNamed(each) || isQuoted(each)),
    ]) ?? [];
  if (!suspect || !written || (values.given.length > 0 && !written.isGiven && !isNamed(suspect))) return undefined;
  return { cause, at: locationOf(written), related: usedAt(suspect) };
}

/** A helper may look a value up by its name, which no read shows. With an environment, only its own files count. */
function blankKeyNamedIn(values: ChartValues, said: string): WrittenValue | undefined {
  const keys = (said.match(/\w+(?:\.\w+)+/g) ?? []).map((name) => name.replace(/^Values\./, '').split('.'));
  return keys
    .filter((key) => valueAt(values.values, key) === '')
    .map((key) => (values.given.length > 0 ? values.nearestWritten(key) : values.winner(key)))
    .find(Boolean);
}

/** Whether the error repeats a run of words of this branch. Helpers often print a complaint for another to `fail` with. */
function saysAnyOf(branch: Site, said: string): boolean {
  return (textOf(branch).match(/[A-Za-z][\w.]*(?: [\w.]+){2,}/g) ?? []).some((words) => said.includes(words));
}

/** Helm shows no output that it cannot parse, so this holds only if a single value could have broken it. */
function unquoted(values: ChartValues, name: string): Objection | undefined {
  const printing = readsOf(values.chart).reads.filter(
    ({ entry, use, action, includes, guards }) =>
      entry.name === name &&
      use === 'printed' &&
      !QUOTES.test(textOf(action)) &&
      !includes.some((site) => /quote|to\w*(?:Yaml|Json)/.test(textOf(site))) &&
      values.mayRun(guards),
  );
  const breaks = ({ value, read: { action } }: Suspect): boolean => {
    if (typeof value !== 'string' || value.includes('{{')) return false;
    const before = action.file.text.slice(action.file.text.lastIndexOf('\n', action.start) + 1, action.start);
    if (/^[^"]*"[^"]*$/.test(before)) return value.includes('"');
    return /^[\s-]*(?:[\w./-]+: +)?$/.test(before) && BREAKS_YAML.test(value);
  };
  const [suspect, other] = firstOfEach(suspectsOf(values, printing).filter(breaks), ({ key }) => JSON.stringify(key));
  const written = suspect && !other ? values.winner(suspect.key) : undefined;
  if (!suspect || !written) return undefined;
  const cause = `The template prints ${nameOfKey(suspect.key)} without \`quote\`, and with this value the result is no YAML.`;
  return { cause, at: locationOf(written), related: usedAt(suspect), isWrong: true };
}
