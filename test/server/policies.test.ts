import { expect, test } from 'vitest';
import { isInstalled } from '../support/folder';
import { block } from '../support/manifests';
import { atMost, NO_LATEST, policy } from '../support/policies';
import { connect, eventually, folderOf } from './client';

async function editing(file: string, files: Record<string, string>) {
  const client = await connect(folderOf({ [file]: block.deployment('web'), ...files }));
  client.open(file);
  await client.settled(file);
  return client;
}

test('a violation comes and goes as one types, and leads to the policy', async () => {
  const client = await editing('web/a.yaml', { 'policy/a.yaml': atMost(4) + NO_LATEST });
  client.type('web/a.yaml', '2', '9');
  await eventually(() => client.marks('web/a.yaml')).toEqual(['warning: 9']);
  expect(client.diagnostics('web/a.yaml')[0].relatedInformation[0].location).toMatchObject({
    uri: client.uri('policy/a.yaml'),
    range: { start: { line: 4 } },
  });
  client.save('web/a.yaml');
  await client.settled('web/a.yaml');
  client.type('web/a.yaml', '9', '3');
  client.type('web/a.yaml', 'nginx:1', 'nginx:latest');
  await eventually(() => client.marks('web/a.yaml')).toEqual(['warning: nginx:latest']);
});

test.runIf(isInstalled('kustomize'))('what an overlay adds or overrides is no violation', async () => {
  const client = await editing('web/a.yaml', {
    'web/kustomization.yaml':
      'resources: [a.yaml]\nlabels: [{ pairs: { team: shop } }]\nimages: [{ name: nginx, newTag: "2" }]\n',
    'policy/a.yaml': atMost(4) + NO_LATEST + policy('owned', 'has(object.metadata.labels.team)'),
  });
  client.type('web/a.yaml', 'nginx:1', 'nginx:latest');
  client.type('web/a.yaml', 'replicas: 2', 'replicas: 9');
  await eventually(() => client.marks('web/a.yaml')).toEqual(['warning: 9']);
});
