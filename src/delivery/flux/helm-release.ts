// What a HelmRelease says of how it installs and upgrades. Its upstream is fluxcd/helm-controller.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { type JsonObject, valueAt } from '../../base';
import { objectAt, textAt, writtenNameOf } from '../../kube';
import type { Applier } from '../applier';
import { APPLY_MEANINGS, type Delivery } from '../delivery';
import { helm, operationOptionsFor, scheduleOperation } from '../helm';
import type { OperationOptions } from '../helm/operation';
import { readinessCheck } from '../helm/readiness';
import { createNamespace } from '../namespace';
import { subsetOf } from '../spec';
import { statusCheck } from './health';

const RELEASE_NAME_MAX = 53;
const HASH_LENGTH = 12;
const ACTION_FIELDS = [
  ...['crds', 'createNamespace', 'disableHooks', 'disableTakeOwnership', 'disableWait', 'disableWaitForJobs'],
  ...['force', 'serverSideApply'],
];

/** Models GetReleaseName() in api/v2/helmrelease_types.go. */
export function fluxReleaseNameOf(body: JsonObject): string {
  const parts = [textAt(body, 'spec', 'targetNamespace'), writtenNameOf(body)];
  return shortened(textAt(body, 'spec', 'releaseName') || parts.filter(Boolean).join('-'));
}

/** `namespace` is the HelmRelease's own. */
export function helmReleaseDelivery(body: JsonObject, namespace: string): Delivery {
  const spec = objectAt(body, 'spec');
  const target = textAt(spec, 'targetNamespace');
  const actions = { install: subsetOf(spec.install, ACTION_FIELDS), upgrade: subsetOf(spec.upgrade, ACTION_FIELDS) };
  const applying = subsetOf({ ...spec, ...actions }, ['targetNamespace', 'waitStrategy', 'install', 'upgrade']);
  return {
    ...APPLY_MEANINGS.helm,
    prune: true,
    namespace: target || namespace,
    helmRelease: { name: fluxReleaseNameOf(body), isGuessed: false },
    // The controller has Helm built in.
    helmMajor: 4,
    deployer: { kind: 'HelmRelease', spec: applying ?? {} },
  };
}

/** Models ShortenName() in internal/release/name.go. */
function shortened(name: string): string {
  if (name.length <= RELEASE_NAME_MAX) return name;
  const hash = bytesToHex(sha256(utf8ToBytes(name))).slice(0, HASH_LENGTH);
  return `${name.slice(0, RELEASE_NAME_MAX - HASH_LENGTH - 1)}-${hash}`;
}

/** Models newInstall() and newUpgrade() in internal/action. */
export function helmController(spec: JsonObject): Applier {
  const [install, upgrade] = [objectAt(spec, 'install'), objectAt(spec, 'upgrade')];
  return {
    ...helm,
    name: 'Flux',
    tracks: true,
    invocation: () => ({ command: 'flux reconcile helmrelease', manager: 'helm-controller', fieldValidation: 'Warn' }),
    schedule(manifests, target) {
      const usual = operationOptionsFor(manifests, target);
      const isInstall = usual.action === 'install';
      const action = isInstall ? install : upgrade;
      const wasServerSide = isInstall || target.previous ? install.serverSideApply !== false : usual.isServerSide;
      const isServerSide = isInstall ? wasServerSide : (upgradesOnServer(upgrade) ?? wasServerSide);
      const [{ store }, waitsForJobs] = [target.cluster, action.disableWaitForJobs !== true];
      const isLegacy = valueAt(spec, ['waitStrategy', 'name']) === 'legacy';
      const isReady = isLegacy ? readinessCheck(store, 'legacy', waitsForJobs) : statusCheck(store, waitsForJobs);
      const options: OperationOptions = {
        ...usual,
        isServerSide,
        forcesConflicts: isServerSide,
        migrates: !wasServerSide,
        replaces: action.force === true && !isServerSide,
        takesOver: action.disableTakeOwnership === true ? usual.takesOver : () => true,
        skipsHooks: action.disableHooks === true,
        healthCheck: action.disableWait === true ? undefined : isReady,
        definitions: definitionPolicyOf(spec, action),
      };
      // Definitions that the release never sends come from elsewhere, so they must not count as absent.
      const isForeign = install.crds === 'Skip' && options.definitions === 'skip';
      const sent = isForeign ? manifests.filter(({ isFromCrdsFolder }) => !isFromCrdsFolder) : manifests;
      const created = isInstall ? namespaceCreatedOnInstall(spec) : undefined;
      return scheduleOperation(
        sent,
        options,
        target,
        created ? (context) => createNamespace(target.delivery.namespace, context) : undefined,
      );
    },
  };
}

/** Models newInstall() in internal/action/install.go, which reads `createNamespace` only beside a `targetNamespace`. */
export function namespaceCreatedOnInstall(spec: JsonObject): string | undefined {
  const namespace = textAt(spec, 'targetNamespace');
  return namespace !== '' && valueAt(spec, ['install', 'createNamespace']) === true ? namespace : undefined;
}

/** Undefined for `auto`, which goes on as the release was last applied. */
function upgradesOnServer({ serverSideApply }: JsonObject): boolean | undefined {
  return serverSideApply === 'enabled' || (serverSideApply === 'disabled' ? false : undefined);
}

/**
 * Models applyCRDs() in internal/action/crds.go, whose default is `Create` for an upgrade too. On the server side that
 * also changes a definition that exists, but a release from before Helm 4 stays on the client side unless it is told.
 */
function definitionPolicyOf(spec: JsonObject, { crds }: JsonObject): OperationOptions['definitions'] {
  if (crds === 'Skip') return 'skip';
  return crds === 'CreateReplace' || isSurelyServerSide(spec) ? 'replace' : 'create';
}

function isSurelyServerSide(spec: JsonObject): boolean {
  return upgradesOnServer(objectAt(spec, 'upgrade')) ?? valueAt(spec, ['install', 'serverSideApply']) === true;
}

/** Whether it is a HelmRelease that leaves the way of applying to the age of Flux and of the release. */
export function mayApplyOnClient({ deployer }: Delivery): boolean {
  return deployer?.kind === 'HelmRelease' && !isSurelyServerSide(deployer.spec);
}
