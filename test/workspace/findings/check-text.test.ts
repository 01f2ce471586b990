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
