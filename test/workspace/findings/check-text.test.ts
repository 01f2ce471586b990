import { expect, test } from 'vitest';
import { Source } from '../../../src/manifest';
import { checkSource, type FileContext } from '../../../src/workspace';
import { certificate, database, externalSecret } from '../../support/add-ons';
import { configMap } from '../../support/manifests';

const rulesIn = (text: string, role: FileContext['role'] = 'manifest') =>
  checkSource(new Source('a.yaml', text), { role, rules: {}, definedKinds: [] }).map(({ rule }) => rule);

test.each([
  ['a variable', database('a', 'instances: "${COUNT}", resources: { limits: { memory: "${MEMORY}" } }')],
  ['a variable in a duration', certificate('a', 'duration: "${DAYS}h", usages: ["${USAGE}"]')],
  [
    'what SOPS has encrypted',
    database('a', 'instances: "ENC[AES256_GCM,data:AA==,type:int]"') + 'sops: { version: 3.9.0 }\n',
  ],
  ['a patch', externalSecret('a', '$patch: replace, target: { name: b }')],
])("an add-on's shape takes %s", (_, text) => expect(rulesIn(text)).toEqual([]));

test('Kustomize puts `off` in quotes, but not `false`', () => {
  expect(rulesIn(configMap('a', 'mode: off'))).toEqual(['wrong-type']);
  expect(rulesIn(configMap('a', 'mode: off'), 'resource')).toEqual([]);
  expect(rulesIn(configMap('a', 'mode: false'), 'resource')).toEqual(['wrong-type']);
});

test("Kustomize puts an object's own annotations in quotes, but not its labels or its pods' annotations", () => {
  const object = (metadata: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a, ${metadata} }\n`;
  const ofPods = `apiVersion: v1
kind: PodTemplate
metadata: { name: a }
template: { metadata: { annotations: { port: 9090 } }, spec: { containers: [{ name: a, image: a }] } }
`;
  expect(rulesIn(object('annotations: { port: 9090 }'))).toEqual(['wrong-type']);
  expect(rulesIn(object('annotations: { port: 9090 }'), 'resource')).toEqual([]);
  expect(rulesIn(object('labels: { port: 9090 }'), 'resource')).toEqual(['wrong-type']);
  expect(rulesIn(ofPods, 'resource')).toEqual(['wrong-type']);
});
