// Decides which parts of an object are a Secret's values. `secret-text.ts` does the same for text that is no object.
import { code, type FieldPath, isJsonArray, isJsonObject, type Json, type JsonObject, nearest, valueAt } from '../base';
import type { Refusal } from './refusal';
import { randomTokensIn, REDACTED, SecretValues, soundsSecret } from './secret-text';
import { textAt } from './written';

export { REDACTED };

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The type of the Secret in which Helm keeps a revision of a release. */
export const RELEASE_SECRET_TYPE = 'helm.sh/release.v1';

/** What is shown in place of the value at `path` of `owner`. */
export type StandIn = (value: Json, path: FieldPath, owner: JsonObject) => Json;

const IDENTITY = new Set(['apiVersion', 'kind', 'type', 'immutable']);
const METADATA = new Set([
  ...['name', 'generateName', 'namespace', 'uid', 'resourceVersion', 'generation', 'selfLink', 'creationTimestamp'],
  ...['deletionTimestamp', 'deletionGracePeriodSeconds', 'ownerReferences', 'finalizers', 'managedFields'],
]);
const HAS_PUBLIC_DATA = /^(?:ConfigMap|ControllerRevision)$/i;
const VALUES_FIELD = /^(?:string[-_ ]?)?data$/i;
const DEPLOYER = /^(?:Kustomization|HelmRelease|Application(?:Set)?)$/;
/** The keys under which a deployer has values, variables or patches for what it deploys. */
export const DEPLOYED_VALUES = /^(?:values|valuesObject|parameters|substitute|elements|patch)$/;
/** They sound secret, but name a Secret, a label or a taint. */
const HARMLESS_VALUE = /existing|^(?:key|value|topologyKey)$/i;
const DATA_KEY = /^[-.\w]+$/;

/** The cluster and the tools that apply a set read these, and they hold only names. */
const NAMING_ANNOTATION =
  /^(?:kubernetes\.io\/service-account\.(?:name|uid)$|(?:(?:meta\.)?helm\.sh|argocd\.argoproj\.io|cert-manager\.io|kustomize\.toolkit\.fluxcd\.io)\/)/;
const OBJECT_COPY = /"(?:data|stringData)"\s*:/;
/** The command line that `--record` keeps, or what a snapshot has hidden already. */
const ALWAYS_HIDDEN = /^kubectl |^REDACTED$/;

/** Whether this is a Secret or a misspelling of one. An operator's kind of the same name is neither. */
function isSecret(object: JsonObject): boolean {
  const kind = textAt(object, 'kind');
  const isNamedSo = kind === 'Secret' || nearest(kind, ['Secret']) !== undefined;
  return isNamedSo && !/\..*\//.test(textAt(object, 'apiVersion'));
}

export const handsOnValues = (object: JsonObject): boolean => DEPLOYER.test(textAt(object, 'kind'));

/** Whether a value has slipped into a key of a Secret, as in `{password:abc}` or a line of a pasted certificate. */
export function isStrayKey(key: string, value: Json | undefined): boolean {
  return !DATA_KEY.test(key) && (/[:=]/.test(key) || !value || value === '=');
}

/** Redacts a stray key. The result keeps the name before a `:` or `=`, and is as invalid a key as the original. */
export function strayKeyShown(key: string): string {
  return `${/^[-.\w]+(?:: ?|=)(?=[^=])/.exec(key)?.[0] ?? ''}(${REDACTED})`;
}

/** One pass over an object. Whatever holds no secret is returned as it is. */
class Redaction {
  readonly strayKeys: string[] = [];

  constructor(private readonly standIn: StandIn) {}

  object(object: JsonObject): JsonObject {
    if (object.kind === 'CustomResourceDefinition') return object;
    const { items } = object;
    if (isJsonArray(items) && !isSecret(object)) {
      const kind = object.kind === 'SecretList' ? { kind: 'Secret' } : undefined;
      const shown = mapItems(items, (item) =>
        isJsonObject(item) ? this.object(kind ? { ...kind, ...item } : item) : item,
      );
      return shown === items ? object : { ...object, items: shown };
    }
    const shown = isSecret(object) ? this.#secret(object) : this.#withoutDeployedSecrets(this.#other(object));
    return shown === object ? object : this.#withoutCopies(shown, object);
  }

  /** Any field that a Secret does not have is hidden, since it may be its `data`, misspelt or misplaced. */
  #secret(secret: JsonObject): JsonObject {
    const fieldsOf = (map: JsonObject, path: FieldPath, isPublic: (key: string) => boolean): JsonObject =>
      this.#keyed(map, (value, key) => {
        if (path.length === 0 && key === 'metadata' && isJsonObject(value))
          return fieldsOf(value, [key], (name) => METADATA.has(name));
        if (path.length === 1 && (key === 'labels' || key === 'annotations') && isJsonObject(value)) {
          const hasValues = Object.keys(value).some((name) => VALUES_FIELD.test(name));
          return mapValues(value, (text, name) =>
            hasValues || typeof text === 'object' ? this.#values(text, [...path, key, name], secret) : text,
          );
        }
        const at = [...path, key];
        return isPublic(key) ? this.#embedded(value, at, secret) : this.#values(value, at, secret);
      });
    return fieldsOf(secret, [], (key) => IDENTITY.has(key) && typeof secret[key] !== 'object');
  }

  /** A lost `---` or a wrong `kind` leaves a Secret's `data` on an object of another kind. */
  #other(object: JsonObject): JsonObject {
    return mapValues(object, (value, key) => {
      const isSecretData = key === 'data' ? !HAS_PUBLIC_DATA.test(textAt(object, 'kind')) : VALUES_FIELD.test(key);
      return isSecretData ? this.#values(value, [key], object) : this.#embedded(value, [key], object);
    });
  }

  /** A deployer's values, variables and patches that are named like a secret are mostly on their way into a Secret. */
  #withoutDeployedSecrets(object: JsonObject): JsonObject {
    if (!handsOnValues(object)) return object;
    const visit = (value: Json, path: FieldPath, name: string): Json => {
      if (isJsonArray(value)) return mapItems(value, (item, i) => visit(item, [...path, i], name));
      // Argo CD's parameters are pairs.
      if (isJsonObject(value))
        return mapValues(value, (inner, key) =>
          visit(inner, [...path, key], key === 'value' ? textAt(value, 'name') : key),
        );
      if (typeof value !== 'string' || value === '' || !path.some((step) => DEPLOYED_VALUES.test(String(step))))
        return value;
      const names = value.includes('\n') ? [name, ...(value.match(/[\w-]+(?=["']?: +\S)/g) ?? [])] : [name];
      const isSecretValue = names.some((each) => soundsSecret(each) && !HARMLESS_VALUE.test(each));
      // What a snapshot has hidden is offered too, to be filled in again.
      return isSecretValue || value === REDACTED ? this.standIn(value, path, object) : value;
    };
    return mapValues(object, (value, key) => (key === 'spec' ? visit(value, [key], key) : value));
  }

  /** A custom object may carry a whole Secret for its operator to create. */
  #embedded(value: Json, path: FieldPath, owner: JsonObject): Json {
    if (isJsonArray(value)) return mapItems(value, (item, i) => this.#embedded(item, [...path, i], owner));
    if (!isJsonObject(value)) return value;
    return mapValues(value, (inner, key) => {
      if (typeof inner !== 'object') return inner;
      const isSecretData = VALUES_FIELD.test(key) && (key.length > 'data'.length || value.kind === 'Secret');
      return isSecretData ? this.#values(inner, [...path, key], owner) : this.#embedded(inner, [...path, key], owner);
    });
  }

  #values(values: Json, path: FieldPath, owner: JsonObject): Json {
    if (values === null) return null;
    if (!isJsonObject(values)) return this.standIn(values, path, owner);
    return this.#keyed(values, (value, key) => this.standIn(value, [...path, key], owner));
  }

  #keyed(map: JsonObject, show: (value: Json, key: string) => Json): JsonObject {
    const entries = Object.entries(map).flatMap(([key, value]): [string, Json][] => {
      if (value === undefined) return [];
      if (!isStrayKey(key, value)) return [[key, show(value, key)]];
      const ordinal = this.strayKeys.push(key);
      return [[`${strayKeyShown(key)}${ordinal > 1 ? ordinal : ''}`, show(value, key)]];
    });
    return Object.fromEntries(entries);
  }

  /** Tools copy a value, or the whole object, into an annotation. */
  #withoutCopies(shown: JsonObject, original: JsonObject): JsonObject {
    const { metadata } = shown;
    if (!isJsonObject(metadata) || !isJsonObject(metadata.annotations)) return shown;
    const known = new SecretValues(secretValuesIn({ ...original, metadata: undefined }), [
      textAt(metadata, 'name'),
      textAt(metadata, 'namespace'),
    ]);
    const entries = Object.entries(metadata.annotations).flatMap(([name, text]): [string, Json | undefined][] => {
      const path = ['metadata', 'annotations', name];
      if (typeof text !== 'string' || text !== valueAt(original, path)) return [[name, text]];
      const isWhole = name === LAST_APPLIED || OBJECT_COPY.test(text);
      // A copy may be packed, or of an earlier value, so any text that is not made of words counts as one.
      const isCopy = (): boolean =>
        ALWAYS_HIDDEN.test(text) || randomTokensIn(text).length > 0 || soundsSecret(name) || known.hide(text) !== text;
      if (!isWhole && (NAMING_ANNOTATION.test(name) || !isCopy())) return [[name, text]];
      // A stand-in for a whole object would be parsed as one by the next apply.
      return isWhole ? [] : [[name, this.standIn(text, path, original)]];
    });
    return { ...shown, metadata: { ...metadata, annotations: Object.fromEntries(entries) } };
  }
}

function mapItems(items: Json[], show: (item: Json, index: number) => Json): Json[] {
  const shown = items.map(show);
  return shown.every((item, i) => item === items[i]) ? items : shown;
}

function mapValues(map: JsonObject, show: (value: Json, key: string) => Json): JsonObject {
  const shown = Object.entries(map).map(
    ([key, value]) => [key, value === undefined ? value : show(value, key)] as const,
  );
  return shown.every(([key, value]) => value === map[key]) ? map : Object.fromEntries(shown);
}

/** The object, or the list, with its Secrets' keys but none of their values. One that has none is returned as it is. */
export function withoutSecretValues(object: JsonObject, standIn: StandIn = () => REDACTED): JsonObject {
  return new Redaction(standIn).object(object);
}

export function holdsSecrets(object: JsonObject): boolean {
  return withoutSecretValues(object) !== object;
}

/** Every text that `withoutSecretValues` hides. */
export function secretValuesIn(object: JsonObject): string[] {
  const values: Json[] = [];
  const redaction = new Redaction((value) => {
    values.push(value);
    return REDACTED;
  });
  redaction.object(object);
  return [...values.flatMap(textsIn), ...redaction.strayKeys];
}

export function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A refusal quotes no field that is meant for a value, but it does quote a key or a label that a value slipped into. */
export function withoutStrayValues(refusal: Refusal, sent: JsonObject): Refusal {
  const misplaced = new Set<string>();
  const redaction = new Redaction((value, [first]) => {
    if (first === 'metadata' && typeof value === 'string') misplaced.add(value);
    return REDACTED;
  });
  redaction.object(sent);
  const strayKeys = new Set(redaction.strayKeys);
  if (misplaced.size === 0 && strayKeys.size === 0) return refusal;
  const errors = refusal.errors.map((error) => {
    let { field, explanation } = error;
    for (const key of error.path.filter((step) => typeof step === 'string').filter((step) => strayKeys.has(step))) {
      field = field.split(key).join(strayKeyShown(key));
      explanation = explanation.split(code(key)).join(code(strayKeyShown(key)));
    }
    const value = textAt(sent, ...error.path);
    if (misplaced.has(value)) explanation = explanation.split(code(value)).join(code(REDACTED));
    return { ...error, field, explanation };
  });
  return { ...refusal, errors };
}
