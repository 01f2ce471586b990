import { nameSuffix } from '../../../kube/hash';
import type { core, Draft, Pod } from '../../../kube/types';
import { code, named } from '../../../kube/wording';
import { draftContainersOf, newPodOf, refuse, type Plugin } from './plugin';

export const TOKEN_VOLUME_PREFIX = 'kube-api-access-';
export const ROOT_CA_CONFIG_MAP = 'kube-root-ca.crt';
const MOUNT_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';
const PATH = ['spec', 'serviceAccountName'];

const TOKEN_SOURCE: core.IProjectedVolumeSource = {
  defaultMode: 0o644,
  sources: [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: ROOT_CA_CONFIG_MAP, items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
    {
      downwardAPI: { items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }] },
    },
  ],
};

export const resolveServiceAccount: Plugin = (review) => {
  const pod = newPodOf(review);
  if (!pod?.spec) return undefined;
  const { spec } = pod;
  const { namespace = '' } = review.object.metadata;
  const name = (spec.serviceAccount = spec.serviceAccountName ??= 'default');
  const ref = { kind: 'ServiceAccount', namespace, name } as const;
  // A namespace that is only assumed has its default account, like any other.
  const isImplied = name === 'default' && !review.store.get('Namespace', undefined, namespace);
  const account = isImplied ? undefined : review.lookUp(ref, PATH);
  if (account?.state === 'absent') {
    return refuse(
      'service-account-missing',
      `${named(ref)} does not exist in namespace ${code(namespace)}.`,
      PATH,
      ref,
    );
  }
  if (spec.automountServiceAccountToken ?? account?.object?.automountServiceAccountToken ?? true) mountToken(pod, spec);
  if (!spec.imagePullSecrets?.length && account?.object?.imagePullSecrets)
    spec.imagePullSecrets = account.object.imagePullSecrets;
  return undefined;
};

function mountToken(pod: Draft<Pod>, spec: Draft<Pod['spec']>): void {
  const existing = spec.volumes?.find(({ name }) => name?.startsWith(TOKEN_VOLUME_PREFIX));
  const name =
    existing?.name ??
    TOKEN_VOLUME_PREFIX + nameSuffix(pod.metadata?.ownerReferences?.[0]?.uid ?? pod.metadata?.uid ?? '');
  const lacking = draftContainersOf(pod).filter(
    ({ volumeMounts }) => !volumeMounts?.some(({ mountPath }) => mountPath === MOUNT_PATH),
  );
  for (const container of lacking)
    (container.volumeMounts ??= []).push({ name, readOnly: true, mountPath: MOUNT_PATH });
  if (!existing && lacking.length > 0) (spec.volumes ??= []).push({ name, projected: TOKEN_SOURCE });
}
