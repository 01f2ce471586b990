// A request as admission sees it. Models staging/src/k8s.io/apiserver/pkg/admission/attributes.go.

import { type JsonObject, valueAt } from '../../../../base';
import { asJson, formatSelector, kindOf, type KubeObject, podSelectorOf, type Violation } from '../../../../kube';
import type { State } from '../../../state';
import { assumedCodec } from '../../custom/codec';
import type { Codec } from '../../decode/codec';
import { served } from '../../decode/read';
import { nextVersion } from '../../generation';
import type { Request } from '../../request';
import { codecsOf } from '../../versions/discovery';

export interface Attributes {
  readonly request: Request;
  readonly operation: Violation['operation'];
  /** The version of the resource that was asked for. */
  readonly codec: Codec;
  /** Each version in which the cluster serves it. */
  readonly equivalents: readonly Codec[];
  readonly name: string;
  /** A Namespace counts as being in itself. */
  readonly namespace: string | undefined;
}

const OPERATIONS = { create: 'CREATE', update: 'UPDATE', delete: 'DELETE' } as const;

export function attributesOf(state: State, request: Request): Attributes {
  const { writer, verb, object } = request;
  const apiVersion = writer.apiVersion ?? object.apiVersion;
  const equivalents = codecsOf(state, apiVersion, object.kind);
  const { name, namespace } = object.metadata;
  return {
    request,
    operation: OPERATIONS[verb],
    codec:
      equivalents.find(({ resource }) => resource.apiVersion === apiVersion) ?? assumedCodec(apiVersion, object.kind),
    equivalents,
    name,
    namespace: kindOf(object) === 'Namespace' ? name : namespace,
  };
}

/** What the request carries, and what it replaces, in the version that a policy matched. */
export function objectsOf({ request }: Attributes, codec: Codec): { object?: JsonObject; oldObject?: JsonObject } {
  const { verb, subresource, object, old } = request;
  const { name, namespace } = object.metadata;
  const metadata = { name, namespace };
  if (subresource === 'eviction') return { object: { apiVersion: 'policy/v1', kind: 'Eviction', metadata } };
  if (subresource === 'binding') {
    const target = { kind: 'Node', name: valueAt(asJson(object), ['spec', 'nodeName']) };
    return { object: { apiVersion: 'v1', kind: 'Binding', metadata, target } };
  }
  const shown = (each: KubeObject): JsonObject =>
    subresource === 'scale' ? scaleOf(each, codec) : served(codec, each);
  const sent = old && !subresource ? nextVersion(object, old) : object;
  return { object: verb === 'delete' ? undefined : shown(sent), oldObject: old && shown(old) };
}

function scaleOf(object: KubeObject, { scalePath = ['spec', 'replicas'] }: Codec): JsonObject {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  const [json, selector] = [asJson(object), podSelectorOf(object)];
  const replicas = valueAt(json, scalePath);
  return {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: replicas ? { replicas } : {},
    status: { replicas: valueAt(json, ['status', 'replicas']) ?? 0, selector: selector && formatSelector(selector) },
  };
}
