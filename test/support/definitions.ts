import { object } from './manifests';

/** A definition of the kind `Widget`. Each rule, of `spec`, is on a line of its own: the first is on line 15. */
export const ruledDefinition = (properties: string, ...rules: (string | object)[]) => `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, properties: { spec: { type: object, properties: { ${properties} },
        x-kubernetes-validations: [
${rules.map((rule) => `          ${JSON.stringify(typeof rule === 'string' ? { rule } : rule)},`).join('\n')}
        ] } } } }
`;

export const TEXT = '{ type: string, maxLength: 99 }';
export const RANGE = 'min: { type: integer }, max: { type: integer }';
export const ORDERED = { rule: 'self.min <= self.max', message: 'max must not be below min' };

export const widget = (spec: string) => object('example.com/v1', 'Widget', 'w', `spec: { ${spec} }`);
