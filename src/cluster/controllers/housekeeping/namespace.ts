import { named } from '../../../base';
import { type ConfigMap, isDeleting, isKind, type KubeObject, msOf, type ServiceAccount } from '../../../kube';
import { ROOT_CA_CONFIG_MAP } from '../../api/admission/service-account';
import { wakeAt } from '../../clock/wake';
import { controller, watch, type Watch } from '../../controller';
import type { Objects } from '../../store/store';
import { ANY_KIND } from '../../store/view';

const DELETION_DELAY_MS = 5000;

function deletionOf(kind: string, concerns: (object: KubeObject, store: Objects) => boolean): Watch {
  return watch(kind, ({ object, after }, store) =>
    !after && concerns(object, store)
      ? [store.get('Namespace', undefined, object.metadata.namespace ?? '')]
      : undefined,
  );
}

/**
 * Keeps the `default` ServiceAccount and the root CA's ConfigMap in each namespace.
 * Models syncNamespace() in pkg/controller/serviceaccount/serviceaccounts_controller.go and syncNamespace() in
 * pkg/controller/certificates/rootcacertpublisher/publisher.go.
 */
export const namespaceDefaults = controller(
  'serviceaccount-controller',
  {
    kind: 'Namespace',
    wakesOn: [
      deletionOf('ServiceAccount', ({ metadata }) => metadata.name === 'default'),
      deletionOf('ConfigMap', ({ metadata }) => metadata.name === ROOT_CA_CONFIG_MAP),
    ],
  },
  (subject, api) => {
    if (isDeleting(subject)) return undefined;
    const namespace = subject.metadata.name;
    const why = { reason: 'namespace-default', text: 'Every namespace has one.' };
    if (!api.store.get('ServiceAccount', namespace, 'default')) {
      api.create<ServiceAccount>(
        { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace } },
        why,
        [],
      );
    }
    if (!api.store.get('ConfigMap', namespace, ROOT_CA_CONFIG_MAP)) {
      api.create<ConfigMap>(
        {
          apiVersion: 'v1',
          kind: 'ConfigMap',
          metadata: { name: ROOT_CA_CONFIG_MAP, namespace },
          data: { 'ca.crt': '' },
        },
        why,
        [],
      );
    }
    return undefined;
  },
);

/**
 * Deletes the content of a terminating namespace, pods first, and then removes its finalizer.
 * Models deleteAllContent() in pkg/controller/namespace/deletion/namespaced_resources_deleter.go.
 */
export const namespaceDeletion = controller(
  'namespace-controller',
  {
    kind: 'Namespace',
    cares: isDeleting,
    wakesOn: [
      deletionOf(
        ANY_KIND,
        ({ kind, metadata }, store) => kind !== 'Pod' || store.count(kind, metadata.namespace) === 0,
      ),
    ],
  },
  (namespace, api) => {
    if (!isDeleting(namespace)) return undefined;
    const startMs = msOf(namespace.metadata.deletionTimestamp) + DELETION_DELAY_MS;
    if (api.nowMs < startMs) return wakeAt(startMs);
    const why = { reason: 'namespace-deleted', text: `${named(namespace)} was deleted.` };
    const content = (): KubeObject[] =>
      [...api.store.kinds()].flatMap((kind) => api.store.list(kind, namespace.metadata.name));
    for (const pod of api.store.list('Pod', namespace.metadata.name)) if (!isDeleting(pod)) api.delete(pod, why);
    if (content().some((object) => isKind(object, 'Pod'))) return undefined;
    for (const object of content()) api.delete(object, why, { propagation: 'Background' });
    if (content().length > 0) return undefined;
    const finalizers = namespace.spec.finalizers?.filter((name) => name !== 'kubernetes');
    api.update(
      { ...namespace, spec: { finalizers } },
      { reason: 'namespace-empty', text: 'Nothing is left in it.' },
      'finalize',
    );
    return undefined;
  },
);
