import {
  type core,
  DEFAULT_STORAGE_CLASS_ANNOTATION,
  HOSTNAME_LABEL,
  kindOf,
  type KubeObject,
  type Labels,
  msOf,
  type Namespace,
  NAMESPACE_NAME_LABEL,
  type Node,
  type PriorityClass,
  type Release,
  type Service,
  type StorageClass,
  type Unsaved,
  ZONE_LABEL,
} from '../kube';
import { SYSTEM_PRIORITIES } from './api/kinds/priority-class';
import { insert } from './api/registry';
import { BOOTSTRAP } from './api/request';
import type { State } from './state';

const EPOCH_MS = Date.UTC(2026, 0, 1);
export const PROVISIONER = 'drydock/provisioner';
export const SYSTEM_NAMESPACES = ['default', 'kube-node-lease', 'kube-public', 'kube-system'];
const ZONES = ['zone-a', 'zone-b', 'zone-c'];

/** `node-1`, `node-2` and so on, dealt round the zones. */
export function standardNode(ordinal: number, release?: Release): Unsaved<Node> {
  const name = `node-${ordinal}`;
  const room = { cpu: '4', memory: '16Gi', 'ephemeral-storage': '100Gi', pods: '110' };
  const labels: Labels = {
    'kubernetes.io/arch': 'amd64',
    [HOSTNAME_LABEL]: name,
    'kubernetes.io/os': 'linux',
    [ZONE_LABEL]: ZONES[(ordinal - 1) % ZONES.length] ?? '',
  };
  const status: Node['status'] = {
    capacity: room,
    allocatable: room,
    conditions: [{ type: 'Ready', status: 'True' }],
    addresses: [{ type: 'InternalIP', address: `172.18.${ordinal >> 8}.${ordinal & 255}` }],
    ...(release && { nodeInfo: nodeInfoOf(release) }),
  };
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, spec: {}, status };
}

/** What the kubelet of a node that Drydock makes up reports of itself. */
export function nodeInfoOf({ gitVersion }: Release): core.INodeSystemInfo {
  return {
    kubeletVersion: gitVersion,
    architecture: 'amd64',
    operatingSystem: 'linux',
    bootID: '',
    machineID: '',
    systemUUID: '',
    osImage: '',
    kernelVersion: '',
    containerRuntimeVersion: '',
    kubeProxyVersion: '',
  };
}

function systemNamespace(name: string): Unsaved<Namespace> {
  const metadata = { name, labels: { [NAMESPACE_NAME_LABEL]: name } };
  return {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata,
    spec: { finalizers: ['kubernetes'] },
    status: { phase: 'Active' },
  };
}

function priorityClass(name: string, value: number): Unsaved<PriorityClass> {
  return {
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name },
    value,
    preemptionPolicy: 'PreemptLowerPriority',
  };
}

const API_SERVICE: Unsaved<Service> = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'kubernetes', namespace: 'default', labels: { component: 'apiserver', provider: 'kubernetes' } },
  spec: {
    type: 'ClusterIP',
    clusterIP: '10.96.0.1',
    clusterIPs: ['10.96.0.1'],
    ipFamilies: ['IPv4'],
    ipFamilyPolicy: 'SingleStack',
    internalTrafficPolicy: 'Cluster',
    sessionAffinity: 'None',
    ports: [{ name: 'https', port: 443, protocol: 'TCP', targetPort: 6443 }],
  },
  status: { loadBalancer: {} },
};

const STANDARD_CLASS: Unsaved<StorageClass> = {
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: 'standard', annotations: { [DEFAULT_STORAGE_CLASS_ANNOTATION]: 'true' } },
  provisioner: PROVISIONER,
  allowVolumeExpansion: true,
  reclaimPolicy: 'Delete',
  volumeBindingMode: 'Immediate',
};

/** Adds what a new cluster has and the store lacks. */
export function seed(state: State): void {
  const { store, knowledge } = state;
  for (const { metadata } of store.all())
    state.revision = Math.max(state.revision, Number(metadata.resourceVersion) || 0);
  const hasOwnNodes = store.count('Node') > 0 || (!knowledge.exact && knowledge.knowsAll('Node'));
  const objects: Unsaved[] = [
    ...SYSTEM_NAMESPACES.map(systemNamespace),
    API_SERVICE,
    ...[...SYSTEM_PRIORITIES].map(([name, value]) => priorityClass(name, value)),
    ...(hasOwnNodes ? [] : [1, 2, 3].map((ordinal) => standardNode(ordinal, state.release))),
    // An unknown cluster has classes of its own, and a manifest may well define one of this name.
    ...(knowledge.exact && store.count('StorageClass') === 0 ? [STANDARD_CLASS] : []),
  ];

  for (const object of objects) {
    if (!store.get(kindOf(object), object.metadata.namespace, object.metadata.name ?? ''))
      insert(state, object, BOOTSTRAP);
  }
}

/** When a snapshot was taken, as far as its objects tell. A deletion timestamp is a deadline, not a past event. */
export function newestTimeOf(objects: readonly KubeObject[]): number {
  let newestMs = -Infinity;
  const visit = (value: unknown, key: string): void => {
    if (typeof value === 'string' && /(Time|At|^creationTimestamp)$/.test(key))
      newestMs = Math.max(newestMs, msOf(value) || -Infinity);
    if (typeof value === 'object' && value !== null)
      for (const [name, child] of Object.entries(value)) visit(child, name);
  };
  for (const object of objects) {
    visit(object.metadata.creationTimestamp, 'creationTimestamp');
    if ('status' in object && kindOf(object) === object.kind) visit(object.status, 'status');
  }
  return Number.isFinite(newestMs) ? newestMs : EPOCH_MS;
}
