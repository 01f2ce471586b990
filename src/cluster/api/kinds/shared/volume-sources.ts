import { code, type FieldPath } from '../../../../base';
import type { core, Draft, Release } from '../../../../kube';
import type { Field } from '../../validation/field';
import { dnsLabel, dnsSubdomain, inAnyCase, noBacksteps } from '../../validation/names';
import { between } from '../../validation/numbers';
import { atMostBytes, format, oneOf } from '../../validation/text';
import { requireAll } from '../../validation/unions';
import type { Volume } from '../drafts';
import type { Warnings } from './warnings';

// The volume sources that a pod's volume and a PersistentVolume have in common.

export function defaultSharedSources({
  hostPath,
  iscsi,
  rbd,
  azureDisk,
  scaleIO,
}: Volume | Draft<core.IPersistentVolumeSpec>): void {
  if (hostPath) hostPath.type ??= '';
  if (iscsi) iscsi.iscsiInterface ??= 'default';
  if (rbd) {
    rbd.pool ??= 'rbd';
    rbd.user ??= 'admin';
    rbd.keyring ??= '/etc/ceph/keyring';
  }
  if (azureDisk) {
    azureDisk.cachingMode ??= 'ReadWrite';
    azureDisk.kind ??= 'Shared';
    azureDisk.fsType ??= 'ext4';
    azureDisk.readOnly ??= false;
  }
  if (scaleIO) {
    scaleIO.storageMode ??= 'ThinProvisioned';
    scaleIO.fsType ??= 'xfs';
  }
}

type SharedSources = Omit<Draft<core.IVolume>, 'csi'>;
export type SourceRules<T> = { readonly [K in keyof T]?: (at: Field<NonNullable<T[K]>>) => void };

const byte = between(0, 255);
const cachingMode = oneOf('None', 'ReadOnly', 'ReadWrite');
const azureDiskKind = oneOf('Shared', 'Dedicated', 'Managed');
const hostPathType = oneOf(
  ...['', 'DirectoryOrCreate', 'Directory', 'FileOrCreate', 'File', 'Socket', 'CharDevice', 'BlockDevice'],
);
const iscsiName = format({
  noun: 'an iSCSI name',
  pattern: /^(?=iqn).*iqn\.\d{4}-\d{2}\.[a-zA-Z\d.-]+:[^,;*&$|\s]+$|^eui.[a-zA-Z\d]{16}$|^naa.[a-zA-Z\d]{32}$/,
  rule: 'must look like `iqn.2001-04.com.example:disk`, or be an `eui.` or `naa.` identifier',
});

export const SHARED_SOURCE_RULES: SourceRules<SharedSources> = {
  awsElasticBlockStore(at) {
    requireAll(at, 'volumeID');
    byte(at.to('partition'));
  },
  azureDisk: validateAzureDisk,
  azureFile: (at) => requireAll(at, 'secretName', 'shareName'),
  cephfs: (at) => requireAll(at, 'monitors'),
  cinder(at) {
    requireAll(at, 'volumeID');
    at.to('secretRef').ifSet((ref) => requireAll(ref, 'name'));
  },
  fc: validateFibreChannel,
  flexVolume(at) {
    requireAll(at, 'driver');
    at.to('options').eachEntry((option, key) => {
      if (/^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/i.test(key))
        option.key().invalid(`The option ${code(key)} is reserved.`);
    });
  },
  flocker(at) {
    const { datasetName, datasetUUID } = at.value ?? {};
    if (!datasetName && !datasetUUID) at.required('Set `datasetName` or `datasetUUID`.');
    if (datasetName && datasetUUID) at.invalid('Set `datasetName` or `datasetUUID`, not both.');
    if (datasetName?.includes('/')) at.to('datasetName').invalid(`${code(datasetName)} may not hold \`/\`.`);
  },
  gcePersistentDisk(at) {
    const disk = at.printedAs('persistentDisk');
    requireAll(disk, 'pdName');
    byte(disk.to('partition'));
  },
  glusterfs: (at) => requireAll(at, 'endpoints', 'path'),
  hostPath(at) {
    at.to('path').require((path) => {
      noBacksteps(path);
      hostPathType(at.to('type'));
    });
  },
  iscsi: validateIscsi,
  nfs(at) {
    const { path = '' } = at.value ?? {};
    requireAll(at, 'server', 'path');
    if (!path.startsWith('/')) at.to('path').invalid(`The exported path ${code(path)} must start with \`/\`.`);
  },
  photonPersistentDisk: (at) => requireAll(at, 'pdID'),
  portworxVolume: (at) => requireAll(at, 'volumeID'),
  quobyte: validateQuobyte,
  rbd: (at) => requireAll(at, 'monitors', 'image'),
  scaleIO: (at) => requireAll(at, 'gateway', 'system', 'volumeName'),
  storageos(at) {
    at.to('volumeName').require(dnsLabel);
    at.to('volumeNamespace').ifSet(dnsLabel);
    at.to('secretRef').ifSet((ref) => requireAll(ref, 'name'));
  },
  vsphereVolume: (at) => requireAll(at, 'volumePath'),
};

export function validateSource<T>(at: Field<T>, source: keyof T & string, rules: SourceRules<T>): void {
  rules[source]?.(at.to(source));
}

export function csiDriverName(at: Field<string>): void {
  at.require();
  atMostBytes(at, 63);
  inAnyCase(at, dnsSubdomain);
}

function validateAzureDisk(at: Field<Draft<core.IAzureDiskVolumeSource>>): void {
  const { kind, diskURI = '' } = at.value ?? {};
  const prefix = kind === 'Managed' ? '/subscriptions/' : 'https://';
  requireAll(at, 'diskName', 'diskURI');
  cachingMode(at.to('cachingMode'));
  azureDiskKind(at.to('kind'));
  if (!diskURI.startsWith(prefix))
    at.to('diskURI').report('Unsupported value', `The URI of a ${code(kind ?? '')} disk starts with ${code(prefix)}.`);
}

function validateFibreChannel(at: Field<Draft<core.IFCVolumeSource>>): void {
  const { targetWWNs, wwids } = at.value ?? {};
  if (!targetWWNs && !wwids) at.to('targetWWNs').required('Set `targetWWNs` or `wwids`.');
  if (targetWWNs && wwids) at.to('targetWWNs').invalid('Set `targetWWNs` or `wwids`, not both.');
  if (targetWWNs) at.to('lun').require(byte);
}

function validateIscsi(at: Field<Draft<core.IISCSIVolumeSource>>): void {
  requireAll(at, 'targetPortal');
  at.to('iqn').require(iscsiName);
  byte(at.to('lun'));
  if (at.value?.chapAuthDiscovery || at.value?.chapAuthSession) requireAll(at, 'secretRef');
  at.to('initiatorName').printedAs('initiatorname').ifSet(iscsiName);
}

function validateQuobyte(at: Field<Draft<core.IQuobyteVolumeSource>>): void {
  const { registry, tenant = '' } = at.value ?? {};
  requireAll(at, 'registry', 'volume');
  if (!registry) return;
  if (tenant.length > 64) at.to('tenant').required('The tenant must be a UUID, of at most 64 characters.');
  else if (!registry.split(',').every((address) => /^(\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/.test(address)))
    at.to('registry').invalid(`${code(registry)} is not a list of \`host:port\`.`);
}

/** For each volume plugin, the minor version that removed it. */
const REMOVED_PLUGINS = new Map([
  ['photonPersistentDisk', 16],
  ['scaleIO', 22],
  ['flocker', 25],
  ['quobyte', 25],
  ['storageos', 25],
  ['glusterfs', 26],
  ['cephfs', 31],
  ['rbd', 31],
  ['gitRepo', 33],
]);

export function* removedPlugin(volume: object, path: FieldPath, release: Release): Warnings {
  for (const source of Object.keys(volume)) {
    const minor = REMOVED_PLUGINS.get(source);
    if (!minor || !release.atLeast(minor)) continue;
    const message = `The API still accepts a ${code(source)} volume, but since Kubernetes 1.${minor} no node mounts one.`;
    yield { reason: 'deprecated', message, path: [...path, source] };
  }
}
