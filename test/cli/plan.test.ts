import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { widgetDefinition } from '../support/deployers';
import { folderWith, isInstalled } from '../support/folder';
import { claim, configMap, env, object, secret, service, workload } from '../support/manifests';
import { dialling, letIn, served } from '../support/network';
import { account, binding, LEASES, READ_PODS, role, runningAs } from '../support/rbac';
import { INGRESS } from '../support/routes';

const CLI = join(import.meta.dirname, '../../dist/cli.js');
type Files = Record<string, string | null>;

function planOf(before: Files, after: Files, ...args: string[]) {
  const { root, commit, write } = folderWith(before);
  commit();
  write(after);
  const { stdout, status } = spawnSync(process.execPath, [CLI, 'plan', ...args], { cwd: root, encoding: 'utf8' });
  return { stdout, status };
}

const PRUNES = { '.drydockrc': 'prune: true' };
const textOf = (before: string, after: string, more = {}) =>
  planOf({ 'k8s/all.yaml': before, ...more }, { 'k8s/all.yaml': after }).stdout;
const jsonOf = (before: Files, after: Files, ...args: string[]) =>
  JSON.parse(planOf(before, after, '-o', 'json', ...args).stdout);
const changesOf = (before: string, after: string, more = {}) =>
  jsonOf({ 'k8s/all.yaml': before, ...more }, { 'k8s/all.yaml': after }).sets.flatMap(({ changes }) => changes);
const web = (options = {}) => workload('web', { spec: 'replicas: 3', ...options });
const broken = (name: string) => workload(name, { spec: 'replicas: -1' });

describe.runIf(isInstalled('git'))('changes', () => {
  test('a new image restarts the pods', () =>
    expect(changesOf(web() + configMap('a'), web({ image: 'web:2' }) + configMap('a'))).toMatchObject([
      {
        ...{ action: 'update', kind: 'Deployment', namespace: 'default', name: 'web', restarts: 3 },
        fields: [{ path: 'spec.template.spec.containers[0].image', before: 'web:1', after: 'web:2' }],
        rollout: { fewestReady: 3 },
      },
    ]));

  test('scaling restarts none', () => {
    expect(changesOf(web(), web({ spec: 'replicas: 5' }))).toMatchObject([{ restarts: 0 }]);
    expect(textOf(web(), web({ spec: 'replicas: 5' }))).toContain('changes: 3 → 5 pods\n');
  });

  test('a default that is spelt out, and the order of keys, change nothing', () =>
    expect(textOf(web(), web({ spec: 'revisionHistoryLimit: 10\nreplicas: 3' }))).toBe(
      'Plan: No changes. No new findings.\n',
    ));

  test('a field that is dropped goes back to its default', () =>
    expect(changesOf(web(), workload('web'))[0].fields).toMatchObject([
      { path: 'spec.replicas', before: 3, after: 1 },
    ]));

  test('a variable that is put first is one field, and an added probe has no defaults', () => {
    const probe = 'livenessProbe: { tcpSocket: { port: 80 } }';
    const [{ fields }] = changesOf(
      web({ container: env('B=b') }),
      web({ container: `${env('A=a', 'B=b')}, ${probe}` }),
    );
    expect(fields.map(({ label, after }) => [label, after])).toEqual([
      ['containers[main].env[A]', { name: 'A', value: 'a' }],
      ['containers[main].livenessProbe', { tcpSocket: { port: 80 } }],
    ]);
  });

  test.each([
    ['leave', {}],
    ['delete', PRUNES],
  ])('what leaves the files: %s', (action, settings) => {
    expect(changesOf(web() + configMap('a'), web(), settings)).toMatchObject([{ action, name: 'a' }]);
    const { sets } = jsonOf({ 'a/a.yaml': configMap('a'), 'b/b.yaml': web(), ...settings }, { a: null });
    expect(sets).toMatchObject([{ label: 'a', changes: [{ action, name: 'a' }] }]);
  });

  test('what a finalizer holds is not told as deleted', () => {
    const held = object('v1', 'ConfigMap', 'a', '', 'finalizers: [example.com/keep]');
    const text = textOf(web() + held + configMap('b'), web(), PRUNES);
    expect(text).toContain(
      'default/a stays in the cluster, terminating: its deletion waits for finalizer example.com/keep',
    );
    expect(text).toContain('Plan: 1 deleted and 1 left terminating');
  });

  test('a refusal has its cause, and comes before a creation', () =>
    expect(changesOf(web(), configMap('a') + web({ labels: 'app: shop' }))).toMatchObject([
      { action: 'refuse', faults: [expect.stringContaining('spec.selector')] },
      { action: 'create', name: 'a' },
    ]));

  test.each(['text', 'markdown', 'json', 'github'])('%s holds no value of a Secret', (format) => {
    const [before, after] = ['password: hunter2, same: kept-value', 'password: swordfish, same: kept-value, pin: open'];
    const { stdout } = planOf({ 's.yaml': secret('db', before) }, { 's.yaml': secret('db', after) }, '-o', format);
    for (const value of ['hunter2', 'swordfish', 'kept-value'])
      for (const form of [value, btoa(value)]) expect(stdout).not.toContain(form);
    expect(stdout).toContain({ json: '"data.password"', github: '1 changed' }[format] ?? 'data.password: changed');
  });

  test('nor is a value shown where it is copied to', () => {
    const app = (password: string, host: string) =>
      secret('db', `password: ${password}`) +
      web({ container: env(`A="pg://u:${password}@db"`, `B="pg://u:${password}@${host}"`) });
    const text = textOf(app('hunter2', 'one'), app('swordfish', 'two'));
    expect(text).not.toMatch(/hunter2|swordfish/);
    expect(text).toContain('env[A].value: changed (secret)');
    expect(text).toContain('env[B].value: pg://u:REDACTED@one → pg://u:REDACTED@two');
  });

  test('a hook is counted apart', () => {
    const hook = (image: string) =>
      workload('migrate', { kind: 'Job', image, metadata: 'annotations: { argocd.argoproj.io/hook: PreSync }' });
    expect(textOf(hook('m:1'), hook('m:2'))).toMatch(/migrate is sent as a hook\n[^]*Plan: 1 hook sent, in 1 set/);
  });

  test('version labels are one line', () => {
    const labelled = (version: number) =>
      ['a', 'b'].map((name) => object('v1', 'ConfigMap', name, '', `labels: { helm.sh/chart: c-${version} }`)).join('');
    expect(textOf(labelled(1), labelled(2))).toContain(
      'New version labels\n  ~ 2 objects in 1 set, with no other change\n',
    );
  });

  test("a definition's schema is one line, which names the fields that it loses", () =>
    expect(textOf(widgetDefinition(), widgetDefinition('colour: { type: string }'))).toMatch(
      /changes\n +its schema changes in 2 places, and loses size\n\n/,
    ));

  test('many of a kind share a line', () =>
    expect(textOf(web(), web() + ['a', 'b', 'c'].map((name) => configMap(name)).join(''))).toContain(
      '+ 3 ConfigMaps are created: a, b and c\n',
    ));

  test('so do those that change alike', () => {
    const all = (mode: string) =>
      ['a', 'b', 'c'].map((name) => workload(name, { container: env(`M=${mode}`) })).join('');
    expect(textOf(all('slow'), all('fast'))).toMatch(
      /3 Deployments are changed: a, b and c. 3 pods restart\n +containers\[main].env\[M].value: slow → fast\n\n/,
    );
  });

  test('an argument that is taken from the middle is one field', () =>
    expect(changesOf(web({ container: 'args: [a, b, c]' }), web({ container: 'args: [a, c]' }))[0].fields).toEqual([
      { path: 'spec.template.spec.containers[0].args[1]', label: 'containers[main].args[1]', before: 'b' },
    ]));

  test('the same change in two sets is told once', () => {
    const both = (image: string) =>
      Object.fromEntries(['a', 'b'].map((set) => [`${set}/w.yaml`, web({ image, metadata: `namespace: ${set}` })]));
    const { stdout } = planOf(both('web:1'), both('web:2'));
    expect(stdout).toContain('In 2 sets: a and b\n');
    expect(stdout.match(/web:2/g)).toHaveLength(1);
  });

  test.runIf(isInstalled('kustomize'))('a generated ConfigMap is compared with the one that it follows', () => {
    const root = (mode: string) => ({
      'kustomization.yaml': `configMapGenerator: [{ name: app, literals: [MODE=${mode}, SAME=1] }]`,
    });
    expect(planOf(root('slow'), root('fast')).stdout).toMatch(
      /takes the place of app-\w+\n +data.MODE: slow → fast\n\n/,
    );
  });
});

describe.runIf(isInstalled('git'))('consequences', () => {
  const reader = (rules: string) =>
    account('app') + role('reader', rules) + binding('reader', 'Role/reader', 'app') + runningAs('app');
  const recreated = (image: string) =>
    web({ image, spec: 'strategy: { type: Recreate }' }) + service('web', 'app: web');
  const shop = served('stock') + dialling('till');
  test.each([
    [web() + claim('books'), web(), '! PersistentVolumeClaim `books` is deleted. The data is lost.'],
    [recreated('web:1'), recreated('web:2'), '! Service `web` has no backends for'],
    [shop + letIn(), shop + letIn(undefined, 'port: 81'), '! Deployment `till` can no longer reach Service `stock`.'],
    [
      shop + INGRESS,
      shop + INGRESS.replace('number: 80', 'number: 81'),
      '! Ingress `stock` can no longer reach Service `stock`.',
    ],
    [served('stock') + workload('till'), shop, '# Deployment `till` will now call Service `stock`.'],
    [reader(READ_PODS), reader(LEASES), 'will lose, in namespace `default`: `get` and `list` on `pods`.'],
    [reader(READ_PODS), reader(LEASES), 'will gain, in namespace `default`: `update` on `leases'],
  ])('%#', (before, after, line) => expect(textOf(before, after, PRUNES)).toContain(line));
});

test.runIf(isInstalled('git'))('a Service that goes with its Namespace has no outage', () => {
  const inShop = (web() + service('web', 'app: web')).replaceAll('name: web }', 'name: web, namespace: shop }');
  const text = textOf(
    object('v1', 'Namespace', 'shop') + inShop + configMap('kept'),
    inShop + configMap('kept'),
    PRUNES,
  );
  expect(text).toContain('Namespace `shop` is deleted');
  expect(text).not.toContain('has no backends');
});

describe.runIf(isInstalled('git'))('findings', () => {
  test('a note that repeats a change is only in the JSON', () => {
    const [before, after] = [web() + service('web', 'app: web'), web()];
    expect(textOf(before, after)).toMatch(/stays in the cluster\n\n.*No new findings/);
    expect(jsonOf({ 'k8s/all.yaml': before }, { 'k8s/all.yaml': after }).findings).toMatchObject([
      { rule: 'left-behind', new: true },
    ]);
  });

  const OLD = { 'k8s/all.yaml': broken('old') };
  const novelty = (after: Files, ...args: string[]) => {
    const { stdout, status } = planOf(OLD, after, '-o', 'json', ...args);
    const { findings, mended } = JSON.parse(stdout);
    return { status, new: findings.map((finding) => finding.new), mended: mended.length };
  };

  test.each([
    ['nothing changes', {}, { status: 0, new: [false], mended: 0 }],
    ['its line moves', { 'k8s/all.yaml': web() + broken('old') }, { status: 0, new: [false], mended: 0 }],
    ['its file moves', { 'k8s/all.yaml': null, 'k8s/b.yaml': broken('old') }, { status: 0, new: [false], mended: 0 }],
    ['it is made twice', { 'k8s/all.yaml': broken('a') + broken('old') }, { status: 1, new: [true, false], mended: 0 }],
    ['it is mended', { 'k8s/all.yaml': workload('old') }, { status: 0, new: [], mended: 1 }],
    ['it passes to another', { 'k8s/all.yaml': workload('old') + broken('a') }, { status: 1, new: [true], mended: 1 }],
  ])('an old error, when %s', (_, after, expected) => expect(novelty(after)).toEqual(expected));

  test.runIf(isInstalled('kustomize'))('what a set that no longer renders had is not mended', () => {
    const before = { ...OLD, 'k8s/kustomization.yaml': 'resources: [all.yaml]' };
    const plan = jsonOf(before, { 'k8s/kustomization.yaml': 'resources: [all.yaml, all.yaml]' });
    expect(plan).toMatchObject({ untold: ['k8s'], mended: [] });
  });

  test('onto an empty cluster, all are new', () =>
    expect(novelty({}, '--baseline', 'empty')).toEqual({ status: 1, new: [true], mended: 0 }));

  test('so are those of a set that has a baseline of its own', () =>
    expect(planOf({ ...OLD, '.drydockrc': 'sets: [{ path: k8s, baseline: empty }]' }, {}).status).toBe(1));

  test('a document that does not parse is not told as deleted', () => {
    const text = textOf(web() + claim('books'), web() + claim('books').replace('spec:', 'spec: ['), PRUNES);
    expect(text).not.toMatch(/deleted|lost/);
    expect(text).toContain('The changes to 1 set cannot be told. 1 new error.');
  });

  test('a baseline that cannot be had is never "No changes"', () => {
    const { stdout, status } = planOf(OLD, {}, '--baseline', 'git:nowhere');
    expect(status).toBe(2);
    expect(stdout).toContain('No changes in what was played. The changes to 1 set cannot be told.');
  });
});

describe.runIf(isInstalled('git') && isInstalled('helm'))('a chart', () => {
  const chart = (name: string, files: Files) =>
    Object.fromEntries(
      Object.entries({ 'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: 1.0.0`, ...files }).map(
        ([file, text]) => [`${name}/${file}`, text],
      ),
    );
  const noveltyOf = (before: Files, after: Files) =>
    jsonOf(before, after).findings.map(
      (each) => `${each.rule} ${each.uncovered ? 'uncovered' : each.new ? 'new' : 'old'}`,
    );
  const whenOn = (text: string) => `{{- if .Values.extra }}\n${text}{{- end }}\n`;
  const template = (text: string) => ({ 'shop/templates/a.yaml': text });
  const SHOP = chart('shop', { 'values.yaml': 'extra: false', 'templates/b.yaml': configMap('b') + whenOn('') });

  test('a value that each upgrade draws anew is old, unless the change adds it', () => {
    const drawn = template(secret('db', 'token: {{ randAlphaNum 9 }}'));
    const edit = { 'shop/templates/b.yaml': configMap('b', 'a: b') + whenOn('') };
    expect(noveltyOf({ ...SHOP, ...drawn }, edit)).toEqual(['redrawn-on-upgrade old']);
    expect(noveltyOf({ ...SHOP, ...template(secret('db', 'token: fixed')) }, drawn)).toEqual([
      'redrawn-on-upgrade new',
    ]);
  });

  test('a fault in a part that is off is old, though only the edit of its template has it tried', () => {
    const before = {
      ...SHOP,
      ...chart('other', { 'templates/c.yaml': configMap('c') }),
      ...template(whenOn(broken('a'))),
    };
    expect(noveltyOf(before, template(whenOn(broken('a')) + configMap('d')))).toEqual(['invalid-field old']);
  });

  test.each([
    ['the chart', (text: string) => text],
    ['a part that is off', whenOn],
  ])('what a failed render of %s hid is neither old nor blamed on the repair', (_, wrap) => {
    const repaired = configMap('d', 'a: b');
    const before = { ...SHOP, ...template(wrap(broken('a') + configMap('d', 'a: {{ .Values.no.such }}'))) };
    const after = template(wrap(broken('a') + repaired + workload('e', { spec: 'replicas: -2' })));
    expect(noveltyOf(before, after).filter((each) => each.startsWith('invalid'))).toEqual([
      'invalid-field new',
      'invalid-field uncovered',
    ]);
    const { stdout, status } = planOf(before, template(wrap(broken('a') + repaired)), '--fail-on', 'warning');
    expect(stdout).toMatch(/The baseline could not show 1 (error|warning), which may be old/);
    expect(status).toBe(1);
  });

  test('a deleted environment leaves its release behind', () => {
    const before = { ...SHOP, ...PRUNES, 'shop/values-dev.yaml': 'extra: 1', 'shop/values-prod.yaml': 'extra: 2' };
    expect(jsonOf(before, { 'shop/values-dev.yaml': null })).toMatchObject({
      sets: [{ label: 'shop (dev)', changes: [{ action: 'leave', name: 'b' }] }],
      findings: [{ file: 'shop/values-dev.yaml', message: expect.stringContaining('nothing uninstalls its release') }],
    });
  });
});

describe.runIf(isInstalled('git'))('markdown', () => {
  test("keeps users' text in code", () => {
    const text = JSON.stringify('a\n```\n@team <img src=x>\n/close');
    const files = (value: string) => ({ '<b>@a/c.yaml': configMap('a', `text: ${value}`) });
    const { stdout } = planOf(files('a'), files(text), '-o', 'markdown');
    expect(stdout).toContain('+ @team <img src=x>');
    expect(stdout.replace(/^```diff\n[^]*?^ {0,3}```$/gm, '')).not.toMatch(/@|<img|<b>|\/close/);
  });

  test('fits one comment', () => {
    const sets = (value: string) =>
      Array.from({ length: 60 }, (_, i) => {
        const data = Object.fromEntries([...'abcdefgh'].map((key) => [key, `${i} ${`${value} `.repeat(40)}`]));
        return [`set-${i}/c.yaml`, configMap(`c${i}`, data)];
      });
    const { stdout } = planOf(Object.fromEntries(sets('a')), Object.fromEntries(sets('b')), '-o', 'markdown');
    expect(stdout.length).toBeLessThan(65_536);
    expect(stdout).toMatch(/\d+ more sections did not fit/);
  });
});
