import { code, type FieldPath, formatPath, type JsonObject, valueAt } from '../../../base';
import { type FieldError, hasPlaceholder, REDACTED, secretValuesIn, soundsSecret } from '../../../kube';
import type { Validation } from '../decode/codec';
import { type Judgement, validateRules } from './rules/validate';
import { asResource, type Schema } from './schema';
import { type SchemaError, validateValue } from './validate';

// Models Validate() and ValidateUpdate() in k8s.io/apiextensions-apiserver/pkg/registry/customresource/strategy.go,
// and in status_strategy.go.

export interface Write extends Validation {
  readonly live: JsonObject | undefined;
  readonly writesStatus: boolean;
}

/** After an error of these types, CEL rules are not evaluated, since they rely on the schema's types and limits. */
const BLOCKING: readonly FieldError['type'][] = ['Required value', 'Unsupported value', 'Too long', 'Too many'];

const isUnknownText = (text: string): boolean => text === REDACTED || hasPlaceholder(text);

/** Holds a custom object to its schema, and then to the schema's CEL rules. */
export function validateObject(sent: JsonObject, schema: Schema, write: Write): Judgement {
  const { live, release, source, isExact, writesStatus, overruns } = write;
  const object = writesStatus ? { ...live, status: sent.status } : sent;
  const isUnknown = isExact ? undefined : isUnknownText;
  const restsOnUnknown = ({ path, inKey }: FieldError): boolean => {
    const value = valueAt(object, path);
    return !inKey && typeof value === 'string' && isUnknown?.(value) === true;
  };
  const all = schemaErrorsOf(object, schema, write);
  const errors = all.filter((error) => !restsOnUnknown(error));
  if (errors.some(({ type, isMistyped }) => isMistyped ?? BLOCKING.includes(type))) return { errors, warnings: [] };
  const isSecret = (text: string, path: FieldPath): boolean =>
    soundsSecret(String(path.findLast((step) => typeof step === 'string'))) ||
    [object, live ?? {}].some((each) => secretValuesIn(each).includes(text));
  const ruled = validateRules(object, live, asResource(schema), { release, source, isUnknown, isSecret, overruns });
  const unchecked = all.filter(restsOnUnknown).map(({ path }) => ({
    reason: 'not-evaluated' as const,
    message: `${code(formatPath(path))} was not held to its definition: its real value is not at hand.`,
    path,
  }));
  return { errors: [...errors, ...ruled.errors], warnings: [...unchecked, ...ruled.warnings] };
}

function schemaErrorsOf(object: JsonObject, schema: Schema, { live, writesStatus, release }: Write): SchemaError[] {
  const isRatcheted = !writesStatus || release.minor >= 33;
  const errors = [...validateValue(object, schema, [], isRatcheted ? live : undefined)];
  const isDuplicate = ({ type }: FieldError): boolean => type === 'Duplicate value';
  // One duplicate anywhere in the stored object spares all of them.
  const sparesDuplicates = live && errors.some(isDuplicate) && [...validateValue(live, schema, [])].some(isDuplicate);
  return errors.filter((error) =>
    isDuplicate(error) ? !sparesDuplicates : !writesStatus || error.path[0] === 'status',
  );
}
