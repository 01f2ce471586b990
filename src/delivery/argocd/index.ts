// Models Sync() in gitops-engine/pkg/sync/sync_context.go of argoproj/argo-cd.
import { isJsonObject, valueAt } from '../../base';
import { kindServedBy, type Manifest, writtenRefOf } from '../../kube';
import type { Applier, Stage } from '../applier';
import type { Delivery } from '../delivery';
import { createNamespace } from '../namespace';
import { subsetOf } from '../spec';
import { isHook } from './annotations';
import { isAskedFor } from './application';
import { withHookNamed } from './hooks';
import { IgnoredDifferences } from './ignore-differences';
import { isKept, pruneObstacle, pruneTasksOf } from './pruning';
import { send } from './send';
import { scheduleWaves } from './waves';

export { hasArgoAnnotation, isHookOnlyForArgo } from './annotations';

export function argocd(delivery: Delivery): Applier {
  const spec = delivery.deployer?.spec;
  return {
    name: 'Argo CD',
    tracks: true,
    invocation: () => ({
      command: 'argocd app sync',
      manager: 'argocd-controller',
      // newApplyOptions() in gitops-engine/pkg/utils/kube/resource_ops.go does not ask the server to be strict. Without
      // an Application, the same files may well go through kubectl too.
      fieldValidation: spec && 'Warn',
    }),
    schedule(manifests, target) {
      const { stages, otherHooks } = scheduleWaves(manifests.map(withHookNamed), pruneTasksOf(manifests, target));
      const sent = stages.flatMap((stage) => stage.manifests);
      return {
        stages: [dryRunOf(sent, delivery), namespaceCreation(sent, delivery), ...stages],
        otherHooks,
        send: (item, context) => send(item, context, delivery),
      };
    },
    isHook,
    keeps: (live) => isKept(live, delivery),
    pruneObstacle: (live, manifests) => pruneObstacle(live, manifests, delivery),
    replaces: (body) => isAskedFor('Replace=true', delivery, body),
    ignores(body, ref, path) {
      if (!new IgnoredDifferences(spec, body, ref).mayHold(path)) return undefined;
      return isAskedFor('RespectIgnoreDifferences=true', delivery) ? 'always' : 'until-next-change';
    },
  };
}

/** It runs on the client side, so all that it finds is a kind that the cluster does not serve. */
function dryRunOf(manifests: readonly Manifest[], delivery: Delivery): Stage {
  const defined = new Set(manifests.map(({ body }) => body.kind === 'CustomResourceDefinition' && kindServedBy(body)));
  const isTried = ({ body }: Manifest): boolean =>
    !defined.has(writtenRefOf(body).kind) && !isAskedFor('SkipDryRunOnMissingResource=true', delivery, body);
  return { name: 'its dry run', manifests: manifests.filter(isTried), send: () => undefined };
}

/** Models autoCreateNamespace(), and syncNamespace() in controller/sync_namespace.go. */
function namespaceCreation(manifests: readonly Manifest[], delivery: Delivery): Stage {
  const stage = { name: 'the creation of its namespace', manifests: [] };
  const { namespace, deployer } = delivery;
  const isWritten = ({ body }: Manifest): boolean => body.kind === 'Namespace' && writtenRefOf(body).name === namespace;
  if (!isAskedFor('CreateNamespace=true', delivery) || delivery.isRemoved || manifests.some(isWritten)) return stage;
  const managed = valueAt(deployer?.spec, ['syncPolicy', 'managedNamespaceMetadata']);
  const metadata = isJsonObject(managed) ? subsetOf(managed, ['labels', 'annotations']) : undefined;
  return { ...stage, prepare: (context) => createNamespace(namespace, context, metadata) };
}
