import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { folderWith, isInstalled } from '../support/folder';
import { workload } from '../support/manifests';

const SCRIPT = join(import.meta.dirname, '../../scripts/action.sh');
const broken = (name: string) => workload(name, { spec: 'replicas: -1' });

/** A shallow clone of a branch, whose base has moved on since the branch left it. */
function pullRequest(change: Record<string, string>) {
  const origin = folderWith({ 'my k8s/web.yaml': workload('web'), 'my k8s/old.yaml': broken('old') });
  origin.commit();
  origin.git('branch', '-M', 'main');
  origin.git('checkout', '-b', 'change');
  origin.write(change);
  origin.commit();
  origin.git('checkout', 'main');
  origin.write({ 'my k8s/later.yaml': workload('later') });
  origin.commit();
  const runner = folderWith({ summary: '', output: '' });
  runner.git('clone', '--depth=1', '--branch=change', pathToFileURL(origin.root).href, 'work');
  return (inputs = {}) => {
    const [summary, output] = [join(runner.root, 'summary'), join(runner.root, 'output')];
    const env = {
      ...process.env,
      ...{ RUNNER_TEMP: runner.root, DRYDOCK_CACHE: join(runner.root, 'cache') },
      ...{ GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: output },
      ...{ INPUT_PATHS: 'my k8s\n', INPUT_BASE: 'main', INPUT_FAIL_ON: 'error', INPUT_FETCH: 'true', ...inputs },
    };
    const { status, stdout } = spawnSync('bash', [SCRIPT], { cwd: join(runner.root, 'work'), env, encoding: 'utf8' });
    return { status, stdout, summary: readFileSync(summary, 'utf8'), output: readFileSync(output, 'utf8') };
  };
}

describe.runIf(isInstalled('git') && process.platform === 'linux')('the action', () => {
  test('plans onto the merge base, and passes over an old error', () => {
    const { status, stdout, summary, output } = pullRequest({
      'my k8s/web.yaml': workload('web', { image: 'web:2' }),
    })();
    expect(status).toBe(0);
    expect(stdout).not.toContain('::error');
    expect(summary).toContain('web:1 → web:2');
    expect(summary).not.toContain('later');
    expect(readFileSync(output.trim().replace('markdown-file=', ''), 'utf8')).toBe(summary);
  });

  test('annotates a new error, and fails', () => {
    const { status, stdout, summary } = pullRequest({ 'my k8s/new.yaml': broken('new') })();
    expect(status).toBe(1);
    expect(stdout.match(/^::error file=[^,]*/gm)).toEqual(['::error file=my k8s/new.yaml']);
    expect(summary).toContain('1 new error (1 old)');
  });

  test('plans a shard', () => {
    const plan = pullRequest({ 'my k8s/new.yaml': broken('new') });
    expect(['1/2', '2/2'].map((shard) => plan({ INPUT_SHARD: shard }))).toMatchObject([
      { status: 1, summary: expect.stringContaining('Shard 1/2: ') },
      { status: 0, summary: expect.stringContaining('Shard 2/2: No changes.') },
    ]);
  });

  test.each(['', '0'.repeat(40), 'nowhere'])('fails for the base "%s"', (base) =>
    expect(pullRequest({ 'a.txt': '' })({ INPUT_BASE: base })).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('::error title=Drydock::'),
    }),
  );
});
