// A value such as `${TAG}` is filled in before the apply. Where it would be refused, a valid one stands in for it.
import { checkManifests, type Finding, type Place } from '../../analysis';
import { groupBy, memoize } from '../../kube/collections';
import { hash32 } from '../../kube/hash';
import {
  clone,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  setOwn,
  startsWith,
  valueAt,
  withoutKeys,
} from '../../kube/json';
import type { Manifest } from '../../kube/manifest';
import { objectAt } from '../../kube/written';
import { withHookNamed } from '../hooks';

const PLACEHOLDER =
  /\$\{[^{}]*\}|\$\([\w.]+\)|\$[A-Z_][A-Z0-9_]+|\{\{[^{}]*\}\}|#\{[^{}]*\}#?|ENC\[[^[\]]*\]|<[\w .:/#-]+>|\b__(?!proto__)[A-Za-z]\w*__\b|%[A-Z_]{2,}%|@[A-Za-z_.]{2,}@/g;
const HINT = /[$<%@]|\{\{|#\{|ENC\[|__/;
const PLACEHOLDER_LENGTH_MAX = 500;
const ROUNDS_MAX = 12;
/** With fewer, a disruption budget or a rollout would look like a mistake. */
const ENOUGH_REPLICAS = 3;
/** The maps whose keys are the user's. */
const KEYED = [
  ...['data', 'stringData', 'metadata.labels', 'metadata.annotations', 'spec.selector', 'spec.selector.matchLabels'],
  ...['metadata.labels', 'metadata.annotations', 'spec.nodeSelector'].map((path) => `spec.template.${path}`),
].map((path) => path.split('.'));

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
  const { origin } = written;
  const body = withKeysFilled(written.body);
  if (body.kind !== 'CustomResourceDefinition' && HINT.test(JSON.stringify(body))) collectBlanks(body, [], blanks);
  if (blanks.length === 0 && body === written.body) return { manifest: written, filled: [] };
  const filled = new Set<Blank>();
  // SOPS keeps its own notes in the object, and drops them when it decrypts.
  let manifest = { origin, body: isJsonObject(body.sops) ? withoutKeys(body, 'sops') : body };
  for (let round = 0; round < ROUNDS_MAX; round++) {
    const isBlamed = blamer(checkManifests([manifest]));
    const blamed = blanks.filter(({ path, standIns }) => standIns.length > 0 && isBlamed([...origin.path, ...path]));
    if (blamed.length === 0) break;
    manifest = { origin, body: clone(manifest.body) };
    for (const blank of blamed) {
      put(manifest.body, blank.path, blank.standIns.shift());
      filled.add(blank);
    }
  }
  return { manifest, filled: [...filled].map(({ path }) => [...origin.path, ...path]) };
});

/** An error is about a field if it marks it, or refuses the value of the map or list that holds it. */
function blamer(findings: readonly Finding[]): (path: FieldPath) => boolean {
  const errors = groupBy(
    findings.filter(({ severity }) => severity === 'error'),
    ({ at }) => formatPath(at.path),
  );
  return (path) =>
    errors.has(formatPath(path)) ||
    (errors.get(formatPath(path.slice(0, -1))) ?? []).some(({ invalidValue }) => invalidValue);
}

/** Whether a finding rests on a value that the user has not written yet. */
export function restsOnStandIn({ at, related }: Finding, { manifest: { origin }, filled }: Filled): boolean {
  const isGuessed = ({ source, document, path: marked }: Place): boolean =>
    origin.source === source &&
    origin.document === document &&
    filled.some(
      (path) =>
        startsWith(marked, path) ||
        (startsWith(path, marked) && /^(?:selector|matchLabels)$/.test(String(marked.at(-1)))),
    );
  return isGuessed(at) || related.some((other) => isGuessed(other.at));
}

function hasPlaceholder(text: string): boolean {
  const isCandidate = (text.length <= PLACEHOLDER_LENGTH_MAX || text.startsWith('ENC[')) && HINT.test(text);
  return isCandidate && text.search(PLACEHOLDER) >= 0;
}

/** No label or data key may hold a placeholder's characters, so there is nothing to try first. */
function withKeysFilled(body: JsonObject): JsonObject {
  const holders = KEYED.filter((path) => Object.keys(objectAt(body, ...path)).some(hasPlaceholder));
  if (holders.length === 0) return body;
  const copy = clone(body);
  for (const path of holders) {
    const entries = Object.entries(objectAt(body, ...path));
    put(copy, path, Object.fromEntries(entries.map(([key, value]) => [key.replace(PLACEHOLDER, slugOf), value])));
  }
  return copy;
}

function collectBlanks(value: Json | undefined, path: (string | number)[], blanks: Blank[]): void {
  if (typeof value === 'string') {
    if (hasPlaceholder(value)) blanks.push({ path: [...path], standIns: standInsFor(value, path) });
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, inner] of isJsonArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      collectBlanks(inner, path, blanks);
      path.pop();
    }
  }
}

function slugOf(placeholder: string): string {
  if (placeholder.startsWith('ENC[')) return 'secret';
  return (placeholder.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['x']).slice(0, 3).join('-');
}

/** A name comes first, and is the same wherever the placeholder is, so that references and selectors still agree. */
function standInsFor(text: string, path: FieldPath): (Json | undefined)[] {
  // Any amount might be below the request, and none cannot be.
  if (path.at(-2) === 'limits') return [undefined];
  const port = 30_000 + (Math.abs(hash32(text)) % 2000);
  const isWhole = text.replace(PLACEHOLDER, '') === '';
  const number = path.at(-1) === 'replicas' ? ENOUGH_REPLICAS : 1;
  const others = isWhole ? [number, port, false, 'AAAA', '/path', '0 0 * * *'] : [];
  const amounts = path.at(-2) === 'requests' && isWhole ? ['1m'] : [];
  return [...amounts, text.replace(PLACEHOLDER, slugOf), text.replace(PLACEHOLDER, '1'), ...others, undefined];
}

function put(body: JsonObject, path: FieldPath, value: Json | undefined): void {
  const [parent, step] = [valueAt(body, path.slice(0, -1)), path.at(-1)];
  if (isJsonObject(parent)) setOwn(parent, String(step), value);
  else if (isJsonArray(parent) && value !== undefined) parent[Number(step)] = value;
}
