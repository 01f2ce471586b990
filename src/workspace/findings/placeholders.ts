// A value such as `${TAG}` is filled in before the apply. Where it would be refused, a valid one stands in for it.
import { checkManifests, type Finding } from '../../analysis';
import { memoize } from '../../kube/collections';
import { hash32 } from '../../kube/hash';
import { clone, type FieldPath, isJsonArray, isJsonObject, type Json, type JsonObject, setOwn, startsWith, valueAt, withoutKeys } from '../../kube/json';
import type { Manifest } from '../../kube/manifest';
import { withHookNamed } from '../hooks';

const PLACEHOLDER =
  /\$\{[^{}]*\}|\$\([\w.]+\)|\$[A-Z_][A-Z0-9_]+|\{\{[^{}]*\}\}|#\{[^{}]*\}#?|ENC\[[^[\]]*\]|<[\w .:/#-]+>|\b__[A-Za-z]\w*__\b|%[A-Z_]{2,}%|@[A-Za-z_.]{2,}@/g;
const HINT = /[$<%@]|\{\{|#\{|ENC\[|__/;
const PLACEHOLDER_LENGTH_MAX = 500;
const ROUNDS_MAX = 12;

interface Blank {
  /** From the object's root. */
  readonly path: FieldPath;
  /** What is left to try. `undefined` leaves the field out. */
  readonly standIns: (Json | undefined)[];
}

export interface Filled {
  readonly manifest: Manifest;
  /** The fields that now hold a stand-in, from the document's root. */
  readonly filled: readonly FieldPath[];
}

export const withStandIns = memoize((original: Manifest): Filled => {
  const written = withHookNamed(original);
  const blanks: Blank[] = [];
  if (written.body.kind !== 'CustomResourceDefinition') collectBlanks(written.body, [], blanks);
  if (blanks.length === 0) return { manifest: written, filled: [] };
  const { origin } = written;
  const filled = new Set<Blank>();
  // SOPS keeps its own notes in the object, and drops them when it decrypts.
  let manifest = isJsonObject(written.body.sops) ? { origin, body: withoutKeys(written.body, 'sops') } : written;
  for (let round = 0; round < ROUNDS_MAX; round++) {
    const faults = checkManifests([manifest]).filter(({ severity }) => severity === 'error');
    const blamed = blanks.filter(({ path, standIns }) =>
      standIns.length > 0 && faults.some((fault) => isAbout(fault, [...origin.path, ...path])));
    if (blamed.length === 0) break;
    manifest = { origin, body: clone(manifest.body) };
    for (const blank of blamed) {
      put(manifest.body, blank.path, blank.standIns.shift());
      filled.add(blank);
    }
  }
  return { manifest, filled: [...filled].map(({ path }) => [...origin.path, ...path]) };
});

function isAbout({ at, invalidValue }: Finding, path: FieldPath): boolean {
  return startsWith(path, at.path) && (at.path.length === path.length || (invalidValue === true && at.path.length === path.length - 1));
}

/** Whether a finding rests on a value that the user has not written yet. */
export function restsOnStandIn({ at }: Finding, { manifest: { origin }, filled }: Filled): boolean {
  const isHere = origin.source === at.source && origin.document === at.document;
  return isHere && filled.some((path) => startsWith(at.path, path) || (startsWith(path, at.path) && /^(?:selector|matchLabels)$/.test(String(at.path.at(-1)))));
}

function collectBlanks(value: Json | undefined, path: (string | number)[], blanks: Blank[]): void {
  if (typeof value === 'string') {
    const isCandidate = (value.length <= PLACEHOLDER_LENGTH_MAX || value.startsWith('ENC[')) && HINT.test(value);
    if (isCandidate && value.search(PLACEHOLDER) >= 0) blanks.push({ path: [...path], standIns: standInsFor(value) });
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, inner] of isJsonArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      collectBlanks(inner, path, blanks);
      path.pop();
    }
  }
}

/** A name comes first, and is the same wherever the placeholder is, so that references and selectors still agree. */
function standInsFor(text: string): (Json | undefined)[] {
  const slug = (placeholder: string): string =>
    placeholder.startsWith('ENC[') ? 'secret' : (placeholder.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['x']).slice(0, 3).join('-');
  const port = 30_000 + (Math.abs(hash32(text)) % 2000);
  const isWhole = text.replace(PLACEHOLDER, '') === '';
  const others = isWhole ? [1, port, false, 'AAAA', '/path', '0 0 * * *'] : [];
  return [text.replace(PLACEHOLDER, slug), text.replace(PLACEHOLDER, '1'), ...others, undefined];
}

function put(body: JsonObject, path: FieldPath, value: Json | undefined): void {
  const [parent, step] = [valueAt(body, path.slice(0, -1)), path.at(-1)];
  if (isJsonObject(parent)) setOwn(parent, String(step), value);
  else if (isJsonArray(parent) && value !== undefined) parent[Number(step)] = value;
}
