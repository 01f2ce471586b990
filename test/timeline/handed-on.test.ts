import { describe, expect, test } from 'vitest';
import { Previews } from '../../src/server/preview';
import { Converter } from '../../src/server/worker/convert';
import { AS_WRITTEN } from '../../src/timeline';
import { isInstalled } from '../support/folder';
import { CHART, kustomization, release, repository, settings, yaml } from '../workspace/gitops/flux/support';
import { previewOf } from './preview';

const VAULT = {
  ...CHART,
  'chart/templates/db.yaml': `apiVersion: v1
kind: Secret
metadata: { name: db }
data: { url: {{ printf "pg://shop:%v@db" .Values.door | b64enc }} }
`,
};
const DESTINATION = { server: 'https://kubernetes.default.svc', namespace: 'shop' };
const application = (helm: object) =>
  yaml('argoproj.io/v1alpha1', 'Application', 'web', {
    spec: {
      project: 'default',
      destination: DESTINATION,
      source: { repoURL: 'https://git.example.com/shop', path: 'chart', helm },
    },
  });
const byFlux = (text: string) => ({ 'clusters/prod/sync.yaml': kustomization('web'), 'web/deployer.yaml': text });
const byArgo = (helm: object) => ({ 'web/deployer.yaml': application(helm) });

const DEPLOYERS = {
  'a HelmRelease': (door) => byFlux(release('web', { values: { door, colour: 'crimson' } })),
  "an Application's text": (door) =>
    byArgo({ values: `door: ${door}\n`, parameters: [{ name: 'colour', value: 'crimson' }] }),
  "an Application's parameter": (door) =>
    byArgo({ parameters: [{ name: 'door', value: door }], valuesObject: { colour: 'crimson' } }),
  "a Kustomization's variable": (door) => ({
    ...byFlux(kustomization('db', { postBuild: { substitute: { DOOR: door, COLOUR: 'crimson' } } })),
    'db/db.yaml': settings('db', { url: 'pg://shop:${DOOR}@db' }, 'Secret'),
  }),
};

describe.runIf(isInstalled('git') && isInstalled('helm'))('a value that ends in a Secret of another set', () => {
  test.each(Object.entries(DEPLOYERS))('is hidden in %s, and its change still shows', (_, filesWith) => {
    const { root, open, commit, write } = repository({
      ...VAULT,
      ...filesWith('marmalade'),
      'web/other.yaml': settings('other', {}),
    });
    commit();
    write(filesWith('gooseberry'));
    const [workspace, convert] = [open(), new Converter([])];
    const previews = new Previews({ workspace, convert }, { script: '', style: '' });
    const send = (request) =>
      previews.handle({ ...request, uri: convert.uri(`${root}/web/other.yaml`), whatIf: AS_WRITTEN });
    const outputs = [
      send({ type: 'export' }),
      send({ type: 'scenario', name: 'saved' }),
      send({ type: 'ask', question: { topic: 'changes', query: { filter: { text: '' } } } }),
    ].map((response) => JSON.stringify(response));
    for (const output of outputs) expect(output).not.toMatch(/marmalade|gooseberry/);
    const [html, saved, changes] = outputs;
    expect([html, saved]).toEqual([expect.stringContaining('crimson'), expect.stringContaining('crimson')]);
    expect(changes).toContain('"type":"update"');
  });
});

test("a scenario's copy lacks the password in a deployer that its heredoc holds", () => {
  const scenario = `kubectl apply -f - <<EOF\n${release('web', { values: { password: 'marmalade' } })}EOF\n`;
  expect(previewOf({ 'a.drydock': scenario }, 'a.drydock').save()['saved.drydock']).toContain('password: REDACTED');
});
