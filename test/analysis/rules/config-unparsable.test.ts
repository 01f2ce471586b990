import { expect, test } from 'vitest';
import { configMap } from '../../support/manifests';
import { summariesOf } from '../fixture';

const holding = (key: string, text: string) => summariesOf(configMap('web', { [key]: text }));

test.each([
  ['a.json', '{\n  "a": "hunter2"\n  "b": 2\n}', 'not valid JSON, at its line 3'],
  ['a.yaml', 'a: hunter2\nprofile\n  - b: 1\n', 'not valid YAML, at its line'],
  ['a.yml', 'a:\n  b: hunter2\n c: 2\n', 'not valid YAML'],
])('%s with %j', (key, text, cause) => {
  const found = holding(key, text);
  expect(found).toEqual([expect.stringMatching(/^warning config-unparsable/)]);
  expect(found[0]).toContain(cause);
  expect(found[0]).not.toContain('hunter2');
});

test.each([
  ['a.json', '{ "a": 1 }'],
  ['a.json', ''],
  ['a.json', '{ "a": 1 }\n{ "a": 2 }'],
  ['a.json', '{\n  // the port\n  "a": 1,\n}'],
  ['a.json', '{ "a": $PORT_NUMBER }'],
  ['a.yaml', 'a: {{ .Name }}: b'],
  ['a.yaml', 'a: !secret b\n---\n- c'],
  ['a.conf', 'a: b: c'],
])('silent for %s with %j', (key, text) => expect(holding(key, text)).toEqual([]));
