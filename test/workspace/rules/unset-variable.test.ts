import { expect, test } from 'vitest';
import { kustomization, repository, settings, web, yaml } from '../gitops/flux/support';

const substituting = (postBuild, manifest) =>
  repository({ 'sync/a.yaml': kustomization('app', { postBuild }), 'app/a.yaml': manifest });
const SET = { substitute: { COUNT: '2' } };

test('a misspelt variable is one finding, which names the one that is set', () => {
  const { marks, checked } = substituting(SET, web('web', '${CONUT}'));
  expect(marks()).toEqual(['unset-variable app/a.yaml: replicas: ${CONUT}']);
  expect(checked().diagnostics[0].message).toContain('Did you mean `COUNT`?');
});

test.each(['echo ${HOME}', 'echo ${__value.raw}'])('`%s` in a script is not left alone by Flux', (script) =>
  expect(substituting(SET, settings('a', { script })).marks()).toEqual([
    `unset-variable app/a.yaml: script: ${script}`,
  ]),
);

test.each(['echo $${HOME}', 'echo $HOME', '${LEVEL:=info}'])('`%s` is fine', (script) =>
  expect(substituting(SET, settings('a', { script })).marks()).toEqual([]),
);

test('any variable may be set by an object that is not in the files', () =>
  expect(
    substituting({ substituteFrom: [{ kind: 'Secret', name: 'by-hand' }] }, web('web', '${COUNT}')).marks(),
  ).toEqual([]));

test('without `postBuild`, only a variable that is refused is marked', () => {
  expect(substituting(undefined, web('web', '${COUNT}')).marks()).toEqual([
    'unset-variable app/a.yaml: replicas: ${COUNT}',
  ]);
  expect(substituting(undefined, settings('a', { script: 'echo ${HOME}' })).marks()).toEqual([]);
});

test("a part of a Secret's value is not taken for a name", () => {
  const { diagnostics } = substituting(SET, settings('a', { password: 'x${hunter2}' }, 'Secret')).checked();
  expect(diagnostics).toMatchObject([{ rule: 'unset-variable', message: expect.not.stringContaining('hunter2') }]);
});

test.each([
  ['set -e\nDIR=/tmp\nls ${DIR}', 1],
  ['for each in a b; do echo ${each}; done', 1],
  ['set -e\nDIR=/tmp\nls $${DIR} ${OTHER}', 0],
  ['set -e\nDIR="${DIR}"', 0],
  ['HOST=a\nURL=${HOST}', 0],
])("a script's own variable is not among those of an unknown object: %j", (script, count) => {
  const { marks } = substituting({ substituteFrom: [{ kind: 'Secret', name: 'by-hand' }] }, settings('a', { script }));
  expect(marks()).toEqual(Array(count).fill(expect.stringMatching(/^unset-variable/)));
});

test.each([
  [{ CLAIM: 'a' }, ['unset-variable sync/a.yaml: CLAIM: a']],
  [{ BACKUP_CLIAM: 'a' }, ['unset-variable sync/a.yaml: BACKUP_CLIAM: a']],
  [{ CLAIM: 'a', BACKUP_CLAIM: 'a' }, []],
  [{ OTHER: 'a' }, []],
])('a variable that nothing reads, beside one that keeps its default: %j', (substitute, marks) =>
  expect(substituting({ substitute }, settings('a', { claim: '${BACKUP_CLAIM:=data}' })).marks()).toEqual(marks),
);

test.each([
  [{ PING_ID: 'a' }, 1],
  [{ PING_ID: '${PING_ID:-a}' }, 0],
  [{ OTHER: 'a' }, 0],
])("a default does not save a variable of the container's own: %j", (env, count) => {
  const job = yaml('example.test/v1', 'Task', 'a', { spec: { env, script: 'ping ${PING_ID:-}' } });
  expect(substituting(SET, job).marks()).toHaveLength(count);
});

test.each([
  [{ COUNT: '2' }, 1],
  [{ count: '2' }, 0],
])('a name in small letters is not among unknown variables that are in capitals: %j', (substitute, count) => {
  const postBuild = { substitute, substituteFrom: [{ kind: 'Secret', name: 'by-hand' }] };
  expect(substituting(postBuild, settings('a', { board: 'a\n${datasource}' })).marks()).toHaveLength(count);
});

test.each([
  ['n${COUNT:=${OTHER}}', 'The default that holds it is not taken'],
  ['${LEVEL:=${OTHER}}', 'leaves it blank'],
  ['${COUNT:=${OTHER}} ${OTHER}', 'leaves it blank'],
])('Flux reads every default: %s', (text, says) =>
  expect(substituting(SET, settings('a', { text })).checked().diagnostics).toMatchObject([
    { message: expect.stringContaining(says) },
  ]),
);

test('an object that also takes the variable elsewhere is told that it is blank', () =>
  expect(
    substituting(SET, settings('a', { a: 'n${COUNT:=${OTHER}}', b: '${OTHER}' })).checked().diagnostics,
  ).toMatchObject([{ message: expect.stringContaining('leaves it blank') }]));
