import type { JsonObject } from '../../base';
import { textAt, toGoJson } from '../../kube';
import { qualifiedKind } from '../send/items';
import { parseTemplate } from './jsonpath';
import { toYaml } from './yaml';

const INDENT = '    ';

/** As kubectl names an object in its output: `deployment.apps/web`. */
export function kindAndName(object: JsonObject): string {
  const kind = qualifiedKind({ kind: textAt(object, 'kind'), apiVersion: textAt(object, 'apiVersion') });
  return `${kind}/${textAt(object, 'metadata', 'name')}`;
}

export function listOf(items: JsonObject[], metadata: JsonObject = {}): JsonObject {
  return { apiVersion: 'v1', kind: 'List', metadata, items };
}

/** The printer for a value of `-o` that prints whole objects, if it is one. */
export function objectPrinter(format: string | undefined): ((object: JsonObject) => string) | undefined {
  const [, name, template = ''] = /^([^=]*)=?(.*)$/s.exec(format ?? '') ?? [];
  switch (name) {
    case 'json':
      return (object) => `${toGoJson(object, INDENT)}\n`;
    case 'yaml':
      return toYaml;
    case 'jsonpath':
      return parseTemplate(template);
    case 'jsonpath-as-json':
      return parseTemplate(template, (values) => `${toGoJson(values, INDENT)}\n`);
    default:
      return undefined;
  }
}
