// After the api/ folders of Flux's controllers. What its deployers send is played, so none of it is listed as made.
import { referencesInValues } from '../traits/conventions';
import { textAt } from '../written';
import type { AddOn, AddOnKind } from './add-on';
import { type NameField, naming, secretsAt } from './fields';

export const sourceKind = (kind: string): string => `${kind}.source.toolkit.fluxcd.io`;

export const KUSTOMIZATION = 'Kustomization.kustomize.toolkit.fluxcd.io';
export const HELM_RELEASE = 'HelmRelease.helm.toolkit.fluxcd.io';
export const ARTIFACT_GENERATOR = 'ArtifactGenerator.source.extensions.fluxcd.io';
const IMAGE_REPOSITORY = 'ImageRepository.image.toolkit.fluxcd.io';
const PROVIDER = 'Provider.notification.toolkit.fluxcd.io';

const SETTINGS = ['ConfigMap', 'Secret'];
const FILES = ['GitRepository', 'OCIRepository', 'Bucket', 'ExternalArtifact'].map(sourceKind);
const CHARTS = ['OCIRepository', 'HelmChart', 'ExternalArtifact'].map(sourceKind);
const CHART_HOLDERS = ['HelmRepository', 'GitRepository', 'Bucket'].map(sourceKind);
const RECONCILED = [...FILES, ...CHARTS, ...CHART_HOLDERS, KUSTOMIZATION, HELM_RELEASE, IMAGE_REPOSITORY];

const ACCESS: readonly NameField[] = [
  ...secretsAt(
    'spec.secretRef.name',
    'spec.certSecretRef.name',
    'spec.proxySecretRef.name',
    'spec.verify.secretRef.name',
  ),
  { use: 'subject', kind: 'ServiceAccount', at: 'spec.serviceAccountName' },
  { use: 'credentials', kind: 'Secret', key: 'key', at: 'spec.kubeConfig.secretRef.name' },
];

const DURATIONS = [
  ...['interval', 'retryInterval', 'timeout', 'chart.spec.interval'],
  ...['install', 'upgrade', 'rollback', 'uninstall', 'test'].map((action) => `${action}.timeout`),
].map((field) => `spec.${field}`);

const referring = (shortNames: string[], ...fields: NameField[]): AddOnKind => ({
  shortNames,
  durations: DURATIONS,
  references: naming(...fields, ...ACCESS),
});

const deploying: typeof referring = (...given) => ({ ...referring(...given), isDeployer: true });

const RELEASE = deploying(
  ['hr'],
  { use: 'dependency', kind: HELM_RELEASE, at: 'spec.dependsOn.*.name' },
  { use: 'chart', kinds: CHARTS, at: 'spec.chartRef.name' },
  { use: 'chart', kinds: CHART_HOLDERS, at: 'spec.chart.spec.sourceRef.name' },
  { use: 'settings', kinds: SETTINGS, key: 'valuesKey', at: 'spec.valuesFrom.*.name' },
);

export const flux: AddOn = {
  name: 'Flux',
  kinds: {
    [KUSTOMIZATION]: deploying(
      ['ks'],
      { use: 'dependency', kind: KUSTOMIZATION, at: 'spec.dependsOn.*.name' },
      { use: 'source', kinds: FILES, at: 'spec.sourceRef.name' },
      { use: 'settings', kinds: SETTINGS, at: 'spec.postBuild.substituteFrom.*.name' },
      ...secretsAt('spec.decryption.secretRef.name'),
    ),
    [HELM_RELEASE]: {
      ...RELEASE,
      references(release) {
        const namespace = textAt(release, 'spec', 'targetNamespace') || release.metadata.namespace;
        return [
          ...(RELEASE.references?.(release) ?? []),
          ...referencesInValues(release, ['spec', 'values'], namespace),
        ];
      },
    },
    [sourceKind('GitRepository')]: referring(['gitrepo'], {
      use: 'provider',
      kind: sourceKind('GitRepository'),
      at: 'spec.include.*.repository.name',
    }),
    [sourceKind('OCIRepository')]: referring(['ocirepo']),
    [sourceKind('HelmRepository')]: referring(['helmrepo']),
    [sourceKind('Bucket')]: referring([]),
    [sourceKind('ExternalArtifact')]: {},
    [sourceKind('HelmChart')]: referring(['hc'], { use: 'chart', kinds: CHART_HOLDERS, at: 'spec.sourceRef.name' }),
    [ARTIFACT_GENERATOR]: referring(['ag'], {
      use: 'source',
      kinds: [...FILES, sourceKind('HelmChart')],
      at: 'spec.sources.*.name',
    }),
    [IMAGE_REPOSITORY]: referring([]),
    'ImagePolicy.image.toolkit.fluxcd.io': referring([], {
      use: 'provider',
      kind: IMAGE_REPOSITORY,
      at: 'spec.imageRepositoryRef.name',
    }),
    'ImageUpdateAutomation.image.toolkit.fluxcd.io': referring([], {
      use: 'provider',
      kind: sourceKind('GitRepository'),
      at: 'spec.sourceRef.name',
    }),
    [PROVIDER]: referring([]),
    'Alert.notification.toolkit.fluxcd.io': referring([], {
      use: 'provider',
      kind: PROVIDER,
      at: 'spec.providerRef.name',
    }),
    'Receiver.notification.toolkit.fluxcd.io': {
      ...referring([], { use: 'subject', kinds: RECONCILED, at: 'spec.resources.*.name' }),
      unsettled: ['spec.secretRef'],
    },
  },
};
