// A value such as `${TAG}` is filled in before the apply. Where it would be refused, a valid one stands in for it.
import { checkManifests, type Finding } from '../../analysis';
import {
  clone,
  type FieldPath,
  formatPath,
  groupBy,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  memoize,
  setOwn,
  startsWith,
  valueAt,
  withoutKeys,
} from '../../base';
import {
  DEFAULT_RELEASE,
  hash32,
  hasPlaceholder,
  type Manifest,
  objectAt,
  type Origin,
  PLACEHOLDER,
  type Release,
} from '../../kube';

const BARE_TOKEN = /^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)*$/;
const ROUNDS_MAX = 12;
/** With fewer replicas, a disruption budget or a rollout would look like a mistake. */
const ENOUGH_REPLICAS = 3;
/** The maps whose keys are the user's. */
const KEYED = [
  ...['data', 'stringData', 'metadata.labels', 'metadata.annotations', 'spec.selector', 'spec.selector.matchLabels'],
  ...['metadata.labels', 'metadata.annotations', 'spec.nodeSelector'].map((path) => `spec.template.${path}`),
].map((path) => path.split('.'));

interface PlaceholderField {
  /** From the object's root. */
  readonly path: FieldPath;
  /** The values that are left to try. `undefined` leaves the field out. */
  readonly standIns: (Json | undefined)[];
}

export interface Filled {
  readonly manifest: Manifest;
  /** The fields that now hold a stand-in, from the document's root. */
  readonly filled: readonly FieldPath[];
}

/** Gives a manifest the stand-ins that a release needs. */
export const withStandInsFor = memoize((release: Release) => memoize((written: Manifest) => fill(written, release)));

function fill(written: Manifest, release: Release): Filled {
  const placeholders: PlaceholderField[] = [];
  const { origin } = written;
  const body = withKeysFilled(written.body);
  if (body.kind !== 'CustomResourceDefinition') collectPlaceholders(body, [], placeholders);
  if (placeholders.length === 0 && body === written.body) return { manifest: written, filled: [] };
  const filled = new Set<PlaceholderField>();
  // SOPS keeps its own notes in the object, and drops them when it decrypts.
  let manifest: Manifest = { origin, body: isJsonObject(body.sops) ? withoutKeys(body, 'sops') : body };
  // An older release leaves some values, such as those of a StatefulSet's pods, to be refused only later.
  const judges = [...new Set([release, DEFAULT_RELEASE])];
  for (let round = 0; round < ROUNDS_MAX; round++) {
    const hasError = errorMatcher(judges.flatMap((judge) => checkManifests([manifest], judge)));
    const invalid = placeholders.filter(
      ({ path, standIns }) => standIns.length > 0 && hasError([...origin.path, ...path]),
    );
    if (invalid.length === 0) break;
    manifest = { origin, body: clone(manifest.body) };
    for (const placeholder of invalid) {
      put(manifest.body, placeholder.path, placeholder.standIns.shift());
      filled.add(placeholder);
    }
  }
  if (isJsonObject(body.sops)) manifest = { ...manifest, isEncrypted: true };
  return { manifest, filled: [...filled].map(({ path }) => [...origin.path, ...path]) };
}

/** Tells whether a field has an error: its own, or an invalid value in the map or list that holds it. */
function errorMatcher(findings: readonly Finding[]): (path: FieldPath) => boolean {
  const errors = groupBy(
    findings.filter(({ severity }) => severity === 'error'),
    ({ at }) => formatPath(at.path),
  );
  return (path) =>
    errors.has(formatPath(path)) ||
    (errors.get(formatPath(path.slice(0, -1))) ?? []).some(({ invalidValue }) => invalidValue);
}

/** Tells whether a finding depends on a stand-in, rather than on what the user wrote. */
export function standInMatcher(manifests: readonly Filled[]): (finding: Finding) => boolean {
  const keyOf = ({ source, document }: Origin): string => `${document} ${source}`;
  const guessed = groupBy(
    manifests.filter(({ filled }) => filled.length > 0),
    ({ manifest }) => keyOf(manifest.origin),
  );
  const isGuessed = (at: Origin): boolean => {
    const isSelector = /^(?:selector|matchLabels)$/.test(String(at.path.at(-1)));
    const covers = (path: FieldPath): boolean => startsWith(at.path, path) || (isSelector && startsWith(path, at.path));
    return guessed.get(keyOf(at))?.some(({ filled }) => filled.some(covers)) ?? false;
  };
  return ({ at, related, restsOn = [] }) =>
    [at, ...restsOn].some(isGuessed) || related.some((other) => isGuessed(other.at));
}

/**
 * A word in capitals, left for `sed`. It counts only where it describes its own field, as in `claimName: PVC_NAME`
 * or `storage: DISK_SIZE`. Anywhere else, as in `type: NODE_PORT`, it is more likely a mistake.
 */
function isBareToken(text: string, path: FieldPath): boolean {
  if (!BARE_TOKEN.test(text)) return false;
  const [key, parent] = [String(path.at(-1)), String(path.at(-2))];
  if (/^(?:requests|limits|capacity)$/.test(parent) || /replicas$/i.test(key)) return /_|REPLICAS/.test(text);
  // Environment variables have such names, and one is often written by mistake where its source's name belongs.
  if (path.at(-3) === 'env' || (parent.endsWith('KeyRef') && !/SECRET|CONFIG/.test(text))) return false;
  const noun = /(?:name|namespace|port|host|ip)$/i.exec(key)?.[0];
  return noun !== undefined && text.split('_').includes(noun.toUpperCase());
}

/** A placeholder is never a valid label or data key, so keys are replaced without validating them first. */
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

function collectPlaceholders(
  value: Json | undefined,
  path: (string | number)[],
  placeholders: PlaceholderField[],
): void {
  if (typeof value === 'string') {
    const pattern = hasPlaceholder(value) ? PLACEHOLDER : isBareToken(value, path) && BARE_TOKEN;
    if (pattern) placeholders.push({ path: [...path], standIns: standInsFor(value, pattern, path) });
    return;
  }
  const descend = (inner: Json | undefined, step: string | number): void => {
    path.push(step);
    collectPlaceholders(inner, path, placeholders);
    path.pop();
  };
  if (isJsonArray(value)) value.forEach(descend);
  else if (isJsonObject(value)) for (const key in value) descend(value[key], key);
}

function slugOf(placeholder: string): string {
  if (placeholder.startsWith('ENC[')) return 'secret';
  return (placeholder.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['x']).slice(0, 3).join('-');
}

/**
 * The values to try. A name comes first, and is the same for each use, so that references and selectors still agree.
 */
function standInsFor(text: string, pattern: RegExp, path: FieldPath): (Json | undefined)[] {
  // Any limit might be below the request, so the limit is left out.
  if (path.at(-2) === 'limits') return [undefined];
  const port = 30_000 + (Math.abs(hash32(text)) % 2000);
  const isWhole = text.replace(pattern, '') === '';
  const number = path.at(-1) === 'replicas' ? ENOUGH_REPLICAS : 1;
  const others = isWhole ? [number, port, false, 'AAAA', '/path', '0 0 * * *'] : [];
  const amounts = path.at(-2) === 'requests' && isWhole ? ['1m'] : [];
  return [...amounts, text.replace(pattern, slugOf), text.replace(pattern, '1'), ...others, undefined];
}

function put(body: JsonObject, path: FieldPath, value: Json | undefined): void {
  const [parent, step] = [valueAt(body, path.slice(0, -1)), path.at(-1)];
  if (isJsonObject(parent)) setOwn(parent, String(step), value);
  else if (isJsonArray(parent) && value !== undefined) parent[Number(step)] = value;
}
