import type { core, Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { dnsLabel, dnsSubdomain, noBacksteps } from '../validation/names';
import { quantityPositive } from '../validation/numbers';
import { oneOf } from '../validation/text';
import { requireAll, unionMemberOf } from '../validation/unions';
import { immutable } from '../validation/updates';
import { type DraftOf, isEmpty, type ResourceList } from './drafts';
import { validateAccessModes, volumeMode } from './persistent-volume-claim';
import { validateNodeSelector } from './pod-spec/validation/placement';
import { roundUp } from './shared/quantities';
import {
  csiDriverName,
  defaultSharedSources,
  removedPlugin,
  SHARED_SOURCE_RULES,
  type SourceRules,
  validateSource,
} from './shared/volume-sources';
import { fractionalBytes } from './shared/warnings';
import type { Strategy } from './strategy';

type Spec = Draft<core.IPersistentVolumeSpec>;

/** In the order in which Kubernetes checks them. When a volume has two sources, the error is on the later one. */
const SOURCES = [
  ...(['hostPath', 'gcePersistentDisk', 'awsElasticBlockStore', 'glusterfs', 'flocker', 'nfs', 'rbd'] as const),
  ...(['quobyte', 'cephfs', 'iscsi', 'cinder', 'fc', 'flexVolume', 'azureFile', 'vsphereVolume'] as const),
  ...(['photonPersistentDisk', 'portworxVolume', 'azureDisk', 'scaleIO', 'local', 'storageos', 'csi'] as const),
];
const CSI_SECRETS = [
  'controllerPublishSecretRef',
  'controllerExpandSecretRef',
  'nodePublishSecretRef',
  'nodeExpandSecretRef',
] as const;

const RULES: SourceRules<Spec> = {
  ...SHARED_SOURCE_RULES,
  csi(at) {
    csiDriverName(at.to('driver'));
    requireAll(at, 'volumeHandle');
    for (const key of CSI_SECRETS) {
      at.to(key).ifSet((ref) => {
        ref.to('name').require(dnsSubdomain);
        ref.to('namespace').require(dnsLabel);
      });
    }
  },
  azureFile(at) {
    SHARED_SOURCE_RULES.azureFile?.(at);
    at.to('secretNamespace').ifSet((namespace) => namespace.require());
  },
  glusterfs(at) {
    SHARED_SOURCE_RULES.glusterfs?.(at);
    at.to('endpointsNamespace').ifSet(dnsLabel);
  },
  local: (at) => at.to('path').require(noBacksteps),
};

const volumeReclaimPolicy = oneOf('Retain', 'Delete', 'Recycle');
const capacityName = oneOf('storage');

/** Models pkg/registry/core/persistentvolume/strategy.go. */
export const persistentVolumeStrategy: Strategy<'PersistentVolume'> = {
  hasNoGeneration: true,
  initialStatus: { phase: 'Pending' },
  applyDefaults: defaultPersistentVolume,
  dropDisabledFields(at, drops) {
    // Kubernetes 1.30 keeps the field although its gate is off.
    if (at.release.atLeast(31) && drops(at.to('spec').to('volumeAttributesClassName'), 'VolumeAttributesClass'))
      delete at.value?.spec?.volumeAttributesClassName;
  },
  validate: validatePersistentVolume,
  warnings: ({ spec }, release) => [
    ...fractionalBytes(spec.capacity, ['spec', 'capacity']),
    ...removedPlugin(spec, ['spec'], release),
  ],
};

function defaultPersistentVolume(volume: DraftOf<'PersistentVolume'>): void {
  const spec = (volume.spec ??= {});
  spec.persistentVolumeReclaimPolicy ??= 'Retain';
  spec.volumeMode ??= 'Filesystem';
  roundUp(spec.capacity);
  defaultSharedSources(spec);
}

function validatePersistentVolume(volume: Field<DraftOf<'PersistentVolume'>>, old?: DraftOf<'PersistentVolume'>): void {
  const at = volume.to('spec');
  validateAccessModes(at.to('accessModes'));
  validateCapacity(at.to('capacity'));
  volumeReclaimPolicy(at.to('persistentVolumeReclaimPolicy'));
  volumeMode(at.to('volumeMode'));
  at.to('storageClassName').ifSet(dnsSubdomain);
  at.to('nodeAffinity').ifSet((affinity) => affinity.to('required').require(validateNodeSelector));
  at.to('volumeAttributesClassName').ifSet((name) => {
    name.require(dnsSubdomain);
    if (!at.value?.csi) at.to('csi').required('Only a `csi` volume can have a `volumeAttributesClassName`.');
  });
  validateVolumeSource(at, at.value ?? {});
  if (!old?.spec) return;
  for (const source of SOURCES)
    immutable(at.to(source).printedAs('persistentvolumesource'), old.spec[source], 'Forbidden');
  immutable(at.to('volumeMode').printedIn(volume), old.spec.volumeMode);
  if (old.spec.nodeAffinity) immutable(at.to('nodeAffinity').printedIn(volume), old.spec.nodeAffinity);
}

function validateCapacity(at: Field<ResourceList>): void {
  if (isEmpty(at.value)) {
    at.required('A volume needs a size in `capacity.storage`.');
    at.report('Unsupported value', '`capacity` must hold `storage` and nothing else.');
  }
  at.eachEntry((amount) => {
    capacityName(amount.printedAs(at).key());
    quantityPositive(amount);
  });
}

function validateVolumeSource(at: Field<Spec>, spec: Spec): void {
  const source = unionMemberOf(at, SOURCES, { cephfs: 'cephFS' });
  if (!source) return at.required('A volume needs a source, such as `csi`, `nfs`, `local` or `hostPath`.');
  validateSource(at, source, RULES);
  if (source === 'cinder' || source === 'storageos')
    at.to(source)
      .to('secretRef')
      .ifSet((ref) => requireAll(ref, 'namespace'));
  if (source === 'iscsi')
    at.to(source)
      .to('secretRef')
      .ifSet((ref) => requireAll(ref, 'name'));
  if (source === 'local' && !spec.nodeAffinity)
    at.to('nodeAffinity').required('A `local` volume needs `nodeAffinity` to say which node has it.');
  if (/^\/[/.]*$/.test(spec.hostPath?.path ?? '') && spec.persistentVolumeReclaimPolicy === 'Recycle')
    at.to('persistentVolumeReclaimPolicy').forbidden("Recycling the host path `/` would wipe the node's disk.");
}
