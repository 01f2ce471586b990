import { decodedLength, own, sum } from '../../../base';
import { podsByNode, podsUsingClaim } from '../../../cluster';
import {
  byName,
  formatResource,
  formatTaint,
  isFinished,
  type LimitRange,
  limitsOf,
  millisOf,
  type Node,
  type Pod,
  requestsOf,
  type ResourceQuota,
} from '../../../kube';
import { accessModesCell, since, sortedEntries } from '../cells';
import { claimPhaseOf, rolesOf } from '../tables/cluster';
import { amountLines } from './containers';
import {
  date,
  describer,
  type Describer,
  fields,
  grid,
  headed,
  indented,
  type Lines,
  names,
  section,
  tags,
} from './lines';

const sizeLine = ([key, base64]: [string, string], gap: string): string =>
  `${key}:${gap}${decodedLength(base64)} bytes`;

const configMap = describer('ConfigMap', (object) => [
  ...[...names(object), ...tags(object), '\nData\n===='],
  ...sortedEntries(object.data).map(([key, value]) => `${key}:\n----\n${value}\n`),
  '\nBinaryData\n====',
  ...sortedEntries(object.binaryData).map((entry) => sizeLine(entry, ' ')),
  '',
]);

const secret = describer('Secret', (object) => [
  ...[...names(object), ...tags(object), `\nType:\t${object.type ?? ''}`, '\nData\n===='],
  ...sortedEntries(object.data).map((entry) => sizeLine(entry, '\t')),
]);

const account = describer('ServiceAccount', (object) => [
  ...[...names(object), ...tags(object)],
  ...fields({
    'Image pull secrets': (object.imagePullSecrets ?? []).map(({ name = '' }) => name),
    'Mountable secrets': (object.secrets ?? []).map(({ name = '' }) => name),
    Tokens: [],
  }),
]);

const claim = describer('PersistentVolumeClaim', (object, { store }) => {
  const { metadata, spec, status } = object;
  return [
    ...names(object),
    ...fields({
      StorageClass: spec.storageClassName ?? '',
      Status: claimPhaseOf(object),
      Volume: spec.volumeName ?? '',
    }),
    ...tags(object),
    ...fields({
      Finalizers: `[${metadata.finalizers?.join(' ') ?? ''}]`,
      Capacity: status?.capacity?.storage ?? '',
      'Access Modes': accessModesCell(status?.accessModes),
      VolumeMode: spec.volumeMode,
      'Used By': podsUsingClaim(store, object)
        .map((pod) => pod.metadata.name)
        .sort(),
    }),
  ];
});

function usageLines({ status }: ResourceQuota): Lines {
  return grid(
    ['Resource', 'Used', 'Hard'],
    sortedEntries(status?.hard).map(([name, hard]) => [name, own(status?.used, name) ?? 0, hard]),
  );
}

/** The API server accepts a LimitRange with no limits, of which kubectl prints the headers alone. */
function limitLines(ranges: readonly LimitRange[]): Lines {
  const limits = ranges.flatMap(({ spec }: { spec: Partial<LimitRange['spec']> }) => spec.limits ?? []);
  const rows = limits.flatMap((limit) => {
    const bounds = [limit.min, limit.max, limit.defaultRequest, limit.default, limit.maxLimitRequestRatio];
    const resources = new Set(bounds.flatMap((bound) => Object.keys(bound ?? {})));
    return [...resources].sort().map((name) => [limit.type, name, ...bounds.map((bound) => own(bound, name) ?? '-')]);
  });
  return headed(
    ['Type', 'Resource', 'Min', 'Max', 'Default Request', 'Default Limit', 'Max Limit/Request Ratio'],
    rows,
  );
}

const namespace = describer('Namespace', (object, { store }) => {
  const quotas = store
    .list('ResourceQuota', object.metadata.name)
    .flatMap((quota) => [`Name:\t${quota.metadata.name}`, ...usageLines(quota)]);
  const ranges = store.list('LimitRange', object.metadata.name);
  return [
    ...[...names(object), ...tags(object), ...fields({ Status: object.status?.phase }), ''],
    ...(quotas.length > 0 ? ['Resource Quotas', ...indented(quotas)] : ['No resource quota.']),
    '',
    ...(ranges.length > 0 ? ['Resource Limits', ...indented(limitLines(ranges), ' ')] : ['No LimitRange resource.']),
  ];
});

/** What these pods request and are limited to, with its share of the node. */
function shares({ status }: Node, pods: readonly Pod[], resource: string): string[] {
  return [requestsOf, limitsOf].map((amountsOf) => {
    const millis = sum(pods, ({ spec }) => amountsOf(spec).get(resource) ?? 0);
    const percent = Math.floor((100 * millis) / (millisOf(own(status?.allocatable, resource)) || Infinity));
    return `${formatResource(resource, millis)} (${percent}%)`;
  });
}

const node = describer('Node', (object, { store, nowMs }) => {
  const { metadata, spec, status = {} } = object;
  const pods = podsByNode
    .get(store, metadata.name)
    .filter((pod) => !isFinished(pod))
    .sort(byName);
  const podRows = pods.map((pod) => [
    pod.metadata.namespace,
    pod.metadata.name,
    ...['cpu', 'memory'].flatMap((resource) => shares(object, [pod], resource)),
    since(pod.metadata.creationTimestamp, nowMs),
  ]);
  const totals = ['cpu', 'memory', 'ephemeral-storage'].map((resource) => [
    resource,
    ...shares(object, pods, resource),
  ]);
  return [
    ...[...names(object), ...fields({ Roles: rolesOf(object) }), ...tags(object)],
    ...fields({
      CreationTimestamp: date(metadata.creationTimestamp),
      Taints: (spec.taints ?? []).map(formatTaint),
      Unschedulable: spec.unschedulable ?? false,
    }),
    ...section(
      'Conditions',
      grid(
        ['Type', 'Status'],
        (status.conditions ?? []).map((each) => [each.type, each.status]),
      ),
    ),
    ...section(
      'Addresses',
      (status.addresses ?? []).map(({ type, address }) => `${type}:\t${address}`),
    ),
    ...section('Capacity', amountLines(status.capacity)),
    ...section('Allocatable', amountLines(status.allocatable)),
    `Non-terminated Pods:\t(${pods.length} in total)`,
    ...indented(
      grid(['Namespace', 'Name', 'CPU Requests', 'CPU Limits', 'Memory Requests', 'Memory Limits', 'Age'], podRows),
    ),
    ...section('Allocated resources', [
      '(Total limits may be over 100 percent, i.e., overcommitted.)',
      ...grid(['Resource', 'Requests', 'Limits'], totals),
    ]),
  ];
});

export const CLUSTER_DESCRIBERS: readonly Describer[] = [
  ...[configMap, account, claim, node],
  ...[
    secret,
    namespace,
    describer('ResourceQuota', (quota) => [...names(quota), ...usageLines(quota)]),
    describer('LimitRange', (range) => [...names(range), ...limitLines([range])]),
  ].map((each) => ({ ...each, isEventless: true })),
];
