import { groupBy } from '../../kube/collections';
import type { JsonObject } from '../../kube/json';
import type { ObjectRef } from '../../kube/object';
import type { Refusal } from '../../kube/refusal';
import type { KubeObject } from '../../kube/types';
import { named } from '../../kube/wording';
import type { State } from '../state';
import { refusalToDelete } from './admission/namespace-lifecycle';
import { assumedCodec } from './custom/codec';
import type { Codec } from './decode/codec';
import { textAt } from './decode/parts';
import { read, served } from './decode/read';
import { remove } from './deletion';
import { applyPatch } from './merge/patch';
import { create, update } from './registry';
import type { ApiServer, RequestOptions, Resource, Response } from './requests';
import { discover, resourceNamed, servedResources } from './versions/discovery';

const CLIENT = { actor: 'kubectl' };

export function apiServer({ state }: { readonly state: State }): ApiServer {
  const codecOf = ({ apiVersion, kind }: Resource): Codec =>
    discover(state, apiVersion, kind).codec ?? assumedCodec(apiVersion, kind);
  const write = (codec: Codec, body: JsonObject, old: KubeObject | undefined, options: RequestOptions): Response => {
    const reading = read(
      codec,
      body,
      { live: old && served(codec, old), mayBeNewer: !state.knowledge.exact },
      options.fieldValidation,
    );
    if (reading.refusal) return reading;
    const request = { ...options, agent: CLIENT };
    const verdict = old ? update(state, reading.object, old, request) : create(state, reading.object, request);
    return verdict.refusal
      ? verdict
      : { object: verdict.object, before: old, warnings: [...reading.warnings, ...verdict.warnings] };
  };
  const targetOf = (resource: Resource, body: JsonObject): ObjectRef => ({
    kind: resource.id,
    name: textAt(body, 'metadata', 'name'),
    namespace: resource.namespaced ? textAt(body, 'metadata', 'namespace') || 'default' : undefined,
  });
  const server: ApiServer = {
    resolve(apiVersion, kind) {
      const { codec, refusal } = discover(state, apiVersion, kind);
      return refusal ? { refusal } : { resource: codec.resource };
    },
    resourceNamed: (name) => resourceNamed(servedResources(state), name),
    resources: () => [...groupBy(servedResources(state), ({ id }) => id).values()].flatMap((all) => all.slice(0, 1)),
    serve: (object, resource) => served(codecOf(resource), object),
    create: (resource, body, options) => write(codecOf(resource), body, undefined, options),
    replace(resource, body, options) {
      const target = targetOf(resource, body);
      const old = state.store.find(target);
      return old ? write(codecOf(resource), body, old, options) : notFound(target);
    },
    patch(resource, target, patch, options) {
      const old = state.store.find(target);
      if (!old) return notFound(target);
      const codec = codecOf(resource);
      const { value, refusal } = applyPatch(resource, served(codec, old), patch);
      return refusal ? { refusal } : write(codec, value, old, options);
    },
    apply(resource, body, options) {
      const target = targetOf(resource, body);
      return state.store.find(target)
        ? server.patch(resource, target, { type: 'merge', body }, options)
        : server.create(resource, body, options);
    },
    delete(target, options) {
      const old = state.store.find(target);
      if (!old) return notFound(target);
      const refusal = refusalToDelete(old);
      if (refusal) return { refusal };
      if (!options.dryRun) remove(state, old, { agent: CLIENT, why: options.why }, options);
      return { object: state.store.byUid(old.metadata.uid) ?? old, before: old, warnings: [] };
    },
  };
  return server;
}

function notFound(target: ObjectRef): { refusal: Refusal } {
  return { refusal: { reason: 'not-found', message: `${named(target)} does not exist.`, errors: [] } };
}
