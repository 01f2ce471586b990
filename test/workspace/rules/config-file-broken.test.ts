import { expect, test } from 'vitest';
import { checkValues } from '../helm/values-support';

const found = (key: string, first: string, trim: string) => {
  const file = `  ${key}: |\n    ${first}\n    {{- if .Values.tls ${trim}}}\n    tls: true\n    {{- end }}\n`;
  return checkValues(`apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n${file}`, 'tls: false').found;
};

test('marks a line that joins the one above it', () =>
  expect(found('config.yaml', 'host: db', '-')).toEqual([
    expect.stringMatching(/^templates\/a.yaml:\d warning config-file-broken$/),
  ]));

test.each([
  ['a line of its own', 'config.yaml', 'host: db', ''],
  ['a file that is no YAML', 'config.txt', 'host: db', '-'],
  ["another program's template", 'config.yaml', 'host: {% host %}', '-'],
])('is silent on %s', (_, key, first, trim) => expect(found(key, first, trim)).toEqual([]));
