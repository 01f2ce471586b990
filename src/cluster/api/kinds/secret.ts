import { code, decodeBase64, decodedLength, encodeBase64, isJsonObject, own, parseJson, setOwn } from '../../../base';
import { ACCOUNT_NAME_ANNOTATION, type Labels, TOKEN_SECRET_TYPE } from '../../../kube';
import type { Field } from '../validation/field';
import { dataKey } from '../validation/names';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import { staysImmutable, validateDataSize, validateDataUnchanged } from './shared/data';
import type { Strategy } from './strategy';

type Secret = DraftOf<'Secret'>;

/** The `stringData` that each prepared Secret had, so that an error can point at the key there. */
const writtenAsText = new WeakMap<DraftOf<'Secret'>, Labels>();

/** Models pkg/registry/core/secret/strategy.go. */
export const secretStrategy: Strategy<'Secret'> = {
  hasNoGeneration: true,
  applyDefaults: (secret) => (secret.type ??= 'Opaque'),
  prepare: prepareSecret,
  validate: validateSecret,
};

/** `stringData` is never stored: it is folded into `data`, and wins over it. */
function prepareSecret(secret: DraftOf<'Secret'>): void {
  const { stringData } = secret;
  if (!stringData) return;
  for (const [key, text] of Object.entries(stringData)) setOwn((secret.data ??= {}), key, encodeBase64(text));
  writtenAsText.set(secret, stringData);
  delete secret.stringData;
}

/** Where the user wrote a key of a prepared Secret, or would write it. */
function sectionOf(secret: DraftOf<'Secret'>, key?: string): 'data' | 'stringData' {
  const texts = writtenAsText.get(secret);
  const isOnlyInData = key !== undefined && own(secret.data, key) !== undefined && own(texts, key) === undefined;
  return texts && !isOnlyInData ? 'stringData' : 'data';
}

function validateSecret(at: Field<Secret>, old?: Secret): void {
  const secret = at.value ?? {};
  const section = (key?: string): Field<Labels> =>
    at
      .to(sectionOf(secret, key))
      .holding(secret.data ?? {})
      .printedAs('data');
  const entry = (key: string): Field<string> => section(key).entry(key);
  let size = 0;
  for (const key in secret.data) {
    dataKey(entry(key).key());
    size += decodedLength(secret.data[key]);
  }
  validateDataSize(section(), size);
  validateType(at, entry);
  if (old) immutable(at.to('type'), old.type);
  if (!old?.immutable) return;
  staysImmutable(at.to('immutable'));
  validateDataUnchanged(secret.data, old.data, entry);
}

function validateType(at: Field<Secret>, entry: (key: string) => Field<string>): void {
  const { type = '' } = at.value ?? {};
  const missing = (key: string): void =>
    entry(key).required(`A Secret of type ${code(type)} needs the key ${code(key)}.`);
  const lacks = (key: string): boolean => entry(key).value === undefined;
  const needsJson = (key: string): void => {
    if (lacks(key)) missing(key);
    else if (!holdsJsonMap(entry(key).value)) entry(key).invalid(`${code(key)} must hold a JSON object.`);
  };
  if (type === TOKEN_SECRET_TYPE) at.to('metadata').to('annotations').entry(ACCOUNT_NAME_ANNOTATION).require();
  if (type === 'kubernetes.io/dockercfg') needsJson('.dockercfg');
  if (type === 'kubernetes.io/dockerconfigjson') needsJson('.dockerconfigjson');
  if (type === 'kubernetes.io/basic-auth' && lacks('username') && lacks('password'))
    ['username', 'password'].forEach(missing);
  if (type === 'kubernetes.io/ssh-auth' && !entry('ssh-privatekey').value) missing('ssh-privatekey');
  if (type === 'kubernetes.io/tls') ['tls.crt', 'tls.key'].filter(lacks).forEach(missing);
}

function holdsJsonMap(encoded = ''): boolean {
  const parsed = parseJson(decodeBase64(encoded) ?? '');
  return parsed === null || isJsonObject(parsed);
}
