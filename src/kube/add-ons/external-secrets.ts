// After apis/externalsecrets of external-secrets/external-secrets.
import type { FieldPath } from '../../base';
import type { Made, MadeKey } from '../traits/traits';
import { EACH, listAt, type Named, pathsLike, textAt } from '../written';
import type { AddOn, AddOnKind } from './add-on';
import { isKindName, keySelectorsIn, keysOfMap, NAME_PATH, type NameField, naming, secretsAt } from './fields';

const NAME = 'External Secrets';
const [STORE, CLUSTER_STORE] = ['SecretStore.external-secrets.io', 'ClusterSecretStore.external-secrets.io'];

const store = (at: string): NameField => ({ use: 'provider', kind: STORE, kinds: [STORE, CLUSTER_STORE], at });

const referencesUnder = (spec: string): AddOnKind['references'] =>
  naming(
    store(`${spec}.secretStoreRef.name`),
    ...['data', 'dataFrom'].flatMap((list): NameField[] => [
      store(`${spec}.${list}.*.sourceRef.storeRef.name`),
      {
        use: 'provider',
        kinds: ['Password.generators.external-secrets.io'],
        at: `${spec}.${list}.*.sourceRef.generatorRef.name`,
      },
    ]),
    { use: 'credentials', kind: 'ConfigMap', at: `${spec}.target.template.templateFrom.*.configMap.name` },
    ...secretsAt(`${spec}.target.template.templateFrom.*.secret.name`),
  );

/** Models ApplyTemplate() in pkg/controllers/externalsecret: a template's keys take the place of those that are fetched. */
function keysOf(holder: Named, spec: FieldPath): MadeKey[] | undefined {
  const template = [...spec, 'target', 'template'];
  if (listAt(holder, ...template, 'templateFrom').length > 0) return undefined;
  const templated = keysOfMap(holder, ...template, 'data');
  if (templated.length > 0 && textAt(holder, ...template, 'mergePolicy') !== 'Merge') return templated;
  if (listAt(holder, ...spec, 'dataFrom').length > 0) return undefined;
  const fetched = pathsLike(holder, ['data', EACH, 'secretKey'], spec);
  return [...fetched.map((path) => ({ key: textAt(holder, ...path), path })), ...templated];
}

/** It has the first name that one of `names` gives. */
function targetOf(holder: Named, spec: FieldPath, namespace: string | undefined, ...names: FieldPath[]): Made[] {
  const target = [...spec, 'target'];
  const policy = textAt(holder, ...target, 'creationPolicy');
  const path = [[...target, 'name'], ...names].find((each) => textAt(holder, ...each) !== '') ?? NAME_PATH;
  const kind = textAt(holder, ...target, 'manifest', 'kind') || 'Secret';
  if (policy === 'None' || !isKindName(kind)) return [];
  const ref = { kind, name: textAt(holder, ...path), namespace };
  return [{ ref, by: NAME, path, keys: keysOf(holder, spec), isMerged: policy.endsWith('Merge') }];
}

const PROVIDERS_WITH_ACCOUNTS = [
  'kubernetes.auth.serviceAccount',
  'vault.auth.kubernetes.serviceAccountRef',
  'aws.auth.jwt.serviceAccountRef',
  'gcpsm.auth.workloadIdentity.serviceAccountRef',
  'azurekv.serviceAccountRef',
];
const accountsOf = naming(
  ...PROVIDERS_WITH_ACCOUNTS.map((at): NameField => ({
    use: 'provider',
    kind: 'ServiceAccount',
    at: `spec.provider.${at}.name`,
  })),
);

const STORES: AddOnKind = {
  references: (holder) => [...keySelectorsIn(holder), ...accountsOf(holder)],
  unsettled: [
    'spec.refreshInterval',
    ...['doppler.auth.secretRef', 'onboardbase.project', 'pulumi.accessToken', 'webhook.result'].map(
      (field) => `spec.provider.${field}`,
    ),
  ],
};

export const externalSecrets: AddOn = {
  name: NAME,
  // 0.16 brought the one, and 0.17 switched the other off.
  successors: { v1beta1: 'v1' },
  kinds: {
    'ExternalSecret.external-secrets.io': {
      shortNames: ['es'],
      durations: ['spec.refreshInterval'],
      references: referencesUnder('spec'),
      makes: (secret) => targetOf(secret, ['spec'], secret.metadata.namespace),
    },
    'ClusterExternalSecret.external-secrets.io': {
      isClusterScoped: true,
      shortNames: ['ces'],
      references: referencesUnder('spec.externalSecretSpec'),
      makes: (secret) => targetOf(secret, ['spec', 'externalSecretSpec'], undefined, ['spec', 'externalSecretName']),
    },
    [STORE]: { ...STORES, shortNames: ['ss'] },
    [CLUSTER_STORE]: { ...STORES, isClusterScoped: true, shortNames: ['css'] },
    'PushSecret.external-secrets.io': {
      shortNames: ['ps'],
      references: naming(store('spec.secretStoreRefs.*.name'), ...secretsAt('spec.selector.secret.name')),
    },
    'ClusterPushSecret.external-secrets.io': { isClusterScoped: true },
    'Password.generators.external-secrets.io': {},
    'ClusterGenerator.generators.external-secrets.io': { isClusterScoped: true },
  },
};
