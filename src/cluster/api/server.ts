import { firstOfEach, isJsonObject } from '../../base';
import { ARGO_ROLLOUT, objectAt, withoutStrayValues } from '../../kube';
import type { Agent } from '../journal/journal';
import type { State } from '../state';
import type { ApiServer, Resource, Response } from './client';
import { assumedCodec } from './custom/codec';
import type { Codec } from './decode/codec';
import { read, served } from './decode/read';
import { remove } from './deletion';
import { evict } from './eviction';
import { managedFields, managersOf } from './merge/ownership';
import { listObjects, objectToWrite, readObject } from './objects';
import { notFoundRefusal } from './refusals';
import { applyObject } from './verbs/apply';
import { patchObject } from './verbs/patch';
import { createObject, replaceObject, type RequestScope } from './verbs/write';
import { rolloutCodec } from './versions/argo-rollout';
import { discover, resourceNamed, servedResources } from './versions/discovery';

/** The API server as it answers one user. `runDue` lets the controllers work between the requests of one verb. */
export function apiServer(state: State, agent: Agent, runDue: () => void): ApiServer {
  const codecOf = ({ apiVersion, kind, id }: Resource): Codec => {
    const codec = discover(state, apiVersion, kind).codec ?? assumedCodec(apiVersion, kind);
    return id === ARGO_ROLLOUT && !state.knowledge.exact ? rolloutCodec(codec) : codec;
  };
  const requestTo = (resource: Resource, options: RequestScope['options']): RequestScope => ({
    state,
    agent,
    codec: codecOf(resource),
    options,
  });
  return {
    resolve(apiVersion, kind) {
      const { codec, refusal } = discover(state, apiVersion, kind);
      return refusal ? { refusal } : { resource: codec.resource };
    },
    resourceNamed: (name) => resourceNamed(servedResources(state), name),
    resources: (options) =>
      options?.allVersions ? servedResources(state) : firstOfEach(servedResources(state), ({ id }) => id),
    get: (ref) => readObject(state, ref),
    list: (kind, namespace) => listObjects(state, kind, namespace),
    serve(object, resource, options) {
      const codec = codecOf(resource);
      const json = served(codec, object);
      const entries = options?.managedFields ? managedFields(managersOf(state, object, codec), codec) : [];
      return entries.length > 0
        ? { ...json, metadata: { ...objectAt(json, 'metadata'), managedFields: entries } }
        : json;
    },
    shapeOf: (resource) => codecOf(resource).shape,
    decode: (resource, body) => read(codecOf(resource), body, { live: undefined, release: state.release }, 'Ignore'),
    create: (resource, body, options) => redacted(resource, body, createObject(requestTo(resource, options), body)),
    replace: (resource, body, options) => redacted(resource, body, replaceObject(requestTo(resource, options), body)),
    patch: (resource, target, patch, options) =>
      redacted(resource, patch.body, patchObject(requestTo(resource, options), target, patch)),
    apply: (resource, body, options) =>
      redacted(resource, body, applyObject(requestTo(resource, options), body, options, runDue)),
    delete(target, { why, dryRun, ...options }) {
      const old = objectToWrite(state, target, dryRun);
      if (!old) return { refusal: notFoundRefusal(target) };
      const { refusal, warnings } = remove(state, old, { agent, why, dryRun }, options);
      return refusal ? { refusal } : { object: state.store.byUid(old.metadata.uid) ?? old, before: old, warnings };
    },
    evict: (target, { why, dryRun, ...options }) => evict(state, target, { agent, why, dryRun }, options),
  };
}

function redacted({ apiVersion, kind }: Resource, sent: unknown, response: Response): Response {
  if (!response.refusal || !isJsonObject(sent)) return response;
  return { refusal: withoutStrayValues(response.refusal, { ...sent, apiVersion, kind }) };
}
