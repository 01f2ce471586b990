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

const fetching = (key: string, data: string) =>
  summariesOf(`apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: { name: db }
spec:
  secretStoreRef: { name: vault }
  target: { template: { data: { ${data} } } }
  data: [{ secretKey: ${key}, remoteRef: { key: db } }]`);

test('a credential that is encoded twice', () =>
  expect(fetching('API_TOKEN', 'API_TOKEN: "{{ .API_TOKEN | b64enc }}"')).toEqual([
    expect.stringMatching(/^warning secret-template-mismatch .* Pods get `API_TOKEN` as base64 text/),
  ]));

test.each([
  ['json', 'TUNNEL_TOKEN: "{{ .json | b64enc }}"'],
  ['SIGNING_KEY', 'SIGNING_KEY: "{{ .SIGNING_KEY | b64enc }}"'],
  ['AUTH_TOKEN', 'AUTH_TOKEN: "{{ .AUTH_TOKEN | b64enc }}"'],
  ['token', 'token: "Basic {{ .token | b64enc }}"'],
  ['dummy', 'user: admin'],
])('silent for %s in %s', (key, data) => expect(fetching(key, data)).toEqual([]));
