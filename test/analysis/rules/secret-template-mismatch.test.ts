import { expect, test } from 'vitest';
import { summariesOf } from '../fixture';

const templated = (text: string, template = '', spec = '') =>
  summariesOf(`apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: { name: db }
spec:
  secretStoreRef: { name: vault }
  target: { template: { data: { url: ${JSON.stringify(text)} }, ${template} } }
  data: [{ secretKey: password, remoteRef: { key: db } }]
  ${spec}`);

test.each([
  ['admin', 'The Secret never gets `password`'],
  ['db://{{ .pasword | urlquery }}', 'Did you mean `password`?'],
  ['{{ .password }}@{{ lower .host }}', 'The template reads `host`'],
])('marks %s', (text, message) => {
  const found = templated(text);
  expect(found).toEqual([expect.stringMatching(/^warning secret-template-mismatch/)]);
  expect(found[0]).toContain(message);
});

test.each([
  ['{{ .password }}.example.test', '', ''],
  ['{{ (fromJson .password).user | replace " .x" "" }}', '', ''],
  ['{{ with fromJson .password }}{{ .user }}{{ end }}', '', ''],
  ['admin', 'mergePolicy: Merge', ''],
  ['{{ .host }}', '', 'dataFrom: [{ extract: { key: db } }]'],
])('is silent for %s %s %s', (text, template, spec) => expect(templated(text, template, spec)).toEqual([]));

const FETCHES_ALL = 'dataFrom: [{ extract: { key: db } }]';

test.each([
  ['{{ .tunnel-id }}', 'Write `index . "tunnel-id"`.'],
  ['{{ .password }:{{ .user }}', 'is not closed'],
  ['{{ DB_HOST }}', 'Did you mean `.DB_HOST`?'],
])('%s cannot be parsed, whatever is fetched', (text, cause) =>
  expect(templated(text, '', FETCHES_ALL)).toEqual([expect.stringContaining(cause)]),
);

test.each(['{{ .a -}}-b', '{{ index . "a-b" }}', '{{ "{{" }} .a-b }}', '{{/* .a-b { */}}', '{{ .${APP}_KEY }}'])(
  '%s can be parsed',
  (text) => expect(templated(text, '', FETCHES_ALL)).toEqual([]),
);
