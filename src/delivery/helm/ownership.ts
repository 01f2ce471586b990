// The label and annotations by which Helm knows a release's objects. Models pkg/action/validate.go of helm/helm.
import { code, isJsonObject, type Json, type JsonObject, named } from '../../base';
import type { Objects } from '../../cluster';
import { type KubeObject, type Refusal, textAt } from '../../kube';

const MANAGED_BY = 'app.kubernetes.io/managed-by';
const RELEASE_NAME = 'meta.helm.sh/release-name';
const RELEASE_NAMESPACE = 'meta.helm.sh/release-namespace';
export const RESOURCE_POLICY = 'helm.sh/resource-policy';

export interface ReleaseId {
  readonly name: string;
  readonly namespace: string;
}

/** Models setMetadataVisitor(). A map of the wrong type is left for the API server to point at. */
export function withMarks(body: JsonObject, { name, namespace }: ReleaseId): JsonObject {
  const { metadata } = body;
  if (!isJsonObject(metadata)) return body;
  const [labels, annotations] = [metadata.labels ?? {}, metadata.annotations ?? {}];
  if (!isJsonObject(labels) || !isJsonObject(annotations)) return body;
  const marks = {
    labels: { ...labels, [MANAGED_BY]: 'Helm' },
    annotations: { ...annotations, [RELEASE_NAME]: name, [RELEASE_NAMESPACE]: namespace },
  };
  return { ...body, metadata: { ...metadata, ...marks } };
}

export function releaseOf({ metadata: { labels, annotations } }: KubeObject): ReleaseId | undefined {
  return labels?.[MANAGED_BY] === 'Helm' ? releaseNamedIn(annotations) : undefined;
}

/** Whatever its label says. */
export function releaseNamedIn(annotations: Json | undefined): ReleaseId | undefined {
  const [name, namespace] = [textAt(annotations, RELEASE_NAME), textAt(annotations, RELEASE_NAMESPACE)];
  return name && namespace ? { name, namespace } : undefined;
}

/** Models checkOwnership(). */
export function isOwnedBy(object: KubeObject, { name, namespace }: ReleaseId): boolean {
  const owner = releaseOf(object);
  return owner?.name === name && owner.namespace === namespace;
}

/** A controller may copy the marks, as from a Deployment to its ReplicaSets, so its objects are left out. */
export function objectsOwnedBy(store: Objects, release: ReleaseId): KubeObject[] {
  return [...store.all()].filter((object) => isOwnedBy(object, release) && !object.metadata.ownerReferences?.length);
}

export function notOwned(live: KubeObject, release: ReleaseId): Refusal {
  const message = `Helm will not take over ${named(live)} (invalid ownership metadata): ${whoseItIs(live, release)}`;
  return { reason: 'not-owned', message, errors: [], path: ['metadata', 'name'] };
}

function whoseItIs(live: KubeObject, release: ReleaseId): string {
  const owner = releaseOf(live);
  if (owner) {
    const place = owner.namespace === release.namespace ? '' : ` in namespace ${code(owner.namespace)}`;
    return `it belongs to the release ${code(owner.name)}${place}. Give it another name.`;
  }
  const cause = live.metadata.annotations?.['helm.sh/hook']
    ? 'it was created as a hook, and a hook belongs to no release'
    : `it exists, without the label ${code(MANAGED_BY)} and the \`meta.helm.sh\` annotations of this release`;
  return `${cause}. Give it another name, or use \`--take-ownership\` once.`;
}
