import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeHost } from '../../../src/workspace';
import { listen } from '../../../src/workspace/io/processes/loopback';

async function started() {
  const asked: string[] = [];
  const server = await listen((url) => Promise.resolve({ status: 200, body: JSON.stringify(asked.push(url)) }));
  onTestFinished(() => server.close());
  return { server, asked, origin: new URL(server.address).origin };
}

test('it answers a GET that has the token, on loopback', async () => {
  const { server, asked } = await started();
  expect(await (await fetch(`${server.address}/api?a=1`)).json()).toBe(1);
  expect(asked).toEqual(['/api?a=1']);
  expect(new URL(server.address).hostname).toBe('127.0.0.1');
});

test('it refuses a request without the token, and any write', async () => {
  const { server, asked, origin } = await started();
  const responses = await Promise.all([
    fetch(`${origin}/api`),
    fetch(`${origin}/${'0'.repeat(48)}/api`),
    fetch(`${server.address}/api`, { method: 'POST' }),
  ]);
  expect(responses.map(({ status }) => status)).toEqual([401, 401, 405]);
  expect(asked).toEqual([]);
});

/** A program that prints what its own server answers. */
function asking(answer: () => string) {
  const script = 'http.get(process.argv[1] + "/a", (response) => response.pipe(process.stdout))';
  return nodeHost
    .withServer(
      () => ({ status: 200, body: answer() }),
      (address) =>
        nodeHost.start({ program: process.execPath, args: ['-e', script, address], folder: '.', timeoutMs: 60_000 }),
    )
    .map(({ stdout }) => Buffer.from(stdout).toString());
}

test('programs that run together each have their own', () => {
  const [first, second] = [asking(() => 'first'), asking(() => 'second')];
  expect([second.result(), first.result()]).toEqual(['second', 'first']);
});

test('a program whose request has waited for long is run once more', () => {
  let answers = 0;
  const started = asking(() => String(++answers));
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
  onTestFinished(() => clock.mockRestore());
  expect(started.result()).toBe('2');
});
