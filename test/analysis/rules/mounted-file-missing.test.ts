import { expect, test } from 'vitest';
import { certificate } from '../../support/add-ons';
import { configMap, env, workload } from '../../support/manifests';
import { fixes } from '../fixes/support';
import { checkFindings, mark, summariesOf, upgrade } from '../fixture';

const FINDING = 'warning: mounted-file-missing';
const tasks = configMap('tasks', 'seed.sh: a, app.yaml: b');

function running(fields: string, { volume = 'configMap: { name: tasks }', mount = '', mounts = '' } = {}) {
  return workload('web', {
    pod: `volumes: [{ name: v, ${volume} }, { name: w, emptyDir: {} }]`,
    container: `${fields}, volumeMounts: [{ name: v, mountPath: /opt/tasks${mount} }${mounts}]`,
  });
}
const script = (text: string) => running(`command: [sh, -c, ${JSON.stringify(text)}]`);
const PREPARE = 'command: [sh, /opt/tasks/prepare.sh]';

test('a command runs a file that is no key', () => {
  const text = tasks + mark(running(PREPARE), '/opt/tasks/prepare.sh', FINDING);
  expect(checkFindings(text)[0].message).toBe(
    'Container `main` finds no `/opt/tasks/prepare.sh`: the volume of ConfigMap `tasks` holds only `seed.sh` and `app.yaml`.',
  );
  expect(fixes(text).offered).toMatchObject([{ edits: [{ value: '/opt/tasks/seed.sh' }] }]);
});

test.each([
  ['an option', running('args: [--config=/opt/tasks/config.yml]')],
  ['a variable', running(env('CONFIG=file:/opt/tasks/other.toml'))],
  ['a script', script('set -e\nexec app -c "/opt/tasks/a.conf"')],
  ['a probe', running('livenessProbe: { exec: { command: [/opt/tasks/alive.sh] } }')],
  ['the working folder', running('workingDir: /opt/tasks, command: [./run.sh]')],
  [
    'a key that `items` leaves out',
    running('args: [/opt/tasks/app.yaml]', {
      volume: 'configMap: { name: tasks, items: [{ key: seed.sh, path: seed.sh }] }',
    }),
  ],
  [
    '`items` of an unknown Secret',
    running(PREPARE, { volume: 'secret: { secretName: vault, items: [{ key: a, path: b }] }' }),
  ],
  [
    'a projection',
    running(PREPARE, {
      volume: 'projected: { sources: [{ configMap: { name: tasks } }, { serviceAccountToken: { path: token } }] }',
    }),
  ],
  [
    "a Certificate's Secret",
    certificate('a', 'secretName: tls, issuerRef: { name: a }') +
      running('args: [/opt/tasks/cert.pem]', { volume: 'secret: { secretName: tls }' }),
  ],
])('a path in %s', (_, text) =>
  expect(summariesOf(tasks + text)).toEqual([expect.stringMatching(/^warning mounted-file-missing/)]),
);

test('a subPath that is no key', () => {
  const text = tasks + mark(running('tty: true', { mount: '/a, subPath: app.yml' }), 'app.yml', FINDING);
  expect(checkFindings(text)[0].message).toMatch(/^An empty folder is mounted at `\/opt\/tasks\/a`/);
  expect(fixes(text).offered.map(({ title }) => title)).toEqual(['Change to app.yaml']);
});

test('a key that this change renames', () => {
  const text = upgrade(
    configMap('tasks', 'prepare.sh: a') + running(PREPARE),
    configMap('tasks', 'init: a') + running(PREPARE),
  );
  expect(summariesOf(text)).toContainEqual(
    expect.stringContaining('this change takes key `prepare.sh` out of ConfigMap `tasks`. Did you mean `init`?'),
  );
});

test.each([
  ['a key', running('args: [/opt/tasks//seed.sh, /opt/tasks, /opt/tasks/]')],
  [
    'a folder of `items`',
    running('args: [/opt/tasks/bin]', { volume: 'configMap: { name: tasks, items: [{ key: seed.sh, path: bin/a }] }' }),
  ],
  [
    'a nested mount',
    running('args: [/opt/tasks/a/b/c, /opt/tasks/a]', { mounts: ', { name: w, mountPath: /opt/tasks/a/b }' }),
  ],
  ['a longer folder name', running('args: [/opt/tasks.d/a]')],
  ['patterns and variables', running('args: ["/opt/tasks/x*.sh", "/opt/tasks/run-$MODE.sh", "/opt/tasks/x{a,b}"]')],
  ['a URL', running('args: ["http://files/opt/tasks/a"]')],
  ['a name without its extension', running('args: [--config=/opt/tasks/app]')],
  ['a file that is tested for', script('if [ -f /opt/tasks/extra.sh ]; then\n  . /opt/tasks/extra.sh\nfi')],
  ['a failure that is tolerated', script('cat /opt/tasks/extra || true')],
  ['a comment', script('# See /opt/tasks/README\napp')],
  ['a file that is written', running('args: [--pid-file, /opt/tasks/app.pid]')],
  ['an optional file', running(env('SPRING_CONFIG_IMPORT=optional:file:/opt/tasks/more.yaml'))],
  ['an optional volume', running(PREPARE, { volume: 'configMap: { name: tasks, optional: true }' })],
  ['an unknown object', running(PREPARE, { volume: 'secret: { secretName: vault }' })],
  ['a placeholder', configMap('empty', '') + running(PREPARE, { volume: 'configMap: { name: empty }' })],
])('silent for %s', (_, text) => void checkFindings(tasks + text));
