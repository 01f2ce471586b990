import { code, named } from '../../../base';
import { type core, type Draft, nameSuffix, type Pod, refOf, type Refusal, type ServiceAccount } from '../../../kube';
import { allContainers } from '../kinds/drafts';
import { refuse } from '../refusals';
import { newPodOf, type Plugin } from './plugin';

// Models ServiceAccount admission, in plugin/pkg/admission/serviceaccount.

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
  return account?.object && unlistedSecret(spec, account.object);
};

/** An account with this annotation allows its pods only the Secrets that it lists. */
const ENFORCES_SECRETS = 'kubernetes.io/enforce-mountable-secrets';

function unlistedSecret(spec: Draft<Pod['spec']>, account: ServiceAccount): Refusal | undefined {
  if (!/^(1|t|T|true|True|TRUE)$/.test(account.metadata.annotations?.[ENFORCES_SECRETS] ?? '')) return undefined;
  const read = [
    ...(spec.volumes ?? []).map(({ secret }) => secret?.secretName),
    ...allContainers(spec).flatMap(({ env = [], envFrom = [] }) => [
      ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
      ...envFrom.map(({ secretRef }) => secretRef?.name),
    ]),
  ];
  const absentFrom = (listed: readonly { name?: string }[] | undefined) => (name: string | undefined) =>
    name !== undefined && !listed?.some((each) => each.name === name);
  const pulling = spec.imagePullSecrets?.map(({ name }) => name);
  const name = read.find(absentFrom(account.secrets)) ?? pulling?.find(absentFrom(account.imagePullSecrets));
  if (name === undefined) return undefined;
  return refuse(
    'forbidden',
    `${named(account)} allows only the Secrets that it lists, and not ${code(name)}.`,
    PATH,
    refOf(account),
  );
}

function mountToken(pod: Draft<Pod>, spec: Draft<Pod['spec']>): void {
  const existing = spec.volumes?.find(({ name }) => name?.startsWith(TOKEN_VOLUME_PREFIX));
  const name =
    existing?.name ??
    TOKEN_VOLUME_PREFIX + nameSuffix(pod.metadata?.ownerReferences?.[0]?.uid ?? pod.metadata?.uid ?? '');
  const lacking = allContainers(spec).filter(
    ({ volumeMounts }) => !volumeMounts?.some(({ mountPath }) => mountPath === MOUNT_PATH),
  );
  for (const container of lacking)
    (container.volumeMounts ??= []).push({ name, readOnly: true, mountPath: MOUNT_PATH });
  if (!existing && lacking.length > 0) (spec.volumes ??= []).push({ name, projected: TOKEN_SOURCE });
}
