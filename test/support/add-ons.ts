// Objects of the add-ons that Drydock knows. Each takes the fields of its `spec` as YAML in flow style.
import { type Fields, object, workload } from './manifests';

const builder =
  (apiVersion: string, kind: string) =>
  (name: string, spec = '', metadata?: Fields) =>
    object(apiVersion, kind, name, `spec: { ${spec} }`, metadata);

export const certificate = builder('cert-manager.io/v1', 'Certificate');
export const issuer = builder('cert-manager.io/v1', 'Issuer');
export const externalSecret = builder('external-secrets.io/v1', 'ExternalSecret');
export const sealedSecret = builder('bitnami.com/v1alpha1', 'SealedSecret');
export const database = builder('postgresql.cnpg.io/v1', 'Cluster');
export const scaledObject = builder('keda.sh/v1alpha1', 'ScaledObject');
export const serviceMonitor = builder('monitoring.coreos.com/v1', 'ServiceMonitor');

/** The workload `web`, which reads one key of a Secret. */
export const reading = (name: string, key: string) =>
  workload('web', { container: `env: [{ name: P, valueFrom: { secretKeyRef: { name: ${name}, key: ${key} } } }]` });

/** A definition of Certificate, whose `spec` has these fields. */
export const certificateDefinition = (properties: string) =>
  object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'certificates.cert-manager.io',
    `spec:
  group: cert-manager.io
  scope: Namespaced
  names: { kind: Certificate, plural: certificates }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, properties: { spec: { type: object, properties: { ${properties} } } } } } }`,
  );
