import { describe, expect, test } from 'vitest';
import { fixesFor } from '../../../src/analysis';
import { nodeHost, Workspace } from '../../../src/workspace';
import { externalSecret } from '../../support/add-ons';
import { folderWith, isInstalled } from '../../support/folder';
import { configMap, object, secret, service, workload } from '../../support/manifests';
import { fleet, inShop, reads, told, toldAfter } from './support';

const web = workload('web', { container: reads('password') });
const isLoud = (summary: string) => !summary.includes('information');

describe('a change to another folder', () => {
  const files = { 'base/a.yaml': secret('db') + configMap('more'), 'app/a.yaml': web };

  test.each([
    ['renames the Secret', { 'base/a.yaml': secret('postgres') }, ['app warning missing-object']],
    ['deletes the folder', { base: null }, ['app warning missing-object']],
    [
      'renames the key',
      { 'base/a.yaml': secret('db', 'token: a') },
      ['app warning missing-key', 'base warning merge-surprise'],
    ],
    ['moves it on', { 'base/a.yaml': configMap('more'), 'vault/a.yaml': secret('db') }, []],
    ['hands it to an operator', { 'base/a.yaml': externalSecret('db', 'dataFrom: [{}]') }, []],
  ])('%s', (_, edit, findings) => expect(toldAfter(files, edit).filter(isLoud)).toEqual(findings));

  test('counts for nothing in another environment', () =>
    expect(
      toldAfter({ 'staging/a.yaml': secret('db'), 'prod/a.yaml': web }, { 'staging/a.yaml': secret('pg') }).filter(
        isLoud,
      ),
    ).toEqual([]));
});

test("a rename is not made good by another environment's copy", () => {
  const files = { 'eu/a.yaml': secret('db') + web, 'us/a.yaml': secret('db') + web };
  expect(toldAfter(files, { 'eu/a.yaml': secret('postgres') + web }).filter(isLoud)).toEqual([
    'eu warning missing-object',
  ]);
});

test('an object in a document that does not parse is not removed', () =>
  expect(
    toldAfter({ 'app/a.yaml': web, 'app/b.yaml': secret('db') }, { 'app/b.yaml': `${secret('db')}  : [` }).join(),
  ).not.toContain('missing-object'));

test('on a snapshot, the commit tells what only lingers', () => {
  const items = [
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db', namespace: 'default' }, data: { password: '' } },
  ];
  const folder = folderWith({
    'app/a.yaml': secret('db') + web,
    'live.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
  folder.commit();
  folder.write({ 'app/a.yaml': secret('postgres') + web });
  expect(folder.checked('app', 'live.json').diagnostics).toMatchObject([
    { rule: 'missing-object', severity: 'warning', message: expect.stringContaining('`postgres` takes its place') },
  ]);
});

test("another set of a Flux cluster renames an operator's Secret", () => {
  const fetching = (name: string) => inShop(externalSecret('a', `target: { name: ${name} }, dataFrom: [{}]`));
  expect(toldAfter(fleet({ base: fetching('db'), app: inShop(web) }), { 'base/all.yaml': fetching('pg') })).toEqual([
    'app warning missing-object',
  ]);
});

test('a Secret that comes with a later set', () => {
  const sets = (first: string, second: string) => ({
    '.drydockrc': `sets:\n  - { name: ${first}, path: [${first}] }\n  - { name: ${second}, path: [${second}], after: [${first}] }\n`,
    'base/a.yaml': secret('db'),
    'app/a.yaml': web,
  });
  expect([told(sets('app', 'base')), told(sets('base', 'app'))]).toEqual([['app warning missing-object'], []]);
});

test.runIf(isInstalled('kustomize'))('a file is sought only in the namespace that its kustomization gives it', () => {
  const backend = 'spec: { defaultBackend: { service: { name: shows, port: { number: 80 } } } }';
  const check = (namespace: string) =>
    folderWith({
      'a/kustomization.yaml': `namespace: ${namespace}\nresources: [a.yaml]\n`,
      'a/a.yaml': workload('shows') + service('shows', 'app: shows'),
      'b/a.yaml': inShop(object('networking.k8s.io/v1', 'Ingress', 'radio', backend)),
    }).check();
  expect([check('shop'), check('media')]).toEqual([[], ['b/a.yaml:5 warning backend-missing']]);
});

test.runIf(isInstalled('kustomize'))(
  'the fix for a renamed generator writes the name without its prefix and hash',
  () => {
    const generating = (name: string) =>
      `namePrefix: prod-\nresources: [web.yaml]\nsecretGenerator: [{ name: ${name}, literals: [password=a] }]\n`;
    const { root, commit, write } = folderWith({ 'kustomization.yaml': generating('db'), 'web.yaml': web });
    commit();
    write({ 'kustomization.yaml': generating('postgres') });
    const workspace = new Workspace({ host: nodeHost, roots: [root], trusted: true });
    const { simulation, diagnostics, textEdits } = workspace.check(workspace.sets()[0]);
    const [fix] = fixesFor(simulation, diagnostics.find(({ rule }) => rule === 'missing-object').finding);
    expect(textEdits(fix.edits)).toMatchObject([{ newText: expect.stringContaining('name: "postgres", key') }]);
  },
);
