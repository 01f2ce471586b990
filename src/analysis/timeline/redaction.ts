import { ensure, memoize } from '../../kube/collections';
import { isJsonArray, isJsonObject, own, valueAt, withoutKeys, type Json, type JsonObject } from '../../kube/json';
import { asJson } from '../../kube/object';
import { LAST_APPLIED, REDACTED, withoutSecretValues } from '../../kube/secret';
import { shellWord } from '../../kube/shell';
import type { KubeObject } from '../../kube/types';
import type { Step } from '../../kubectl/run';
import { readWords } from '../../kubectl/scenario/words';
import type { History, Version } from './chronicle';

const DOCKER_KEYS = new Set(['.dockerconfigjson', '.dockercfg']);

/** Hides Secrets' values, but not that they change: each new value of a key gets a stand-in of its own. */
export class Redactor {
  readonly #values = new Map<string, Map<string, number>>();

  /** Of any kind, or a list of any. */
  object(object: JsonObject): JsonObject {
    const { items } = object;
    if (isJsonArray(items)) {
      const kind = object.kind === 'SecretList' ? { kind: 'Secret' } : {};
      return { ...object, items: items.map((item) => (isJsonObject(item) ? this.object({ ...kind, ...item }) : item)) };
    }
    const redacted = withoutSecretValues(object);
    if (redacted === object) return object;
    for (const field of ['data', 'stringData']) {
      const values = object[field];
      if (!isJsonObject(values)) continue;
      const standIns = Object.keys(values).map(
        (key) => [key, this.#standIn(object, field, key, own(values, key))] as const,
      );
      redacted[field] = Object.fromEntries(standIns);
    }
    return redacted;
  }

  /** Valid wherever the value was: as base64, and as JSON under a registry's key. */
  #standIn(secret: JsonObject, field: string, key: string, value: Json | undefined): string {
    const owner = JSON.stringify([
      valueAt(secret, ['metadata', 'namespace']),
      valueAt(secret, ['metadata', 'name']),
      key,
    ]);
    const versions = ensure(this.#values, owner, () => new Map());
    const version = ensure(versions, JSON.stringify(value ?? null), () => versions.size + 1);
    const text = version === 1 ? REDACTED : `${REDACTED}${String(version).padStart(4, '0')}`;
    if (!DOCKER_KEYS.has(key)) return text;
    const json = JSON.stringify({ [text]: {} });
    return field === 'data' ? btoa(json) : json;
  }
}

/** Without a Secret's values, and without the copies of itself that an object carries for merging. */
export function shownOf({ object, history }: Version): JsonObject | undefined {
  return object.kind === 'Secret' ? redactedVersionsOf(history).get(object) : withoutCopies(object);
}

/** All at once, since the stand-ins are numbered in order of time. */
const redactedVersionsOf = memoize(({ versions }: History) => {
  const redactor = new Redactor();
  return new Map(versions.map(({ object }) => [object, redactor.object(withoutCopies(object))]));
});

function withoutCopies(object: KubeObject): JsonObject {
  const { metadata } = object;
  if (!metadata.managedFields && own(metadata.annotations, LAST_APPLIED) === undefined) return asJson(object);
  const kept = withoutKeys(metadata.annotations, LAST_APPLIED);
  const annotations = Object.keys(kept).length > 0 ? kept : undefined;
  return asJson({ ...object, metadata: { ...metadata, managedFields: undefined, annotations } });
}

export function commandOf({ command }: Step): string {
  return withoutTypedSecrets(command);
}

const VALUE_FLAG = /^(--from-literal|--for|--docker-(?:password|username|email)|--patch)(?:=|$)|^(-p)=?/;

/** A command that may write a Secret, without the values that it types out. */
export function withoutTypedSecrets(command: string): string {
  // `kubectl patch -f FILE` does not name the kind.
  const mayBeSecret =
    /\bsecrets?\b/i.test(command) || (/\s(-f|--filename)/.test(command) && /\b(stringData|data)\b/.test(command));
  if (!mayBeSecret) return command;
  const { words } = readWords(command, 0);
  let pending: string | undefined;
  const redacted = words.map(({ text, start, end }) => {
    const match = pending === undefined ? VALUE_FLAG.exec(text) : null;
    const flag = pending ?? match?.[1] ?? match?.[2];
    const value = text.slice(match?.[0].length ?? 0);
    pending = match && value === '' ? flag : undefined;
    if (flag === undefined || pending !== undefined) return command.slice(start, end);
    return `${match ? `${flag}=` : ''}${shellWord(redactedValue(flag, value))}`;
  });
  return redacted.join(' ');
}

function redactedValue(flag: string, value: string): string {
  if (flag === '--from-literal') return `${value.slice(0, value.indexOf('=') + 1)}${REDACTED}`;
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
