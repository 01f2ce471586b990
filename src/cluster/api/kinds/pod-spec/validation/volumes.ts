import { code } from '../../../../../base';
import { type core, type Draft, millisOf } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { validateAnnotations, validateLabels } from '../../../validation/labels';
import { dnsLabel, dnsSubdomain, relativePath } from '../../../validation/names';
import { oneOf, unique } from '../../../validation/text';
import { unionMemberOf, forbidAll, requireAll } from '../../../validation/unions';
import type { Volume } from '../../drafts';
import { validateClaimSpec } from '../../persistent-volume-claim';
import { csiDriverName, SHARED_SOURCE_RULES, type SourceRules, validateSource } from '../../shared/volume-sources';
import {
  validateConfigMapVolume,
  validateDownwardVolume,
  validateProjectedVolume,
  validateSecretVolume,
} from './file-volumes';
import type { Volumes } from './mounts';

/** In the order in which Kubernetes checks them. When a volume has two sources, the error is on the later one. */
const SOURCES = [
  ...(['emptyDir', 'hostPath', 'gitRepo', 'gcePersistentDisk', 'awsElasticBlockStore', 'secret', 'nfs'] as const),
  ...(['iscsi', 'glusterfs', 'flocker', 'persistentVolumeClaim', 'rbd', 'cinder', 'cephfs', 'quobyte'] as const),
  ...(['downwardAPI', 'fc', 'flexVolume', 'configMap', 'azureFile', 'vsphereVolume', 'photonPersistentDisk'] as const),
  ...(['portworxVolume', 'azureDisk', 'storageos', 'projected', 'scaleIO', 'csi', 'ephemeral', 'image'] as const),
];
const PRINTED_NAMES = { cephfs: 'cephFS', downwardAPI: 'downwarAPI' };

export const pullPolicy = oneOf('Always', 'IfNotPresent', 'Never');

const RULES: SourceRules<Volume> = {
  ...SHARED_SOURCE_RULES,
  configMap: validateConfigMapVolume,
  csi(at) {
    csiDriverName(at.to('driver'));
    at.to('nodePublishSecretRef').ifSet((ref) => ref.to('name').require((name) => dnsSubdomain(name.printedIn(at))));
  },
  downwardAPI: validateDownwardVolume,
  emptyDir(at) {
    if (millisOf(at.value?.sizeLimit) < 0) at.to('sizeLimit').forbidden('`sizeLimit` may not be negative.');
  },
  ephemeral: (at) => at.to('volumeClaimTemplate').require(validateClaimTemplate),
  gitRepo(at) {
    requireAll(at, 'repository');
    relativePath(at.to('directory'));
  },
  image(at) {
    requireAll(at, 'reference');
    pullPolicy(at.to('pullPolicy'));
  },
  persistentVolumeClaim: (at) => requireAll(at, 'claimName'),
  projected: validateProjectedVolume,
  secret: validateSecretVolume,
};

/** Checks one volume and adds it to those that containers may mount. */
export function validateVolume(at: Field<Volume>, volumes: Map<string, Volume | undefined>): void {
  const { name = '', iscsi } = at.value ?? {};
  const isValid = at.passes(() => {
    const source = unionMemberOf(at, SOURCES, PRINTED_NAMES);
    if (source) validateSource(at, source, RULES);
    at.to('name').require(dnsLabel);
    if (volumes.get(name)) unique(at.to('name'), new Set([name]), 'volume name');
    if (iscsi?.initiatorName !== undefined && `${name}:${iscsi.targetPortal ?? ''}`.length > 64)
      at.to('name').invalid('With an `initiatorName`, the name and `targetPortal` may have 63 characters together.');
  });
  if (!volumes.get(name)) volumes.set(name, isValid ? at.value : undefined);
}

export function validateVolumes(at: Field<Volume[]>): Volumes {
  const volumes = new Map<string, Volume | undefined>();
  at.each((volume) => validateVolume(volume, volumes));
  return volumes;
}

const NOT_IN_CLAIM_TEMPLATE = [
  ...(['name', 'generateName', 'namespace', 'uid', 'resourceVersion', 'generation'] as const),
  ...(['ownerReferences', 'finalizers'] as const),
];

function validateClaimTemplate(at: Field<Draft<core.IPersistentVolumeClaimTemplate>>): void {
  const metadata = at.to('metadata');
  validateLabels(metadata.to('labels'));
  validateAnnotations(metadata.to('annotations'));
  forbidAll(metadata, NOT_IN_CLAIM_TEMPLATE, 'on the claim of an ephemeral volume');
  validateClaimSpec(at.to('spec'));
}

/** An ephemeral volume's claim is named after its pod, so only a real pod can be checked for it. */
export function validateEphemeralClaimNames(at: Field<Volume[]>, podName: string): void {
  const generated = new Set<string>();
  at.each((volume, { name, ephemeral }) => {
    if (!ephemeral || !name) return;
    generated.add(`${podName}-${name}`);
    dnsSubdomain(volume.to('name').holding(`${podName}-${name}`));
  });
  at.each((volume, { persistentVolumeClaim: { claimName = '' } = {} }) => {
    if (generated.has(claimName))
      volume
        .to('persistentVolumeClaim')
        .to('claimName')
        .invalid(`${code(claimName)} belongs to an ephemeral volume.`);
  });
}
