import { isJsonArray, isJsonObject, memoize } from '../../../base';
import { extended, hash32, type PodTemplateSpec, ROLLOUT_HASH_LABEL, withEntry } from '../../../kube';

export const TEMPLATE_HASH_LABEL = 'pod-template-hash';
const IGNORED_KEYS = new Set([TEMPLATE_HASH_LABEL, ROLLOUT_HASH_LABEL, '$patch']);
/** What Kubernetes' vowel-free encoding makes of the digits 0 to 9. */
const DIGITS = '456789bcdf';

/** Equal for two templates that make the same pods, whoever serialised them and whatever hash they were given. */
const fingerprintOf: (template: object) => string = memoize((template: object): string => canonical(template));

function canonical(value: unknown): string {
  if (isJsonArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  let text = '{';
  for (const key of Object.keys(value).sort()) {
    const child = value[key];
    if (child === undefined || child === null || IGNORED_KEYS.has(key)) continue;
    // A revision's template differs from its owner's only in labels, and shares the spec.
    const part = key === 'spec' && isJsonObject(child) ? fingerprintOf(child) : canonical(child);
    if (part !== '[]' && !(part === '{}' && OMITTED_WHEN_EMPTY.has(key))) text += `${key}:${part},`;
  }
  return `${text}}`;
}

/** Elsewhere an empty map differs from none, as `emptyDir: {}` does. */
const OMITTED_WHEN_EMPTY = new Set([
  'metadata',
  'labels',
  'annotations',
  'nodeSelector',
  'resources',
  'limits',
  'requests',
]);

/**
 * Each template with the last one found equal to it, which saves comparing long fingerprints at each reconcile. An
 * entry states a fact about two immutable objects, so it holds in every cluster.
 */
const lastEqualTemplate = new WeakMap<object, object>();

/** Models EqualIgnoreHash() in pkg/controller/deployment/util/deployment_util.go. */
export function isSameTemplate(a: object | undefined, b: object | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  if (lastEqualTemplate.get(a) === b) return true;
  const isSame = fingerprintOf(a) === fingerprintOf(b);
  if (isSame) lastEqualTemplate.set(a, b);
  return isSame;
}

/** The same template, labelled with its hash. */
export function withHash(template: PodTemplateSpec, label: string, hash: string): PodTemplateSpec {
  const labels = withEntry(template.metadata?.labels, label, hash);
  const labelled = { metadata: extended(template.metadata, { labels }), spec: template.spec };
  lastEqualTemplate.set(labelled, template);
  return labelled;
}

const digestOf = memoize((template: object): number => hash32(fingerprintOf(template)));

/**
 * Shaped like the hash of ComputeHash() in pkg/controller/controller_utils.go, but not equal to it: revisions are
 * matched by their templates.
 */
export function templateHash(template: object, collisions = 0): string {
  let hash = '';
  for (const digit of String(hash32(String(digestOf(template)), collisions))) hash += DIGITS.charAt(Number(digit));
  return hash;
}
