import { expect, test } from 'vitest';
import { object, workload } from '../../support/manifests';
import { checkAlone, mark, summariesOf } from '../fixture';

test('removed-api, in a run and alone', () =>
  void checkAlone(mark(object('extensions/v1beta1', 'Ingress', 'in'), 'extensions/v1beta1', 'error: removed-api')));

test('silent for the version that replaced it', () =>
  void checkAlone(
    object(
      'networking.k8s.io/v1',
      'Ingress',
      'in',
      'spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }',
    ),
  ));

const old = (options: object) =>
  workload('web', options)
    .replace('apps/v1', 'extensions/v1beta1')
    .replace(/ *selector:.*\n/, '');

test.each([
  ['resources: { requests: { cpu: 2 }, limits: { cpu: 1 } }', 'invalid-field'],
  ['comand: [sh]', 'unknown-field'],
  ['args: sh', 'wrong-type'],
])('a fault of the pod is told along with it: %s', (container, rule) => {
  expect(summariesOf(old({ container })).sort()).toEqual(
    [`error ${rule} .*: Refused in \`apps/v1\` too: `, 'error removed-api']
      .sort()
      .map((each) => expect.stringMatching(each)),
  );
});

test.each(['', 'rollbackTo: { revision: 1 }'])('what changes with the version is not: %s', (spec) => {
  expect(summariesOf(old({ spec }))).toEqual([expect.stringContaining('removed-api')]);
});
