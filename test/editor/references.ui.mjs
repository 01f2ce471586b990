// A rename that leaves a reference behind, in a real editor.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { temporaryFolder } from './harness/editor.mjs';
import { openWorkbench } from './harness/workbench.mjs';

const gate = (secret) => `apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: gate }
spec:
  secretName: ${secret}
  dnsNames: [gate.example.com]
  issuerRef: { name: own }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: gate }
spec:
  selector: { matchLabels: { app: gate } }
  template:
    metadata: { labels: { app: gate } }
    spec:
      containers: [{ name: main, image: gate:1, volumeMounts: [{ name: tls, mountPath: /tls }] }]
      volumes:
        - name: tls
          secret: { secretName: gate-cert }
`;

const folder = temporaryFolder();
const file = join(folder, 'gate.yaml');
writeFileSync(file, gate('gate-cert'));
for (const command of ['init -q', 'add -A', '-c user.name=a -c user.email=a@example.com commit -qm.'])
  execFileSync('git', command.split(' '), { cwd: folder });
writeFileSync(file, gate('serving-keys'));

let editor;

before(async () => {
  editor = await openWorkbench(folder);
  await editor.openFile('gate.yaml');
});
after(() => editor?.close());

test('the old name is marked, and a fix follows the rename', async () => {
  await editor.squiggles('warning').waitFor();
  await editor.hover(20, 36, /no longer made for Certificate.*takes its place/s);
  await editor.screenshot('renamed-reference');
  await editor.goTo(20, 36);
  await editor.action('Change to serving-keys');
  await editor.save();
  await editor.squiggles('warning').waitFor({ state: 'detached' });
  assert.doesNotMatch(readFileSync(file, 'utf8'), /gate-cert/);
});
