import { expect, test } from 'vitest';
import { withoutTypedSecrets } from '../../src/analysis/timeline/redaction';

test.each([
  [`--for=jsonpath='{.data.password}'=aHVudGVyMg==`, `--for='jsonpath={.data.password}=REDACTED'`],
  ['--for=delete', '--for=delete'],
])('a wait on a Secret shows no value: %s', (flag, shown) =>
  expect(withoutTypedSecrets(`kubectl wait secret/db ${flag}`)).toBe(`kubectl wait secret/db ${shown}`),
);
