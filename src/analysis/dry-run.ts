import { isJsonObject, memoize } from '../base';
import { Cluster, withoutNulls } from '../cluster';
import { type Manifest, type Release, textAt, writtenRefOf } from '../kube';
import type { Outcome } from '../kubectl';

const REQUEST = { why: { reason: 'dry-run', text: 'It is only being checked.' }, manager: 'drydock' };
const blankCluster = memoize((release: Release) => Cluster.create({ release }));

/** The verdict on one object by itself, from a throwaway cluster of which nothing is known. */
export function dryRun(manifest: Manifest, release: Release): Outcome {
  return sendAlone(blankCluster(release).fork(), manifest, 'default', 'create');
}

/** One request, with none of what a tool does around it. */
export function sendAlone(
  cluster: Cluster,
  { body, origin }: Manifest,
  namespace: string,
  verb: 'create' | 'patch',
): Outcome {
  const ref = writtenRefOf(body, namespace);
  const server = cluster.connect();
  const { resource, refusal } = server.resolve(textAt(body, 'apiVersion'), textAt(body, 'kind'));
  if (!resource) return { ref, origin, written: body, result: 'refused', refusal, warnings: [] };
  // kubectl drops nulls, and an exported object's version, before it creates.
  const { resourceVersion, ...metadata } = isJsonObject(body.metadata) ? withoutNulls(body.metadata) : {};
  const sent = {
    ...withoutNulls(body),
    metadata: { ...metadata, namespace: resource.namespaced ? ref.namespace : undefined },
  };
  const options = { ...REQUEST, origin };
  const response =
    verb === 'create'
      ? server.create(resource, sent, options)
      : server.patch(resource, ref, { type: 'merge', body: sent }, options);
  return response.refusal
    ? { ref, origin, written: body, result: 'refused', refusal: response.refusal, warnings: [] }
    : { ref, origin, written: body, result: 'created', after: response.object, warnings: response.warnings };
}
