// A Flux repository in a real editor: inline values, the status bar, the switcher and a removed set.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { findProgram } from './harness/editor.mjs';
import { copyOf, openWorkbench } from './harness/workbench.mjs';

const folder = copyOf('media/examples/flux');
const [RELEASE, PLATFORM] = ['apps/library/release.yaml', 'clusters/production/infrastructure.yaml'];

function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

const infrastructure = readFileSync(join(folder, PLATFORM), 'utf8');
const archive = infrastructure.replaceAll('infrastructure', 'archive');
write(PLATFORM, `${infrastructure}---\n${archive}`);
write(
  'archive/claim.yaml',
  `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: scans, namespace: library }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 5Gi } } }
`,
);
write('charts/loans/Chart.yaml', 'apiVersion: v2\nname: loans\nversion: 1.0.0\n');
write(
  'charts/loans/templates/loans.yaml',
  readFileSync(join(folder, 'apps/library/catalogue.yaml'), 'utf8')
    .replaceAll('catalogue', 'loans')
    .replace('${REPLICAS}', '{{ .Values.replicas }}'),
);
write(
  RELEASE,
  `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: loans, namespace: library }
spec:
  chart:
    spec:
      chart: charts/loans
      sourceRef: { kind: GitRepository, name: flux-system, namespace: flux-system }
  values:
    replicas: 2
`,
);
const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
for (const line of ['init', 'add .', 'commit --no-gpg-sign -m Test'])
  execFileSync('git', [...IDENTITY, ...line.split(' ')], { cwd: folder, stdio: 'ignore' });
write(PLATFORM, infrastructure);

let editor;
const status = (text) => editor.page.locator('.statusbar-item', { hasText: `Drydock: ${text}` });

before(async () => {
  editor = await openWorkbench(folder, { settings: { 'drydock.helmPath': findProgram('HELM', 'helm') } });
});
after(() => editor?.close());

test('a HelmRelease says what it deploys, and a wrong inline value is marked', async () => {
  await editor.openFile(RELEASE);
  await status('production: HelmRelease library/loans').waitFor();
  await editor.page.locator('.codelens-decoration', { hasText: 'deploys 2 objects to production' }).waitFor();
  await editor.retype(10, 15, 'two');
  await editor.save();
  await editor.squiggles('error').waitFor();
  const hover = await editor.hover(10, 16, 'Refused');
  assert.match(await hover.innerText(), /loans\.yaml/);
  await editor.screenshot('gitops-inline-values');
});

test('the switcher lists the sets by cluster', async () => {
  await editor.command('Drydock: Switch Apply Set…');
  await editor.page.locator('.quick-input-list-separator', { hasText: 'staging' }).waitFor();
  await editor.screenshot('gitops-switcher');
  await editor.pick('staging: HelmRelease library/loans');
  await status('staging: HelmRelease library/loans').hover();
  await editor.page.locator('.monaco-hover', { hasText: 'Flux deploys it to staging' }).waitFor();
  await editor.screenshot('gitops-status');
});

test('the preview of a removed set shows what is deleted', async () => {
  await editor.openFile(PLATFORM);
  await status('production: Kustomization flux-system/infrastructure').click();
  await editor.page.locator('.quick-input-list .label-name', { hasText: 'archive (removed)' }).click();
  await status('production: Kustomization flux-system/archive (removed)').waitFor();
  await editor.command('Drydock: Simulate Apply');
  await editor.webview.getByText('scans').first().waitFor();
  await editor.screenshot('gitops-removed');
});

test('Open Examples makes a copy that lists both trees', async () => {
  await editor.command('View: Close All Editors');
  await editor.command('Drydock: Open Examples');
  await editor.webview.getByRole('link', { name: 'Argo CD' }).waitFor();
});

test('an example that was edited can be started afresh', async () => {
  const { page } = editor;
  const edited = page.locator('.view-line', { hasText: 'edited-here' });
  const openFromWalkthrough = async () => {
    await editor.command('Welcome: Open Walkthrough...');
    await editor.pick('Get started with Drydock');
    const step = page.locator('.getting-started-step', { hasText: 'own node port' });
    await step.locator('.step-title').click();
    await step.getByText('Open the example').click();
    await page.locator('.tab.active', { hasText: 'service.yaml' }).waitFor();
  };
  await editor.command('View: Close All Editors');
  await openFromWalkthrough();
  await page.locator('.view-line').first().click();
  await page.keyboard.press('Home');
  await page.keyboard.insertText('# edited-here ');
  await edited.waitFor();
  await editor.save();
  await editor.command('View: Close All Editors');
  await openFromWalkthrough();
  await edited.waitFor();
  await page.getByRole('button', { name: 'Start Afresh' }).click();
  await edited.waitFor({ state: 'detached' });
});
