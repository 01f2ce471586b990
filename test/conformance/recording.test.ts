import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { departures, recordingOf, recordingPath } from './recording';

const folder = mkdtempSync(join(tmpdir(), 'drydock-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (ready: number, peak: number, node: string) => [
  { exitCode: 0, peaks: { web: peak }, objects: { web: { ready, node }, db: { ready: 1 } } },
  { exitCode: 0, objects: { web: { ready, node } } },
];

const file = join(folder, 'case.drydock');
writeFileSync(recordingPath(file), recordingOf([run(2, 3, 'a'), run(2, 5, 'b')]));

test('what real runs disagree on is free, and a peak may lie between theirs', () => {
  expect(departures(file, run(2, 4, 'c'))).toEqual([]);
});

test('a difference is reported at each step that shows it', () => {
  expect(departures(file, run(1, 6, 'a'))).toEqual([
    'step 1 > peaks > web: recorded {"from":3,"to":5}, found 6',
    'step 1 > objects > web > ready: recorded 2, found 1',
    'step 2 > objects > web > ready: recorded 2, found 1',
  ]);
});

test('an object that should be gone is reported', () => {
  const [first] = run(2, 4, 'a');
  expect(departures(file, [first, { exitCode: 0, objects: first.objects }])).toEqual([
    'step 2 > objects > db: recorded nothing, found {"ready":1}',
  ]);
});
