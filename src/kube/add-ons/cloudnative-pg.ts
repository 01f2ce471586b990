// After api/v1/cluster_funcs.go and pkg/specs of cloudnative-pg/cloudnative-pg.
import { type FieldPath, valueAt } from '../../base';
import { refFrom } from '../traits/reference-fields';
import type { Made, MadeService } from '../traits/traits';
import type { Labels } from '../types';
import { labelsAt, listAt, type Named, numberAt, textAt, textsAt } from '../written';
import type { AddOn, AddOnKind } from './add-on';
import { fixedKeys, keySelectorsIn, NAME_PATH, type NameField, naming, ordinalsAt, pathsAt, secretsAt } from './fields';

const NAME = 'CloudNativePG';
const CLUSTER = 'Cluster.postgresql.cnpg.io';
const CATALOGS = ['ImageCatalog.postgresql.cnpg.io', 'ClusterImageCatalog.postgresql.cnpg.io'] as const;
const BOOTSTRAP_METHODS = ['initdb', 'recovery', 'pg_basebackup'];
const PORT = 5432;

const CREDENTIAL_KEYS = fixedKeys(
  ...['username', 'user', 'password', 'dbname', 'host', 'port', 'pgpass'],
  ...['uri', 'jdbc-uri', 'fqdn-uri', 'fqdn-jdbc-uri'],
);

/** By the suffix of the Service's name. */
const SELECTORS = new Map<string, Labels>([
  ['rw', { 'cnpg.io/instanceRole': 'primary' }],
  ['ro', { 'cnpg.io/instanceRole': 'replica' }],
  ['r', { 'cnpg.io/podRole': 'instance' }],
]);

function labelsOf(cluster: string, component: string): Labels {
  return {
    'cnpg.io/cluster': cluster,
    'app.kubernetes.io/name': 'postgresql',
    'app.kubernetes.io/instance': cluster,
    'app.kubernetes.io/component': component,
    'app.kubernetes.io/managed-by': 'cloudnative-pg',
  };
}

function instanceLabelsOf(cluster: Named): Labels {
  return {
    ...labelsAt(cluster, 'spec', 'inheritedMetadata', 'labels'),
    ...labelsOf(cluster.metadata.name, 'database'),
  };
}

/** The operator makes each only if the user names none in its place. */
function secretsOf(cluster: Named): Made[] {
  const gives = (...patterns: string[]): boolean =>
    patterns.some((each) => textAt(cluster, 'spec', ...each.split('.')) !== '');
  const secret = (suffix: string, keys: Made['keys']): Made => ({
    ref: refFrom(cluster, 'Secret', `${cluster.metadata.name}-${suffix}`),
    by: NAME,
    path: NAME_PATH,
    keys,
  });
  const hasSuperuser = valueAt(cluster, ['spec', 'enableSuperuserAccess']) === true;
  const tlsKeys = fixedKeys('tls.crt', 'tls.key');
  return [
    !gives(...BOOTSTRAP_METHODS.map((method) => `bootstrap.${method}.secret.name`)) && secret('app', CREDENTIAL_KEYS),
    hasSuperuser && !gives('superuserSecret.name') && secret('superuser', CREDENTIAL_KEYS),
    !(gives('certificates.serverCASecret') && gives('certificates.clientCASecret')) &&
      secret('ca', fixedKeys('ca.crt', 'ca.key')),
    !gives('certificates.serverTLSSecret') && secret('server', tlsKeys),
    !gives('certificates.replicationTLSSecret') && secret('replication', tlsKeys),
  ].filter((made) => made !== false);
}

/** A Service's template may add ports, and may give the usual one another name or number. */
function portsOf(holder: Named, template: FieldPath, usual: string): MadeService['ports'] {
  const given = listAt(holder, ...template, 'spec', 'ports').map((port) => ({
    name: textAt(port, 'name') || undefined,
    port: numberAt(port, 'port') ?? PORT,
    targetPort: numberAt(port, 'targetPort') ?? (textAt(port, 'targetPort') || undefined),
  }));
  const hasUsual = given.some(({ name, port }) => name === usual || port === PORT);
  return hasUsual ? given : [...given, { name: usual, port: PORT }];
}

function servicesOf(cluster: Named): Made[] {
  const { name } = cluster.metadata;
  const service = (type: string, template: FieldPath): MadeService => ({
    labels: { ...labelsAt(cluster, ...template, 'metadata', 'labels'), ...instanceLabelsOf(cluster) },
    selector: { 'cnpg.io/cluster': name, ...SELECTORS.get(type) },
    ports: portsOf(cluster, template, 'postgres'),
  });
  const disabled = textsAt(cluster, 'spec', 'managed', 'services', 'disabledDefaultServices');
  const usual = [...SELECTORS.keys()]
    .filter((type) => !disabled.includes(type))
    .map((type) => ({ name: `${name}-${type}`, path: NAME_PATH, service: service(type, ['serviceTemplate']) }));
  const additional = pathsAt(cluster, 'spec.managed.services.additional.*').map((at) => {
    const path = [...at, 'serviceTemplate', 'metadata', 'name'];
    return {
      name: textAt(cluster, ...path),
      path,
      service: service(textAt(cluster, ...at, 'selectorType'), [...at, 'serviceTemplate']),
    };
  });
  return [...usual, ...additional].map(({ name: each, ...made }) => ({
    ref: refFrom(cluster, 'Service', each),
    by: NAME,
    ...made,
  }));
}

/** Any instance may become the primary. */
function instancesOf(cluster: Named): Labels[] {
  return ordinalsAt(cluster, 'spec', 'instances').flatMap((i) =>
    ['primary', 'replica'].map((role) => ({
      ...instanceLabelsOf(cluster),
      'cnpg.io/podRole': 'instance',
      'cnpg.io/instanceName': `${cluster.metadata.name}-${i + 1}`,
      'cnpg.io/instanceRole': role,
      role,
    })),
  );
}

function poolerLabelsOf(pooler: Named, template: string): Labels {
  return {
    ...labelsAt(pooler, 'spec', template, 'metadata', 'labels'),
    ...labelsOf(textAt(pooler, 'spec', 'cluster', 'name'), 'pooler'),
    'cnpg.io/poolerName': pooler.metadata.name,
    'cnpg.io/podRole': 'pooler',
  };
}

function poolerServiceOf(pooler: Named): Made[] {
  const { name } = pooler.metadata;
  const service = {
    labels: poolerLabelsOf(pooler, 'serviceTemplate'),
    selector: { 'cnpg.io/poolerName': name },
    ports: portsOf(pooler, ['spec', 'serviceTemplate'], 'pgbouncer'),
  };
  return [{ ref: refFrom(pooler, 'Service', name), by: NAME, path: NAME_PATH, service }];
}

const clusterReferences = naming(
  { use: 'provider', kinds: CATALOGS, at: 'spec.imageCatalogRef.name' },
  { use: 'provider', kind: 'Backup.postgresql.cnpg.io', at: 'spec.bootstrap.recovery.backup.name' },
  ...['storage', 'walStorage'].map((field): NameField => ({
    use: 'provider',
    kind: 'StorageClass',
    at: `spec.${field}.storageClass`,
  })),
  ...secretsAt('spec.superuserSecret.name', 'spec.imagePullSecrets.*.name', 'spec.managed.roles.*.passwordSecret.name'),
  ...secretsAt(...BOOTSTRAP_METHODS.map((method) => `spec.bootstrap.${method}.secret.name`)),
  ...secretsAt(
    ...['serverCA', 'serverTLS', 'clientCA', 'replicationTLS'].map((each) => `spec.certificates.${each}Secret`),
  ),
);

const OF_CLUSTER: AddOnKind = { references: naming({ use: 'parent', kind: CLUSTER, at: 'spec.cluster.name' }) };

export const cloudNativePg: AddOn = {
  name: NAME,
  kinds: {
    [CLUSTER]: {
      references: (cluster) => [...clusterReferences(cluster), ...keySelectorsIn(cluster)],
      makes: (cluster) => [...secretsOf(cluster), ...servicesOf(cluster)],
      podLabels: instancesOf,
    },
    'Pooler.postgresql.cnpg.io': {
      ...OF_CLUSTER,
      makes: poolerServiceOf,
      podLabels: (pooler) => [poolerLabelsOf(pooler, 'template')],
    },
    'Backup.postgresql.cnpg.io': OF_CLUSTER,
    'ScheduledBackup.postgresql.cnpg.io': OF_CLUSTER,
    'Database.postgresql.cnpg.io': OF_CLUSTER,
    'Publication.postgresql.cnpg.io': OF_CLUSTER,
    'Subscription.postgresql.cnpg.io': OF_CLUSTER,
    [CATALOGS[0]]: {},
    [CATALOGS[1]]: { isClusterScoped: true },
  },
};
