// What Flux's definitions ask of a deployer beyond its shape: the fields that it must have, and the choices of those that
// decide how it is played. After api/v1 of fluxcd/kustomize-controller 1.9 and api/v2 of fluxcd/helm-controller 1.6.
import type { JsonObject } from '../../../base';
import { HELM_RELEASE, KUSTOMIZATION } from '../../../kube';

/** Each is a part of an OpenAPI schema that says nothing of types. */
const struct = (properties: JsonObject, ...required: string[]): JsonObject => ({
  properties: { ...Object.fromEntries(required.map((name) => [name, {}])), ...properties },
  required,
});
const listOf = (items: JsonObject): JsonObject => ({ items });
const oneOf = (...choices: string[]): JsonObject => ({ enum: choices });
const refTo = (...kinds: string[]): JsonObject => struct({ kind: oneOf(...kinds) }, 'kind', 'name');

const NAMED = struct({}, 'name');
const SETTINGS = listOf(refTo('ConfigMap', 'Secret'));
const IGNORE_RULES = listOf(struct({}, 'paths'));
const EDITS = { images: listOf(NAMED), patches: listOf(struct({}, 'patch')) };
const COMMON = { dependsOn: listOf(NAMED), kubeConfig: struct({ configMapRef: NAMED, secretRef: NAMED }) };

const KUSTOMIZATION_SPEC = struct(
  {
    ...COMMON,
    ...EDITS,
    decryption: struct({ provider: oneOf('sops'), secretRef: NAMED }, 'provider'),
    deletionPolicy: oneOf('MirrorPrune', 'Delete', 'WaitForTermination', 'Orphan'),
    healthChecks: listOf(struct({}, 'kind', 'name')),
    ignore: IGNORE_RULES,
    postBuild: struct({ substituteFrom: SETTINGS, substituteStrategy: oneOf('WithVariables', 'Always') }),
    sourceRef: refTo('GitRepository', 'OCIRepository', 'Bucket', 'ExternalArtifact'),
  },
  'prune',
  'sourceRef',
);

const CHART_SPEC = struct(
  {
    reconcileStrategy: oneOf('ChartVersion', 'Revision'),
    sourceRef: refTo('HelmRepository', 'GitRepository', 'Bucket'),
  },
  'chart',
  'sourceRef',
);

const RELEASING = {
  crds: oneOf('Skip', 'Create', 'CreateReplace'),
  strategy: struct({ name: oneOf('RemediateOnFailure', 'RetryOnFailure') }, 'name'),
};
const REPLACING = { serverSideApply: oneOf('enabled', 'disabled', 'auto') };

const HELM_RELEASE_SPEC = struct({
  ...COMMON,
  chart: struct({ spec: CHART_SPEC }, 'spec'),
  chartRef: refTo('OCIRepository', 'HelmChart', 'ExternalArtifact'),
  driftDetection: struct({ ignore: IGNORE_RULES, mode: oneOf('enabled', 'warn', 'disabled') }),
  install: struct(RELEASING),
  upgrade: struct({
    ...RELEASING,
    ...REPLACING,
    chartNameChangeStrategy: oneOf('InPlaceUpdate', 'Reinstall'),
    remediation: struct({ strategy: oneOf('rollback', 'uninstall') }),
  }),
  rollback: struct(REPLACING),
  uninstall: struct({ deletionPropagation: oneOf('background', 'foreground', 'orphan') }),
  postRenderers: listOf(struct({ kustomize: struct(EDITS) })),
  valuesFrom: SETTINGS,
  waitStrategy: struct({ name: oneOf('poller', 'legacy') }, 'name'),
});

/** By kind. */
export const CONSTRAINTS: ReadonlyMap<string, JsonObject> = new Map([
  [KUSTOMIZATION, struct({ spec: KUSTOMIZATION_SPEC })],
  [HELM_RELEASE, struct({ spec: HELM_RELEASE_SPEC })],
]);
