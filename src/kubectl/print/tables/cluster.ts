import { own } from '../../../base';
import {
  type ClusterRoleBinding,
  isDeleting,
  type Node,
  type PersistentVolumeClaim,
  type ResourceQuota,
  type RoleBinding,
} from '../../../kube';
import { accessModesCell, joined, NONE, sortedEntries, UNSET } from '../cells';
import { AGE, table, type Table } from './table';

const UNKNOWN = '<unknown>';

export function rolesOf({ metadata }: Node): string {
  return joined(
    sortedEntries(metadata.labels).flatMap(([key]) => /^node-role\.kubernetes\.io\/(.+)/.exec(key)?.[1] ?? []),
  );
}

function nodeStatusOf({ spec, status }: Node): string {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return `${ready ? (ready.status === 'True' ? 'Ready' : 'NotReady') : 'Unknown'}${spec.unschedulable ? ',SchedulingDisabled' : ''}`;
}

const addressOf =
  (wanted: string) =>
  ({ status }: Node): string =>
    status?.addresses?.find(({ type }) => type === wanted)?.address ?? NONE;

const usageOf =
  (ofLimits: boolean) =>
  ({ status }: ResourceQuota): string =>
    sortedEntries(status?.hard)
      .filter(([name]) => name.startsWith('limits.') === ofLimits)
      .map(([name, hard]) => `${name}: ${own(status?.used, name) ?? 0}/${hard}`)
      .join(', ');

export function claimPhaseOf(claim: PersistentVolumeClaim): string | undefined {
  return isDeleting(claim) ? 'Terminating' : claim.status?.phase;
}

function bindings(kind: 'RoleBinding' | 'ClusterRoleBinding'): Table {
  const subjectsOf =
    (wanted: string) =>
    ({ subjects = [] }: RoleBinding | ClusterRoleBinding): string =>
      subjects
        .filter((subject) => subject.kind === wanted)
        .map(({ name, namespace = '' }) => (wanted === 'ServiceAccount' ? `${namespace}/${name}` : name))
        .join(', ');
  return table(
    kind,
    { ROLE: ({ roleRef }) => `${roleRef.kind}/${roleRef.name}`, AGE },
    { USERS: subjectsOf('User'), GROUPS: subjectsOf('Group'), SERVICEACCOUNTS: subjectsOf('ServiceAccount') },
  );
}

export const clusterTables = (): Table[] => [
  table('Namespace', { STATUS: ({ status }) => status?.phase, AGE }),
  table(
    'Node',
    { STATUS: nodeStatusOf, ROLES: rolesOf, AGE, VERSION: ({ status }) => status?.nodeInfo?.kubeletVersion },
    {
      'INTERNAL-IP': addressOf('InternalIP'),
      'EXTERNAL-IP': addressOf('ExternalIP'),
      'OS-IMAGE': ({ status }) => status?.nodeInfo?.osImage || UNKNOWN,
      'KERNEL-VERSION': ({ status }) => status?.nodeInfo?.kernelVersion || UNKNOWN,
      'CONTAINER-RUNTIME': ({ status }) => status?.nodeInfo?.containerRuntimeVersion || UNKNOWN,
    },
  ),
  table('ConfigMap', { DATA: ({ data, binaryData }) => Object.keys({ ...data, ...binaryData }).length, AGE }),
  table('Secret', { TYPE: ({ type }) => type, DATA: ({ data = {} }) => Object.keys(data).length, AGE }),
  table('ServiceAccount', { SECRETS: ({ secrets = [] }) => secrets.length, AGE }),
  table('ResourceQuota', { REQUEST: usageOf(false), LIMIT: usageOf(true), AGE }),
  table(
    'PersistentVolumeClaim',
    {
      STATUS: claimPhaseOf,
      VOLUME: ({ spec }) => spec.volumeName,
      CAPACITY: ({ spec, status }) => spec.volumeName && (status?.capacity?.storage ?? 0),
      'ACCESS MODES': ({ status }) => accessModesCell(status?.accessModes),
      STORAGECLASS: ({ spec }) => spec.storageClassName,
      VOLUMEATTRIBUTESCLASS: ({ spec }) => spec.volumeAttributesClassName ?? UNSET,
      AGE,
    },
    { VOLUMEMODE: ({ spec }) => spec.volumeMode ?? UNSET },
  ),
  table(
    'PersistentVolume',
    {
      CAPACITY: ({ spec }) => spec.capacity?.storage,
      'ACCESS MODES': ({ spec }) => accessModesCell(spec.accessModes),
      'RECLAIM POLICY': ({ spec }) => spec.persistentVolumeReclaimPolicy,
      STATUS: (volume) => (isDeleting(volume) ? 'Terminating' : volume.status?.phase),
      CLAIM: ({ spec: { claimRef } }) => claimRef && `${claimRef.namespace ?? ''}/${claimRef.name ?? ''}`,
      STORAGECLASS: ({ spec }) => spec.storageClassName,
      VOLUMEATTRIBUTESCLASS: ({ spec }) => spec.volumeAttributesClassName ?? UNSET,
      REASON: ({ status }) => status?.reason,
      AGE,
    },
    { VOLUMEMODE: ({ spec }) => spec.volumeMode ?? UNSET },
  ),
  table('StorageClass', {
    PROVISIONER: ({ provisioner }) => provisioner,
    RECLAIMPOLICY: ({ reclaimPolicy }) => reclaimPolicy,
    VOLUMEBINDINGMODE: ({ volumeBindingMode }) => volumeBindingMode,
    ALLOWVOLUMEEXPANSION: ({ allowVolumeExpansion = false }) => allowVolumeExpansion,
    AGE,
  }),
  table('PriorityClass', {
    VALUE: ({ value }) => value,
    'GLOBAL-DEFAULT': ({ globalDefault = false }) => globalDefault,
    AGE,
    PREEMPTIONPOLICY: ({ preemptionPolicy }) => preemptionPolicy,
  }),
  table('RuntimeClass', { HANDLER: ({ handler }) => handler, AGE }),
  bindings('RoleBinding'),
  bindings('ClusterRoleBinding'),
  ...['LimitRange', 'Role', 'ClusterRole', 'CustomResourceDefinition'].map((kind) =>
    table(kind, { 'CREATED AT': ({ metadata }) => metadata.creationTimestamp }),
  ),
];
