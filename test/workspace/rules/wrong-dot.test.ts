import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../support/folder';
import { slipsOf } from '../helm/slips-support';

describe.runIf(isInstalled('helm'))('wrong-dot', () => {
  test('marks a context that is printed, and one that is lost', () =>
    expect(
      slipsOf(`{{ if .Values.extra }}{{ . | toYaml | nindent 2 }}{{ end }}
{{ range .Values.hosts }}{{ if .tls }}{{ quote .Release.Name }}{{ .Chart.Name }}{{ end }}{{ end }}`),
    ).toEqual([
      ['wrong-dot', 1, 'with'],
      ['wrong-dot', 2, '$.Release'],
    ]));

  test('marks a method of the context', () =>
    expect(slipsOf('{{ range .Values.hosts }}{{ .Files.Get "a" }}{{ $.Files.Get "a" }}{{ end }}')).toEqual([
      ['wrong-dot', 1, '$.Files'],
    ]));

  const HELPER = { 'templates/_name.tpl': '{{ define "name" }}{{ .Chart.Name }}{{ end }}' };

  test('marks a helper that is handed a value, unless that is given the context', () => {
    const included = (dot: string) =>
      slipsOf(`{{ with .Values.extra }}{{ include "name" ${dot} }}{{ end }}`, '', HELPER);
    expect([included('.'), included('$'), included('(merge . $)')]).toEqual([[['wrong-dot', 1, '$']], [], []]);
  });

  test('marks a context that a helper loses itself', () => {
    const helper = '{{ define "a" }}\n\n{{ range .Values.hosts }}{{ .Values.port }}{{ end }}{{ end }}';
    expect(slipsOf('{{ include "a" . }}', '', { 'templates/_a.tpl': helper })).toEqual([['wrong-dot', 2, '$.Values']]);
  });

  test('is silent where the dot is what the template takes it for', () =>
    expect(
      slipsOf(`{{ with .Values.extra }}{{ toYaml . }}{{ $.Release.Name }}{{ else }}{{ .Release.Name }}{{ end }}
{{ range .Values.hosts }}{{ with $ }}{{ .Release.Name }}{{ end }}{{ end }}
{{ toYaml . | sha256sum }}{{ tpl "a" . }}`),
    ).toEqual([]));
});
