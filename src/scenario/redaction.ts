// What may be shown of a scenario's lines, and of what they printed.
import { isJsonObject, type JsonObject, shellWord } from '../base';
import {
  asJson,
  holdsSecrets,
  isKind,
  mayHoldSecrets,
  randomTokensIn,
  REDACTED,
  RELEASE_SECRET_TYPE,
  SecretValues,
  secretValuesIn,
  withoutSecretValues,
} from '../kube';
import { type Invocation, objectPrinter, readWords, type Run, type Step, type Word } from '../kubectl';
import { Source } from '../manifest';
import { chartValuesIn, isHelmLine, redactHelmLine, withoutQuotedValues } from './helm/redaction';
import type { Scenario } from './parse';

const WITHHELD = 'The output may hold the value of a Secret. `drydock run -o json` has it.\n';
const VALUE_FLAG = /^(--from-literal|--for|--docker-(?:password|username|email)|--patch)(?:=|$)|^(-p)=?/;
const FLAG_NAME = /`--[a-z][a-z\d-]*`/g;
const NOTHING_KNOWN = new SecretValues([]);

interface Redacted {
  readonly scenario: Scenario;
  readonly run: Run;
}

/**
 * The scenario and its run without a Secret's value in any command or output. The run's objects keep theirs, so that
 * it can be played on. `printsAsked` leaves the output of `kubectl get` and `kubectl exec` as it is.
 */
export function redactScenario(scenario: Scenario, run: Run, { printsAsked = false } = {}): Redacted {
  const secrets = secretsOf(run);
  const names = run.steps.flatMap(({ outcomes }) => outcomes.flatMap(({ ref }) => [ref.name, ref.namespace ?? '']));
  const typed = scenario.statements.flatMap(({ command }) => typedValuesIn(command));
  const known = new SecretValues([...secrets.flatMap(secretValuesIn), ...typed], names);
  const statements = scenario.statements.map((each) => ({
    ...each,
    command: withoutTypedSecrets(each.command, known),
  }));
  const chartValues = new SecretValues(scenario.statements.flatMap(chartValuesIn), names);
  const steps = run.steps.map((step, index): Step => {
    const { command = '', action } = statements[index] ?? {};
    if (action?.type === 'helm') return withoutQuotedValues({ ...step, command }, chartValues);
    const last = action?.type === 'kubectl' ? action.pipeline.at(-1) : undefined;
    const isAsked = printsAsked && /^(?:get|exec)$/.test(last?.verb.name ?? '');
    const stdout = last && !isAsked ? outputOf(step, last, known, secrets) : step.stdout;
    return { ...step, command, stdout, stderr: errorsOf(step, command) };
  });
  return { scenario: { ...scenario, statements }, run: { ...run, steps } };
}

function secretsOf({ start, steps }: Run): JsonObject[] {
  const written = steps.flatMap(({ outcomes }) => outcomes.flatMap(({ written }) => (written ? [written] : [])));
  const stored = [...start, ...steps.flatMap(({ changes }) => changes.map(({ object }) => object))];
  const secrets = stored.filter((object) => isKind(object, 'Secret') && object.type !== RELEASE_SECRET_TYPE);
  return [...new Set([...written, ...secrets.map(asJson)])].filter(holdsSecrets);
}

/** A command that fails, or is a dry run, leaves its values in no object. */
function typedValuesIn(command: string): string[] {
  const shown = withoutTypedSecrets(command);
  return shown === command ? [] : randomTokensIn(command).filter((token) => !shown.includes(token));
}

function outputOf(step: Step, { verb, args, flags }: Invocation, known: SecretValues, secrets: JsonObject[]): string {
  const { stdout, command, outcomes } = step;
  const format = flags.text('output') ?? (args[0] === 'view-last-applied' ? 'yaml' : 'name');
  const readsFiles = flags.has('filename') || flags.has('kustomize');
  const mayReadSecret =
    /secret/i.test(command) ||
    // A custom object that carries a Secret has field names of its own.
    secrets.some(({ kind }) => kind !== 'Secret') ||
    outcomes.some(({ written }) => written && holdsSecrets(written)) ||
    (readsFiles && outcomes.length === 0);
  if (stdout === '') return stdout;
  if (format === 'yaml' || format === 'json') return objectsWithoutValues(stdout, format);
  if (verb.name === 'exec') return secrets.length > 0 ? WITHHELD : stdout;
  if (verb.name === 'describe') return mayReadSecret ? known.hide(stdout) : stdout;
  // An output template prints bare values, so a Secret's cannot be told from the others.
  return mayReadSecret && format !== 'name' && format !== 'wide' ? WITHHELD : stdout;
}

function objectsWithoutValues(stdout: string, format: 'yaml' | 'json'): string {
  if (!/Secret|^\s*"?(?:string)?data"?:/im.test(stdout)) return stdout;
  const objects = new Source('output', stdout).sections.map(({ document }) => document.value);
  const print = objectPrinter(format);
  if (!print || objects.length === 0 || !objects.every(isJsonObject)) return WITHHELD;
  if (!objects.some(holdsSecrets)) return stdout;
  return objects.map((object) => print(withoutSecretValues(object))).join(format === 'yaml' ? '---\n' : '');
}

/** An error may quote any word of its command, including those that `shown` leaves out. */
function errorsOf({ command, stderr }: Step, shown: string): string {
  if (stderr === '' || shown === command) return stderr;
  const piecesOf = (line: string): string[] => wordsOf(line).flatMap(({ text }) => [text, ...text.split(/[="]/)]);
  return new SecretValues(piecesOf(command), piecesOf(shown)).hide(stderr);
}

function wordsOf(command: string): Word[] {
  return readWords(command, 0).words;
}

/** A line of a scenario without the Secret values that it types out, whether by their place in it or as `known`. */
export function withoutTypedSecrets(command: string, known = NOTHING_KNOWN): string {
  // `kubectl patch -f FILE` does not name the kind.
  const mayBeSecret =
    /\bsecrets?\b/i.test(command) || (/\s(-f|--filename)/.test(command) && /\b(stringData|data)\b/i.test(command));
  const isExpectation = /^(?:\$\s+)?expect\b/.test(command);
  const isHelm = isHelmLine(command);
  if (!mayBeSecret && !isExpectation && !isHelm) return command;
  const words = wordsOf(command);
  const changed = (isHelm ? redactHelmLine : isExpectation ? redactExpectation : redactCommand)(words, known);
  if (changed.every((text) => text === undefined)) return command;
  return words.map(({ start, end }, i) => changed[i] ?? command.slice(start, end)).join(' ');
}

/** For each word, what to write in its place, if anything. */
type Replacements = (string | undefined)[];

function redactExpectation(words: readonly Word[], known: SecretValues): Replacements {
  const texts = words.map(({ text }) => text);
  const [subject = '', path = ''] = texts.slice(texts.indexOf('expect') + 1);
  const sign = texts.findIndex((text) => /^(?:==?|!=)$/.test(text));
  const comparesValue = sign >= 0 && /^secrets?\b/i.test(subject) && !/^\{?\.(?:type|immutable)\b/.test(path);
  const isText = (i: number): boolean => /^(?:output|refusal)$/.test(subject) && i > texts.indexOf(subject);
  return texts.map((text, i) => {
    if (comparesValue && i === sign + 1) return REDACTED;
    return isText(i) ? hidden(text, known) : undefined;
  });
}

function redactCommand(words: readonly Word[], known: SecretValues): Replacements {
  let pending: string | undefined;
  let followsValue = false;
  const isAnnotating = words.some(({ text }) => text === 'annotate');
  return words.map(({ text, isOperator }) => {
    const match = pending === undefined ? VALUE_FLAG.exec(text) : null;
    const flag = pending ?? match?.[1] ?? match?.[2];
    const value = text.slice(match?.[0].length ?? 0);
    pending = match && value === '' ? flag : undefined;
    if (flag !== undefined) {
      if (pending !== undefined) return undefined;
      followsValue = flag === '--from-literal' && hasNameBefore(words, text);
      const shown = redactedValue(flag, value);
      return shown === value ? undefined : `${match ? `${flag}=` : ''}${shellWord(shown)}`;
    }
    if (isOperator || text.startsWith('-')) followsValue = false;
    // The rest of a value with a space in it and no quotes.
    if (followsValue) return REDACTED;
    return isOperator || text.startsWith('-') ? undefined : redactedArgument(text, known, isAnnotating);
  });
}

/** A value that happens to be a word, such as `secret`, must not take the command's own words with it. */
function redactedArgument(text: string, known: SecretValues, isAnnotating: boolean): string | undefined {
  const [, name = '', value = ''] = /^([^=:]*[=:])?(.*)$/s.exec(text) ?? [];
  const isRandom = randomTokensIn(value).length > 0;
  if (name === '' && !isRandom) return undefined;
  const shown = name !== '' && isRandom && isAnnotating ? REDACTED : known.hide(value);
  return shown === value ? undefined : shellWord(name + shown);
}

/** Whether `kubectl create secret generic` has been given its name, so that no later word can be it. */
function hasNameBefore(words: readonly Word[], text: string): boolean {
  const texts = words.map((word) => word.text);
  const name = texts.indexOf('generic') + 1;
  return name > 0 && name < texts.indexOf(text) && !texts[name]?.startsWith('-');
}

function hidden(text: string, known: SecretValues): string | undefined {
  const shown = known.hide(text);
  return shown === text ? undefined : shellWord(shown);
}

function redactedValue(flag: string, value: string): string {
  if (flag === '--from-literal') return `${/^[-.\w]+=(?!=$)/.exec(value)?.[0] ?? ''}${REDACTED}`;
  if (flag === '--for') return value.replace(/^(jsonpath=.*?[^=!<>])=(?!=).*/s, `$1=${REDACTED}`);
  if (flag.startsWith('--docker')) return REDACTED;
  try {
    const patch: unknown = JSON.parse(value);
    return JSON.stringify(patch, (key, leaf: unknown) =>
      (typeof leaf === 'string' || typeof leaf === 'number') && !(Array.isArray(patch) && /^(op|path|from)$/.test(key))
        ? REDACTED
        : leaf,
    );
  } catch {
    return REDACTED;
  }
}

/** A heredoc that has lost its start is read as commands, and a syntax error quotes the word that it stops at. */
export function withoutQuotedSecrets<T extends { message: string }>(problems: T[], scenario: string): T[] {
  if (problems.length === 0 || (!/\bsecrets?\b|\bhelm\s/i.test(scenario) && !mayHoldSecrets(scenario))) return problems;
  const tokens = new SecretValues(randomTokensIn(scenario));
  return problems.map((problem) => ({ ...problem, message: tokens.hide(problem.message, FLAG_NAME) }));
}
