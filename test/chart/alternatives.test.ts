import { describe, expect, test } from 'vitest';
import { coalesced, formatValuePath, slipsIn } from '../../src/chart';
import { chartOf } from './support';

const field = (name: string, value = name) =>
  `{{- with .Values.${value} }}\n      ${name}: {{ toJson . }}\n{{- end }}\n`;
const SHARED = field('tolerations') + field('nodeSelector');
const template = (guard: string, kind: string, fields: string) =>
  `{{- if ${guard} }}\nkind: ${kind}\nspec:\n${fields}{{- end }}`;
const IS_AGENT = 'eq .Values.mode "agent"';

function forgottenIn(first: string, second: string) {
  const helpers = `{{- define "scheduler" }}\n${field('schedulerName')}{{- end }}`;
  const chart = chartOf({ 'templates/_a.tpl': helpers, 'templates/a.yaml': first, 'templates/b.yaml': second });
  return slipsIn(chart, [coalesced(chart, {})], 34).flatMap((slip) =>
    slip.type === 'forgotten-value' ? [slip.kind, ...slip.paths.map(formatValuePath)] : [],
  );
}

describe('a value that only one of two alternative templates reads', () => {
  const deployment = (guard = 'eq .Values.mode "server"', name = 'schedulerName') =>
    template(guard, 'Deployment', SHARED + field(name));

  test.each([
    ['eq .Values.mode "server"', IS_AGENT],
    ['ne .Values.mode "agent"', IS_AGENT],
    ['and .Values.enabled (not .Values.everywhere)', 'and .Values.enabled .Values.everywhere'],
    ['eq .Values.mode "server"', 'has .Values.mode (list "agent" "node")'],
  ])('is found under %s and %s', (first, second) =>
    expect(forgottenIn(deployment(first), template(second, 'DaemonSet', SHARED))).toEqual([
      'DaemonSet',
      'schedulerName',
    ]),
  );

  test.each([
    ['both may be on', '.Values.agent', SHARED],
    ['a guard cannot be followed', `or (${IS_AGENT}) (gt .Values.nodes 1)`, SHARED],
    ['they share no settings', IS_AGENT, field('tolerations', 'agent.tolerations') + field('nodeSelector')],
    ['a helper reads it', IS_AGENT, `${SHARED}{{ include "scheduler" . }}`],
    ['a helper is not at hand', IS_AGENT, `${SHARED}{{ include "library.pod" . }}`],
    ['the other has a value of its own', IS_AGENT, SHARED + field('schedulerName', 'agent.scheduler')],
    ['the other fixes the field', IS_AGENT, `${SHARED}      schedulerName: own\n`],
  ])('is not found if %s', (_, guard, fields) =>
    expect(forgottenIn(deployment(), template(guard, 'DaemonSet', fields))).toEqual([]),
  );

  test('is not found if it may be meant for one kind alone', () =>
    expect(forgottenIn(deployment(undefined, 'affinity'), template(IS_AGENT, 'DaemonSet', SHARED))).toEqual([]));

  test("is found for a claim, but not for a StatefulSet's template of many", () => {
    const shared = field('accessModes', 'disk.accessModes') + field('storage', 'disk.size');
    const named = shared + field('volumeName', 'disk.volumeName');
    const found = (claim: string, set: string) =>
      forgottenIn(
        template('not .Values.many', 'PersistentVolumeClaim', claim),
        template('.Values.many', 'StatefulSet', set),
      );
    expect([found(shared, named), found(named, shared)]).toEqual([['PersistentVolumeClaim', 'disk.volumeName'], []]);
  });
});
