// A chart may put a Secret's value into a URL or a ConfigMap too, and a plan is posted where many can read it.
import { deepEqual, isJsonArray, isJsonObject, type Json, mapDefined } from '../../base';
import { asJson, SecretValues, secretValuesIn } from '../../kube';
import type { Run } from '../../kubectl';
import type { FieldChange } from './fields';

/** Gives a function that hides, in any field, the values of the Secrets that the run has. */
export function copyHiderFor({ start, steps }: Run): (field: FieldChange) => FieldChange {
  let known: SecretValues | undefined;
  const secretsOfRun = (): SecretValues => {
    const outcomes = steps.flatMap((step) => step.outcomes);
    const objects = [...start.map((object) => asJson(object)), ...mapDefined(outcomes, ({ written }) => written)];
    const names = outcomes.flatMap(({ ref }) => [ref.name, ref.namespace ?? '']);
    return new SecretValues(objects.flatMap(secretValuesIn), names);
  };
  const hidden = (value: Json | undefined, key: string): Json | undefined => {
    // An image is often named as its database's user is.
    if (typeof value === 'string') return key === 'image' ? value : (known ??= secretsOfRun()).hide(value);
    if (isJsonArray(value)) return value.map((item) => hidden(item, '') ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, hidden(field, name)]));
  };
  return (field) => {
    if (field.secret) return field;
    const key = field.path.slice(field.path.lastIndexOf('.') + 1);
    const [before, after] = [hidden(field.before, key), hidden(field.after, key)];
    return { ...field, before, after, ...(deepEqual(before, after) && { secret: true }) };
  };
}
