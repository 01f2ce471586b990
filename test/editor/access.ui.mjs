// What a ServiceAccount may do, in a real editor.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { temporaryFolder } from './harness/editor.mjs';
import { openWorkbench } from './harness/workbench.mjs';

const ACCESS = `apiVersion: v1
kind: ServiceAccount
metadata:
  name: sweeper
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: sweeper }
rules:
  - apiGroups: ['']
    resources: [pods, jobs]
    verbs: [list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: sweeper }
roleRef: { kind: Role, name: sweeper }
subjects: [{ kind: ServiceAccount, name: sweeper }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: sweeper-view }
roleRef: { kind: ClusterRole, name: view }
subjects: [{ kind: ServiceAccount, name: sweeper, namespace: default }]
---
apiVersion: v1
kind: Pod
metadata: { name: sweeper }
spec:
  serviceAccountName: sweeper
  containers: [{ name: main, image: sweeper:1 }]
`;

const folder = temporaryFolder();
writeFileSync(join(folder, 'access.yaml'), ACCESS);

let editor;

before(async () => {
  editor = await openWorkbench(folder);
  await editor.openFile('access.yaml');
});
after(() => editor?.close());

test('a fix moves a resource to its group, and the account then may use it', async () => {
  await editor.squiggles('warning').waitFor();
  await editor.goTo(11, 24);
  await editor.action('Move jobs to a rule for batch');
  await editor.save();
  await editor.squiggles('warning').waitFor({ state: 'detached' });
  await editor.page
    .locator('.codelens-decoration', { hasText: 'bound to Role sweeper and ClusterRole view' })
    .waitFor();
  const hover = await editor.hover(4, 10, 'jobs.batch');
  assert.match(await hover.innerText(), /RoleBinding sweeper grants Role sweeper/);
  await editor.screenshot('account-hover');
});
