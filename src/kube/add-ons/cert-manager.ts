// After pkg/apis of cert-manager/cert-manager, and the Bundle of cert-manager/trust-manager.
import { valueAt } from '../../base';
import { referencesAt, refFrom } from '../traits/reference-fields';
import type { Made, MadeKey, Reference } from '../traits/traits';
import { listAt, type Named, objectAt, textAt } from '../written';
import type { AddOn, AddOnKind } from './add-on';
import { fixedKeys, keySelectorsIn, NAME_PATH, type NameField, naming, pathsAt, secretsAt } from './fields';

const NAME = 'cert-manager';
const [ISSUER, CLUSTER_ISSUER] = ['Issuer.cert-manager.io', 'ClusterIssuer.cert-manager.io'];

const ISSUER_REF: NameField = {
  use: 'provider',
  kind: ISSUER,
  kinds: [ISSUER, CLUSTER_ISSUER],
  at: 'spec.issuerRef.name',
};

/** `ca.crt` is there only if the issuer gives one, which ACME does not. */
const TLS_KEYS = ['tls.crt', 'tls.key', 'ca.crt'];
const KEYSTORE_SUFFIXES = { pkcs12: 'p12', jks: 'jks' };
const FORMAT_KEYS = new Map([
  ['DER', 'key.der'],
  ['CombinedPEM', 'tls-combined.pem'],
]);

/** Models setValues() in pkg/controller/certificates/issuing/internal/secret.go. */
function keysOf(certificate: Named): MadeKey[] | undefined {
  const stores = Object.entries(KEYSTORE_SUFFIXES)
    .filter(([store]) => valueAt(certificate, ['spec', 'keystores', store, 'create']) === true)
    .flatMap(([, suffix]) => [`keystore.${suffix}`, `truststore.${suffix}`]);
  const formats = listAt(certificate, 'spec', 'additionalOutputFormats').map((each) =>
    FORMAT_KEYS.get(textAt(each, 'type')),
  );
  return formats.every((key) => key !== undefined) ? fixedKeys(...TLS_KEYS, ...stores, ...formats) : undefined;
}

function secretAt(holder: Named, pattern: string, keys: Made['keys']): Made[] {
  return pathsAt(holder, pattern).map((path) => ({
    ref: refFrom(holder, 'Secret', textAt(holder, ...path)),
    by: NAME,
    path,
    keys,
  }));
}

const ISSUER_ANNOTATION = /^(cert-manager\.io\/(cluster-)?issuer|kubernetes\.io\/tls-acme)$/;

/** The TLS Secrets of an Ingress or a Gateway that asks for an issuer. Models pkg/controller/certificate-shim/sync.go. */
export function issuedSecretsOf(holder: Named, certificates: readonly Reference[]): Made[] {
  if (!Object.keys(objectAt(holder, 'metadata', 'annotations')).some((key) => ISSUER_ANNOTATION.test(key))) return [];
  return certificates
    .filter(({ ref }) => ref.kind === 'Secret' && ref.namespace === holder.metadata.namespace)
    .map(({ ref, path }) => ({ ref, by: NAME, path, keys: fixedKeys(...TLS_KEYS) }));
}

/** The issuer that an Ingress or a Gateway asks for. Other annotations may make it one of another product. */
export function annotatedIssuersOf(holder: Named): Reference[] {
  const annotations = objectAt(holder, 'metadata', 'annotations');
  if ('cert-manager.io/issuer-kind' in annotations || 'cert-manager.io/issuer-group' in annotations) return [];
  return [
    ...referencesAt(holder, ISSUER, 'provider', ['metadata', 'annotations', 'cert-manager.io/issuer']),
    ...referencesAt(holder, CLUSTER_ISSUER, 'provider', ['metadata', 'annotations', 'cert-manager.io/cluster-issuer']),
  ];
}

const ACCOUNT_KEY = 'privateKeySecretRef';

const ISSUES: AddOnKind = {
  references: (issuer) => [
    ...naming(...secretsAt('spec.ca.secretName'))(issuer),
    ...keySelectorsIn(issuer).filter(({ path }) => !path.includes(ACCOUNT_KEY)),
  ],
  makes: (issuer) =>
    secretAt(
      issuer,
      `spec.acme.${ACCOUNT_KEY}.name`,
      fixedKeys(textAt(issuer, 'spec', 'acme', ACCOUNT_KEY, 'key') || 'tls.key'),
    ),
  shortNames: ['iss'],
};

function bundlesOf(bundle: Named): Made[] {
  const formats = pathsAt(bundle, 'spec.target.additionalFormats.jks.key').concat(
    pathsAt(bundle, 'spec.target.additionalFormats.pkcs12.key'),
  );
  return Object.entries({ configMap: 'ConfigMap', secret: 'Secret' }).flatMap(([field, kind]) =>
    pathsAt(bundle, `spec.target.${field}.key`).map((key) => ({
      ref: { kind, name: bundle.metadata.name },
      by: 'trust-manager',
      path: NAME_PATH,
      keys: [key, ...formats].map((path) => ({ key: textAt(bundle, ...path), path })),
    })),
  );
}

export const certManager: AddOn = {
  name: NAME,
  kinds: {
    'Certificate.cert-manager.io': {
      shortNames: ['cert', 'certs'],
      durations: ['spec.duration', 'spec.renewBefore'],
      references: (certificate) => [...naming(ISSUER_REF)(certificate), ...keySelectorsIn(certificate)],
      makes: (certificate) => secretAt(certificate, 'spec.secretName', keysOf(certificate)),
    },
    'CertificateRequest.cert-manager.io': { shortNames: ['cr', 'crs'], references: naming(ISSUER_REF) },
    [ISSUER]: ISSUES,
    // Its Secrets are in a namespace that is chosen when cert-manager is installed.
    [CLUSTER_ISSUER]: { isClusterScoped: true, shortNames: ['ciss'] },
    'Bundle.trust.cert-manager.io': { isClusterScoped: true, makes: bundlesOf },
  },
};
