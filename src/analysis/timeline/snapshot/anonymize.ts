// Copies of a snapshot's objects that play as the originals do, and reveal as little as that allows.
import { ensure, isJsonArray, isJsonObject, type Json, type JsonObject, sum, withoutKeys } from '../../../base';
import { hookMs, inScope, quotaScopesOf, usageOf } from '../../../cluster';
import {
  ARGO_ROLLOUT,
  asJson,
  type Container,
  controllerOf,
  formatResource,
  groupOf,
  isBuiltInGroup,
  type KubeObject,
  LAST_APPLIED,
  listAt,
  millisOf,
  objectAt,
  type Pod,
  REDACTED,
  type ResourceQuota,
  textAt,
  textsAt,
  timestamp,
  writtenRefOf,
} from '../../../kube';

const OTHERS = 'drydock-others';

/** Fields of played kinds that hold whatever their author typed, and that no controller reads. */
const FREE_TEXT = new Set([
  'args',
  'command',
  'httpHeaders',
  'options',
  'parameters',
  'volumeAttributes',
  'mountOptions',
  'description',
  'message',
  // Of an Argo Rollout's router and steps.
  ...['plugins', 'plugin', 'match', 'additionalIngressAnnotations', 'canaryIngressAnnotations'],
]);
/** Annotations that Kubernetes itself acts on. */
const CONTROLLER_KEY =
  /^(?:(?:deployment|pv|volume|volume\.beta|storageclass|batch|controller)\.kubernetes\.io|deprecated\.daemonset)[./]/;

const ROLLOUTS_KEY = /^(?:rollout\.argoproj\.io\/revision|argo-rollouts\.argoproj\.io\/managed-by-rollouts)$/;

/** Equal texts get equal placeholders, so that a controller still tells one template from another. */
export class Anonymizer {
  readonly #placeholders = new Map<string, string>();

  /** `keys` are those to keep of a ConfigMap or Secret. */
  object(body: JsonObject, keys: ReadonlySet<string> = new Set()): JsonObject {
    const { apiVersion, kind } = body;
    const { annotations, ...rest } = withoutKeys(objectAt(body, 'metadata'), 'managedFields');
    const acted = Object.entries(isJsonObject(annotations) ? annotations : {}).filter(
      ([key]) => CONTROLLER_KEY.test(key) || ROLLOUTS_KEY.test(key),
    );
    const head = {
      apiVersion,
      kind,
      metadata: { ...rest, ...(acted.length > 0 && { annotations: Object.fromEntries(acted) }) },
    };
    if (!isBuiltInGroup(groupOf(textAt(body, 'apiVersion'))) && writtenRefOf(body).kind !== ARGO_ROLLOUT) return head;
    if (kind === 'CustomResourceDefinition') return { ...body, ...head };
    if (kind === 'Node') return { ...head, ...nodeFieldsOf(body) };
    if (kind !== 'ConfigMap' && kind !== 'Secret') return { ...this.#fields(body), ...head };
    const asked = (field: string): JsonObject =>
      Object.fromEntries(Object.keys(objectAt(body, field)).flatMap((key) => (keys.has(key) ? [[key, REDACTED]] : [])));
    return { ...head, data: asked('data'), ...(body.binaryData !== undefined && { binaryData: asked('binaryData') }) };
  }

  #fields(fields: JsonObject): JsonObject {
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, this.#field(key, value)]));
  }

  #field(key: string, value: Json | undefined): Json | undefined {
    if (FREE_TEXT.has(key)) return this.#hidden(value);
    if (key === 'annotations' && isJsonObject(value))
      return { [REDACTED]: this.#placeholder(JSON.stringify(withoutKeys(value, LAST_APPLIED))) };
    if (key === 'env' && isJsonArray(value))
      return value.map((entry) =>
        isJsonObject(entry) && entry.value ? { ...entry, value: this.#hidden(entry.value) } : entry,
      );
    if ((key === 'preStop' || key === 'postStart') && isJsonObject(value)) {
      const command = textsAt(value, 'exec', 'command');
      const seconds = hookMs({ exec: { command } }) / 1000;
      if (seconds > 0) return { exec: { command: ['sleep', String(seconds), this.#placeholder(command.join(' '))] } };
    }
    if (key === 'httpGet' && isJsonObject(value)) return this.#fields({ ...value, path: this.#hidden(value.path) });
    if (isJsonArray(value)) return value.map((item) => this.#field('', item) ?? null);
    return isJsonObject(value) ? this.#fields(value) : value;
  }

  #hidden(value: Json | undefined): Json | undefined {
    if (typeof value === 'string') return this.#placeholder(value);
    if (isJsonArray(value)) return value.map((item) => this.#hidden(item) ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.#hidden(each)]));
  }

  #placeholder(text: string): string {
    return ensure(this.#placeholders, text, () => `${REDACTED}-${this.#placeholders.size + 1}`);
  }
}

/** What the scheduler reads. */
function nodeFieldsOf(node: JsonObject): JsonObject {
  const { taints, unschedulable } = objectAt(node, 'spec');
  const { capacity, allocatable } = objectAt(node, 'status');
  const conditions = listAt(node, 'status', 'conditions').map((each) => ({
    type: textAt(each, 'type'),
    status: textAt(each, 'status'),
  }));
  return { spec: { taints, unschedulable }, status: { capacity, allocatable, conditions } };
}

/** A pod with no name, label or image of the original's, that takes the same room on its node and in its quota. */
export function placeholderPod(pod: Pod, ordinal: number, namespaces: ReadonlySet<string | undefined>): JsonObject {
  const { nodeName, priority, overhead, resources, hostNetwork, initContainers, containers } = pod.spec;
  const name = `${OTHERS}-${ordinal}`;
  const sized = (prefix: string, all: readonly Container[] | undefined): object[] | undefined =>
    all?.map(({ resources, restartPolicy, ports = [] }, i) => ({
      name: `${prefix}-${i + 1}`,
      image: OTHERS,
      resources,
      restartPolicy,
      ports: ports.flatMap(({ hostPort, hostIP, protocol }) =>
        hostPort ? { containerPort: hostPort, hostPort, hostIP, protocol } : [],
      ),
    }));
  // A drain spares a DaemonSet's pod. The garbage collector spares it too, since it does not know the group.
  const daemonSet = {
    apiVersion: 'drydock.invalid/v1',
    kind: 'DaemonSet',
    name: OTHERS,
    uid: OTHERS,
    controller: true,
  };
  return asJson({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name,
      namespace: namespaces.has(pod.metadata.namespace) ? pod.metadata.namespace : OTHERS,
      ownerReferences: controllerOf(pod)?.kind === 'DaemonSet' ? [daemonSet] : undefined,
    },
    spec: {
      ...{ nodeName, priority, overhead, resources, hostNetwork },
      tolerations: [{ operator: 'Exists' }],
      initContainers: sized('init', initContainers),
      containers: sized('main', containers),
    },
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  });
}

/** A quota's limits, less what these objects use of them. */
export function roomLeftBy(objects: readonly KubeObject[], quota: ResourceQuota): JsonObject {
  const counted = objects.filter(
    (object) => object.metadata.namespace === quota.metadata.namespace && inScope(quota, quotaScopesOf(object)),
  );
  const usages = counted.map(usageOf);
  const room = Object.entries(quota.spec.hard ?? {}).map(([name, limit]) => {
    const used = sum(usages, (usage) => usage.get(name) ?? 0);
    return [name, formatResource(name, Math.max(0, millisOf(limit) - used))] as const;
  });
  return Object.fromEntries(room);
}

/** The namespace of the placeholders for other namespaces' pods. A snapshot's clock starts at its newest time, so this carries that time. */
export function othersNamespace(nowMs: number): JsonObject {
  return {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: OTHERS, creationTimestamp: timestamp(nowMs) },
    status: { phase: 'Active' },
  };
}
