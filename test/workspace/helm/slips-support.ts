import { folderWith } from '../../support/folder';
import { chartYaml } from './values-support';

/** What is found in a chart whose template is all under a guard that no trial can switch on. */
export function slipsOf(template: string, values = '', more: Record<string, string> = {}) {
  const files = {
    'Chart.yaml': chartYaml(),
    'values.yaml': values,
    'templates/config.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n',
    'templates/a.yaml': `{{- if .Values.given }}\n${template}\n{{- end }}\n`,
    ...more,
  };
  return folderWith(files)
    .checked()
    .diagnostics.filter(({ severity }) => severity !== 'information')
    .map(({ rule, range, fix }) => [rule, range.start.line, fix?.edits[0]?.newText]);
}
