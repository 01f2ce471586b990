import { expect, test } from 'vitest';
import { parseScenario } from '../../src/kubectl';
import { OBJECTS_MAX, Source } from '../../src/manifest';
import { MemoryHost, memoryWorkspace } from '../support/memory-host';
import { play } from '../support/play';
import { brief, configMap } from '../workspace/fixtures';
import { checkTargets } from '../../src/workspace';

test.each([`${configMap('a')}---\n`, '{}\n'])('too many documents are refused before any is parsed', (document) => {
  const { problems, sections } = new Source('a', document.repeat(OBJECTS_MAX + 1));
  expect([sections, problems]).toMatchObject([
    [],
    [{ rule: 'input-limit', message: expect.stringContaining('30000 documents') }],
  ]);
});

test('too many objects are not run, which is said', () => {
  const items = Array.from({ length: OBJECTS_MAX + 1 }, (_, index) => ({ metadata: { name: `a${index}` } }));
  const { workspace } = memoryWorkspace({
    'a.json': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMapList', items }),
  });
  const { diagnostics, simulation } = workspace.check(workspace.sets()[0]);
  expect([brief(diagnostics), simulation]).toEqual([['a.json:1 warning input-limit'], undefined]);
});

test('a scenario that is too long is refused once, at the first line past the limit', () => {
  expect(parseScenario('sleep 1\n'.repeat(20_000)).problems).toMatchObject([{ line: 10_001 }]);
  expect(parseScenario('nothing\n'.repeat(20_000)).problems).toHaveLength(200);
});

test('a long sleep beside a crash loop is cut short, and so is the next', () => {
  const { steps } = play('assume * fails=crash\nkubectl run a --image=a\nsleep 8000h\nsleep 8000h\nkubectl get pods');
  expect(steps.slice(2).map(({ ending }) => ending.type)).toEqual(['budget', 'budget', 'repeating']);
});

test('a file that is deleted between the search and the reading is said', () => {
  const host = new MemoryHost({ '/repo/a.yaml': configMap('a'), '/repo/b.yaml': configMap('B') });
  const listing = host.list('/repo');
  host.list = (folder) => (folder === '/repo' ? listing : undefined);
  host.files.delete('/repo/a.yaml');
  expect(brief(checkTargets({ host, folder: '/repo', targets: ['/repo'] }).diagnostics)).toEqual([
    'a.yaml:1 warning unreadable',
    'b.yaml:4 error invalid-field',
  ]);
});
