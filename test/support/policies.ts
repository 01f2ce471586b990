import { object } from './manifests';

const API = 'admissionregistration.k8s.io/v1';

interface PolicyOptions {
  resources?: string[];
  operations?: string[];
  action?: string;
  /** More of the validation, of the policy's spec and of the binding's. */
  validation?: object;
  spec?: object;
  binding?: object;
}

export const rules = (resources: string[], operations = ['CREATE', 'UPDATE']) => [
  { apiGroups: ['*'], apiVersions: ['*'], operations, resources },
];

/** A ValidatingAdmissionPolicy with one expression, and its binding. */
export function policy(name: string, expression: string, options: PolicyOptions = {}) {
  const { resources = ['deployments'], operations, action = 'Deny', validation, spec, binding } = options;
  const matchConstraints = { resourceRules: rules(resources, operations) };
  return (
    object(API, 'ValidatingAdmissionPolicy', name, {
      spec: { matchConstraints, validations: [{ expression, ...validation }], ...spec },
    }) +
    object(API, 'ValidatingAdmissionPolicyBinding', name, {
      spec: { policyName: name, validationActions: [action], ...binding },
    })
  );
}

export const atMost = (replicas: number, options?: PolicyOptions) =>
  policy('few', `object.spec.replicas <= ${replicas}`, options);

export const NO_LATEST = policy('pinned', "object.spec.containers.all(c, !c.image.endsWith(':latest'))", {
  resources: ['pods'],
});

/** Takes its limit from the ConfigMap `limits` in the namespace `policy`. */
export const BY_PARAMETER = policy('few', 'object.spec.replicas <= int(params.data.most)', {
  spec: { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } },
  binding: { paramRef: { name: 'limits', namespace: 'policy', parameterNotFoundAction: 'Deny' } },
});

export const limits = (most: number) =>
  object('v1', 'ConfigMap', 'limits', `data: { most: "${most}" }`, 'namespace: policy');
