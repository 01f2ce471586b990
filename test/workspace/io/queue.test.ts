import { afterEach, expect, test, vi } from 'vitest';
import { Queue } from '../../../src/workspace/io/processes/queue';

afterEach(() => vi.useRealTimers());

function queued(width: number, ...names: string[]) {
  vi.useFakeTimers();
  const [queue, events] = [new Queue(width), new Set<string>()];
  const jobs = names.map((name) => ({
    timeoutMs: 1000,
    start: () => events.add(`${name} starts`),
    timeOut: () => events.add(`${name} times out`),
  }));
  for (const job of jobs) queue.add(job);
  return { queue, jobs, events: () => [...events] };
}

test('a job waits for a free place, unless it is promoted', () => {
  const { queue, jobs, events } = queued(1, 'a', 'b', 'c', 'd');
  queue.remove(jobs[0]);
  queue.promote(jobs[3]);
  queue.remove(jobs[1]);
  expect(events()).toEqual(['a starts', 'b starts', 'd starts']);
});

test('jobs that run together share the clock, and one that waits loses no time', () => {
  const { events } = queued(2, 'a', 'b', 'c');
  vi.advanceTimersByTime(1900);
  expect(events()).toEqual(['a starts', 'b starts']);
  vi.advanceTimersByTime(300);
  expect(events()).toEqual(['a starts', 'b starts', 'a times out', 'b times out']);
});
