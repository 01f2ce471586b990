// Any value of a chart may be on its way into a Secret, so a `helm` line is shown without those that it types out.
import { isJsonArray, isJsonObject, type Json, shellWord } from '../../base';
import { assignmentsIn, SET_FLAGS, type SetFlag, valuesIn } from '../../chart';
import { REDACTED, type SecretValues, textsIn } from '../../kube';
import type { Outcome, Step, Word } from '../../kubectl';
import { printYaml, Source } from '../../manifest';
import type { Statement } from '../parse';

const VALUE_FLAGS = SET_FLAGS.filter((flag) => flag !== 'set-file');

export const isHelmLine = (command: string): boolean => /^(?:\$\s+)?(?:cat\b.*\|\s*)?helm\s/.test(command);

/** For each word, what to write in its place, if anything. */
export function redactHelmLine(words: readonly Word[]): (string | undefined)[] {
  return words.map(({ text }, i) => {
    const apart = VALUE_FLAGS.find((flag) => words[i - 1]?.text === `--${flag}`);
    const flag = apart ?? VALUE_FLAGS.find((each) => text.startsWith(`--${each}=`));
    if (flag === undefined) return undefined;
    const head = apart ? '' : `--${flag}=`;
    const shown = redactedPairs(flag, text.slice(head.length));
    return head + shown === text ? undefined : head + shellWord(shown);
  });
}

/** The values that a `helm` line types out, in its flags and its heredoc. */
export function chartValuesIn({ action, heredoc }: Statement): string[] {
  if (action.type !== 'helm') return [];
  const { flags } = action.invocation;
  const typed = VALUE_FLAGS.flatMap((flag) =>
    flags.all(flag).flatMap((text) => assignmentsIn(flag, text)?.map(({ value }) => value) ?? [text]),
  );
  return textsIn([...typed, valuesIn(heredoc && new Source('values', heredoc.text))]);
}

/** The API server quotes a value that it refuses, also when a later line reuses it. */
export function withoutQuotedValues(step: Step, values: SecretValues): Step {
  const hide = (text: string): string => values.hide(text);
  const shown = ({ refusal, warnings, ...outcome }: Outcome): Outcome => ({
    ...outcome,
    warnings: warnings.map((warning) => ({ ...warning, message: hide(warning.message) })),
    refusal: refusal && {
      ...refusal,
      message: hide(refusal.message),
      errors: refusal.errors.map((error) => ({ ...error, explanation: hide(error.explanation) })),
    },
  });
  return { ...step, stderr: hide(step.stderr), outcomes: step.outcomes.map(shown) };
}

/** A heredoc of values, with each one that may be a credential hidden. */
export function withoutChartValues(text: string): string {
  return printYaml(redacted(valuesIn(new Source('values', text))));
}

function redactedPairs(flag: SetFlag, text: string): string {
  const pairs = assignmentsIn(flag, text)?.map(({ key, value }) => {
    const shown = redacted(value);
    if (flag === 'set-json') return `${key && `${key}=`}${JSON.stringify(shown)}`;
    const plain = (each: Json): string => (typeof each === 'string' ? each : JSON.stringify(each));
    return `${key}=${isJsonArray(shown) ? `{${shown.map(plain).join(',')}}` : plain(shown)}`;
  });
  return pairs?.join(',') ?? REDACTED;
}

/** A switch, a null or a number of one or two digits is no credential. */
function redacted(value: Json): Json {
  if (isJsonArray(value)) return value.map(redacted);
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, each = null]) => [key, redacted(each)]));
  return /^(?:true|false|null|\d{0,2})$/.test(String(value)) ? value : REDACTED;
}
