// What is said of a field that only some releases have, or keep.
import { code, type FieldPath, own } from '../../../base';
import { type ApiWarning, firstVersionWith, type Gate, type Release, type Shape } from '../../../kube';

/** By a field's name: the value that means the same as none, so that nothing is lost with it. */
const SAME_AS_UNSET: Readonly<Record<string, unknown>> = {
  hostUsers: true,
  managedBy: 'kubernetes.io/job-controller',
  maxUnavailable: 1,
  procMount: 'Default',
  recursiveReadOnly: 'Disabled',
  supplementalGroupsPolicy: 'Merge',
  volumeAttributesClassName: '',
};

/** The warning for a later release's field, if the real cluster may be that new. */
export function newerField(
  release: Release,
  { lifespan: { since = 0 } = {} }: Shape,
  path: FieldPath,
): ApiWarning | undefined {
  if (!release.isAssumed || release.atLeast(since)) return undefined;
  const message = `${code(String(path.at(-1)))} needs Kubernetes 1.${since} or newer. Drydock simulates ${release.version}, and leaves it out.`;
  return { reason: 'newer-kubernetes', message, path };
}

/** Which releases have a field that this one lacks, as a sentence. */
export function whereToFind(release: Release, { lifespan: { since = 0, until } = {}, gate }: Shape): string {
  if (release.atLeast(since)) return `Kubernetes 1.${until} removed it.`;
  const adds = `Kubernetes 1.${since} adds it`;
  const cluster = `This cluster has ${release.version}.`;
  if (!gate || firstVersionWith(gate) === `1.${since}`) return `${adds}. ${cluster}`;
  const first = firstVersionWith(gate);
  return `${adds}, behind a feature gate${first ? ` that is on from ${first}` : ''}. ${cluster}`;
}

/** For a field whose gate is off. A cluster whose version is only assumed may well keep it, so nothing is said of that. */
export function droppedField(release: Release, gate: Gate, path: FieldPath, value: unknown): ApiWarning[] {
  const key = String(path.at(-1));
  if (release.isAssumed || own(SAME_AS_UNSET, key) === value) return [];
  const first = firstVersionWith(gate);
  const need = first
    ? `It takes Kubernetes ${first} or newer, or the feature gate ${code(gate)}.`
    : `It takes the feature gate ${code(gate)}, which no version has on by default.`;
  const message = `Kubernetes ${release.version} silently drops ${code(key)}. ${need}`;
  return [{ reason: 'dropped-field', message, path }];
}
