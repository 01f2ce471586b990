// A chart may put a Secret's value into a URL or a ConfigMap too, and a plan is posted where many can read it.
import { deepEqual, isJsonArray, isJsonObject, type Json, mapDefined } from '../../base';
import { asJson, SecretValues, secretValuesIn } from '../../kube';
import type { Run } from '../../kubectl';
import type { FieldChange, Versions } from './fields';

/** Hides the values of Secrets wherever else they stand. */
export class CopiedSecrets {
  #values: SecretValues | undefined;

  constructor(private readonly find: () => SecretValues) {}

  static in(run: Run): CopiedSecrets {
    return new CopiedSecrets(() => secretsOf(run));
  }

  hideInField(field: FieldChange): FieldChange {
    if (field.secret) return field;
    const key = field.path.slice(field.path.lastIndexOf('.') + 1);
    const [before, after] = this.hideIn([field.before, field.after], key);
    return { ...field, before, after, ...(deepEqual(before, after) && { secret: true }) };
  }

  hideIn([before, after]: Versions, key = ''): Versions {
    return [this.#hidden(before, key), this.#hidden(after, key)];
  }

  #hidden(value: Json | undefined, key: string): Json | undefined {
    // An image is often named as its database's user is.
    if (typeof value === 'string') return key === 'image' ? value : (this.#values ??= this.find()).hide(value);
    if (isJsonArray(value)) return value.map((item) => this.#hidden(item, '') ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, this.#hidden(field, name)]));
  }
}

function secretsOf({ start, steps }: Run): SecretValues {
  const outcomes = steps.flatMap((step) => step.outcomes);
  const objects = [...start.map((object) => asJson(object)), ...mapDefined(outcomes, ({ written }) => written)];
  const names = outcomes.flatMap(({ ref }) => [ref.name, ref.namespace ?? '']);
  return new SecretValues(objects.flatMap(secretValuesIn), names);
}
