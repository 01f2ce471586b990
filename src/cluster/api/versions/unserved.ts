import { code, editsBetween, nearest, own } from '../../../base';
import {
  type ApiWarning,
  groupOf,
  lifespanOf,
  type Refusal,
  type Release,
  type Remedy,
  versionsOfKind,
} from '../../../kube';

const SUCCESSORS: Readonly<Record<string, string>> = {
  PodSecurityPolicy: ' Pod Security admission, set by labels on a namespace, took its place.',
  PodPreset: ' Nothing took its place.',
};

export function removedApiRefusal(release: Release, apiVersion: string, kind: string): Refusal | undefined {
  const { until } = lifespanOf(apiVersion, kind) ?? {};
  if (until === undefined || !release.atLeast(until)) return undefined;
  const replacement = servedVersion(release, apiVersion, kind);
  const advice = replacement ? ` Use ${code(replacement)}.` : (own(SUCCESSORS, kind) ?? firstServed(kind));
  const message = `Kubernetes 1.${until} removed ${code(kind)} from ${code(apiVersion)}.${advice}`;
  return { reason: 'removed-api', message, errors: [], path: ['apiVersion'], remedy: replaceWith(replacement) };
}

/**
 * For a kind that only a later release serves, or only a cluster that switches it on. `mayBeServed` holds if the real
 * cluster could be such a one.
 */
export function notYetServed(
  release: Release,
  apiVersion: string,
  kind: string,
): { warning: ApiWarning; mayBeServed: boolean } | undefined {
  const lifespan = lifespanOf(apiVersion, kind);
  if (!lifespan || (kind === 'Eviction' && groupOf(apiVersion) === 'policy')) return undefined;
  const cluster = release.isAssumed ? 'Drydock simulates' : 'this cluster has';
  const need = release.has(lifespan)
    ? `is switched off by default in Kubernetes ${release.version}.${release.isAssumed ? '' : firstServed(kind)}`
    : `needs Kubernetes 1.${lifespan.since} or newer, and ${cluster} ${release.version}.`;
  const message = `${code(kind)} in ${code(apiVersion)} ${need}`;
  const warning: ApiWarning = { reason: 'newer-kubernetes', message, path: ['apiVersion'] };
  return { warning, mayBeServed: release.isAssumed || release.has(lifespan) };
}

/** Names the first release that serves the kind by default, as a sentence, if that is not the oldest. */
function firstServed(kind: string): string {
  const [first] = versionsOfKind(kind);
  const since = first?.lifespan.since;
  return first && since ? ` From 1.${since}, every cluster serves it in ${code(first.apiVersion)}.` : '';
}

/** A custom group has a dot in it, and is hardly one slip away from the group of a built-in kind of the same name. */
export function isMisspeltGroup(release: Release, group: string, kind: string): boolean {
  const isNear = (other: string): boolean => editsBetween(group, other) <= 1 || other.startsWith(`${group}.`);
  return !group.includes('.') || release.versionsOf(kind).some(({ apiVersion }) => isNear(groupOf(apiVersion)));
}

/** Refuses what is meant to be a built-in kind, and names the nearest that exists. */
export function unknownBuiltIn(release: Release, apiVersion: string, kind: string): Refusal {
  const version = servedVersion(release, apiVersion, kind);
  if (version) return unknownKind(apiVersion, kind, ['apiVersion', version]);
  const siblings = release.kinds().filter((each) => each.apiVersion === apiVersion);
  const meant =
    siblings.find(({ plural, shortNames }) => [plural, ...shortNames].includes(kind.toLowerCase()))?.kind ??
    nearest(
      kind,
      siblings.map((each) => each.kind),
    );
  return unknownKind(apiVersion, kind, meant === undefined ? undefined : ['kind', meant]);
}

export function unknownKind(
  apiVersion: string,
  kind: string,
  meant?: readonly ['apiVersion' | 'kind', string],
): Refusal {
  const [field = 'kind', value] = meant ?? [];
  const advice = value === undefined ? '' : ` Did you mean ${code(value)}?`;
  const message = `The cluster serves no kind ${code(kind)} in ${code(apiVersion)}.${advice}`;
  return { reason: 'unknown-kind', message, errors: [], path: [field], remedy: replaceWith(value) };
}

function servedVersion(release: Release, apiVersion: string, kind: string): string | undefined {
  const versions = release.versionsOf(kind).map((each) => each.apiVersion);
  return versions.find((version) => groupOf(version) === groupOf(apiVersion)) ?? versions[0];
}

function replaceWith(value: string | undefined): Remedy | undefined {
  return value === undefined ? undefined : { action: 'replace', with: value };
}
