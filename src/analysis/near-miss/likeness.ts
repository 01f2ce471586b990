// The ways in which two names that are no typos of each other can stand for one thing.
import { own } from '../../base';
import type { ObjectRef } from '../../kube';
import { CONTENT_HASH } from '../reports/pruning';

const SETTINGS = 'config configs conf cfg configuration settings env envs environment vars variables';

/** By kind, the words that say only what sort of object it is. */
const FILLERS: Readonly<Record<string, readonly string[]>> = {
  ConfigMap: `${SETTINGS} configmap map cm properties`.split(' '),
  Secret: `${SETTINGS} secret secrets credential credentials creds keys`.split(' '),
  PersistentVolumeClaim: 'pvc pv claim data storage volume disk'.split(' '),
  ServiceAccount: 'sa service account serviceaccount'.split(' '),
};
const CERTIFICATE = /^(?:cert|certs|certificate|ssl)$/;

export const unhashed = (name: string): string => name.replace(CONTENT_HASH, '');

/** What a name says that its object is for: `forum` for both `forum-settings` and `forum-env`. */
export function subjectOf({ kind, name }: ObjectRef): string {
  const fillers = own(FILLERS, kind) ?? [];
  const words = unhashed(name)
    .split(/[-.]/)
    .filter((word) => !fillers.includes(word))
    .map((word) => word.replace(CERTIFICATE, 'tls'));
  return [...new Set(words)].sort().join('-');
}

/** What Kustomize's `namePrefix` and `nameSuffix`, or a release's name, put around each name of a set. */
export interface Affix {
  readonly prefix: string;
  readonly suffix: string;
}

const AFFIX_WORDS_MAX = 4;

/** Those that a name may have been given, the empty one first. */
export function affixesOf(name: string): Affix[] {
  const cuts = [...name.matchAll(/-/g)].map(({ index }) => index);
  const prefixes = ['', ...cuts.slice(0, AFFIX_WORDS_MAX).map((cut) => name.slice(0, cut + 1))];
  const suffixes = ['', ...cuts.slice(-AFFIX_WORDS_MAX).map((cut) => name.slice(cut))];
  return prefixes.flatMap((prefix) =>
    suffixes.flatMap((suffix) => (prefix.length + suffix.length < name.length ? { prefix, suffix } : [])),
  );
}

export const affixed = (name: string, { prefix, suffix }: Affix): string => prefix + name + suffix;

export function hasAffix(name: string, { prefix, suffix }: Affix): boolean {
  return name.startsWith(prefix) && unhashed(name).endsWith(suffix);
}

/** The name as it was written, before it got the affix and a hash. */
export function unaffixed(name: string, affix: Affix): string {
  const plain = unhashed(name);
  return hasAffix(name, affix) ? plain.slice(affix.prefix.length, plain.length - affix.suffix.length) : plain;
}
