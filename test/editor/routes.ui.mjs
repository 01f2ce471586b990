// A route, its Gateway and the workload behind them, as a user sees them.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { temporaryFolder } from './harness/editor.mjs';
import { openWorkbench } from './harness/workbench.mjs';

const ROUTES = `apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: front-door }
spec:
  gatewayClassName: standard
  listeners:
    - name: web
      port: 80
      protocol: HTTP
      hostname: '*.example.org'
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: shop }
spec:
  parentRefs:
    - name: front-door
      sectionName: web
  hostnames: [shop.example.org]
  rules:
    - backendRefs: [{ name: shop, port: 80 }]
`;

const SHOP = `apiVersion: apps/v1
kind: Deployment
metadata: { name: shop }
spec:
  replicas: 3
  strategy:
    type: RollingUpdate
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      terminationGracePeriodSeconds: 20
      containers:
        - name: main
          image: shop:1
          ports:
            - containerPort: 8080
---
apiVersion: v1
kind: Service
metadata: { name: shop }
spec:
  selector: { app: shop }
  ports: [{ port: 80, targetPort: 8080 }]
`;

const folder = temporaryFolder();
let editor;
const shown = (text) => editor.page.locator('.editor-group-container.active').getByText(text).first();

before(async () => {
  writeFileSync(join(folder, 'routes.yaml'), ROUTES);
  writeFileSync(join(folder, 'shop.yaml'), SHOP);
  editor = await openWorkbench(folder);
});
afterEach(async (t) => {
  await editor.screenshot(t.name.replace(/\W+/g, '-'));
  // A hover that has the focus stays open.
  await editor.page.keyboard.press('Escape');
});
after(() => editor?.close());

test('a route shows its listener and its pods', async () => {
  await editor.openFile('routes.yaml');
  await shown('on 1 listener → 1 Service').waitFor();
  await editor.hover(13, 8, 'Deployment shop on 8080');
});

test('a listener shows its routes', () => editor.hover(7, 14, 'Takes 1 route'));

test('the forecast tells of pods that stop too early', async () => {
  await editor.openFile('shop.yaml');
  await editor.hover(6, 4, 'Requests may fail while it rolls');
});

test('its code action adds a sleep', async () => {
  await editor.goTo(6, 4);
  await editor.action(/Sleep 10s/);
  await shown('preStop').waitFor();
  await editor.save();
  assert.match(
    readFileSync(join(folder, 'shop.yaml'), 'utf8'),
    /GracePeriodSeconds: 30[^]*preStop:\s+sleep:\s+seconds: 10/,
  );
  await editor.hover(6, 4, '10s to take an old pod out');
});

test('a misspelt section is marked', async () => {
  await editor.openFile('routes.yaml');
  await editor.retype(18, 20, 'wbe');
  await editor.save();
  await shown('attaches to nothing').waitFor();
  await editor.hover(18, 21, 'route-unattached');
});
