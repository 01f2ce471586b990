import { describe, expect, test } from 'vitest';
import { nodeHost, Workspace } from '../../../src/workspace';
import { isInstalled } from '../../support/folder';
import { block, pod } from '../../support/manifests';
import { committed } from '../support';

const holder = (key: string) => `${block.configMap('env')}data: { ${key}: value }\n`;
const reader = (image: string) =>
  pod('web', undefined, {
    image,
    container: 'env: [{ name: A, valueFrom: { configMapKeyRef: { name: env, key: key } } }]',
  });

describe.runIf(isInstalled('git'))('git', () => {
  const immutable = (file, severity = 'warning') => [
    expect.stringMatching(`^${file}:[789] ${severity} immutable-field`),
  ];
  test('an edit is played on top of HEAD', () => {
    const { write, check, commit } = committed();
    expect(check()).toEqual([]);
    write({ 'k8s/web.yaml': block.deployment('web', 'other') });
    expect(check()).toEqual(immutable('k8s/web.yaml'));
    expect(check('.', 'git:HEAD')).toEqual(immutable('k8s/web.yaml', 'error'));
    expect(check('.', 'empty')).toEqual([]);
    commit();
    expect(check()).toEqual([]);
    expect(check('k8s/web.yaml', 'git:HEAD~1')).toEqual(immutable('k8s/web.yaml', 'error'));
  });

  test.each([
    ['a branch', [], 0],
    ['a detached HEAD', ['checkout', '--detach'], 0],
    ['packed refs', ['pack-refs', '--all'], 1],
  ])('with %s, a save reads the commit again only once it has moved', (_, setUp, listings) => {
    const { root, write, git, commit } = committed();
    if (setUp.length > 0) git(...setUp);
    const commands = [];
    const host = {
      ...nodeHost,
      start: (command) => (
        commands.push(command.args.find((arg) => /^[a-z]+-[a-z]+$/.test(arg))),
        nodeHost.start(command)
      ),
    };
    const workspace = new Workspace({ host, roots: [root], trusted: true });
    const save = (app) => {
      write({ 'k8s/web.yaml': block.deployment('web', app) });
      commands.length = 0;
      workspace.invalidate([`${root}/k8s/web.yaml`, `${root}/.git`]);
      return workspace.check(workspace.sets()[0]).diagnostics.map(({ rule }) => rule);
    };
    expect(save('one')).toEqual(['immutable-field']);
    expect(save('two')).toEqual(['immutable-field']);
    expect(commands).toEqual(Array(listings).fill('ls-tree'));
    commit();
    expect(save('two')).toEqual([]);
    expect(save('web')).toEqual(['immutable-field']);
  });

  test('a baseline is played again when what it found in another set has changed', () => {
    const { root, write } = committed({ 'k8s/web.yaml': reader('web:1'), 'other/env.yaml': holder('key') });
    const open = () => new Workspace({ host: nodeHost, roots: [root], trusted: true });
    const phasesIn = (workspace) =>
      workspace
        .check(workspace.sets(`${root}/k8s`)[0])
        .simulation.shown.start.flatMap(({ kind, status }) => (kind === 'Pod' ? status.phase : []));
    const workspace = open();
    write({ 'k8s/web.yaml': reader('web:2') });
    expect(phasesIn(workspace)).toEqual(['Running']);
    write({ 'other/env.yaml': holder('another') });
    workspace.invalidate([`${root}/other/env.yaml`]);
    expect(phasesIn(open())).toEqual(['Pending']);
    expect(phasesIn(workspace)).toEqual(['Pending']);
  });

  test.each(['k8s/renamed.yaml', 'moved/web.yaml'])('a file that became %s keeps its history', (file) => {
    const { write, check } = committed();
    write({ 'k8s/web.yaml': null, [file]: block.deployment('web', 'other') });
    expect(check()).toEqual(immutable(file));
  });

  test('an object that moves into a file of another folder keeps its history, and is not left behind', () => {
    const { write, check } = committed({ 'other/all.yaml': block.configMap('other') });
    write({
      'k8s/web.yaml': block.configMap('new'),
      'other/all.yaml': `${block.deployment('web', 'other')}---\n${block.configMap('other')}`,
    });
    expect(check()).toEqual(immutable('other/all.yaml'));
  });

  describe.runIf(isInstalled('kustomize'))('of a kustomization', () => {
    test('a deleted overlay leaves what it rendered, and a renamed one does not', () => {
      const overlay = 'namespace: shop\nresources: [../k8s]';
      const { write, check } = committed({
        'k8s/kustomization.yaml': 'resources: [web.yaml, config.yaml]',
        'prod/kustomization.yaml': overlay,
      });
      write({ prod: null });
      expect(check()).toEqual(['prod/kustomization.yaml:1 information left-behind']);
      write({ 'live/kustomization.yaml': `# moved\n${overlay}` });
      expect(check()).toEqual([]);
    });

    test('a file that is kept out of git is taken as it is now', () => {
      const { write, check } = committed({
        '.gitignore': '*.env',
        'k8s/a.env': 'A=b',
        'k8s/kustomization.yaml': 'resources: [web.yaml]\nsecretGenerator: [{ name: a, envs: [a.env] }]',
      });
      expect(check()).toEqual([]);
      write({ 'k8s/web.yaml': block.deployment('web', 'other') });
      expect(check()).toEqual(immutable('k8s/web.yaml'));
    });
  });

  test('what has left the files is said', () => {
    const { write, check } = committed();
    write({ 'k8s/web.yaml': null });
    expect(check()).toEqual([expect.stringMatching(/^k8s\/config.yaml:1 \w+ left-behind/)]);
  });

  test.each([[{ k8s: null }], [{ 'k8s/web.yaml': null, 'k8s/config.yaml': '# gone' }]])(
    'a set of which nothing is left is said too',
    (change) => {
      const { write, check, checked } = committed({ 'other/a.yaml': block.configMap('a') });
      write(change);
      expect(check()).toEqual(['k8s/config.yaml:1 information left-behind']);
      expect(checked().diagnostics[0].message).toContain('ConfigMap `config` and Deployment `web`');
      expect([check('other'), check('.', 'empty')]).toEqual([[], []]);
    },
  );

  test('also if another environment names its objects alike, but for a Namespace that they share', () => {
    const namespace = 'apiVersion: v1\nkind: Namespace\nmetadata: { name: shop }\n';
    const both = { 'dev/a.yaml': block.configMap('a'), 'prod/a.yaml': block.configMap('a') };
    const { write, checked } = committed({ ...both, 'dev/ns.yaml': namespace, 'prod/ns.yaml': namespace });
    write({ dev: null, 'prod/a.yaml': `${block.configMap('a')}data: { a: b }\n` });
    expect(checked().diagnostics).toMatchObject([
      { message: '`dev` has left the files, but nothing deletes ConfigMap `a` from the cluster.' },
    ]);
  });

  describe.runIf(isInstalled('helm'))("a chart's values file", () => {
    const [DEV, PROD, COMMON] = ['dev', 'prod', 'common'].map((name) => `shop/values-${name}.yaml`);
    const CHART = {
      'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'shop/templates/web.yaml': block.deployment('shop', '{{ .Values.app | default "shop" }}'),
      [DEV]: 'app: dev\n',
    };
    const declaring = (sets: Record<string, string[]>, prod = 'app: prod') => ({
      '.drydockrc': JSON.stringify({
        sets: Object.entries(sets).map(([name, values]) => ({ name, path: 'shop', values })),
      }),
      [PROD]: prod,
    });
    const LEFT = [`${DEV}:1 information left-behind`];

    test.each([
      ['is one of two environments', { [PROD]: 'app: prod\n' }, { [DEV]: null }, LEFT],
      ['is the last environment', {}, { [DEV]: null }, LEFT],
      [
        'goes with its entry in `.drydockrc`',
        declaring({ dev: [DEV], prod: [PROD] }),
        { ...declaring({ prod: [PROD] }), [DEV]: null },
        LEFT,
      ],
      [
        'leaves an entry that stays',
        declaring({ prod: [PROD, DEV] }, 'app: dev'),
        { ...declaring({ prod: [PROD] }, 'app: dev'), [DEV]: null },
        [],
      ],
      ['is renamed', {}, { [DEV]: null, 'shop/values-qa.yaml': 'app: dev\n' }, []],
      ['is only for tests', { 'shop/ci/a-values.yaml': 'app: a\n' }, { 'shop/ci': null }, []],
      [
        'is shared',
        { [COMMON]: 'app: a\n', [DEV]: '{}' },
        { [COMMON]: null },
        [expect.stringMatching('immutable-field')],
      ],
    ])('that %s', (_, more, change, expected) => {
      const { write, check } = committed({ ...CHART, ...more });
      write(change);
      expect(check()).toEqual(expected);
    });
  });

  test('a named file that is a set by itself has not lost what was deleted beside it', () => {
    const { write, check } = committed({ 'k8s/extra.txt': block.configMap('extra') });
    write({ 'k8s/web.yaml': null });
    expect(check('k8s/extra.txt')).toEqual([]);
  });

  test('but not if it is pruned, or was part of a set that is still there', () => {
    const pruned = committed({ '.drydockrc': 'prune: true' });
    pruned.write({ k8s: null });
    expect(pruned.check()).toEqual([]);
    const declared = committed({ '.drydockrc': 'sets: [{ path: k8s }]', 'k8s/more/a.yaml': block.configMap('a') });
    declared.write({ 'k8s/more': null });
    expect(declared.check()).toEqual(['k8s/config.yaml:1 information left-behind']);
  });

  test('folders that hold the same objects each keep their own history when they move', () => {
    const [dev, prod] = [block.deployment('web', 'dev'), block.deployment('web', 'prod')];
    const { write, check } = committed({ 'dev/web.yaml': dev, 'prod/web.yaml': prod });
    write({ dev: null, prod: null, 'envs/dev/web.yaml': dev, 'envs/prod/web.yaml': prod });
    expect(check()).toEqual([]);
  });

  test('each of many changed folders gets its own past', () => {
    const each = (text) => Object.fromEntries(Array.from({ length: 14 }, (_, i) => [`f${i}/a.yaml`, text(`a${i}`)]));
    const { write, check } = committed(each(block.deployment));
    write(each((name) => block.deployment(name, 'other')));
    expect(check()).toEqual(Array(14).fill(expect.stringContaining('immutable-field')));
  });

  test('an object in a broken document has not left the files', () => {
    const { write, check } = committed();
    write({ 'k8s/web.yaml': `${block.deployment('web')}\toops` });
    expect(check()).toEqual(['k8s/web.yaml:18 error syntax']);
  });

  test('an alternative is no earlier version of the other', () => {
    const { write, check } = committed();
    write({ 'k8s/web-next.yaml': block.deployment('web', 'other') });
    expect(check()).toEqual([]);
  });
});
