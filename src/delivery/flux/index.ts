// Models apply(), prune() and checkHealth() in internal/controller/kustomization_controller.go of
// fluxcd/kustomize-controller.
import { groupBy, type JsonObject, named, startsWith } from '../../base';
import {
  compareText,
  type KubeObject,
  type Manifest,
  objectsAt,
  textAt,
  writtenNameOf,
  writtenRefOf,
} from '../../kube';
import type { Applier, Send, Stage, Destination } from '../applier';
import { isDecryptionDisabled, isExcluded, isNeverPruned, isOnlyCreated } from './annotations';
import { statusCheck } from './health';
import { ignoredPaths, staysEncrypted } from './kustomization';
import { ResourceManager } from './send';

export { hasFluxAnnotation } from './annotations';

const DEFINITIONS = ['CustomResourceDefinition', 'Namespace', 'ClusterRole'];

/** Models ReconcileOrder in ssa/sort.go of fluxcd/pkg. Other kinds follow, and webhooks come last. */
const KIND_ORDER = [
  ...[...DEFINITIONS, 'ClusterRoleBinding', 'ResourceQuota', 'ServiceAccount', 'Role', 'RoleBinding', 'ConfigMap'],
  ...['Secret', 'Service', 'LimitRange', 'Deployment', 'StatefulSet', 'CronJob', 'PodDisruptionBudget'],
];

const PART_TITLES = { definitions: 'definitions and Namespaces', classes: 'classes', others: 'objects' };

/** `spec` is the Kustomization's, if one is known. */
export function flux(spec: JsonObject | undefined): Applier {
  const resources = new ResourceManager(spec);
  return {
    name: 'Flux',
    tracks: true,
    invocation: () => ({ command: 'flux reconcile kustomization', manager: 'kustomize-controller' }),

    // Models ApplyAllStaged() in ssa/manager_apply.go of fluxcd/pkg.
    schedule(manifests, target) {
      const parts = groupBy(manifests.filter(({ body }) => !isExcluded(body)).sort(compareManifests), partOf);
      const stageOf = (part: ReturnType<typeof partOf>): Stage => ({
        name: 'its dry run',
        title: PART_TITLES[part],
        manifests: parts.get(part) ?? [],
        dryRun: (item, context) => resources.refusalOf(item, context),
        prunes: part === 'others',
      });
      const encrypted = staysEncrypted(target.delivery) ? manifests.filter(isEncryptedSecret) : [];
      return {
        stages: [
          { name: 'its check for encrypted Secrets', manifests: encrypted, send: refuseEncrypted },
          ...(['definitions', 'classes', 'others'] as const).map(stageOf),
          { name: 'its health checks', manifests: [], awaitsAll: true, healthCheck: healthCheckOf(spec, target) },
        ],
        send: (item, context) => resources.send(item, context),
      };
    },
    isHook: () => false,
    keeps: isNeverPruned,
    ignores(body, ref, path) {
      const isIgnored = ignoredPaths(spec, body, ref).some((ignored) => startsWith(path, ignored));
      return isIgnored || isOnlyCreated(body) ? 'always' : undefined;
    },
  };
}

function partOf({ body }: Manifest): 'definitions' | 'classes' | 'others' {
  if (DEFINITIONS.includes(writtenRefOf(body).kind)) return 'definitions';
  return textAt(body, 'kind').endsWith('Class') ? 'classes' : 'others';
}

function compareManifests({ body: a }: Manifest, { body: b }: Manifest): number {
  const rankOf = (kind: string): number =>
    KIND_ORDER.indexOf(kind) + 1 || KIND_ORDER.length + (kind.endsWith('WebhookConfiguration') ? 2 : 1);
  const [first, second] = [textAt(a, 'kind'), textAt(b, 'kind')];
  return (
    rankOf(first) - rankOf(second) || compareText(first, second) || compareText(writtenNameOf(a), writtenNameOf(b))
  );
}

function isEncryptedSecret({ body, isEncrypted = body.sops !== undefined }: Manifest): boolean {
  return isEncrypted && body.kind === 'Secret' && body.apiVersion === 'v1' && !isDecryptionDisabled(body);
}

const refuseEncrypted: Send = (item, { client }) => {
  const message = `${named(item.ref)} is encrypted with SOPS, and its Flux Kustomization has no \`decryption\`.`;
  return client.refuse(item, { reason: 'encrypted', message, errors: [], path: ['metadata', 'name'] });
};

function healthCheckOf(spec: JsonObject | undefined, { cluster }: Destination): Stage['healthCheck'] {
  const check = statusCheck(cluster.store);
  if (spec?.wait === true) return check;
  const listed = objectsAt(spec, 'healthChecks');
  const isListed = ({ kind, metadata }: KubeObject): boolean =>
    listed.some((each) => each.kind === kind && each.name === metadata.name && each.namespace === metadata.namespace);
  return listed.length > 0 ? (object) => (isListed(object) ? check(object) : undefined) : undefined;
}
