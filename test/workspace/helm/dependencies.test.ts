import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { fits, versionWithin } from '../../../src/workspace/helm/dependencies';
import { folderWith, isInstalled } from '../../support/folder';
import { claim, configMap, service, workload } from '../../support/manifests';
import { memoryWorkspace } from '../../support/memory-host';
import { chartAt, printing } from './support';

const needs = (entry: string) => `dependencies:\n  - { ${entry} }\n`;
const REMOTE = 'name: db, version: 1.x.x, repository: "oci://example.com/charts"';
const INVALID = workload('db', { spec: 'replicas: -1' });
const shop = (entry: string, files = {}) =>
  chartAt('shop', { 'templates/a.yaml': configMap('a'), ...files }, needs(entry));
const unplayed = ({ notSimulated }) => notSimulated.map(({ kind, name }) => `${kind} ${name}`);

test.each([
  ['1.x.x', '1.0.0'],
  ['>= 1.2.3, < 2', '1.2.3'],
  ['~2.1', '2.1.0'],
  ['3.0.0-rc.1', '3.0.0-rc.1'],
  ['', '0.0.0'],
])('a version within %j is %s', (range, version) => expect(versionWithin(range)).toBe(version));

test.each([
  ['1.3.0-beta.2', '^1.0.0-0', true],
  ['1.3.0-beta.2', '>= 1.0.0-0', true],
  ['1.3.0-beta.2', '^1.0.0', false],
  ['1.3.0-beta.2', '1.0.0 - 2.0.0', false],
  ['1.3.0-beta.2', '1.x || ^2.0.0-0', false],
  ['1.4.0', '>= 1.0, != 1.5.0', true],
  ['1.5.0', '>= 1.0, != 1.5.0', false],
])('that %s is within %j is %s', (version, range, expected) => expect(fits(version, range)).toBe(expected));

describe.runIf(isInstalled('helm'))('a dependency that is not in `charts/`', () => {
  test.each([
    ['a `file://` address', 'name: db, version: 1.0.0, repository: "file://../lib/db"'],
    ['its name and version', REMOTE],
    ['its name, under an alias', `${REMOTE}, alias: store`],
  ])('is found by %s, and its findings are in its own files', (_, entry) => {
    const folder = folderWith({ ...shop(entry), ...chartAt('lib/db', { 'templates/db.yaml': INVALID }) });
    folder.commit();
    expect(folder.check('shop')).toEqual([
      expect.stringMatching(/^lib\/db\/templates\/db.yaml:\d+ error invalid-field/),
    ]);
    expect(folder.git('status', '--short', '--ignored').toString()).toBe('');
  });

  test('may borrow a library in turn, and a circle ends', () => {
    const helper = '{{ define "common.name" }}made{{ end }}';
    const folder = folderWith({
      ...shop(REMOTE),
      ...chartAt(
        'db',
        { 'templates/a.yaml': printing('db', { a: 'include "common.name" .' }) },
        needs('name: common, version: 1.0.0'),
      ),
      ...chartAt('common', { 'templates/_name.tpl': helper }, `type: library\n${needs('name: db, version: 1.0.0')}`),
    });
    folder.commit();
    expect(folder.checked('shop')).toMatchObject({ diagnostics: [], sets: [{ objects: 2 }] });
  });

  test('is not taken from a chart whose version does not fit', () => {
    const folder = folderWith({ ...shop(REMOTE), ...chartAt('db', { 'templates/db.yaml': INVALID }, '', '2.0.0') });
    folder.commit();
    const result = folder.checked('shop');
    expect(result).toMatchObject({ diagnostics: [], sets: [{ objects: 1 }] });
    expect(unplayed(result)).toEqual(['dependency db']);
  });

  test.each([
    ['a condition', `${REMOTE}, condition: "db.none,db.enabled"`, 'db: { enabled: false }'],
    ['a tag', `${REMOTE}, tags: [data]`, 'tags: { data: false }'],
  ])('is not missed if %s switches it off', (_, entry, values) => {
    const result = folderWith(shop(entry, { 'values.yaml': values })).checked();
    expect(result).toMatchObject({ diagnostics: [], notSimulated: [], sets: [{ objects: 1 }] });
  });

  test('costs only the templates that need it, and nothing is said to lack for want of those', () => {
    const web = `# {{ include "db.host" . }}\n${workload('web')}`;
    const files = { 'templates/web.yaml': web, 'templates/service.yaml': service('web', 'app: web') };
    const result = folderWith(shop(REMOTE, files)).checked();
    expect(result).toMatchObject({ diagnostics: [], sets: [{ objects: 2 }] });
    expect(unplayed(result).sort()).toEqual(['dependency db', 'template web.yaml']);
  });

  test.each([
    ['storefront-db', []],
    ['feedback', ['warning']],
  ])('may hold the pods that a Service seeks as %s', (app, severities) => {
    const files = { 'templates/web.yaml': workload(app.slice(0, 3) + app.slice(4)) + service('other', `app: ${app}`) };
    const { diagnostics } = folderWith(shop(REMOTE, files)).checked();
    expect(diagnostics.map(({ severity }) => severity)).toEqual(severities);
  });

  test("that a subchart's template needs does not hide the upgrade of the parent's template of that name", () => {
    const folder = folderWith({
      ...shop('name: api, version: 1.0.0', { 'templates/web.yaml': workload('web') }),
      ...chartAt('shop/charts/api', { 'templates/web.yaml': '# {{ include "db.host" . }}' }, needs(REMOTE)),
    });
    folder.commit();
    folder.write({ 'shop/templates/web.yaml': workload('web').replaceAll('app: web', 'app: site') });
    expect(folder.check('shop', 'git:HEAD')).toEqual([expect.stringContaining('error immutable-field')]);
  });

  test('whose bump is the change is not taken for a deletion, and the check does not pass', () => {
    const folder = folderWith({ ...shop(REMOTE), ...chartAt('db', { 'templates/claim.yaml': claim('data') }) });
    folder.commit();
    folder.write(shop(REMOTE.replace('1.x.x', '2.x.x')));
    const { diagnostics, shortfalls } = folder.checked('shop', 'git:HEAD');
    expect(diagnostics).toEqual([]);
    expect(shortfalls).toEqual([expect.stringContaining('the dependency `db`')]);
  });

  test('does not fail a check of a change to the rest', () => {
    const folder = folderWith(shop(REMOTE));
    folder.commit();
    folder.write({ 'shop/templates/a.yaml': configMap('a', 'MODE: test') });
    expect(folder.checked('shop', 'git:HEAD')).toMatchObject({ diagnostics: [], shortfalls: [] });
  });

  test('is taken from the baseline as it was there', () => {
    const folder = folderWith({ ...shop(REMOTE), ...chartAt('db', { 'templates/claim.yaml': claim('data') }) });
    folder.commit();
    folder.write({ 'db/templates/claim.yaml': claim('other') });
    expect(folder.check('shop')).toEqual([expect.stringContaining('data-deleted')]);
  });
});

test.runIf(isInstalled('helm'))('a packed dependency is searched for what it asks, and brings its `crds/`', () => {
  const template = printing('db', { old: '.Capabilities.APIVersions.Has "policy/v1beta1" | ternary (list) "no"' });
  const folder = folderWith({
    ...shop(REMOTE),
    ...chartAt('db', { 'templates/a.yaml': template, 'crds/a.yaml': configMap('early') }),
  });
  execFileSync('helm', ['package', 'db', '--destination=shop/charts'], { cwd: folder.root });
  folder.write({ db: null });
  expect(folder.checked()).toMatchObject({ diagnostics: [], notSimulated: [], sets: [{ objects: 3 }] });
});

test("the active set of a borrowed chart's file is that chart's own", () => {
  const { workspace } = memoryWorkspace({ ...shop(REMOTE), ...chartAt('stores/db', { 'templates/db.yaml': INVALID }) });
  const file = '/repo/stores/db/templates/db.yaml';
  expect(workspace.sets(file).map(({ label }) => label)).toEqual(['shop', 'stores/db']);
  expect(workspace.editor.activeSet(file).label).toBe('stores/db');
});
